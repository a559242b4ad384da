/* SimGrid 3.32. It keeps the transfers of its public interface in one list, which it walks whenever
 * one ends, so their cost is quadratic in the messages in flight. The network model underneath has
 * no such list. Its class is in no installed header, but this version's layout is known. */
#include "engine/simgrid.hpp"

#if SIMGRID_VERSION == 33200

#include <simgrid/kernel/resource/NetworkModelIntf.hpp>

#pragma GCC diagnostic ignored "-Wdeprecated-declarations" /* an action's data */

using simgrid::kernel::resource::NetworkModel;

class simgrid::kernel::resource::NetworkModel : public Model, public NetworkModelIntf
{
  public:
    virtual void create_link() = 0;
    virtual void create_wifi_link() = 0;
    virtual Action *communicate(s4u::Host *from, s4u::Host *to, double bytes, double rate) = 0;
};

const char *const timing_precision_setting = "surf/precision";

static NetworkModel *network()
{
    return static_cast<NetworkModel *>(network_model());
}

void set_factor_callbacks(const FactorCallback &latency, const FactorCallback &bandwidth)
{
    network()->set_lat_factor_cb(latency);
    network()->set_bw_factor_cb(bandwidth);
}

Action *flow_start(s4u::Host *from, s4u::Host *to, double bytes, sim_event *event)
{
    Action *flow = network()->communicate(from, to, bytes, -1);

    flow->set_data(event);
    return flow->get_state() == Action::State::FAILED ? nullptr : flow;
}

std::optional<sim_event *> flow_end(Action &flow)
{
    auto *event = static_cast<sim_event *>(flow.get_data());

    flow.unref();
    return event;
}

#endif
