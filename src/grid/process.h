/* One process of a grid, as the matrix algorithms see it.
 *
 * They are written once against this header. Behind it is either MPI, or the simulator; and either
 * real arithmetic, or only its cost, with no matrix in memory.
 */
#ifndef GRID_PROCESS_H
#define GRID_PROCESS_H

#include "collsim/cyclic.h"
#include "model/kernel_cost.h"
#include "schedule/catalogue.h"

/* The two directions of communication. Along a row, peers are numbered by their columns; along a
 * column, by their rows. */
typedef enum {
    ALONG_ROW,
    ALONG_COLUMN,
    LINES
} line;

/* What a process is busy with. */
typedef enum {
    TASK_UPDATE,
    TASK_PANEL,
    TASK_BROADCAST,
    TASK_SWAP,
    TASKS
} task;

/* Messages between two processes match in the order in which they were started. */
typedef struct {
    line along;
    int peer;
    void *data; /* NULL without arithmetic */
    int64_t bytes;
} grid_message;

/* Combines one record of `count` numbers into another. */
typedef void combiner(const double *in, double *inout, int64_t count);

/* A bcast, or an allreduce in place of one record. */
typedef struct {
    const choice *algorithm;
    line along;
    int root;
    double *data;
    int64_t count;
    combiner *combine;
} line_call;

typedef struct grid_process grid_process;

enum {
    NO_SLOT = -1 /* a send that returns only when it is complete */
};

/* Open transfers are known by their slots, as in schedule/schedule.h. */
typedef struct {
    void (*reserve)(grid_process *p, int slots); /* while none is open */
    void (*send)(grid_process *p, grid_message out, int slot);
    void (*recv)(grid_process *p, grid_message in, int slot);
    void (*wait)(grid_process *p, int first, int slots, int keep);
    bool (*probe)(grid_process *p, line along, int peer); /* whether the peer has started a send */
    void (*collective)(grid_process *p, const line_call *call);
    void (*spend)(grid_process *p, core_work work);       /* charges local work */
    void (*abandon)(grid_process *p, const problem *why); /* does not return */
} process_backend;

struct grid_process {
    const process_backend *backend;
    int size[LINES], place[LINES]; /* along a row: the number of columns, and its own column */
    const collsim_topology *topology[LINES]; /* or NULL */
    const struct blas *blas;                 /* NULL: no arithmetic */
    kernel_cost cost;
    task busy_with;
    double held;     /* bytes in its matrices */
    int64_t buffers; /* bytes of the current collective's buffers on its node; or 0 */
};

/* Zeroed memory, for free(). */
void *process_allocate(grid_process *p, size_t n, size_t size);

/* Memory for numbers; NULL without arithmetic. */
double *process_doubles(grid_process *p, int64_t count);

/* A built-in algorithm. */
choice process_algorithm(grid_process *p, collsim_collective collective, const char *name);

/* As MPI_Send and MPI_Recv, and both at once. */
void process_send(grid_process *p, grid_message out);
void process_recv(grid_process *p, grid_message in);
void process_exchange(grid_process *p, grid_message out, grid_message in);

/* How the rows (along a column) or the columns (along a row) of a matrix are dealt out. */
static inline collsim_cyclic process_map(const grid_process *p, line along, int block)
{
    return (collsim_cyclic){block, p->size[along], 0};
}

/* How many of the first `n` of them this process has. */
static inline int64_t process_local_count(const grid_process *p, line along, int block, int64_t n)
{
    return collsim_cyclic_count(process_map(p, along, block), p->place[along], n);
}

/* The global index of one of its own. */
static inline int64_t process_global(const grid_process *p, line along, int block, int64_t local)
{
    return collsim_cyclic_global(process_map(p, along, block), p->place[along], local);
}

/* The place `distance` after `from`, wrapping round; the distance may be negative. */
static inline int process_after(const grid_process *p, line along, int from, int distance)
{
    return (from + distance + p->size[along]) % p->size[along];
}

#endif
