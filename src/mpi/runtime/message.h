/* Point-to-point requests: where they go, and those of a known size. */
#ifndef MPI_RUNTIME_MESSAGE_H
#define MPI_RUNTIME_MESSAGE_H

#include "mpi/runtime/request.h"

/* The direction, peer, tag and communicator of a message, as the program gives them. */
typedef struct {
    enum {
        SENDING,
        RECEIVING
    } direction;
    int peer, tag;
    MPI_Comm comm;
} envelope;

/* Checks an envelope, and returns the context of its communicator. */
context *envelope_check(envelope e, collsim_error *error);

/* Notes in a receive's status who sent the message, and its length. */
void status_set_received(collsim_request r, const MPI_Status *status);

typedef struct {
    const void *address;
    int count;
    MPI_Datatype type;
    bool exact; /* a shorter message is an error too */
} payload;

/* Send or receive a payload, blocking or nonblocking. Errors name `routine`. */
int message_run(const char *routine, payload data, envelope e, collsim_status *status);
int message_start(const char *routine, payload data, envelope e, collsim_request *result);

#endif
