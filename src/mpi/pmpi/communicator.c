/* Making a communicator costs what it does inside Open MPI and MPICH: an allgather of colours and
 * keys for a split, and an allreduce of a context number for the others. That collective is what is
 * simulated and recorded, so a run and its replay agree. */
#include "mpi/pmpi/communicator.h"

#include "mpi/pmpi/backend.h"
#include "mpi/pmpi/collective.h"
#include "mpi/pmpi/handles.h"
#include "mpi/pmpi/pending.h"

#include <stdlib.h>
#include <string.h>

const communicator *communicator_find(const session *s, MPI_Comm comm)
{
    return handles_find(&s->communicators, (uintptr_t)comm);
}

const communicator *communicator_use(session *s, MPI_Comm comm)
{
    const communicator *c = communicator_find(s, comm);

    if (!c)
        recorder_unmodelled(s->recorder, s->routine);
    return c;
}

int *communicator_members(const session *s, MPI_Comm comm, int size)
{
    int *members = session_resize(s, NULL, 2 * (size_t)size * sizeof *members);
    int *ranks = members + size;
    MPI_Group group, world;

    for (int i = 0; i < size; i++)
        ranks[i] = i;
    PMPI_Comm_group(comm, &group);
    PMPI_Comm_group(MPI_COMM_WORLD, &world);
    PMPI_Group_translate_ranks(group, size, ranks, world, members);
    PMPI_Group_free(&group);
    PMPI_Group_free(&world);
    return members;
}

static void discard(void *entry)
{
    free(((communicator *)entry)->topology);
    free(entry);
}

static void forget(session *s, MPI_Comm comm)
{
    communicator *c = handles_find(&s->communicators, (uintptr_t)comm);

    if (c) {
        handles_remove(&s->communicators, c);
        discard(c);
    }
}

/* Starts to track `comm`. `like` has the same members, and is queried in its place, because the
 * result of MPI_Comm_idup is not usable yet. */
static void track(session *s, MPI_Comm comm, MPI_Comm like)
{
    communicator c = {.handle = (uintptr_t)comm};
    collsim_error error = {0};
    bool inside = true;

    PMPI_Comm_rank(like, &c.rank);
    PMPI_Comm_size(like, &c.size);

    int *members = communicator_members(s, like, c.size);
    for (int i = 0; i < c.size; i++)
        inside = inside && members[i] != MPI_UNDEFINED;
    if (inside && (c.number = s->communicators_created++) > 0)
        recorder_communicator(s->recorder, c.number, members, c.size);
    free(members);
    forget(s, comm);
    if (!inside)
        return;
    if (s->intercepting && comm == like && !(c.context = pmpi_backend_attach(comm, &error)))
        session_fail(s, "%s", error.description);

    communicator *kept = session_resize(s, NULL, sizeof *kept);
    *kept = c;
    if (!handles_add(&s->communicators, kept))
        session_fail(s, "out of memory");
}

void communicators_open(session *s)
{
    track(s, MPI_COMM_WORLD, MPI_COMM_WORLD);
    track(s, MPI_COMM_SELF, MPI_COMM_SELF);
}

void communicators_close(session *s)
{
    tdestroy(s->communicators, discard);
    s->communicators = NULL;
}

static void agree_on_context(session *s, MPI_Comm comm)
{
    int proposed = 0, agreed;

    collective_implicit(s, allreduce_arguments(&proposed, &agreed, 1, MPI_INT, MPI_MAX, comm));
}

static session *begin_creation(const char *routine, MPI_Comm parent)
{
    session *s = session_enter(routine);

    agree_on_context(s, parent);
    pmpi_backend_creating(true);
    return s;
}

/* SMPI gives the parent's error handler only to duplicates. */
static void inherit_handler(MPI_Comm parent, MPI_Comm made)
{
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;

    PMPI_Comm_get_errhandler(parent, &handler);
    if (handler != MPI_ERRHANDLER_NULL) {
        PMPI_Comm_set_errhandler(made, handler);
        PMPI_Errhandler_free(&handler);
    }
}

static void adopt(session *s, MPI_Comm parent, int result, const MPI_Comm *made)
{
    int is_inter = true;

    pmpi_backend_creating(false);
    if (result != MPI_SUCCESS || !s->process || *made == MPI_COMM_NULL)
        return;
    if (mpi_backend_is_simulated)
        inherit_handler(parent, *made);
    PMPI_Comm_test_inter(*made, &is_inter);
    if (!is_inter)
        track(s, *made, *made);
}

