#include "engine/flow_aggregate.hpp"
#include "engine/simgrid.hpp"

#include <simgrid/kernel/Timer.hpp>
#include <xbt/config.hpp>

#include <queue>
#include <tuple>
#include <unordered_map>

extern "C" void smpi_init_options(); /* smpi.h would bring all of MPI's macros */

using simgrid::kernel::timer::Timer;

namespace
{

std::vector<sim_event *> due;
void time_advanced(double);

/* ---- Delays: one kernel timer stands for the earliest of them -------------------------------- */

using Delay = std::tuple<double, uint64_t, sim_event *>; /* date, then order of asking */
std::priority_queue<Delay, std::vector<Delay>, std::greater<>> delays;
uint64_t delays_asked;
Timer *alarm_clock;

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

void collect_delays()
{
    for (; !delays.empty() && std::get<0>(delays.top()) - engine_now() < ENGINE_TICK; delays.pop())
        due.push_back(std::get<2>(delays.top()));
}

/* ---- Transfers ------------------------------------------------------------------------------- */

const message_cost *starting; /* while SimGrid asks for its factors */
size_t flows_open;            /* those that failed stay open */
size_t merge_above = SIZE_MAX;
MessagePricer *price_for_actors; /* NULL if there are none */

LinkFactors price_flow(double wire_bytes, const s4u::Host *from, const s4u::Host *to)
{
    if (!starting)
        return price_for_actors(wire_bytes, from, to);
    return {starting->way == WAY_LINKS ? starting->latency_factor : 0, starting->bandwidth_factor};
}

void collect_flows()
{
    auto &finished = *network_model()->get_finished_action_set();
    for (auto next = finished.begin(); next != finished.end();) {
        flow_aggregate_collect(*next, due); /* which may add to the list */
        if (std::optional<sim_event *> event = flow_end(*next++)) {
            if (*event)
                due.push_back(*event);
            flows_open--;
        }
    }
}

/* Firing an event may finish a flow, which SimGrid would then dispose of unseen. */
void fire_due()
{
    for (collect_flows(); !due.empty(); collect_flows()) {
        for (size_t i = 0; i < due.size(); i++) /* NOLINT(modernize-loop-convert): it grows */
            due[i]->fire(due[i]);
        due.clear();
    }
    /* SimGrid would move a failed flow again once its link is back, and abort at its end. */
    for (Action &flow : *network_model()->get_failed_action_set())
        flow.suspend();
    set_alarm();
}

/* ---- Computations ---------------------------------------------------------------------------- */

std::unordered_map<const s4u::Activity *, std::pair<s4u::ActivityPtr, sim_event *>> computations;
std::vector<s4u::ActivityPtr> ended; /* SimGrid still uses one while it reports its end */

void computation_ended(const s4u::Activity &activity)
{
    auto entry = computations.extract(&activity);
    if (!entry)
        return;
    ended.push_back(entry.mapped().first);
    due.push_back(entry.mapped().second);

    /* SimGrid may be past its look at the flows, and would overlook an actor's that finished now.
     */
    if (price_for_actors)
        Timer::set(engine_now(), [] {});
    else
        fire_due();
}

void time_advanced(double)
{
    ended.clear();
    collect_delays();
    fire_due();
}

void follow_simgrid()
{
    network_prepare(price_flow);
    s4u::Engine::on_time_advance_cb(time_advanced);
    s4u::Exec::on_completion_cb(computation_ended);
}

} // namespace

void engine_load(const char *path)
{
    std::vector<std::string> words = smpirun_options();
    std::vector<char *> arguments;

    words.insert(words.begin(),
                 {"collsim-sim", "--log=no_loc", "--log=root.thres:error", "--log=root.fmt:%m%n"});
    arguments.reserve(words.size() + 1);
    for (std::string &word : words)
        arguments.push_back(word.data());
    int count = static_cast<int>(arguments.size());
    arguments.push_back(nullptr);

    smpi_init_options();
    static auto *engine = new s4u::Engine(&count, arguments.data());
    engine->load_platform(path);
    engine->seal_platform();
    follow_simgrid();
}

void engine_join_actors(MessagePricer *price)
{
    price_for_actors = price;
    follow_simgrid();
}

void engine_fire_after_actors(sim_event *event)
{
    engine_delay(0, event);
    set_alarm();
}

void engine_merge_flows(size_t above)
{
    using simgrid::config::get_value;

    if (get_value<int>("maxmin/concurrency-limit") < 0 &&
        get_value<std::string>("network/solver") == "maxmin" &&
        get_value<std::string>("network/optim") == "Lazy")
        merge_above = above;
}

double engine_now(void)
{
    return s4u::Engine::get_clock();
}

Action *transfer_start(s4u::Host *from, s4u::Host *to, const message_cost &cost, sim_event *event)
{
    starting = &cost;
    flows_open++;

    Action *flow = flow_start(from, to, static_cast<double>(cost.wire_bytes), event);
    starting = nullptr;
    if (!flow)
        return nullptr;

    /* SimGrid's own rate limit is lost without a TCP window in 3.32, and always in 4. */
    double limit = cost.max_rate / cost.bandwidth_factor;
    if (limit > 0 && (flow->get_bound() <= 0 || limit < flow->get_bound()))
        flow->set_bound(limit);
    return flow;
}

void engine_transfer(const node_model *from, const node_model *to, const message_cost *cost,
                     sim_event *event)
{
    if (flows_open + flow_aggregate_size() <= merge_above ||
        !flow_aggregate_add(from, to, *cost, event))
        transfer_start(host_of(from), host_of(to), *cost, event);
}

void engine_compute(const node_model *node, double seconds, sim_event *event)
{
    s4u::ActivityPtr work = s4u::Exec::init()
                                ->set_flops_amount(seconds * node->speed)
                                ->set_host(host_of(node))
                                ->start();

    computations.try_emplace(work.get(), work, event);
}

void engine_delay(double seconds, sim_event *event)
{
    delays.emplace(engine_now() + seconds, delays_asked++, event);
}

void engine_fire_soon(sim_event *event)
{
    due.push_back(event);
}

void engine_sleep(double seconds, sim_event *event)
{
    engine_delay(std::max(seconds, ENGINE_TICK), event);
}

engine_end engine_run(void)
{
    set_alarm();
    s4u::Engine::get_instance()->run();
    if (flows_open > network_model()->get_started_action_set()->size())
        return ENGINE_FAILURE;
    return flows_open > 0 || !computations.empty() ? ENGINE_STALLED : ENGINE_IDLE;
}
