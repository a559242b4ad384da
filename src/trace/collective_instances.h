/* Walks a trace so that all ranks' parts in one collective call are seen together. */
#ifndef TRACE_COLLECTIVE_INSTANCES_H
#define TRACE_COLLECTIVE_INSTANCES_H

#include "trace/store.h"

typedef struct {
    bool entered;
    trace_event event;
    void *kept; /* what the visitor returned for it, which is freed with the meeting */
} instance_entry;

typedef struct {
    const trace_communicator *group;
    int entered;
    instance_entry entries[]; /* [member] */
} collective_instance;

typedef struct {
    void *context;
    /* Sees every event, in its rank's order. Returns NULL, except perhaps for a collective. */
    void *(*event)(void *context, int rank, const trace_event *e);
    bool (*collective_instance)(
        void *context, const collective_instance *m); /* once it is full; false ends the walk */
} instance_visitor;

/* Fails, as bad input, if a rank ends without a collective that the other members call. */
bool collective_instances_walk(trace *t, const instance_visitor *visitor, GError **error);

#endif
