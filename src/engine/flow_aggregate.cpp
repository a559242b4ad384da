#include "engine/flow_aggregate.hpp"

#include "base/arith.h"
#include "engine/simgrid.hpp"

#include <simgrid/kernel/routing/NetPoint.hpp>

#include <boost/functional/hash.hpp>

#include <algorithm>
#include <array>
#include <list>
#include <optional>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

using simgrid::kernel::resource::ActionHeap;

namespace
{

bool has_finished(const Action *flow)
{
    return flow->get_state() == Action::State::FINISHED;
}

bool in_latency(const Action *flow)
{
    return flow->get_type() == ActionHeap::Type::latency;
}

/* A link that gives each flow its whole bandwidth would take the carrier for one. */
bool all_shared(const std::vector<s4u::Link *> &links)
{
    return std::all_of(links.begin(), links.end(), [](const s4u::Link *link) {
        return link->get_sharing_policy() == s4u::Link::SharingPolicy::SHARED;
    });
}

/* The inverse of the weight that the network model gives a flow, which it keeps to itself; or 0 if
 * flows on this route cannot be merged. Cross-traffic uses the way back. */
double route_penalty(sg_host_t from, sg_host_t to)
{
    static const double per_link = engine_number("network/weight-S");
    static const bool cross_traffic = engine_flag("network/crosstraffic");
    std::vector<s4u::Link *> links, back;
    double penalty = 0;

    from->route_to(to, links, &penalty);
    if (cross_traffic)
        to->route_to(from, back, nullptr);
    for (const s4u::Link *link : links)
        penalty += std::max(per_link, 0.0) / link->get_bandwidth();
    return !links.empty() && all_shared(links) && all_shared(back) ? penalty : 0;
}

/* Whether a route was probably used of late. An all-to-all has a great many that are used once, and
 * should not pay for an aggregate on each. Addresses would make the answer differ from run to run.
 */
bool is_repeated(sg_host_t from, sg_host_t to)
{
    static std::array<uint64_t, 1 << 16> recent;
    uint64_t route =
        scramble(uint64_t{from->get_netpoint()->id()} << 32 | to->get_netpoint()->id());

    return std::exchange(recent[route % recent.size()], route) == route;
}

using Kind = std::tuple<sg_host_t, sg_host_t, double, double>; /* from, to, bytes and bound */

struct Member {
    Action *flow;
    double goal; /* the aggregate's `served` at which it ends */
};

struct Aggregate {
    Kind kind;
    std::optional<double> penalty; /* found out once there is something to merge */
    double served = 0;             /* the bytes of a flow that had been merged from the start */
    std::list<Member> merged;      /* the first, the carrier, and those outside the solver */
    std::list<Member> later;       /* still flows like any other */
};

std::unordered_map<Kind, Aggregate, boost::hash<Kind>> aggregates;
std::unordered_map<const Action *, Aggregate *> aggregate_of;

/* SimGrid forgets the progress of a flow that it ends, so the carrier has so many bytes to spare.
 */
constexpr double spare = 1e6;

/* Makes a member stand for so many flows of `bytes` each; with none, it is outside the solver. */
void weigh(const Aggregate &c, const Member &m, size_t flows, double bytes)
{
    auto weight = static_cast<double>(flows);

    m.flow->set_remains(weight * bytes);
    m.flow->set_last_update();
    m.flow->set_bound(weight * std::get<3>(c.kind));
    m.flow->set_sharing_penalty(flows ? *c.penalty / weight : 0);
}

/* Reads the progress off the carrier, and ends the flows that SimGrid would have ended. */
void catch_up(Aggregate &c, double precision)
{
    const Member &first = c.merged.front();
    if (c.merged.size() == 1) {
        c.served = first.goal - (has_finished(first.flow) ? 0 : first.flow->get_remains());
        return;
    }

    auto next = std::next(c.merged.begin());
    auto weight = static_cast<double>(c.merged.size() - 1);
    c.served = next->goal + spare - next->flow->get_remains() / weight;

    double reach = c.served + precision * next->flow->get_rate() / weight;
    for (; has_finished(first.flow) && next != c.merged.end() && next->goal < reach; ++next)
        next->flow->finish(Action::State::FINISHED);
}

void drop_finished(std::list<Member> &members)
{
    for (; !members.empty() && has_finished(members.front().flow); members.pop_front())
        aggregate_of.erase(members.front().flow);
}

bool may_merge(Aggregate &c)
{
    if (!c.penalty && c.later.size() > 2)
        c.penalty = route_penalty(std::get<0>(c.kind), std::get<1>(c.kind));
    return c.penalty > 0;
}

void merge_next(Aggregate &c)
{
    Member &m = c.later.front();

    m.goal = c.served + m.flow->get_remains();
    c.merged.splice(c.merged.end(), c.later, c.later.begin());
    if (c.merged.size() > 2)
        weigh(c, m, 0, 0);
}

void regroup(Aggregate &c, double precision)
{
    if (!c.merged.empty())
        catch_up(c, precision);
    drop_finished(c.merged);
    drop_finished(c.later);
    while (!c.later.empty() && !in_latency(c.later.front().flow) && may_merge(c)) {
        merge_next(c);
        drop_finished(c.later);
    }

    auto member = c.merged.begin();
    if (!c.merged.empty())
        weigh(c, *member, 1, member->goal - c.served);
    if (c.merged.size() > 1) {
        ++member;
        weigh(c, *member, c.merged.size() - 1, member->goal + spare - c.served);
    }
}

} // namespace

void flow_aggregate_join(sg_host_t from, sg_host_t to, Action &flow)
{
    /* A new flow is not in its latency if there is none, or the solver is not the lazy one. */
    if (!in_latency(&flow) || !is_repeated(from, to))
        return;

    Kind kind = {from, to, flow.get_cost(), flow.get_bound()};
    Aggregate &c = aggregates[kind];

    c.kind = kind;
    c.later.push_back({&flow, 0});
    aggregate_of[&flow] = &c;
    if (!in_latency(c.later.front().flow))
        regroup(c, 0);
}

void flow_aggregate_leave(const Action &flow, double precision)
{
    auto found = aggregate_of.find(&flow);
    if (found == aggregate_of.end())
        return;

    Aggregate &c = *found->second;
    regroup(c, precision);
    if (aggregate_of.erase(&flow)) /* by rounding, it has overtaken one that was never merged */
        c.later.remove_if([&flow](const Member &m) { return m.flow == &flow; });
    if (c.merged.empty() && c.later.empty())
        aggregates.erase(Kind(c.kind));
}
