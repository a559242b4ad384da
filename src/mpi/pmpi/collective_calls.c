/* MPI's collectives, blocking and nonblocking. */
#include "mpi/pmpi/collective.h"

#define COLLECTIVE(Name, name, parameters, ...)                                                    \
    int MPI_##Name(UNPARENTHESIZE parameters)                                                      \
    {                                                                                              \
        return collective_run(__func__, name##_arguments(__VA_ARGS__));                            \
    }                                                                                              \
    int MPI_I##name(UNPARENTHESIZE parameters, MPI_Request *request)                               \
    {                                                                                              \
        return collective_start(__func__, name##_arguments(__VA_ARGS__), request);                 \
    }
#include "mpi/runtime/collectives.def"
