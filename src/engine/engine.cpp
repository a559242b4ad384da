#include "engine/engine.h"

#include "engine/flow_aggregate.hpp"
#include "engine/network_model.h"

#include <simgrid/kernel/Timer.hpp>
#include <simgrid/s4u.hpp>
#include <simgrid/version.h>
#include <xbt/config.hpp>

#include <cstdlib>
#include <queue>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

extern "C" void smpi_init_options(); /* smpi.h would bring all of MPI's macros */

namespace s4u = simgrid::s4u;
namespace resource = simgrid::kernel::resource;
using simgrid::kernel::timer::Timer;

namespace
{

#if SIMGRID_VERSION < 33300
const char *const precision_key = "surf/precision";
#else
const char *const precision_key = "precision/timing";
#endif

/* Events less than this apart are simultaneous, as under smpirun. */
constexpr double precision = 1e-9;

bool failed;
size_t merge_above = SIZE_MAX; /* flows in flight */

/* ---- Delays: one kernel timer stands for the earliest of them -------------------------------- */

using Delay = std::tuple<double, uint64_t, sim_event *>; /* date, then order of asking */
std::priority_queue<Delay, std::vector<Delay>, std::greater<>> delays;
uint64_t delays_asked;
Timer *alarm_clock;

void time_advanced(double);

void set_alarm()
{
    if (alarm_clock && (delays.empty() || alarm_clock->get_date() != std::get<0>(delays.top()))) {
        alarm_clock->remove();
        alarm_clock = nullptr;
    }
    if (!alarm_clock && !delays.empty())
        alarm_clock = Timer::set(std::get<0>(delays.top()), [] {
            alarm_clock = nullptr;
            /* A delay too short to change the clock's last digit is due without time advancing. */
            if (!delays.empty() && std::get<0>(delays.top()) <= engine_now())
                time_advanced(0);
            else
                set_alarm();
        });
}

void collect_delays(std::vector<sim_event *> &due)
{
    for (; !delays.empty() && std::get<0>(delays.top()) - engine_now() < precision; delays.pop())
        due.push_back(std::get<2>(delays.top()));
}

/* ---- Activities of the public interface ------------------------------------------------------ */

std::unordered_map<const s4u::Activity *, std::pair<s4u::ActivityPtr, sim_event *>> activities;
std::vector<s4u::ActivityPtr> ended; /* SimGrid still uses one while it reports its end */

void watch(const s4u::ActivityPtr &activity, sim_event *event)
{
    activities.try_emplace(activity.get(), activity, event);
}

void activity_ended(const s4u::Activity &activity)
{
    auto entry = activities.extract(&activity);
    if (!entry)
        return;
    ended.push_back(entry.mapped().first);
    if (activity.get_state() == s4u::Activity::State::FINISHED)
        entry.mapped().second->fire(entry.mapped().second);
    else
        failed = true;
    set_alarm();
}

/* ---- Flows handed straight to the network model ----------------------------------------------
 *
 * SimGrid keeps all host-to-host communications in one list, which it walks whenever one ends, so
 * their cost is quadratic in the messages in flight. The model underneath has no such list, but its
 * class is in no installed header. Where its layout is known, we call it directly; the tests hold
 * that both ways give the same times. */

#if SIMGRID_VERSION == 33200
#pragma GCC diagnostic ignored "-Wdeprecated-declarations" /* an action's data goes in 3.34 */

resource::NetworkModel *network;
resource::Model *flow_model;

void find_network()
{
    if (!std::getenv("COLLSIM_TEST_PUBLIC_FLOWS"))
        network = network_model();
}

bool start_flow(sg_host_t from, sg_host_t to, int64_t bytes, double rate, sim_event *event)
{
    if (!network)
        return false;

    resource::Action *flow = network->communicate(from, to, static_cast<double>(bytes), rate);
    if (rate > 0 && flow->get_bound() <= 0) /* a TCP-gamma of 0 makes SimGrid drop the limit */
        flow->set_bound(flow->get_user_bound());
    flow->set_data(event);
    flow_model = flow->get_model();
    failed = failed || flow->get_state() == resource::Action::State::FAILED;
    if (flow_model->get_started_action_set()->size() > merge_above)
        flow_aggregate_join(from, to, *flow);
    return true;
}

void collect_flows(std::vector<sim_event *> &due)
{
    if (!flow_model)
        return;
    failed = failed || !flow_model->get_failed_action_set()->empty();

    auto &finished = *flow_model->get_finished_action_set();
    for (auto next = finished.begin(); next != finished.end();) {
        flow_aggregate_leave(*next, precision); /* which may add to the list */

        resource::Action &action = *next++;
        if (action.get_activity())
            continue;
        due.push_back(static_cast<sim_event *>(action.get_data()));
        action.unref();
    }
}

bool flows_remain()
{
    return flow_model && !flow_model->get_started_action_set()->empty();
}

#else

bool flows_remain()
{
    return false;
}

void find_network()
{
}

bool start_flow(sg_host_t, sg_host_t, int64_t, double, sim_event *)
{
    return false;
}

void collect_flows(std::vector<sim_event *> &)
{
}

#endif

void time_advanced(double)
{
    static std::vector<sim_event *> due;

    ended.clear();
    collect_delays(due);
    collect_flows(due);
    for (sim_event *event : due)
        event->fire(event);
    due.clear();
    set_alarm();
}

} // namespace

