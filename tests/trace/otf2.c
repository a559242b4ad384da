/* A small archive, written with the OTF2 library as Score-P would. */
#include "folders.h"
#include "trace/archive.h"
#include "trace/convert.h"

#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <ftw.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    RANKS = 3
};

enum {
    INIT,
    ISSEND,
    IRECV,
    WAITANY,
    SENDRECV,
    COLLECTIVE,
    PUT,
    FINALIZE,
    IALLREDUCE,
    PACK,
    REGIONS
};

enum {
    WORLD,
    PAIR,  /* ranks 2 and 0 */
    NAMED, /* the same, whose records name ranks of the world */
    SELF,
    BRIDGE /* an intercommunicator */
};

/* Locations are not numbered as ranks are. */
static const uint64_t locations[RANKS] = {7, 5, 2};

static char *folder;

typedef struct {
    OTF2_EvtWriter *out;
    uint64_t now; /* in microseconds */
    int rank;
} recorder;

/* Every call takes 100 µs. Ranks number the regions backwards, and map them. */
static void enter(recorder *r, int region, int after)
{
    OTF2_EvtWriter_Enter(r->out, NULL, r->now += after, REGIONS - 1 - region);
}

static void leave(recorder *r, int region)
{
    OTF2_EvtWriter_Leave(r->out, NULL, r->now += 100, REGIONS - 1 - region);
}

static void collective(recorder *r, OTF2_CollectiveOp op, uint32_t root, int sent, int received)
{
    enter(r, COLLECTIVE, 0);
    OTF2_EvtWriter_MpiCollectiveBegin(r->out, NULL, r->now);
    OTF2_EvtWriter_MpiCollectiveEnd(r->out, NULL, r->now += 5, op, WORLD, root, sent, received);
    leave(r, COLLECTIVE);
}

static void exchange_in_pair(recorder *r)
{
    uint32_t other = r->rank == 2;

    enter(r, IRECV, 0);
    OTF2_EvtWriter_MpiIrecvRequest(r->out, NULL, r->now, 11);
    OTF2_EvtWriter_MpiIrecvRequest(r->out, NULL, r->now, 12);
    leave(r, IRECV);
    enter(r, ISSEND, 0);
    OTF2_EvtWriter_MpiIsend(r->out, NULL, r->now, other, PAIR, 7, 2048, 13);
    OTF2_EvtWriter_NonBlockingCollectiveRequest(r->out, NULL, r->now, 14);
    leave(r, ISSEND);
    enter(r, WAITANY, 3);
    OTF2_EvtWriter_MpiIrecv(r->out, NULL, r->now, other, PAIR, 7, 2048, 11);
    OTF2_EvtWriter_MpiRequestCancelled(r->out, NULL, r->now, 12);
    OTF2_EvtWriter_MpiIsendComplete(r->out, NULL, r->now, 13);
    OTF2_EvtWriter_NonBlockingCollectiveComplete(r->out, NULL, r->now, OTF2_COLLECTIVE_OP_BCAST,
                                                 PAIR, 1, other ? 0 : 80, 40, 14);
    leave(r, WAITANY);
}

/* What Score-P writes in some versions or settings only. */
static void write_oddities(recorder *r)
{
    enter(r, IALLREDUCE, 0);
    leave(r, IALLREDUCE);
    enter(r, PACK, 0);
    leave(r, PACK);
    OTF2_EvtWriter_BufferFlush(r->out, NULL, r->now, r->now + 40);
    enter(r, ISSEND, 40);
    if (r->rank == 0)
        OTF2_EvtWriter_MpiSend(r->out, NULL, r->now, 2, NAMED, 3, 24);
    leave(r, ISSEND);
    enter(r, COLLECTIVE, 0);
    OTF2_EvtWriter_MpiCollectiveEnd(r->out, NULL, r->now, OTF2_COLLECTIVE_OP_BARRIER, SELF, -1, 0,
                                    0);
    OTF2_EvtWriter_MpiCollectiveEnd(r->out, NULL, r->now, OTF2_COLLECTIVE_OP_BCAST, BRIDGE,
                                    OTF2_COLLECTIVE_ROOT_SELF, 8, 0);
    leave(r, COLLECTIVE);
}

