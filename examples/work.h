/* Under SMPI a program declares its computation, so that simulated times repeat. On a real MPI the
 * computation takes its own time. */
#ifndef EXAMPLES_WORK_H
#define EXAMPLES_WORK_H

#include <mpi.h>
#include <stdlib.h>

static inline void declare_flops(double flops)
{
#ifdef SMPI_H
    smpi_execute_flops(flops);
#else
    (void)flops;
#endif
}

/* A positive argument of the command line, or `fallback` if there is none. */
static inline int argument(int argc, char **argv, int index, int fallback)
{
    int given = index < argc ? (int)strtol(argv[index], NULL, 10) : 0;
    return given > 0 ? given : fallback;
}

#endif
