/* A program's collective calls, sorted into the kinds that rules can tell apart. */
#ifndef STUDY_REPLAY_CALL_HISTOGRAM_H
#define STUDY_REPLAY_CALL_HISTOGRAM_H

#include "study/export/export.h"
#include "trace/trace.h"

/* The calls of one collective on communicators of one size, within a factor of two in bytes. */
typedef struct {
    collsim_collective collective;
    int ranks;
    interval bytes;
    int64_t calls;
    int communicator; /* of the largest call, which stands for them all: */
    int64_t largest, element_size;
    int root;
    bool commutative, builtin_op;
} call_kind;

PLAIN_LIST(call_kind_list, call_kind)

/* Fills an empty list, by collective, ranks and bytes. Calls on one rank are left out. */
bool call_histogram(trace *t, const target *aim, call_kind_list *kinds, GError **error);

#endif