static void write_rank(recorder *r)
{
    int rank = r->rank, block = 8 * (rank + 1), mean_first = (int[]){16, 8, 24}[rank];

    enter(r, PUT, 0);
    leave(r, PUT);
    enter(r, INIT, 500);
    leave(r, INIT);
    enter(r, SENDRECV, 20);
    OTF2_EvtWriter_MpiSend(r->out, NULL, r->now, (rank + 1) % RANKS, WORLD, 1, 64);
    OTF2_EvtWriter_MpiRecv(r->out, NULL, r->now, (rank + 2) % RANKS, WORLD, 1, 64);
    leave(r, SENDRECV);
    if (rank != 1)
        exchange_in_pair(r);
    collective(r, OTF2_COLLECTIVE_OP_ALLREDUCE, -1, 3 * 4, 3 * 4);
    collective(r, OTF2_COLLECTIVE_OP_ALLREDUCE, -1, 2 * 8, 2 * 8);
    collective(r, OTF2_COLLECTIVE_OP_REDUCE, 0, rank ? 16 : 0, rank ? 0 : 2 * 16);
    collective(r, OTF2_COLLECTIVE_OP_SCAN, -1, (RANKS - rank) * 8, (rank + 1) * 8);
    collective(r, OTF2_COLLECTIVE_OP_GATHERV, 0, block, rank ? 0 : 48);
    collective(r, OTF2_COLLECTIVE_OP_ALLGATHERV, -1, 3 * block, 48);
    collective(r, OTF2_COLLECTIVE_OP_REDUCE_SCATTER, -1, 48 - block, 2 * block);
    collective(r, OTF2_COLLECTIVE_OP_ALLTOALLV, -1, 3 * block, 48);
    collective(r, OTF2_COLLECTIVE_OP_ALLGATHERV, -1, 2 * mean_first, 48 - mean_first);
    collective(r, OTF2_COLLECTIVE_OP_REDUCE_SCATTER, -1, 48 - mean_first, 2 * mean_first);
    write_oddities(r);
    enter(r, FINALIZE, 9);
    leave(r, FINALIZE);
    enter(r, PUT, 500);
    leave(r, PUT);
}

static void write_definitions(OTF2_GlobalDefWriter *out)
{
    static const char *const names[REGIONS] = {
        "MPI_Init",      "MPI_Issend", "MPI_Irecv",    "MPI_Waitany",    "MPI_Sendrecv",
        "MPI_Allreduce", "MPI_Put",    "MPI_Finalize", "MPI_Iallreduce", "MPI_Pack"};
    static const uint64_t everyone[] = {0, 1, 2}, pair[] = {2, 0};

    OTF2_GlobalDefWriter_WriteClockProperties(out, 1000000, 0, 10000, 0);
    for (int i = 0; i < REGIONS; i++) {
        OTF2_GlobalDefWriter_WriteString(out, i, names[i]);
        OTF2_GlobalDefWriter_WriteRegion(out, i, i, i, i, OTF2_REGION_ROLE_FUNCTION,
                                         OTF2_PARADIGM_MPI, 0, 0, 0, 0);
    }
    OTF2_GlobalDefWriter_WriteGroup(out, BRIDGE, 0, OTF2_GROUP_TYPE_COMM_LOCATIONS,
                                    OTF2_PARADIGM_MPI, 0, RANKS, locations);
    for (int comm = WORLD; comm <= SELF; comm++) {
        OTF2_GlobalDefWriter_WriteGroup(
            out, comm, 0, comm == SELF ? OTF2_GROUP_TYPE_COMM_SELF : OTF2_GROUP_TYPE_COMM_GROUP,
            OTF2_PARADIGM_MPI, comm == NAMED ? OTF2_GROUP_FLAG_GLOBAL_MEMBERS : 0,
            (int[]){RANKS, 2, 2, 0}[comm], comm == WORLD ? everyone : pair);
        OTF2_GlobalDefWriter_WriteComm(out, comm, 0, comm, OTF2_UNDEFINED_COMM, 0);
    }
    OTF2_GlobalDefWriter_WriteInterComm(out, BRIDGE, 0, PAIR, SELF, WORLD, 0);
}

static void write_mappings(OTF2_Archive *archive)
{
    OTF2_IdMap *regions = OTF2_IdMap_Create(OTF2_ID_MAP_SPARSE, REGIONS);

    for (int i = 0; i < REGIONS; i++)
        OTF2_IdMap_AddIdPair(regions, i, REGIONS - 1 - i);
    OTF2_Archive_OpenDefFiles(archive);
    for (int rank = 0; rank < RANKS; rank++) {
        OTF2_DefWriter *out = OTF2_Archive_GetDefWriter(archive, locations[rank]);
        OTF2_DefWriter_WriteMappingTable(out, OTF2_MAPPING_REGION, regions);
        OTF2_Archive_CloseDefWriter(archive, out);
    }
    OTF2_Archive_CloseDefFiles(archive);
    OTF2_IdMap_Free(regions);
}

static void write_archive(void)
{
    folder = g_dir_make_tmp(NULL, NULL);

    OTF2_Archive *archive = archive_begin(folder);
    for (int rank = 0; rank < RANKS; rank++) {
        recorder r = {OTF2_Archive_GetEvtWriter(archive, locations[rank]), 0, rank};
        write_rank(&r);
        OTF2_Archive_CloseEvtWriter(archive, r.out);
    }
    OTF2_Archive_CloseEvtFiles(archive);
    write_mappings(archive);
    write_definitions(OTF2_Archive_GetGlobalDefWriter(archive));
    cr_assert_eq(OTF2_Archive_Close(archive), OTF2_SUCCESS);
}

static void remove_archive(void)
{
    remove_folder(folder);
    g_free(folder);
}

TestSuite(otf2, .init = write_archive, .fini = remove_archive);

