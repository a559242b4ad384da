/* Setting up SimGrid's network model.
 *
 * Its solver gives a flow the weight 1 / (latency + weight-S / bandwidth), summed over the route:
 * about 1e6 on a fast network. It adds up the weights on a link, takes them off again one by one,
 * and aborts unless less than 1e-5 is left. With thousands of flows, rounding leaves more.
 *
 * Only the ratios of the weights decide the flows' rates. So the solver is given latencies, and a
 * weight-S, that are larger by the power of two that brings the weights near 1. The latency factor
 * and the TCP window make up for it, exactly.
 */
#include "engine/simgrid.hpp"

#include <xbt/config.hpp>

#include <algorithm>
#include <cmath>

namespace
{

double latency_scale = 1;

/* A weight below 1e-5 counts as none, so even a long route of the slowest links must stay above. */
constexpr double max_link_penalty = 64;

std::vector<s4u::Link *> all_links()
{
    return s4u::Engine::get_instance()->get_all_links();
}

void scale_latencies(double factor)
{
    for (s4u::Link *link : all_links())
        if (link->get_latency() > 0)
            link->set_latency(factor * link->get_latency());
}

void normalise_weights()
{
    double per_link = engine_number("network/weight-S");
    std::vector<double> penalties;

    for (const s4u::Link *link : all_links())
        if (link->get_latency() > 0)
            penalties.push_back(link->get_latency() + per_link / link->get_bandwidth());
    if (penalties.empty() || std::string(engine_property(FIXED_LINKS_PROPERTY)) != "yes")
        return;
    std::sort(penalties.begin(), penalties.end());

    double wanted =
        std::min(1 / penalties[penalties.size() / 2], max_link_penalty / penalties.back());
    double factor = std::max(std::exp2(std::floor(std::log2(wanted))), 1 / latency_scale);

    scale_latencies(factor);
    for (const char *setting : {"network/weight-S", "network/TCP-gamma"})
        simgrid::config::set_value(setting, factor * engine_number(setting));
    latency_scale *= factor;
}

} // namespace

std::vector<std::string> smpirun_options()
{
    return {"--cfg=network/model:SMPI", std::string("--cfg=") + timing_precision_setting + ":1e-9"};
}

void network_prepare(MessagePricer *price)
{
    xbt_assert(engine_property(FIXED_LINKS_PROPERTY),
               "collsim does not find the platform's parameters in this version of SimGrid");
    normalise_weights();
    set_factor_callbacks(
        [price](double bytes, const s4u::Host *from, const s4u::Host *to, auto &, auto &) {
            return price(bytes, from, to).latency_factor / latency_scale;
        },
        [price](double bytes, const s4u::Host *from, const s4u::Host *to, auto &, auto &) {
            return price(bytes, from, to).bandwidth_factor;
        });
}

double network_latency_scale()
{
    return latency_scale;
}

void engine_scale_links(double latency, double bandwidth)
{
    scale_latencies(latency);
    for (s4u::Link *link : all_links())
        link->set_bandwidth(bandwidth * link->get_bandwidth());
    normalise_weights();
}

void engine_unshare_links(void)
{
    for (s4u::Link *link : all_links())
        if (link->get_sharing_policy() == s4u::Link::SharingPolicy::SHARED)
            link->set_sharing_policy(s4u::Link::SharingPolicy::FATPIPE);
}
