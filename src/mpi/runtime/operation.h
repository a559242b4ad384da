/* A collective call as a request. The public collectives are built on this, and so is an
 * interposer:
 *
 *   arguments given = allreduce_arguments(in, out, count, type, op, comm);
 *   collsim_request r = operation_new(&given, (operation_options){FORM_NONBLOCKING}, &error);
 *   request_begin(r);
 *
 * after which progress_wait (request.h) awaits the program's MPI requests together with it.
 */
#ifndef MPI_RUNTIME_OPERATION_H
#define MPI_RUNTIME_OPERATION_H

#include "mpi/runtime/arguments.h"
#include "mpi/runtime/request.h"

typedef enum {
    FORM_BLOCKING = TRAFFIC_BLOCKING, /* attaches the communicator if need be */
    FORM_NONBLOCKING = TRAFFIC_NONBLOCKING,
    FORM_PERSISTENT = TRAFFIC_PERSISTENT
} operation_form;

typedef struct {
    operation_form form;
    bool falls_back; /* to `auto`, if the communicator's algorithm refuses the call */
} operation_options;

/* An inactive request with its schedule built; NULL on failure. */
collsim_request operation_new(const arguments *given, operation_options how, collsim_error *error);

/* The same for a ready schedule on two buffers of bytes. It takes ownership of the schedule. */
collsim_request operation_of_schedule(context *c, collsim_schedule *s, char *in, char *out,
                                      operation_form form, collsim_error *error);

/* Makes a blocking call. Errors name `routine`. */
int operation_run(const char *routine, arguments given);

typedef struct {
    choice ran;          /* the one that built the schedule */
    const char *refusal; /* why it fell back, or NULL; lives as long as the request */
} algorithm_used;

/* Which algorithm serves a request from operation_new. */
algorithm_used operation_algorithm(collsim_request r);

#endif