Test(otf2, calls_and_the_time_between_them_become_events)
{
    g_autofree char *path = g_build_filename(folder, "out", NULL);
    g_autofree char *text = NULL;
    GError *error = NULL;
    g_autoptr(trace) t =
        trace_open(folder, &(trace_options){.answers[QUESTION_PAIRS] = PAIRS_SPREAD}, &error);
    const trace_summary *summary = t ? trace_scan(t, &error) : NULL;

    cr_assert(summary, "%s", error ? error->message : "");
    cr_assert(trace_convert(t, path, NULL) && g_file_get_contents(path, &text, NULL, NULL));
    cr_expect(strstr(text, "\n0 unmodelled MPI_Iallreduce 3") &&
              strstr(text, "\n0 unmodelled MPI_Put 6\n") &&
              strstr(text, "\n0 unmodelled intercommunicators 3"));
    cr_expect(strstr(text, "XNONBLOCK"));
    cr_expect(strstr(text, "comm c1 2,0\ncomm c2 2,0\ncomm c3 0\ncomm c4 1\ncomm c5 2\n"));
    cr_expect(strstr(text, "0 compute 20000ns\n"
                           "0 sendrecv 1 64 2 64 tag=1\n"
                           "0 irecv 0 2KiB tag=7 comm=c1 req=0\n"
                           "0 issend 0 2KiB tag=7 comm=c1 req=2\n"
                           "0 ibcast 40 root=1 comm=c1 req=3\n"
                           "0 compute 3000ns\n"
                           "0 wait 0 2 3 frozen\n"
                           "0 allreduce 4 element=4\n"
                           "0 allreduce 8 element=8 inplace\n"
                           "0 reduce 16 element=8 inplace\n"
                           "0 scan 8 element=8\n"
                           "0 gatherv 8,16,24\n"
                           "0 allgatherv 8,16,24\n"
                           "0 reduce_scatter 8,16,24 element=8 inplace\n"
                           "0 alltoallv 8*3 8,16,24\n"
                           "0 allgatherv 16,8,24 inplace\n"
                           "0 reduce_scatter 16,8,24 element=8 inplace\n"
                           "0 compute 100000ns\n"
                           "0 bsend 0 24 tag=3 comm=c2\n"
                           "0 barrier comm=c3\n"
                           "0 compute 9000ns\n"
                           "0 end\n"),
              "%s", text);
}

Test(otf2, a_rank_cut_short_is_never_taken_for_whole)
{
    g_autofree char *path = g_build_filename(folder, "run/2.evt", NULL);
    struct stat status;

    cr_assert_eq(stat(path, &status), 0);
    for (off_t length = status.st_size - 1; length >= 0; length--) {
        cr_assert_eq(truncate(path, length), 0);
        cr_assert_null(trace_open(folder, NULL, NULL), "%ld", (long)length);
    }
}

static int add_line_end(const char *path, const struct stat *status G_GNUC_UNUSED, int type,
                        struct FTW *place G_GNUC_UNUSED)
{
    static int files;
    FILE *file = type == FTW_F ? fopen(path, "abe") : NULL;

    if (!file)
        return type == FTW_F;
    fputs(files++ % 2 ? "\n" : "\r\n", file);
    return fclose(file);
}

Test(otf2, line_ends_after_the_last_mark_change_nothing)
{
    g_autoptr(trace) clean = trace_open(folder, NULL, NULL);
    int64_t events = trace_scan(clean, NULL)->events;

    for (int added = 1; added <= 2; added++) {
        GError *error = NULL;
        cr_assert_eq(nftw(folder, add_line_end, 4, FTW_PHYS), 0);

        g_autoptr(trace) t = trace_open(folder, NULL, &error);
        cr_assert(t, "%s", error ? error->message : "");
        cr_expect_eq(trace_scan(t, NULL)->events, events);
    }
}

Test(otf2, a_line_end_does_not_hide_a_cut)
{
    g_autofree char *path = g_build_filename(folder, "run/2.evt", NULL);

    for (off_t length = 100; length >= 0; length -= 50) {
        g_autoptr(GError) error = NULL;

        cr_assert_eq(truncate(path, length), 0);
        cr_assert_eq(add_line_end(path, NULL, FTW_F, NULL), 0);
        cr_assert_null(trace_open(folder, NULL, &error));
        cr_expect(strstr(error->message, "2.evt: is cut short"), "%s", error->message);
    }
}

Test(otf2, damage_is_told_in_our_words_only)
{
    const char *files[] = {"run/2.evt", "run.def", "run.otf2"};

    cr_redirect_stderr();
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = g_build_filename(folder, files[i], NULL);
        g_autoptr(GError) error = NULL;

        cr_assert_eq(truncate(path, 30), 0);
        cr_assert_null(trace_open(folder, NULL, &error), "%s", path);
        cr_expect(g_error_matches(error, COLLSIM_ERROR, FAULT_INPUT));
        cr_expect(g_str_has_prefix(error->message, path), "%s", error->message);
    }
    fflush(stderr);
    cr_expect_stderr_eq_str("");
}
