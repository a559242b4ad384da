/* Finds the real entry points of the OpenMP runtime, which openmp.c intercepts. */
#ifndef MPI_PMPI_LIBGOMP_H
#define MPI_PMPI_LIBGOMP_H

/* A real entry point, as one thread has last looked it up. It starts zeroed. */
typedef struct {
    void *address;
    unsigned lookup;
} gomp_call;

/* The entry point that the code at `caller` would have reached without us. A process may hold
 * several runtimes, as Python's packages bring their own. */
void *gomp_find(gomp_call *known, const char *name, const void *caller);

#endif
