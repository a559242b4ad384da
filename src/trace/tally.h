/* Counts and sizes of a trace's operations, which need no platform. */
#ifndef TRACE_TALLY_H
#define TRACE_TALLY_H

#include "trace/trace.h"

/* The operations are the collectives, and then these. */
enum {
    TALLY_SEND = COLLSIM_COLLECTIVES,
    TALLY_RECV,
    TALLY_SENDRECV,
    TALLY_WAIT,
    TALLY_POLL,
    TALLY_COMPUTE,
    TALLY_SLEEP,
    TALLY_NEIGHBOR,
    TALLY_ONE_SIDED, /* and one more for each further one_sided_kind */
    TALLY_OPERATIONS = TALLY_ONE_SIDED + ONE_SIDED_KINDS
};

/* Each rank's call counts. A size is that of a message sent, an access, a vector, or one block. */
typedef struct {
    int64_t calls;
    bool sized;
    int64_t smallest, largest;
    double bytes; /* of all sizes; every block of an alltoallv or for a neighbour is one */
    double flops, seconds;
} operation_tally;

const char *tally_name(int operation);
bool trace_tally(trace *t, operation_tally tallies[TALLY_OPERATIONS], GError **error);

#endif
