#include "engine/node.h"

#include "base/prefetch.h"
#include "engine/free_list.hpp"
#include "engine/sharing.hpp"
#include "engine/simgrid.hpp"

#include <array>
#include <deque>
#include <memory>
#include <unordered_map>

namespace
{

struct NodeResources {
    SharedResource memory, duplex;
    std::vector<SharedResource> nics; /* by rail, and then by end */
    std::vector<engine_core *> gpus;  /* in use */
    std::vector<double> base_loads;

    std::vector<double> take_loads()
    {
        std::vector<double> loads = {memory.take_load(), duplex.take_load()};

        for (SharedResource &nic : nics)
            loads.push_back(nic.take_load());
        return loads;
    }
};

struct Transfer;

/* Transfers that leave one after another: the first is leaving, and the others wait for it. */
struct TransferQueue {
    Transfer *first, *last;
};

} // namespace

struct engine_core {
    const node_model *node;
    NodeResources *shared;
    bool steady;
    int index, rail; /* among the node's ranks, and of its GPU */
    TransferQueue eager;
    SharedResource core;
    std::unique_ptr<std::array<SharedResource, ENDS>> flow; /* few platforms limit it */
    std::unique_ptr<std::unordered_map<uintptr_t, TransferQueue>> connections; /* of a GPU */
};

namespace
{

std::unordered_map<const node_model *, NodeResources> nodes;
bool unshared;

/* Several loads that start together. Each fires this event when it ends, and the last one fires
 * `then`. */
struct Join : sim_event {
    int open;
    sim_event *then;
};

FreeList<Join> joins;

SharedResource &resource_of(engine_core &rank, node_resource which, int end)
{
    switch (which) {
    case RESOURCE_CORE:
        return rank.core;
    case RESOURCE_FLOW:
        if (!rank.flow)
            rank.flow = std::make_unique<std::array<SharedResource, ENDS>>();
        return (*rank.flow)[end];
    case RESOURCE_MEMORY:
        return rank.shared->memory;
    case RESOURCE_NIC:
        return rank.shared->nics[rank.rail * ENDS + end];
    default:
        return rank.shared->duplex;
    }
}

/* A load of less than this is hidden by the core's own time, even if all cores add theirs. */
constexpr double negligible = ENGINE_TICK / 4;

void add_load(Join &join, engine_core &rank, node_resource which, int end, double seconds)
{
    join.open++;
    if (which == RESOURCE_CORE && !rank.steady)
        engine_compute(rank.node, seconds, &join);
    else if (unshared && which >= RESOURCE_MEMORY)
        engine_delay(seconds, &join);
    else
        resource_of(rank, which, end).add(seconds, &join);
}

void part_of_work_ended(sim_event *event)
{
    auto *work = static_cast<Join *>(event);

    if (--work->open > 0)
        return;

    sim_event *then = work->then;
    joins.give_back(work);
    then->fire(then);
}

/* ---- Transfers -------------------------------------------------------------------------------
 *
 * A rank's eager messages leave one after another, and each then takes its latency. So do NCCL's,
 * on each connection. Any other message takes its latency first, for the handshake, and then shares
 * the way with all the rest. */

struct Transfer : Join {
    std::array<engine_core *, ENDS> ends;
    const message_cost *cost;
    double latency;
    /* When its loads can end; until they start, counted from then. SimGrid may be a tick early. */
    double earliest;
    TransferQueue *queue; /* or NULL */
    Transfer *next_in_queue;
    bool relayed;
};

FreeList<Transfer> transfers;
double worst_link = INFINITY; /* as engine_spare_links has it */
bool spared;

/* Whether the NICs hold a message back at least as much as any link could. */
bool is_limited_by_nics(const Transfer &t)
{
    const message_cost &cost = *t.cost;
    const node_model *from = t.ends[END_SENDER]->node;

    return message_load(&cost) * worst_link *
               (from->gpus && !cost.folded ? gpu_rails_in_use(from) : 1) <=
           (1 + 1e-6) *
               std::min(cost.load[END_SENDER][RESOURCE_NIC], cost.load[END_RECEIVER][RESOURCE_NIC]);
}

/* The rank whose resources one end of a transfer loads. */
engine_core &user_of(const Transfer &t, int end, int which)
{
    engine_core &own = *t.ends[end];
    const node_model *node = own.node;

    if (t.cost->folded)
        return *own.shared->gpus[own.index % (node->gpus / node->rails)];
    if (which == RESOURCE_FLOW && node->gpus && own.index >= node->gpus) /* it shares a GPU */
        return *own.shared->gpus[own.index % node->gpus];
    if (t.relayed && end == END_SENDER && which == RESOURCE_NIC)
        return *own.shared->gpus[gpu_first_on_rail(node, t.ends[END_RECEIVER]->rail)];
    return own;
}

void load_ended(sim_event *event);

void start_loads(Transfer &t)
{
    for (const engine_core *end : t.ends)
        PREFETCH(end);
    t.fire = load_ended;
    t.earliest += engine_now();
    for (int end = 0; end < ENDS; end++)
        for (int which = 0; which < RESOURCES; which++)
            if (double seconds = t.cost->load[end][which]; seconds >= negligible)
                add_load(t, user_of(t, end, which), static_cast<node_resource>(which), end,
                         seconds);
    if (t.relayed && t.cost->load[END_SENDER][RESOURCE_FLOW] == 0)
        add_load(t, user_of(t, END_SENDER, RESOURCE_FLOW), RESOURCE_FLOW, END_SENDER,
                 t.cost->relay_load);
    t.open++;
    if (t.cost->way == WAY_NETWORK && !is_limited_by_nics(t)) {
        engine_transfer(t.ends[END_SENDER]->node, t.ends[END_RECEIVER]->node, t.cost, &t);
        return;
    }
    spared = spared || t.cost->way == WAY_NETWORK;
    load_ended(&t);
}

bool ends_with_latency(const message_cost &cost)
{
    return cost.eager || cost.queued;
}

/* NULL if the message need not wait for any other. */
TransferQueue *queue_for(engine_core &from, const engine_core *to, const message_cost &cost,
                         int tag)
{
    static_assert(sizeof *to >= COLLSIM_STREAM_TAGS);
    if (!cost.queued)
        return cost.eager && cost.way == WAY_NETWORK ? &from.eager : nullptr;
    if (!from.connections)
        from.connections = std::make_unique<decltype(from.connections)::element_type>();
    return &(*from.connections)[reinterpret_cast<uintptr_t>(to) + tag];
}

void load_ended(sim_event *event)
{
    auto *t = static_cast<Transfer *>(event);

    if (--t->open > 0)
        return;
    if (t->cost->queued && t->earliest - engine_now() >= ENGINE_TICK) { /* its channels are busy */
        t->open++;
        engine_delay(t->earliest - engine_now(), t);
        return;
    }

    double left =
        std::max(0.0, t->earliest - engine_now()) + (ends_with_latency(*t->cost) ? t->latency : 0);
    if (left > 0)
        engine_delay(left, t->then);
    else
        engine_fire_soon(t->then);
    if (t->queue && (t->queue->first = t->next_in_queue))
        start_loads(*t->next_in_queue);
    transfers.give_back(t);
}

void join_queue(Transfer *t)
{
    TransferQueue &queue = *t->queue;

    (queue.first ? queue.last->next_in_queue : queue.first) = t;
    queue.last = t;
    if (queue.first == t)
        start_loads(*t);
}

} // namespace

