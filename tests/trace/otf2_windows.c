/* One-sided calls and neighbourhood collectives in an archive, with the records that Score-P has
 * for each. */
#include "folders.h"
#include "trace/archive.h"
#include "trace/convert.h"
#include "trace/matching.h"

#include <criterion/criterion.h>

enum {
    RANKS = 3,
    WINDOW = 0,
    ALL = RANKS + 1 /* a group; those below RANKS have one rank each */
};

enum {
    WORLD,
    LINE, /* a grid of one dimension, not periodic */
    GRAPH
};

typedef struct {
    OTF2_EvtWriter *out;
    GPtrArray *regions;
    uint64_t now; /* in microseconds */
} recorder;

static unsigned enter(recorder *r, const char *call)
{
    unsigned region;

    if (!g_ptr_array_find_with_equal_func(r->regions, call, g_str_equal, &region)) {
        region = r->regions->len;
        g_ptr_array_add(r->regions, (void *)call);
    }
    OTF2_EvtWriter_Enter(r->out, NULL, r->now, region);
    return region;
}

/* A call that takes 10 µs, with its records. */
#define CALL(name, ...)                                                                            \
    do {                                                                                           \
        unsigned region = enter(r, name);                                                          \
        __VA_ARGS__;                                                                               \
        OTF2_EvtWriter_Leave(r->out, NULL, r->now += 10, region);                                  \
    } while (false)
#define WRITE(record, ...) OTF2_EvtWriter_##record(r->out, NULL, r->now, __VA_ARGS__)

static void write_rank(recorder *r, int rank)
{
    const OTF2_RmaSyncLevel both = OTF2_RMA_SYNC_LEVEL_MEMORY | OTF2_RMA_SYNC_LEVEL_PROCESS;
    uint32_t next = (rank + 1) % RANKS, previous = (rank + 2) % RANKS;
    uint64_t sent = (uint64_t[]){8, 32, 24}[rank], received = rank == 1 ? 32 : 16;

    CALL("MPI_Put", WRITE(RmaPut, WINDOW, next, 1024, 1));
    CALL("MPI_Win_fence", WRITE(RmaOpCompleteNonBlocking, WINDOW, 1),
         WRITE(RmaCollectiveEnd, OTF2_COLLECTIVE_OP_BARRIER, both, WINDOW, -1, 0, 0));
    CALL("MPI_Win_lock", WRITE(RmaRequestLock, WINDOW, next, 0, OTF2_LOCK_EXCLUSIVE));
    CALL("MPI_Accumulate",
         WRITE(RmaAtomic, WINDOW, next, OTF2_RMA_ATOMIC_TYPE_ACCUMULATE, 5, 0, 2));
    CALL("MPI_Win_flush_local", WRITE(RmaOpCompleteNonBlocking, WINDOW, 2));
    CALL("MPI_Win_flush", WRITE(RmaOpCompleteRemote, WINDOW, 2));
    CALL("MPI_Win_flush", (void)0);
    CALL("MPI_Win_unlock", WRITE(RmaReleaseLock, WINDOW, next, 0));
    CALL("MPI_Win_lock_all", WRITE(RmaRequestLock, WINDOW, -1, 0, OTF2_LOCK_SHARED));
    CALL("MPI_Rget", WRITE(RmaGet, WINDOW, previous, 64, 3));
    CALL("MPI_Wait", WRITE(RmaOpCompleteNonBlocking, WINDOW, 3),
         WRITE(RmaOpCompleteRemote, WINDOW, 3));
    CALL("MPI_Win_unlock_all", WRITE(RmaReleaseLock, WINDOW, -1, 0));
    CALL("MPI_Win_post", WRITE(RmaGroupSync, OTF2_RMA_SYNC_LEVEL_PROCESS, WINDOW, previous));
    CALL("MPI_Win_start", WRITE(RmaGroupSync, OTF2_RMA_SYNC_LEVEL_PROCESS, WINDOW, next));
    CALL("MPI_Win_complete", WRITE(RmaGroupSync, both, WINDOW, next));
    CALL("MPI_Win_test", WRITE(RmaGroupSync, OTF2_RMA_SYNC_LEVEL_NONE, WINDOW, previous));
    CALL("MPI_Win_wait", WRITE(RmaGroupSync, both, WINDOW, previous));
    CALL("MPI_Ineighbor_allgatherv", WRITE(NonBlockingCollectiveRequest, 4));
    CALL("MPI_Wait", WRITE(NonBlockingCollectiveComplete, OTF2_COLLECTIVE_OP_ALLGATHERV, LINE, -1,
                           sent, received, 4));
    CALL("MPI_Neighbor_alltoall",
         WRITE(MpiCollectiveEnd, OTF2_COLLECTIVE_OP_ALLTOALL, GRAPH, -1, 8, 8));
}

