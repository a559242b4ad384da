/* Walks a trace so that all ranks' parts in one collective call are seen together. */
#ifndef TRACE_COLLECTIVE_INSTANCES_H
#define TRACE_COLLECTIVE_INSTANCES_H

#include "trace/store.h"

typedef struct {
    bool entered;
    trace_event event;
    void *data; /* what the visitor returned for the event; freed with the instance */
} instance_entry;

typedef struct {
    const trace_communicator *group;
    int entered;
    instance_entry entries[]; /* [member] */
} collective_instance;

typedef struct {
    void *context;
    /* Sees every event, in its rank's order. For a collective it may return the entry's `data`. */
    void *(*event)(void *context, int rank, const trace_event *e);
    /* Sees each instance once all members have entered it. False ends the walk. */
    bool (*complete)(void *context, const collective_instance *instance);
} instance_visitor;

/* Fails, as bad input, if a rank ends without a collective that the other members call. */
bool collective_instances_walk(trace *t, const instance_visitor *visitor, GError **error);

#endif
