#include "grid/on_mpi.h"

#include "collsim/collsim.h"
#include "grid/blas.h"
#include "schedule/collective.h"
#include "schedule/schedule.h"

#include <cblas.h>
#include <stdio.h>
#include <stdlib.h>

static mpi_process *own(grid_process *p)
{
    return (mpi_process *)p;
}

static void abandon(grid_process *p, const problem *why)
{
    (void)p;
    fprintf(stderr, "collsim-grid: %s\n", why->text);
    MPI_Abort(MPI_COMM_WORLD, 1);
    abort();
}

static void require(grid_process *p, int result)
{
    problem why;

    if (result == MPI_SUCCESS)
        return;
    fail(&why, PROBLEM_ALGORITHM, "%s", collsim_last_error()->description);
    abandon(p, &why);
}

static int length_of(grid_process *p, int64_t bytes)
{
    if (bytes > MAX_MESSAGE_BYTES)
        abandon(p, &(problem){PROBLEM_REFUSED, "a message is too long for MPI; use a smaller NB"});
    return (int)bytes;
}

static void reserve(grid_process *p, int slots)
{
    mpi_process *self = own(p);

    if (slots <= self->room)
        return;
    free(self->slots);
    self->slots = process_allocate(p, slots, sizeof(MPI_Request));
    for (self->room = 0; self->room < slots; self->room++)
        self->slots[self->room] = MPI_REQUEST_NULL;
}

static void start_send(grid_process *p, grid_message out, int slot)
{
    MPI_Comm comm = own(p)->comms[out.along];

    if (slot == NO_SLOT)
        MPI_Send(out.data, length_of(p, out.bytes), MPI_BYTE, out.peer, 0, comm);
    else
        MPI_Isend(out.data, length_of(p, out.bytes), MPI_BYTE, out.peer, 0, comm,
                  &own(p)->slots[slot]);
}

static void start_recv(grid_process *p, grid_message in, int slot)
{
    MPI_Irecv(in.data, length_of(p, in.bytes), MPI_BYTE, in.peer, 0, own(p)->comms[in.along],
              &own(p)->slots[slot]);
}

static void await(grid_process *p, int first, int slots, int keep)
{
    MPI_Request *window = own(p)->slots + first;
    int open = 0, index;

    if (keep == 0)
        MPI_Waitall(slots, window, MPI_STATUSES_IGNORE);
    for (int i = 0; i < slots; i++)
        open += window[i] != MPI_REQUEST_NULL;
    for (; open > keep; open--)
        MPI_Waitany(slots, window, &index, MPI_STATUS_IGNORE);
}

static bool probe(grid_process *p, line along, int peer)
{
    int found;

    MPI_Iprobe(peer, 0, own(p)->comms[along], &found, MPI_STATUS_IGNORE);
    return found;
}

/* The program has one kind of record, so the ranks that share this under SMPI agree on it. */
static combiner *combine;

static void combine_records(void *in, void *inout, int *records, MPI_Datatype *record)
{
    int bytes;

    MPI_Type_size(*record, &bytes);
    if (*records > 0)
        combine(in, inout, bytes / (int)sizeof(double));
}

static void allreduce(grid_process *p, const line_call *call, MPI_Comm comm)
{
    MPI_Datatype record;
    MPI_Op op;

    combine = call->combine;
    MPI_Type_contiguous((int)call->count, MPI_DOUBLE, &record);
    MPI_Type_commit(&record);
    MPI_Op_create(combine_records, true, &op);
    require(p, collsim_allreduce(MPI_IN_PLACE, call->data, 1, record, op, comm));
    MPI_Op_free(&op);
    MPI_Type_free(&record);
}

static void collective(grid_process *p, const line_call *call)
{
    MPI_Comm comm = own(p)->comms[call->along];
    char use[2 * sizeof(choice_text)];

    snprintf(use, sizeof use, "%s=%s", collective_name(call->algorithm->algorithm->collective),
             choice_to_text(call->algorithm).text);
    require(p, collsim_use(comm, use));
    if (call->combine)
        allreduce(p, call, comm);
    else
        require(p, collsim_bcast(call->data, length_of(p, call->count * (int64_t)sizeof(double)),
                                 MPI_BYTE, call->root, comm));
}

#ifdef SMPI_H

#include "mpi/smpi/costs.h"

static void spend(grid_process *p, core_work work)
{
    (void)p;
    costs_charge(work);
}

typedef struct {
    int index;   /* of the rank's node; nodes are numbered in the order of their lowest ranks */
    int fullest; /* the most ranks on any node */
} node_place;

static node_place find_place(grid_process *p, const node_model *node, MPI_Comm all)
{
    int ranks = p->size[ALONG_ROW] * p->size[ALONG_COLUMN], nodes = 0;
    const char *name = node_name(node), **names = process_allocate(p, ranks, sizeof name);
    int *held = process_allocate(p, ranks, sizeof *held);
    node_place found = {0};

    /* All ranks share SimGrid's memory, so a name's address stands for its node. */
    require(p, collsim_allgather(&name, sizeof name, MPI_BYTE, names, sizeof name, MPI_BYTE, all));
    for (int rank = 0; rank < ranks; rank++) {
        int seen = 0;

        while (seen < nodes && names[seen] != names[rank])
            seen++;
        if (seen == nodes) {
            names[nodes] = names[rank];
            held[nodes++] = 0;
        }
        if (names[seen] == name)
            found.index = seen;
        if (++held[seen] > found.fullest)
            found.fullest = held[seen];
    }
    free(held);
    free(names);
    return found;
}

/* Unless SMPI times the arithmetic itself, kernels cost what they do in a prediction. Probes are
 * made only between pieces of work, so they need no penalty to let time pass. */
static void find_costs(grid_process *p, MPI_Comm all)
{
    problem why;
    node_model *node = costs_own_node(&why);

    if (!node)
        abandon(p, &why);
    costs_free_probes();
    if (costs_are_measured())
        return;

    node_place place = find_place(p, node, all);
    p->cost = kernel_cost_of(node, place.index);
    node->busy_cores = place.fullest;
}

#else

static void spend(grid_process *p, core_work work)
{
    (void)p;
    (void)work;
}

static void find_costs(grid_process *p, MPI_Comm all)
{
    (void)p;
    (void)all;
}

#endif

void mpi_process_open(mpi_process *self, const collsim_grid *grid)
{
    static const process_backend on_mpi = {reserve, start_send, start_recv, await,
                                           probe,   collective, spend,      abandon};
    static const machine_model free_work;
    static const node_model free_node = {.model = &free_work};
    static const blas cblas = {.dgemm = (dgemm_routine *)cblas_dgemm,
                               .dtrsm = (dtrsm_routine *)cblas_dtrsm};

    *self = (mpi_process){
        .process = {.backend = &on_mpi,
                    .size = {grid->columns, grid->rows},
                    .place = {grid->column, grid->row},
                    .blas = &cblas,
                    .cost.node = &free_node},
        .comms = {grid->row_comm, grid->column_comm},
    };
    find_costs(&self->process, grid->all_comm);
}

void mpi_process_close(mpi_process *self)
{
    free(self->slots);
}
