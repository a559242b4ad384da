/* Setting up SimGrid's network model. */
#include "engine/simgrid.hpp"

std::vector<std::string> smpirun_options()
{
    return {"--cfg=network/model:SMPI", std::string("--cfg=") + timing_precision_setting + ":1e-9"};
}

static Model *network;

Model *network_model()
{
    return network;
}

/* It is the last of the started flows, and has no variable in the solver yet. */
Action *network_new_flow()
{
    Action::StateSet &flows = *network->get_started_action_set();

    return flows.empty() || flows.back().get_variable() ? nullptr : &flows.back();
}

void network_prepare(MessagePricer *price)
{
    for (Model *model : s4u::Engine::get_instance()->get_all_models())
        if (model->get_name() == "Network_SMPI")
            network = model;
    xbt_assert(network && engine_property(FIXED_LINKS_PROPERTY),
               "collsim finds no network model or no parameters in this version of SimGrid");

    solver_normalise_weights();
    s4u::Engine::on_time_advance_cb(solver_mark_links);
    set_factor_callbacks(
        [price](double bytes, const s4u::Host *from, const s4u::Host *to, auto &links, auto &) {
            double factor = price(bytes, from, to).latency, latency = 0;

            if (factor == ENDLESS_FACTOR)
                return factor;
            factor /= solver_latency_scale();
            for (const s4u::Link *link : links)
                latency += link->get_latency();
            solver_watch_new_flow(factor * latency);
            return factor;
        },
        [price](double bytes, const s4u::Host *from, const s4u::Host *to, auto &, auto &) {
            return price(bytes, from, to).bandwidth;
        });
}

void network_scale_latencies(double factor)
{
    for (s4u::Link *link : s4u::Engine::get_instance()->get_all_links())
        if (link->get_latency() > 0)
            link->set_latency(factor * link->get_latency());
}

void engine_scale_links(double latency, double bandwidth)
{
    network_scale_latencies(latency);
    for (s4u::Link *link : s4u::Engine::get_instance()->get_all_links())
        link->set_bandwidth(bandwidth * link->get_bandwidth());
    solver_normalise_weights();
    models_scale(latency, bandwidth);
}

void engine_unshare_links(void)
{
    for (s4u::Link *link : s4u::Engine::get_instance()->get_all_links())
        if (link->get_sharing_policy() == s4u::Link::SharingPolicy::SHARED)
            link->set_sharing_policy(s4u::Link::SharingPolicy::FATPIPE);
}