void engine_load(const char *path)
{
    std::vector<std::string> words = {
        "collsim-sim",
        "--log=no_loc",
        "--log=root.thres:error",
        "--log=root.fmt:%m%n",
        "--cfg=network/model:SMPI",
        std::string("--cfg=") + precision_key + ":1e-9",
    };
    std::vector<char *> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string &word : words)
        arguments.push_back(word.data());
    int count = static_cast<int>(arguments.size());
    arguments.push_back(nullptr);

    smpi_init_options();
    static auto *engine = new s4u::Engine(&count, arguments.data());
    engine->load_platform(path);
    engine->seal_platform();
    find_network();
    s4u::Engine::on_time_advance_cb(time_advanced);
    s4u::Activity::on_completion_cb(activity_ended);
}

const char *engine_property(const char *name)
{
    return s4u::Engine::get_instance()->get_netzone_root()->get_property(name);
}

const char *engine_setting(const char *name)
{
    return simgrid::config::get_value<std::string>(name).c_str();
}

void engine_unshare_links(void)
{
    for (s4u::Link *link : s4u::Engine::get_instance()->get_all_links())
        if (link->get_sharing_policy() == s4u::Link::SharingPolicy::SHARED)
            link->set_sharing_policy(s4u::Link::SharingPolicy::FATPIPE);
}

void engine_merge_flows(size_t above)
{
    if (simgrid::config::get_value<int>("maxmin/concurrency-limit") < 0)
        merge_above = above;
}

double engine_now(void)
{
    return s4u::Engine::get_clock();
}

void engine_transfer(sg_host_t from, sg_host_t to, int64_t bytes, double rate, sim_event *event)
{
    double bound = rate > 0 ? rate : -1;

    if (start_flow(from, to, bytes, bound, event))
        return;

    s4u::CommPtr comm = s4u::Comm::sendto_init()->set_rate(bound)->set_payload_size(bytes);
    watch(comm->set_source(from)->set_destination(to), event);
}

void engine_compute(sg_host_t host, double flops, sim_event *event)
{
    watch(s4u::Exec::init()->set_flops_amount(flops)->set_host(host)->start(), event);
}

void engine_delay(double seconds, sim_event *event)
{
    delays.emplace(engine_now() + seconds, delays_asked++, event);
}

void engine_sleep(double seconds, sim_event *event)
{
    engine_delay(std::max(seconds, precision), event);
}

engine_end engine_run(void)
{
    set_alarm();
    s4u::Engine::get_instance()->run();
    if (failed)
        return ENGINE_FAILURE;
    return flows_remain() || !activities.empty() ? ENGINE_STALLED : ENGINE_IDLE;
}