void communicator_set_topology(session *s, MPI_Comm comm, const process_topology *topology)
{
    communicator *c = handles_find(&s->communicators, (uintptr_t)comm);

    if (c && topology) {
        size_t bytes = sizeof *topology + topology->bytes;
        c->topology = memcpy(session_resize(s, NULL, bytes), topology, bytes);
    }
}

static int end_with_topology(session *s, MPI_Comm parent, int result, const MPI_Comm *made,
                             const process_topology *topology)
{
    adopt(s, parent, result, made);
    if (result == MPI_SUCCESS)
        communicator_set_topology(s, *made, topology);
    return session_leave(s, session_check(s, parent, result));
}

static int end_creation(session *s, MPI_Comm parent, int result, const MPI_Comm *made)
{
    return end_with_topology(s, parent, result, made, NULL);
}

static int end_duplication(session *s, MPI_Comm parent, int result, const MPI_Comm *made)
{
    const communicator *c = communicator_find(s, parent);

    return end_with_topology(s, parent, result, made, c ? c->topology : NULL);
}

static int end_grid(session *s, MPI_Comm parent, int result, const MPI_Comm *made)
{
    return end_with_topology(s, parent, result, made, &(process_topology){.kind = MPI_CART});
}

int communicator_derive(session *s, MPI_Comm parent, int size, MPI_Comm *made)
{
    MPI_Group all, some;
    int rank, range[1][3] = {{0, size - 1, 1}};

    agree_on_context(s, parent);
    PMPI_Comm_rank(parent, &rank);
    *made = MPI_COMM_NULL;
    if (rank >= size)
        return MPI_SUCCESS;
    PMPI_Comm_group(parent, &all);
    PMPI_Group_range_incl(all, 1, range, &some);
    pmpi_backend_creating(true);

    int result = PMPI_Comm_create(parent, some, made);
    adopt(s, parent, result, made);
    PMPI_Group_free(&some);
    PMPI_Group_free(&all);
    return result;
}

int communicator_declare(session *s, MPI_Comm parent)
{
    int size = communicator_find(s, parent)->size, *members = communicator_members(s, parent, size);

    agree_on_context(s, parent);
    recorder_communicator(s->recorder, s->communicators_created, members, size);
    free(members);
    return s->communicators_created++;
}

/* Every rank's colour and key, for free(); NULL unless they were really exchanged. */
static split_key *exchange_split_keys(session *s, MPI_Comm comm, split_key own)
{
    const communicator *c = communicator_find(s, comm);
    split_key *all = c && c->context ? session_resize(s, NULL, c->size * sizeof *all) : NULL;

    collective_implicit(s, allgather_arguments(&own, 2, MPI_INT, all, 2, MPI_INT, comm));
    pmpi_backend_creating(true);
    return all;
}

int MPI_Comm_split(MPI_Comm comm, int colour, int key, MPI_Comm *made)
{
    session *s = session_enter(__func__);
    split_key own = {colour, key}, *all = exchange_split_keys(s, comm, own);
    int result = pmpi_backend_split(comm, own, all, made);

    free(all);
    return end_creation(s, comm, result, made);
}

int MPI_Comm_split_type(MPI_Comm comm, int type, int key, MPI_Info info, MPI_Comm *made)
{
    session *s = session_enter(__func__);
    split_key own = {type, key}, *all = exchange_split_keys(s, comm, own);
    int result = pmpi_backend_split_type(comm, own, all, info, made);

    free(all);
    recorder_note(s->recorder, "the program split a communicator by node; a replay keeps the parts "
                               "as they were recorded");
    return end_creation(s, comm, result, made);
}

int MPI_Cart_sub(MPI_Comm comm, const int remain[], MPI_Comm *made)
{
    session *s = begin_creation(__func__, comm);
    return end_grid(s, comm, pmpi_backend_cart_sub(comm, remain, made), made);
}

int MPI_Comm_dup(MPI_Comm comm, MPI_Comm *made)
{
    session *s = begin_creation(__func__, comm);
    return end_duplication(s, comm, PMPI_Comm_dup(comm, made), made);
}

int MPI_Comm_dup_with_info(MPI_Comm comm, MPI_Info info, MPI_Comm *made)
{
    session *s = begin_creation(__func__, comm);
    return end_duplication(s, comm, PMPI_Comm_dup_with_info(comm, info, made), made);
}

int MPI_Comm_create(MPI_Comm comm, MPI_Group group, MPI_Comm *made)
{
    session *s = begin_creation(__func__, comm);
    return end_creation(s, comm, PMPI_Comm_create(comm, group, made), made);
}

