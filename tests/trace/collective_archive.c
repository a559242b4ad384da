/* collective_archive FOLDER MPI_Alltoallv|MPI_Allreduce SENT RECEIVED...: an OTF2 archive of one
 * call, with these totals for each rank in turn. */
#include "archive.h"

#include <glib.h>

int main(int argc, char **argv)
{
    int ranks = (argc - 3) / 2;
    OTF2_CollectiveOp call = g_str_equal(argv[2], "MPI_Allreduce") ? OTF2_COLLECTIVE_OP_ALLREDUCE
                                                                   : OTF2_COLLECTIVE_OP_ALLTOALLV;
    g_autofree uint64_t *members = g_new(uint64_t, ranks);
    OTF2_Archive *archive = archive_begin(argv[1]);

    for (int rank = 0; rank < ranks; rank++) {
        OTF2_EvtWriter *out = OTF2_Archive_GetEvtWriter(archive, members[rank] = rank);
        OTF2_EvtWriter_Enter(out, NULL, 0, 0);
        OTF2_EvtWriter_MpiCollectiveBegin(out, NULL, 0);
        OTF2_EvtWriter_MpiCollectiveEnd(out, NULL, 1, call, 0, -1,
                                        g_ascii_strtoull(argv[3 + 2 * rank], NULL, 10),
                                        g_ascii_strtoull(argv[4 + 2 * rank], NULL, 10));
        OTF2_EvtWriter_Leave(out, NULL, 1, 0);
        OTF2_Archive_CloseEvtWriter(archive, out);
    }
    OTF2_Archive_CloseEvtFiles(archive);

    OTF2_GlobalDefWriter *out = OTF2_Archive_GetGlobalDefWriter(archive);
    OTF2_GlobalDefWriter_WriteClockProperties(out, 1000000, 0, 1, 0);
    OTF2_GlobalDefWriter_WriteString(out, 0, argv[2]);
    OTF2_GlobalDefWriter_WriteRegion(out, 0, 0, 0, 0, OTF2_REGION_ROLE_FUNCTION, OTF2_PARADIGM_MPI,
                                     0, 0, 0, 0);
    OTF2_GlobalDefWriter_WriteGroup(out, 0, 0, OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_PARADIGM_MPI, 0,
                                    ranks, members);
    OTF2_GlobalDefWriter_WriteGroup(out, 1, 0, OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_MPI, 0,
                                    ranks, members);
    OTF2_GlobalDefWriter_WriteComm(out, 0, 0, 1, OTF2_UNDEFINED_COMM, 0);
    return OTF2_Archive_Close(archive) != OTF2_SUCCESS;
}
