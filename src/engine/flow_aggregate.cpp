#include "engine/flow_aggregate.hpp"

#include "base/arith.h"

#include <boost/functional/hash.hpp>

#include <array>
#include <list>
#include <tuple>
#include <unordered_map>

namespace
{

/* Whether the route was used of late. An all-to-all may have a great many that are used once, and
 * should not pay for an aggregate on each. */
bool is_repeated(const node_model *from, const node_model *to)
{
    static std::array<uint64_t, 1 << 16> recent;
    uint64_t hosts = uint64_t{node_index(from)} << 32 | node_index(to);

    return std::exchange(recent[scramble(hosts) % recent.size()], hosts) == hosts;
}

using Kind = std::tuple<s4u::Host *, s4u::Host *, int64_t>; /* from, to, bytes */

struct Message {
    sim_event *event;
    double goal; /* the aggregate's `served` at which it ends */
};

/* Its event fires whenever a message's latency has passed. */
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
    if (!is_repeated(from, to))
        return false;

    RouteSummary route = route_summary(from, to);
    double latency = route.latency * cost.latency_factor;
    bool at_once = cost.way != WAY_LINKS; /* SimGrid gives a flow without latency the weight 1 */
    if (route.penalty == 0 || (latency == 0 && !at_once))
        return false;

    Kind kind = {host_of(from), host_of(to), cost.wire_bytes};
    Aggregate &a = aggregates[kind];

    a.fire = latency_passed;
    a.kind = kind;
    a.cost = cost;
    a.cost.latency_factor = 0; /* it passes before a message joins a flow */
    a.penalty = at_once ? 1 : route.penalty;
    a.in_latency.push_back({event, 0});
    held++;
    if (at_once)
        latency_passed(&a);
    else
        engine_delay(latency, &a);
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
