#include "engine/simgrid.hpp"

#include <algorithm>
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

engine_route engine_find_route(const node_model *from, const node_model *to)
{
    static std::vector<const engine_link *> crossed;
    std::vector<s4u::Link *> links;
    double latency = 0, bandwidth = INFINITY;

    host_of(from)->route_to(host_of(to), links, &latency);
    crossed.clear();
    for (const s4u::Link *link : links) {
        crossed.push_back(reinterpret_cast<const engine_link *>(link));
        bandwidth = std::min(bandwidth, link->get_bandwidth());
    }
    return {latency / solver_latency_scale(), bandwidth, static_cast<int>(links.size()),
            crossed.data()};
}
