/* The communicators that the interposer tracks: the intracommunicators within the world. Calls on
 * any other are passed on, and counted as unmodelled. */
#ifndef MPI_PMPI_COMMUNICATOR_H
#define MPI_PMPI_COMMUNICATOR_H

#include "mpi/pmpi/session.h"

/* SMPI cannot tell a communicator's topology, and has no graphs, so smpi/graphs.c asks here. */
typedef struct {
    int kind;     /* as MPI_Topo_test has it */
    size_t bytes; /* of the numbers */
    int numbers[];
} process_topology;

typedef struct {
    uintptr_t handle;
    int number; /* in the trace */
    int rank, size;
    const context *context;     /* if its collectives run by our algorithms, and otherwise NULL */
    process_topology *topology; /* or NULL */
    int holders;
    bool freed; /* by the program, while it was held */
} communicator;

/* A send or a receive, as the program gives it. */
typedef struct {
    void *buffer;
    int count;
    MPI_Datatype type;
    int peer, tag;
    MPI_Comm comm;
} p2p_message;

void communicators_open(session *s);
void communicators_close(session *s);

/* NULL if it is not tracked. */
const communicator *communicator_find(const session *s, MPI_Comm comm);

/* The same for the call under way, which is counted if it cannot be recorded. */
const communicator *communicator_use(session *s, MPI_Comm comm);

/* Inside another call: makes a communicator of the first `size` ranks, at the usual cost. */
int communicator_derive(session *s, MPI_Comm parent, int size, MPI_Comm *made);

/* Records the making of a communicator of all of `parent`'s ranks, without making one. Returns its
 * number in the trace. */
int communicator_declare(session *s, MPI_Comm parent);

/* Gives a communicator, if it is tracked, a copy of a topology, which may be NULL. */
void communicator_set_topology(session *s, MPI_Comm comm, const process_topology *topology);

/* Frees a communicator, or, between communicator_hold and communicator_release, puts that off. */
int communicator_free(session *s, MPI_Comm *comm);
void communicator_hold(session *s, MPI_Comm comm);
void communicator_release(session *s, MPI_Comm comm);

/* The ranks in the world of a communicator's members, for free(). */
int *communicator_members(const session *s, MPI_Comm comm, int size);

#endif