int MPI_Cart_create(MPI_Comm comm, int n, const int extents[], const int periodic[], int reorder,
                    MPI_Comm *made)
{
    session *s = begin_creation(__func__, comm);
    return end_grid(s, comm, PMPI_Cart_create(comm, n, extents, periodic, reorder, made), made);
}

/* Only the group's members make this call, so the allreduce runs on the new communicator. */
int MPI_Comm_create_group(MPI_Comm comm, MPI_Group group, int tag, MPI_Comm *made)
{
    session *s = session_enter(__func__);

    pmpi_backend_creating(true);
    int result = mpi_backend_is_simulated ? PMPI_Comm_create(comm, group, made)
                                          : PMPI_Comm_create_group(comm, group, tag, made);
    adopt(s, comm, result, made);
    if (result == MPI_SUCCESS && *made != MPI_COMM_NULL)
        agree_on_context(s, *made);
    return session_leave(s, session_check(s, comm, result));
}

int communicator_free(session *s, MPI_Comm *comm)
{
    MPI_Comm freed = comm ? *comm : MPI_COMM_NULL;
    communicator *c = handles_find(&s->communicators, (uintptr_t)freed);

    if (comm && c && c->holders > 0) {
        c->freed = true;
        *comm = MPI_COMM_NULL;
        return MPI_SUCCESS;
    }

    int result = PMPI_Comm_free(comm);
    if (result == MPI_SUCCESS)
        forget(s, freed);
    return result;
}

void communicator_hold(session *s, MPI_Comm comm)
{
    communicator *c = handles_find(&s->communicators, (uintptr_t)comm);

    if (c)
        c->holders++;
}

void communicator_release(session *s, MPI_Comm comm)
{
    communicator *c = handles_find(&s->communicators, (uintptr_t)comm);

    if (c && --c->holders == 0 && c->freed)
        communicator_free(s, &comm);
}

int MPI_Comm_free(MPI_Comm *comm)
{
    session *s = session_enter(__func__);
    return session_leave(s, session_check(s, MPI_COMM_WORLD, communicator_free(s, comm)));
}

#ifndef SMPI_H /* which has none of these; smpi/graphs.c supplies the graphs */

/* It cannot be attached without blocking, so its collectives stay MPI's own. */
int MPI_Comm_idup(MPI_Comm comm, MPI_Comm *made, MPI_Request *request)
{
    session *s = session_enter(__func__);
    int result = PMPI_Comm_idup(comm, made, request);

    if (result == MPI_SUCCESS && communicator_use(s, comm))
        track(s, *made, comm);
    return session_leave(s, pending_adopt(result, request, false));
}

int MPI_Graph_create(MPI_Comm comm, int nodes, const int index[], const int edges[], int reorder,
                     MPI_Comm *made)
{
    session *s = begin_creation(__func__, comm);
    return end_creation(s, comm, PMPI_Graph_create(comm, nodes, index, edges, reorder, made), made);
}

int MPI_Dist_graph_create(MPI_Comm comm, int n, const int nodes[], const int degrees[],
                          const int targets[], const int weights[], MPI_Info info, int reorder,
                          MPI_Comm *made)
{
    session *s = begin_creation(__func__, comm);
    int result =
        PMPI_Dist_graph_create(comm, n, nodes, degrees, targets, weights, info, reorder, made);

    return end_creation(s, comm, result, made);
}

int MPI_Dist_graph_create_adjacent(MPI_Comm comm, int in, const int sources[],
                                   const int in_weights[], int out, const int targets[],
                                   const int out_weights[], MPI_Info info, int reorder,
                                   MPI_Comm *made)
{
    session *s = begin_creation(__func__, comm);
    int result = PMPI_Dist_graph_create_adjacent(comm, in, sources, in_weights, out, targets,
                                                 out_weights, info, reorder, made);

    return end_creation(s, comm, result, made);
}

int MPI_Intercomm_merge(MPI_Comm comm, int high, MPI_Comm *made)
{
    session *s = begin_creation(__func__, comm);
    return end_creation(s, comm, PMPI_Intercomm_merge(comm, high, made), made);
}

int MPI_Comm_disconnect(MPI_Comm *comm)
{
    session *s = pmpi_backend_session();

    turn_take(s);
    if (comm)
        forget(s, *comm);
    turn_end(s);
    return PMPI_Comm_disconnect(comm);
}

#endif
