#include "engine/simgrid.hpp"

#include "base/arith.h"

#include <algorithm>
#include <array>
#include <cmath>

static const s4u::Link *link_of(const engine_link *link)
{
    return reinterpret_cast<const s4u::Link *>(link);
}

const char *link_name(const engine_link *link)
{
    return link_of(link)->get_cname();
}

double link_bandwidth(const engine_link *link)
{
    return link_of(link)->get_bandwidth();
}

bool link_is_shared(const engine_link *link)
{
    return link_of(link)->is_shared();
}

namespace
{

struct Route {
    std::vector<s4u::Link *> links;
    double scaled_latency = 0; /* as SimGrid holds it; see solver.cpp */
    double latency, bandwidth = INFINITY;

    Route(const s4u::Host *from, const s4u::Host *to)
    {
        from->route_to(to, links, &scaled_latency);
        latency = scaled_latency / solver_latency_scale();
        for (const s4u::Link *link : links)
            bandwidth = std::min(bandwidth, link->get_bandwidth());
    }
};

} // namespace

engine_route engine_find_route(const node_model *from, const node_model *to)
{
    static std::vector<const engine_link *> crossed;
    Route route(host_of(from), host_of(to));

    crossed.clear();
    for (const s4u::Link *link : route.links)
        crossed.push_back(reinterpret_cast<const engine_link *>(link));
    return {route.latency, route.bandwidth, static_cast<int>(crossed.size()), crossed.data()};
}

/* A link that gives each flow its whole bandwidth would take a merged flow for one message. */
static bool all_shared(const std::vector<s4u::Link *> &links)
{
    return std::all_of(links.begin(), links.end(), [](const s4u::Link *link) {
        return link->get_sharing_policy() == s4u::Link::SharingPolicy::SHARED;
    });
}

/* Repeats the network model's formula for the penalty, which SimGrid does not expose. Cross-traffic
 * uses the way back. */
static RouteSummary summarise(const s4u::Host *from, const s4u::Host *to)
{
    static const double per_link = std::max(engine_number("network/weight-S"), 0.0);
    static const bool cross_traffic = engine_flag("network/crosstraffic");
    Route route(from, to);
    double penalty = route.scaled_latency;
    bool merges = !route.links.empty() && all_shared(route.links) &&
                  (!cross_traffic || all_shared(Route(to, from).links));

    for (const s4u::Link *link : route.links)
        penalty += per_link / link->get_bandwidth();
    return {route.latency, route.bandwidth, merges ? penalty : 0};
}

RouteSummary route_summary(const node_model *from, const node_model *to)
{
    static std::array<std::pair<uint64_t, RouteSummary>, 1 << 16> recent;
    static const bool fixed = std::string(engine_property(FIXED_LINKS_PROPERTY)) == "yes";
    uint64_t hosts = uint64_t{node_index(from)} << 32 | node_index(to);
    auto &entry = recent[scramble(hosts) % recent.size()];

    if (entry.first != hosts || !fixed)
        entry = {hosts, summarise(host_of(from), host_of(to))};
    return entry.second;
}

loopback loopback_of(const s4u::Host *host)
{
    const char *given = host->get_property(DEFAULT_LOOPBACK_PROPERTY);

    if (curve line; given && curve_parse(given, true, &line, nullptr))
        return {line.ranges[0].constant, 1 / line.ranges[0].slope, INFINITY, TYPICAL_NODE_SMALL};

    Route route(host, host);
    loopback way = {route.latency, route.bandwidth, INFINITY, 0};

    for (const s4u::Link *link : route.links)
        if (link->is_shared())
            way.shared_bandwidth = std::min(way.shared_bandwidth, link->get_bandwidth());
    return way;
}
