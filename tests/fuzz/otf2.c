/* The OTF2 library parses an archive's bytes, and collsim makes sense of its records. So the input
 * is turned into a well-formed archive of any records. A line makes one: a mask of the ranks
 * that have it, its kind, and five operands, of a byte each. Each counts from the character 0. */
#include "folders.h"
#include "fuzz.h"
#include "trace/archive.h"
#include "traces.h"

enum {
    RANKS = 3,
    RECORD_BYTES = 7,
    OPERANDS = 5
};

/* Small numbers, so that they often agree, and beyond those the extremes of every width. */
static uint64_t operand(uint8_t byte)
{
    uint8_t value = byte - '0';

    return value < 128 ? value : (UINT64_C(2) << value % 64) - value / 64 % 2;
}

/* Where the first record from `at` on starts, or else the input's length. Short lines are none. */
static size_t find_record(const fuzz_input *input, size_t at)
{
    while (at + RECORD_BYTES <= input->length && ((at > 0 && input->bytes[at - 1] != '\n') ||
                                                  memchr(input->bytes + at, '\n', RECORD_BYTES)))
        at++;
    return at + RECORD_BYTES <= input->length ? at : input->length;
}

/* Any other kind switches the measurement. */
static void write_one_sided(OTF2_EvtWriter *out, uint64_t now, uint8_t kind, const uint64_t *v)
{
    switch (kind) {
    case 'p':
        OTF2_EvtWriter_RmaPut(out, NULL, now, v[0], v[1], v[2], v[3]);
        break;
    case 'a':
        OTF2_EvtWriter_RmaAtomic(out, NULL, now, v[0], v[1], 0, v[2], v[3], v[4]);
        break;
    case 'e':
        OTF2_EvtWriter_RmaOpCompleteRemote(out, NULL, now, v[0], v[1]);
        break;
    case 'l':
        OTF2_EvtWriter_RmaRequestLock(out, NULL, now, v[0], v[1], 0, v[2]);
        break;
    case 'u':
        OTF2_EvtWriter_RmaReleaseLock(out, NULL, now, v[0], v[1], 0);
        break;
    case 'F':
        OTF2_EvtWriter_RmaCollectiveEnd(out, NULL, now, v[0], 0, v[1], 0, 0, 0);
        break;
    case 'y':
        OTF2_EvtWriter_RmaGroupSync(out, NULL, now, v[0], v[1], v[2]);
        break;
    default:
        OTF2_EvtWriter_MeasurementOnOff(out, NULL, now, v[0]);
    }
}

static void write_event(OTF2_EvtWriter *out, uint64_t now, const uint8_t *record)
{
    uint64_t v[OPERANDS];

    for (int i = 0; i < OPERANDS; i++)
        v[i] = operand(record[2 + i]);
    switch (record[1]) {
    case '(':
        OTF2_EvtWriter_Enter(out, NULL, now, v[0]);
        break;
    case ')':
        OTF2_EvtWriter_Leave(out, NULL, now, v[0]);
        break;
    case 's':
        OTF2_EvtWriter_MpiSend(out, NULL, now, v[0], v[1], v[2], v[3]);
        break;
    case 'r':
        OTF2_EvtWriter_MpiRecv(out, NULL, now, v[0], v[1], v[2], v[3]);
        break;
    case 'S':
        OTF2_EvtWriter_MpiIsend(out, NULL, now, v[0], v[1], v[2], v[3], v[4]);
        break;
    case 'T':
        OTF2_EvtWriter_MpiIsendComplete(out, NULL, now, v[0]);
        break;
    case 'Q':
        OTF2_EvtWriter_MpiIrecvRequest(out, NULL, now, v[0]);
        break;
    case 'R':
        OTF2_EvtWriter_MpiIrecv(out, NULL, now, v[0], v[1], v[2], v[3], v[4]);
        break;
    case 'x':
        OTF2_EvtWriter_MpiRequestCancelled(out, NULL, now, v[0]);
        break;
    case 'b':
        OTF2_EvtWriter_MpiCollectiveBegin(out, NULL, now);
        break;
    case 'c':
        OTF2_EvtWriter_MpiCollectiveEnd(out, NULL, now, v[0], v[1], v[2], v[3], v[4]);
        break;
    case 'B':
        OTF2_EvtWriter_NonBlockingCollectiveRequest(out, NULL, now, v[0]);
        break;
    case 'C':
        OTF2_EvtWriter_NonBlockingCollectiveComplete(out, NULL, now, v[0], v[1], v[2], v[3], v[4],
                                                     1);
        break;
    case 'f':
        OTF2_EvtWriter_BufferFlush(out, NULL, now, v[0]);
        break;
    default:
        write_one_sided(out, now, record[1], v);
    }
}

