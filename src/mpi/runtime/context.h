/* What the library keeps for one rank of a communicator. */
#ifndef MPI_RUNTIME_CONTEXT_H
#define MPI_RUNTIME_CONTEXT_H

#include "mpi/runtime/process.h"
#include "schedule/selection.h"

/* Each has its own range of tags on the `inner` communicator. */
typedef enum {
    TRAFFIC_BLOCKING,
    TRAFFIC_NONBLOCKING,
    TRAFFIC_PERSISTENT,
    TRAFFIC_BODY, /* of a value */
    TRAFFIC_KINDS
} traffic;

typedef struct context {
    process *process;
    MPI_Comm inner;     /* carries the library's tags */
    MPI_Comm user_comm; /* carries the program's tags, and is open to wildcards */
    int rank, size;
    int largest_tag;
    int tags_taken[TRAFFIC_KINDS];
    collsim_topology *topology;
    selection chosen;
    bool has_rules; /* from collsim_use_rules; else the process's apply */
    rules rules;
    int holders; /* the communicator and its requests */
} context;

/* The context of an attached communicator; NULL, with an error, of any other. */
context *context_find(MPI_Comm comm, collsim_error *error);

/* The same, but attaches the communicator if need be, which is collective. */
context *context_attach(MPI_Comm comm, collsim_error *error);

/* The same without synchronizing. Only for SMPI, where creating a communicator never blocks; no
 * rank may end before all have attached. */
context *context_attach_local(MPI_Comm comm, collsim_error *error);

/* The algorithm that is asked to serve a call. */
const choice *context_choose(const context *c, const collsim_call *call);

/* Gives `c` the algorithms and rules that were chosen for `other`. */
bool context_choose_as(context *c, const context *other, collsim_error *error);

context *context_hold(context *c);
void context_release(context *c);

/* Reserves `count` consecutive pairs of tags, and returns the first. Ranks that make the same
 * collective calls get the same tags. */
int context_take_tags(context *c, traffic kind, int count);

/* The calling rank and the size of a communicator, attached or not. */
bool comm_describe(MPI_Comm comm, int *rank, int *size, collsim_error *error);

/* Whether `rank`, the argument of this name, is one of `size`. Fails with `code`. */
bool is_rank(int rank, int size, const char *name, int code, collsim_error *error);

#endif
