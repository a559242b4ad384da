/* A message whose length the receiver does not know: a header, and then the body.
 *
 * The header names a tag that only this body has, so any number of such messages may be under way
 * between two ranks, and nothing is probed.
 */
#ifndef MPI_RUNTIME_VARIABLE_MESSAGE_H
#define MPI_RUNTIME_VARIABLE_MESSAGE_H

#include "collsim/value.h"
#include "mpi/runtime/message.h"

/* An inactive request, whose header travels in `e`, on one of the context's own communicators. It
 * takes ownership of `body`, even on failure; pass an empty one for a receive. */
collsim_request variable_message_new(context *c, envelope e, collsim_bytes body,
                                     collsim_error *error);

/* What a complete receive has received; it stays the request's. */
collsim_bytes variable_message_body(collsim_request r);

/* Sends or receives a value. Errors name `routine`. */
int variable_message_run(const char *routine, const void *value, const collsim_type *type,
                         envelope e, collsim_status *status);

#endif
