#include "sim/world.h"

#include "base/prefetch.h"
#include "schedule/topology.h"
#include "sim/reply.h"
#include "sim/why/observer.h"

enum {
    HOT_PROGRAM_BYTES = 256,
    HOT_INBOX_BYTES = 128
};

void rank_prefetch(const sim_rank *rank)
{
    prefetch_bytes(rank->program, HOT_PROGRAM_BYTES);
    prefetch_bytes(rank->inbox, HOT_INBOX_BYTES);
}

void rank_wake(sim_rank *rank)
{
    if (!rank->busy)
        rank->resume(rank);
}

static void rank_freed(sim_event *event)
{
    sim_rank *rank = CONTAINER_OF(event, sim_rank, freed);

    rank_prefetch(rank);
    PREFETCH(rank->then_fire);
    rank->busy = false;
    if (rank->world->observer && !rank->owner)
        observe_freed(rank);
    if (!rank_occupy(rank, (core_work){0}, rank->then_sleep, rank->then_fire))
        rank->resume(rank);
}

bool rank_occupy(sim_rank *rank, core_work work, double sleep, sim_event *then)
{
    bool works = work_alone(work) > 0;

    if (!works && sleep <= 0) {
        if (then)
            then->fire(then);
        return false;
    }

    if (rank->world->observer && !rank->owner)
        observe_busy(rank, work, sleep);
    rank->busy = true;
    rank->then_sleep = works ? sleep : 0;
    rank->then_fire = then;
    if (works)
        engine_work(rank->core, work, &rank->freed);
    else
        engine_sleep(sleep, &rank->freed);
    return true;
}

collsim_topology *world_topology(const world *w, const int *members, int size)
{
    g_autofree int *labels = g_new(int, size);
    g_autofree int *rails = g_new(int, size);
    bool whole = size == w->size;

    for (int i = 0; i < size; i++) {
        labels[i] = w->topology->node_of[members[i]];
        rails[i] = w->topology->rail_of ? w->topology->rail_of[members[i]] : 0;
        whole = whole && members[i] == i;
    }

    collsim_topology *topology = topology_new(size, labels);
    if (!topology)
        reply_fault(FAULT_RUN, "out of memory");
    topology_set_gpus(topology, w->topology->gpus, rails);
    if (whole) {
        topology->dimensions = w->topology->dimensions;
        memcpy(topology->extent, w->topology->extent, sizeof topology->extent);
    }
    return topology;
}

static void place_ranks(world *w, const machine_spec *machine)
{
    const collsim_topology *t = w->topology;
    const node_model *kind = NULL;

    for (int node = 0; node < t->nodes; node++) {
        const char *name = machine->hosts.at[node];
        node_model *host = engine_node(name);
        if (!host)
            reply_fault(FAULT_INPUT, "SimGrid finds no host '%s' in the platform", name);

        bool steady = machine->steady && t->first[node + 1] - t->first[node] <= host->cores;
        for (int i = t->first[node]; i < t->first[node + 1]; i++)
            w->ranks[t->members[i]] = (sim_rank){.freed.fire = rank_freed,
                                                 .world = w,
                                                 .index = t->members[i],
                                                 .node = host,
                                                 .core = engine_core_new(host, steady),
                                                 .place = i - t->first[node],
                                                 .rail = gpu_rail(host, i - t->first[node])};
        if (!kind || !nodes_alike(kind, host))
            kind = host;
        for (int i = t->first[node]; i < t->first[node + 1]; i++)
            w->ranks[t->members[i]].node_kind = kind;
    }
}

world *world_new(const machine_spec *machine)
{
    world *w = g_new0(world, 1);
    problem why;

    w->topology = machine_topology(machine);
    w->size = w->topology->first[w->topology->nodes];
    w->ranks = g_new0(sim_rank, w->size);
    if (!engine_read_model(machine->local_cost ? 0 : PARAMETER_LOCAL_COST | PARAMETER_NODE, &why))
        reply_problem(&why);
    place_ranks(w, machine); /* first, as the nodes keep their loopbacks unscaled */
    w->scales = machine->scales;
    w->fixed_speeds = machine->fixed_speeds;
    w->free_work = machine->free_work;
    w->uncontended = machine->uncontended;
    if (scales_apply(w->scales))
        engine_scale_links(w->scales.latency, w->scales.bandwidth);
    if (machine->uncontended) {
        engine_unshare_links();
        engine_unshare_nodes();
    }
    if (machine->fixed_speeds)
        engine_assume_fixed_speeds(w->topology->nodes);
    return w;
}

void world_run(world *w)
{
    for (int i = 0; i < w->size; i++)
        rank_wake(&w->ranks[i]);

    engine_end end = engine_run();
    if (end == ENGINE_FAILURE)
        reply_fault(FAULT_RUN, "a link that was in use failed, as its state profile says");
    if (end == ENGINE_STALLED)
        reply_fault(FAULT_RUN,
                    "a transfer or computation never ends: a profile leaves it no speed");
}