static void write_definitions(OTF2_GlobalDefWriter *out, const GPtrArray *regions)
{
    static const uint64_t ranks[] = {0, 1, 2};

    OTF2_GlobalDefWriter_WriteClockProperties(out, 1000000, 0, 1000, 0);
    for (unsigned i = 0; i < regions->len; i++) {
        OTF2_GlobalDefWriter_WriteString(out, i, regions->pdata[i]);
        OTF2_GlobalDefWriter_WriteRegion(out, i, i, i, i, OTF2_REGION_ROLE_RMA, OTF2_PARADIGM_MPI,
                                         0, 0, 0, 0);
    }
    for (int group = 0; group <= ALL; group++)
        OTF2_GlobalDefWriter_WriteGroup(
            out, group, 0,
            group == RANKS ? OTF2_GROUP_TYPE_COMM_LOCATIONS : OTF2_GROUP_TYPE_COMM_GROUP,
            OTF2_PARADIGM_MPI, 0, group < RANKS ? 1 : RANKS, group < RANKS ? ranks + group : ranks);
    for (int comm = WORLD; comm <= GRAPH; comm++)
        OTF2_GlobalDefWriter_WriteComm(out, comm, 0, ALL, OTF2_UNDEFINED_COMM, 0);
    OTF2_GlobalDefWriter_WriteRmaWin(out, WINDOW, 0, WORLD, 0);
    OTF2_GlobalDefWriter_WriteCartDimension(out, 0, 0, RANKS, OTF2_CART_PERIODIC_FALSE);
    OTF2_GlobalDefWriter_WriteCartTopology(out, 0, 0, LINE, 1, (OTF2_CartDimensionRef[]){0});
}

static void write_archive(const char *folder, const char *creator)
{
    g_autoptr(GPtrArray) regions = g_ptr_array_new();
    OTF2_Archive *archive = archive_begin(folder);

    OTF2_Archive_SetCreator(archive, creator);
    for (int rank = 0; rank < RANKS; rank++) {
        recorder r = {OTF2_Archive_GetEvtWriter(archive, rank), regions, 0};
        write_rank(&r, rank);
        OTF2_Archive_CloseEvtWriter(archive, r.out);
    }
    OTF2_Archive_CloseEvtFiles(archive);
    write_definitions(OTF2_Archive_GetGlobalDefWriter(archive), regions);
    cr_assert_eq(OTF2_Archive_Close(archive), OTF2_SUCCESS);
}

static char *converted(const char *creator)
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(folder, "out", NULL);
    GError *error = NULL;
    char *text = NULL;

    write_archive(folder, creator);

    g_autoptr(trace) t = trace_open(folder, NULL, &error);
    cr_expect(t && trace_scan(t, &error) && trace_check_messages(t, &error) &&
                  trace_convert(t, path, &error) && g_file_get_contents(path, &text, NULL, &error),
              "%s", error ? error->message : "");
    remove_folder(folder);
    cr_assert(text);
    return text;
}

Test(otf2_windows, records_become_what_the_interposer_writes)
{
    g_autofree char *text = converted("Score-P 9.0");

    cr_expect(strstr(text, "\n0 unmodelled MPI_Neighbor_alltoall 3 5%\n"
                           "0 put 1 1KiB comm=c1\n"
                           "0 flush all comm=c1\n"
                           "0 barrier comm=c1\n"
                           "0 lock 1 comm=c1\n"
                           "0 accumulate 1 5 comm=c1\n"
                           "0 flush_local 1 comm=c1\n"
                           "0 flush 1 comm=c1\n"
                           "0 unlock 1 comm=c1\n"
                           "0 lock_shared all comm=c1\n"
                           "0 rget 2 64 comm=c1 req=0\n"
                           "0 wait 0\n"
                           "0 unlock all comm=c1\n"
                           "0 irecv 2 0 tag=2 comm=c1 req=0\n"
                           "0 isend 2 0 tag=1 comm=c1 req=1\n"
                           "0 irecv 1 0 tag=1 comm=c1 req=2\n"
                           "0 wait 2\n"
                           "0 flush all comm=c1\n"
                           "0 isend 1 0 tag=2 comm=c1 req=2\n"
                           "0 wait 2\n"
                           "0 wait 0 1\n"
                           "0 ineighbor 1 8 1 16 comm=c2 req=1\n"
                           "0 wait 1\n"
                           "0 end\n"),
              "%s", text);
    cr_expect(strstr(text, "\n1 ineighbor 0,2 16 0,2 8,24 comm=c2"), "%s", text);
    cr_expect_null(strstr(text, "note"));
}

Test(otf2_windows, older_versions_count_an_accumulate_in_elements)
{
    g_autofree char *text = converted("Score-P 8.1");

    cr_expect(strstr(text, "\n0 accumulate 1 40 ") && strstr(text, "note Score-P before 8.2"));
}
