/* The ranks of a simulation. A rank is a state machine: it is resumed, goes as far as it can
 * without time passing, and returns.
 */
#ifndef SIM_WORLD_H
#define SIM_WORLD_H

#include "collsim/schedule.h"
#include "engine/node.h"
#include "job/machine_spec.h"

#include <glib.h>

#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer) - (offsetof(type, member))))

/* A line of a trace, for messages. */
typedef struct {
    const char *file;
    int64_t line;
} origin;

typedef struct sim_rank {
    sim_event freed;
    struct world *world;
    int index;
    bool busy;
    double then_sleep;
    sim_event *then_fire;
    struct inbox *inbox;
    void (*resume)(struct sim_rank *rank);
    void *program; /* resume's own state */

    node_model *node;
    const node_model *node_kind; /* one that stands for all nodes that are alike */
    engine_core *core;
    int place, rail; /* among its node's ranks, and of its GPU */
    struct sim_rank
        *owner; /* the real rank, if this one only runs that rank's kernels (kernels.h) */
    origin doing;
    int operation;           /* that its time now goes to (time_profile.h) */
    int64_t messages, bytes; /* sent */
} sim_rank;

static inline sim_rank *rank_behind(sim_rank *rank)
{
    return rank->owner ? rank->owner : rank;
}

typedef struct world {
    int size;
    sim_rank *ranks;
    collsim_topology *topology;
    scales scales;
    bool fixed_speeds, free_work, uncontended; /* as in machine_spec */
    struct observer *observer;                 /* or NULL */
} world;

static inline const node_model *world_node(const world *w, int node)
{
    return w->ranks[w->topology->leaders[node]].node;
}

/* Places the ranks as the spec says. */
world *world_new(const machine_spec *machine);

/* Resumes every rank, and runs until nothing more can happen. */
void world_run(world *w);

/* The topology of some ranks, given by their indices; for free(). */
collsim_topology *world_topology(const world *w, const int *members, int size);

/* Keeps a rank for some work and then `sleep` seconds, after which `then`
 * fires, if there is one, and the rank is resumed. Returns whether the rank is now busy; if no time
 * is to pass, `then` has fired and the caller goes on. */
bool rank_occupy(sim_rank *rank, core_work work, double sleep, sim_event *then);

static inline bool rank_sleep(sim_rank *rank, double seconds)
{
    return rank_occupy(rank, (core_work){0}, seconds, NULL);
}

/* For a rank that is about to be resumed (base/prefetch.h). */
void rank_prefetch(const sim_rank *rank);

/* Resumes a rank, unless it is busy and so will be resumed anyway. */
void rank_wake(sim_rank *rank);

#endif
