/* Work-arounds for two faults of SimGrid's bandwidth solver. */
#include "engine/simgrid.hpp"

#include <xbt/config.hpp>

#include <algorithm>
#include <cmath>
#include <queue>
#include <tuple>

/* ---- Rounding --------------------------------------------------------------------------------
 *
 * A flow has the weight 1 / (latency + weight-S / bandwidth), summed over its route: about 1e6 on a
 * fast network. The solver adds up the weights on a link, takes them off again one by one, and
 * aborts unless less than 1e-5 is left. With thousands of flows, rounding leaves more.
 *
 * Only the ratios of the weights decide the flows' rates. So SimGrid is given latencies, and a
 * weight-S, that are larger by the power of two that brings the weights near 1. The latency factor
 * and the TCP window make up for it, exactly. */

static double latency_scale = 1;

/* A weight below 1e-5 counts as none, so even a long route of the slowest links must stay above. */
constexpr double max_link_penalty = 64;

void solver_normalise_weights()
{
    double per_link = engine_number("network/weight-S");
    std::vector<double> penalties;

    for (const s4u::Link *link : s4u::Engine::get_instance()->get_all_links())
        if (link->get_latency() > 0)
            penalties.push_back(link->get_latency() + per_link / link->get_bandwidth());
    if (penalties.empty() || std::string(engine_property(FIXED_LINKS_PROPERTY)) != "yes")
        return;
    std::sort(penalties.begin(), penalties.end());

    double wanted =
        std::min(1 / penalties[penalties.size() / 2], max_link_penalty / penalties.back());
    double factor = std::max(std::exp2(std::floor(std::log2(wanted))), 1 / latency_scale);

    network_scale_latencies(factor);
    for (const char *setting : {"network/weight-S", "network/TCP-gamma"})
        simgrid::config::set_value(setting, factor * engine_number(setting));
    latency_scale *= factor;
}

double solver_latency_scale()
{
    return latency_scale;
}

/* ---- Overlooked links ------------------------------------------------------------------------
 *
 * The lazy solver goes over only the links on which something has changed. When a flow's latency
 * ends, it marks the flow's links through the first of them, and marks none if another flow has
 * just marked that one. A shared link is then overlooked, and flows go too fast. Setting a flow's
 * bound marks all its links. */

using Waiting = std::tuple<double, uint64_t, Action *>; /* the latency's end, then order of start */
static std::priority_queue<Waiting, std::vector<Waiting>, std::greater<>> in_latency;

void solver_watch_new_flow(double latency)
{
    static uint64_t started;
    Action *flow = network_new_flow();

    if (latency == 0 || !network_model()->is_update_lazy() || !flow)
        return;
    flow->ref();
    in_latency.emplace(s4u::Engine::get_clock() + latency, started++, flow);
}

void solver_mark_links(double)
{
    double horizon = s4u::Engine::get_clock() + 2 * ENGINE_TICK;
    std::vector<Waiting> not_yet;

    for (; !in_latency.empty() && std::get<0>(in_latency.top()) < horizon; in_latency.pop()) {
        Action *flow = std::get<2>(in_latency.top());

        if (flow->get_state() == Action::State::STARTED) {
            if (flow->get_type() == simgrid::kernel::resource::ActionHeap::Type::latency) {
                not_yet.push_back(in_latency.top());
                continue;
            }
            flow->set_bound(flow->get_bound());
        }
        flow->unref();
    }
    for (const Waiting &flow : not_yet)
        in_latency.push(flow);
}