/* A record for no rank defines the next communicator: its group's type, flags and members. It is
 * also a window, and a ring. */
static void write_definitions(OTF2_GlobalDefWriter *out, const fuzz_input *input)
{
    static const char *const regions[] = {"MPI_Init",
                                          "MPI_Finalize",
                                          "MPI_Issend",
                                          "MPI_Put",
                                          "MPI_Waitany",
                                          "MPI_Sendrecv",
                                          "MPI_Bcast",
                                          "main",
                                          "MPI_Request_free",
                                          "MPI_Bsend",
                                          "MPI_Win_flush",
                                          "MPI_Win_post",
                                          "MPI_Neighbor_alltoall",
                                          "MPI_Win_complete",
                                          "MPI_Rput",
                                          "MPI_Ineighbor_alltoallv",
                                          "MPI_Win_start",
                                          "MPI_Win_wait"};
    uint32_t comm = 0;

    OTF2_GlobalDefWriter_WriteClockProperties(out, 1000000, 0, input->length, 0);
    for (uint32_t i = 0; i < G_N_ELEMENTS(regions); i++) {
        OTF2_GlobalDefWriter_WriteString(out, i, regions[i]);
        OTF2_GlobalDefWriter_WriteRegion(out, i, i, i, i, OTF2_REGION_ROLE_FUNCTION,
                                         OTF2_PARADIGM_MPI, 0, 0, 0, 0);
    }
    OTF2_GlobalDefWriter_WriteGroup(out, INT32_MAX, 0, OTF2_GROUP_TYPE_COMM_LOCATIONS,
                                    OTF2_PARADIGM_MPI, 0, RANKS, (const uint64_t[]){0, 1, 2});
    for (size_t at = 0; (at = find_record(input, at)) < input->length; at += RECORD_BYTES) {
        const uint8_t *r = input->bytes + at;
        const uint64_t members[] = {operand(r[4]), operand(r[5]), operand(r[6])};

        if (r[0] != '0')
            continue;
        OTF2_GlobalDefWriter_WriteGroup(out, comm, 0, operand(r[1]), OTF2_PARADIGM_MPI,
                                        operand(r[2]), r[3] % (RANKS + 1), members);
        OTF2_GlobalDefWriter_WriteComm(out, comm, 0, comm, OTF2_UNDEFINED_COMM, 0);
        OTF2_GlobalDefWriter_WriteRmaWin(out, comm, 0, comm, 0);
        OTF2_GlobalDefWriter_WriteCartDimension(out, comm, 0, r[3] % (RANKS + 1),
                                                OTF2_CART_PERIODIC_TRUE);
        OTF2_GlobalDefWriter_WriteCartTopology(out, comm, 0, comm, 1, &comm);
        comm++;
    }
}

static void write_archive(const char *folder, const fuzz_input *input)
{
    OTF2_Archive *archive = archive_begin(folder);

    for (int rank = 0; rank < RANKS; rank++) {
        OTF2_EvtWriter *out = OTF2_Archive_GetEvtWriter(archive, rank);
        for (size_t at = 0; (at = find_record(input, at)) < input->length; at += RECORD_BYTES)
            if (input->bytes[at] >> rank & 1)
                write_event(out, at, input->bytes + at);
        OTF2_Archive_CloseEvtWriter(archive, out);
    }
    OTF2_Archive_CloseEvtFiles(archive);
    write_definitions(OTF2_Archive_GetGlobalDefWriter(archive), input);
    OTF2_Archive_Close(archive);
}

bool fuzz(const fuzz_input *input, GError **error)
{
    g_autofree char *folder = g_strconcat(input->path, "-archive", NULL);

    write_archive(folder, input);

    bool accepted = fuzz_trace(folder, error);
    remove_folder(folder);
    return accepted;
}
