/* What the C++ files that use SimGrid share. */
#ifndef ENGINE_SIMGRID_HPP
#define ENGINE_SIMGRID_HPP

#include "engine/engine.h"

#include <simgrid/kernel/resource/Model.hpp>
#include <simgrid/s4u.hpp>
#include <simgrid/version.h>

#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

namespace s4u = simgrid::s4u;
using simgrid::kernel::activity::ActivityImpl;
using simgrid::kernel::actor::ActorImpl;
using simgrid::kernel::resource::Action;
using simgrid::kernel::resource::Model;

/* ---- platform.cpp ---------------------------------------------------------------------------- */

node_model *node_of(const s4u::Host *host);
s4u::Host *host_of(const node_model *node);

/* From 1, in the order of first use. Unlike an address, it is the same in every run. */
size_t node_index(const node_model *node);

/* Multiplies what the nodes in use say of the network, as engine_scale_links does the links. */
void models_scale(double latency, double bandwidth);

/* ---- routes.cpp ------------------------------------------------------------------------------ */

struct RouteSummary {
    double latency, bandwidth;
    double penalty; /* the inverse of a flow's weight; 0 if a link on it gives each flow its whole
                       bandwidth */
};

/* Routes that were used of late are remembered, if their links have no profiles. */
RouteSummary route_summary(const node_model *from, const node_model *to);

loopback loopback_of(const s4u::Host *host);

/* ---- network.cpp ----------------------------------------------------------------------------- */

/* The options with which smpirun starts SimGrid. */
std::vector<std::string> smpirun_options();

/* Has SimGrid's network model ask `price` for the factors of each message. The platform must be as
 * collsim prepares it, without factors in its <config>. */
struct LinkFactors {
    double latency, bandwidth;
};
using MessagePricer = LinkFactors(double wire_bytes, const s4u::Host *from, const s4u::Host *to);
void network_prepare(MessagePricer *price);

/* A flow with this latency factor, and its inverse for bandwidth, is not meant to end by itself. */
constexpr double ENDLESS_FACTOR = 1e30;

/* The flow whose factors SimGrid is asking for. NULL if a link on its way has failed. */
Action *network_new_flow();

Model *network_model();
void network_scale_latencies(double factor);

/* ---- engine.cpp ------------------------------------------------------------------------------ */

/* In place of engine_load and engine_run, for a simulation that has actors: the engine runs along
 * with them. `price` gives the factors of their flows. */
void engine_join_actors(MessagePricer *price);

/* Fires an event at the present date, once every actor has blocked. This is the one call of the
 * engine that an actor may make. */
void engine_fire_after_actors(sim_event *event);

/* Starts a message as a flow of its own, whose event may be NULL. Returns NULL on a failure. */
Action *transfer_start(s4u::Host *from, s4u::Host *to, const message_cost &cost, sim_event *event);

/* ---- solver.cpp ------------------------------------------------------------------------------ */

void solver_normalise_weights();

/* The latencies that SimGrid holds are this many times the real ones. */
double solver_latency_scale();

/* For when SimGrid is making a flow, and for when its clock has advanced. */
void solver_watch_new_flow(double latency);
void solver_mark_links(double elapsed);

/* ---- simgrid_3_32.cpp or simgrid_4.cpp: all that depends on SimGrid's version ---------------- */

extern const char *const timing_precision_setting;

using FactorCallback = std::function<double(double, const s4u::Host *, const s4u::Host *,
                                            const std::vector<s4u::Link *> &,
                                            const std::unordered_set<s4u::NetZone *> &)>;
void set_factor_callbacks(const FactorCallback &latency, const FactorCallback &bandwidth);

/* Starts a transfer in the network model. NULL if a link on its way has failed. */
Action *flow_start(s4u::Host *from, s4u::Host *to, double bytes, sim_event *event);

/* Lets go of a flow that has finished, and returns its event; nothing if that was done before, or
 * if the flow is an actor's. */
std::optional<sim_event *> flow_end(Action &flow);

/* The ends of a communication between actors. One that has not come yet is NULL. */
struct CommActors {
    const ActorImpl *sender, *receiver;
};
CommActors comm_actors(const ActivityImpl *comm);

/* What a look at one of SMPI's requests tells, without the simcall that a test takes. */
enum class RequestState {
    UNKNOWN,
    UNDER_WAY,
    ARRIVED
};
RequestState request_state(const void *request);

/* The sends that wait in a mailbox for their receives, oldest first. */
std::vector<ActivityImpl *> mailbox_sends(s4u::Mailbox &mailbox);

/* For that: a filter for probes, which matches nothing and lists what it is offered. */
inline bool collect_comm(void *list, void *, simgrid::kernel::activity::CommImpl *comm)
{
    static_cast<std::vector<ActivityImpl *> *>(list)->push_back(
        reinterpret_cast<ActivityImpl *>(comm));
    return false;
}

#endif
