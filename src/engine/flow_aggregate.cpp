#include "engine/flow_aggregate.hpp"

#include "base/arith.h"

#include <boost/functional/hash.hpp>

#include <algorithm>
#include <array>
#include <list>
#include <tuple>
#include <unordered_map>

namespace
{

struct Route {
    uint64_t hosts;
    bool known;
    double latency;
    double penalty; /* the inverse of a flow's weight; 0 if flows cannot be merged */
};

/* A link that gives each flow its whole bandwidth would take a merged flow for one message. */
bool all_shared(const std::vector<s4u::Link *> &links)
{
    return std::all_of(links.begin(), links.end(), [](const s4u::Link *link) {
        return link->get_sharing_policy() == s4u::Link::SharingPolicy::SHARED;
    });
}

/* The network model keeps the penalty to itself. Cross-traffic uses the way back. */
void look_up(Route &route, s4u::Host *from, s4u::Host *to)
{
    static const double per_link = std::max(engine_number("network/weight-S"), 0.0);
    static const bool cross_traffic = engine_flag("network/crosstraffic");
    std::vector<s4u::Link *> links, back;
    double latency = 0;

    from->route_to(to, links, &latency);
    if (cross_traffic)
        to->route_to(from, back, nullptr);
    route = {route.hosts, true, latency / solver_latency_scale(), latency};
    for (const s4u::Link *link : links)
        route.penalty += per_link / link->get_bandwidth();
    if (links.empty() || !all_shared(links) || !all_shared(back))
        route.penalty = 0;
}

/* NULL unless the route was used of late. An all-to-all may have a great many that are used once,
 * and should not pay for an aggregate on each. */
const Route *repeated_route(const node_model *from, const node_model *to)
{
    static std::array<Route, 1 << 16> recent;
    uint64_t hosts = uint64_t{node_index(from)} << 32 | node_index(to);
    Route &route = recent[scramble(hosts) % recent.size()];

    if (route.hosts != hosts) {
        route = {hosts, false, 0, 0};
        return nullptr;
    }
    if (!route.known)
        look_up(route, host_of(from), host_of(to));
    return &route;
}

using Kind = std::tuple<s4u::Host *, s4u::Host *, int64_t>; /* from, to, bytes */

struct Message {
    sim_event *event;
    double goal; /* the aggregate's `served` at which it ends */
};

/* It is its own event, which fires whenever a message's latency has passed. */
struct Aggregate : sim_event {
    Kind kind;
    message_cost cost;
    double penalty, bound; /* of one message */
    double served;         /* the bytes of a message that had been moving from the start */
    std::list<Message> in_latency, moving;
    Action *oldest, *others; /* or NULL */
};

std::unordered_map<Kind, Aggregate, boost::hash<Kind>> aggregates;
std::unordered_map<const Action *, Aggregate *> aggregate_of;
size_t held;

/* SimGrid forgets the progress of a flow that it ends, so `others` has so many bytes to spare. */
constexpr double spare = 1e6;

/* Makes a flow, new if need be, stand for so many messages with `bytes` left each. */
void weigh(Aggregate &a, Action *&flow, size_t messages, double bytes)
{
    auto weight = static_cast<double>(messages);

    if (!flow) {
        flow = transfer_start(std::get<0>(a.kind), std::get<1>(a.kind), a.cost, nullptr);
        a.bound = flow->get_bound();
        aggregate_of[flow] = &a;
    }
    flow->set_remains(weight * bytes);
    flow->set_last_update();
    flow->set_bound(weight * a.bound);
    flow->set_sharing_penalty(a.penalty / weight);
}

void weigh_others(Aggregate &a)
{
    weigh(a, a.others, a.moving.size() - 1, std::next(a.moving.begin())->goal + spare - a.served);
}

void read_progress(Aggregate &a)
{
    if (a.others)
        a.served = std::next(a.moving.begin())->goal + spare -
                   a.others->get_remains() / static_cast<double>(a.moving.size() - 1);
    else if (a.oldest)
        a.served = a.moving.front().goal - a.oldest->get_remains();
}

void latency_passed(sim_event *event)
{
    auto &a = *static_cast<Aggregate *>(event);
    auto bytes = static_cast<double>(a.cost.wire_bytes);

    read_progress(a);
    a.in_latency.front().goal = a.served + bytes;
    a.moving.splice(a.moving.end(), a.in_latency, a.in_latency.begin());
    if (a.oldest)
        weigh_others(a);
    else
        weigh(a, a.oldest, 1, bytes);
}

} // namespace

bool flow_aggregate_add(const node_model *from, const node_model *to, const message_cost &cost,
                        sim_event *event)
{
    const Route *route = repeated_route(from, to);
    if (!route || route->penalty == 0 || route->latency * cost.latency_factor == 0)
        return false;

    Kind kind = {host_of(from), host_of(to), cost.wire_bytes};
    Aggregate &a = aggregates[kind];

    a.fire = latency_passed;
    a.kind = kind;
    a.cost = cost;
    a.cost.latency_factor = 0; /* it passes before a message joins a flow */
    a.penalty = route->penalty;
    a.in_latency.push_back({event, 0});
    held++;
    engine_delay(route->latency * cost.latency_factor, &a);
    return true;
}

void flow_aggregate_collect(const Action &flow, std::vector<sim_event *> &due)
{
    auto found = aggregate_of.extract(&flow);
    if (!found)
        return;

    Aggregate &a = *found.mapped();
    double reach = 0; /* SimGrid also ends what would end within a tick */

    a.oldest = nullptr;
    read_progress(a);
    if (a.others)
        reach = a.served +
                ENGINE_TICK * a.others->get_rate() / static_cast<double>(a.moving.size() - 1);
    do {
        due.push_back(a.moving.front().event);
        a.moving.pop_front();
        held--;
    } while (!a.moving.empty() && a.moving.front().goal < reach);

    if (!a.moving.empty()) {
        std::swap(a.oldest, a.others);
        weigh(a, a.oldest, 1, a.moving.front().goal - a.served);
    } else if (a.others) {
        aggregate_of.erase(a.others);
        std::exchange(a.others, nullptr)->finish(Action::State::FINISHED);
    }
    if (a.moving.size() > 1)
        weigh_others(a);
    if (a.moving.empty() && a.in_latency.empty())
        aggregates.erase(Kind(a.kind));
}

size_t flow_aggregate_size()
{
    return held;
}