engine_core *engine_core_new(node_model *node, bool steady)
{
    static std::deque<engine_core> cores;
    NodeResources &shared = nodes[node];
    int index = node->ranks++, rail = gpu_rail(node, index);
    engine_core *core =
        &cores.emplace_back(engine_core{node, &shared, steady, index, rail, {}, {}, {}, {}});

    if (shared.nics.empty())
        shared.nics.resize(size_t{ENDS} * (node->gpus ? node->rails : 1));
    if (index < node->gpus)
        shared.gpus.push_back(core);
    return core;
}

void engine_unshare_nodes(void)
{
    unshared = true;
}

void engine_spare_links(double seconds_per_byte)
{
    worst_link = seconds_per_byte;
}

bool engine_has_spared_links(void)
{
    return spared;
}

void engine_take_base_loads(void)
{
    for (auto &[node, shared] : nodes)
        shared.base_loads = shared.take_loads();
}

double engine_take_added_load(void)
{
    double greatest = 0;

    for (auto &[node, shared] : nodes) {
        std::vector<double> loads = shared.take_loads();

        for (size_t i = 0; i < loads.size(); i++)
            greatest = std::max(greatest, loads[i] - shared.base_loads[i]);
    }
    return greatest;
}

void engine_work(engine_core *core, core_work work, sim_event *event)
{
    if (work.memory <= 0) {
        core->steady ? engine_delay(work.seconds, event)
                     : engine_compute(core->node, work.seconds, event);
        return;
    }

    Join *join = joins.take({{part_of_work_ended}, 0, event});
    add_load(*join, *core, RESOURCE_CORE, END_SENDER, std::max(work.seconds, negligible));
    if (work.memory >= negligible)
        add_load(*join, *core, RESOURCE_MEMORY, END_SENDER, work.memory);
}

void engine_send(engine_core *from, engine_core *to, const message_cost *cost, int tag,
                 double waited, sim_event *event)
{
    if (cost->way == WAY_LINKS) {
        engine_transfer(from->node, to->node, cost, event);
        return;
    }

    RouteSummary route = cost->way == WAY_NETWORK ? route_summary(from->node, to->node)
                                                  : RouteSummary{0, INFINITY, 0};
    message_times times = message_on_route(cost, route.latency, route.bandwidth);
    Transfer *t = transfers.take({});

    t->then = event;
    t->ends = {from, to};
    t->cost = cost;
    t->relayed = cost->way == WAY_NETWORK && gpu_relays(from->node, from->rail, to->rail);
    t->latency = times.latency + (t->relayed ? cost->relay_latency : 0);
    t->earliest = times.transfer;
    t->queue = queue_for(*from, to, *cost, tag);
    if (t->queue) {
        join_queue(t);
    } else if (cost->eager) {
        start_loads(*t);
    } else {
        t->fire = [](sim_event *own) { start_loads(*static_cast<Transfer *>(own)); };
        engine_delay(t->latency - std::min(waited, times.handshake), t);
    }
}
