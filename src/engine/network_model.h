/* SimGrid's network model, whose class is in no installed header. This is as much of it as we call,
 * for the one version whose layout is known. */
#ifndef ENGINE_NETWORK_MODEL_H
#define ENGINE_NETWORK_MODEL_H

#include <simgrid/kernel/resource/Model.hpp>
#include <simgrid/kernel/resource/NetworkModelIntf.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/NetZone.hpp>
#include <simgrid/version.h>

#if SIMGRID_VERSION == 33200
class simgrid::kernel::resource::NetworkModel : public Model, public NetworkModelIntf
{
  public:
    virtual void create_link() = 0;
    virtual void create_wifi_link() = 0;
    virtual Action *communicate(s4u::Host *from, s4u::Host *to, double bytes, double rate) = 0;
    virtual double get_latency_factor(double bytes) = 0;
    virtual double get_bandwidth_factor(double bytes) = 0;
};

inline simgrid::kernel::resource::NetworkModel *network_model()
{
    return static_cast<simgrid::kernel::resource::NetworkModel *>(
        simgrid::s4u::Engine::get_instance()->get_netzone_root()->get_network_model());
}
#endif

#endif
