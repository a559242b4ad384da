#include "mpi/smpi/on_engine.hpp"

#include "engine/node.h"
#include "mpi/smpi/launcher.h"

#include <smpi/smpi.h>
#include <smpi/smpi_helpers_internal.h>
#include <xbt/config.hpp>

#include <algorithm>
#include <deque>
#include <map>
#include <unordered_map>

using simgrid::kernel::activity::ActivityImplPtr;

const engine_calls *collsim_run_engine;

namespace
{

struct Message;

/* Its event fires whenever the engine has done a part of the rank's work or sleep. */
struct Rank : sim_event {
    node_model *node;
    engine_core *core;
    int rail;
    const ActorImpl *actor;
    s4u::Mailbox *mailbox; /* where SMPI keeps the unmatched sends to it */
    s4u::Semaphore *freed;

    core_work work; /* still to do, and then the sleep */
    double sleep;

    const send_notice *notice;
    std::deque<Message *> just_sent; /* at the present date, and not yet found in SMPI */

    /* The work and the overhead of receiving each detached message that was sent to it. The key is
     * the sender's node and the size, since SMPI tells no more of a received message. */
    std::multimap<std::pair<const node_model *, int64_t>, std::pair<core_work, double>>
        receive_costs;
};

/* Its event fires when it arrives. */
struct Message : sim_event {
    Rank *from, *to;
    message_cost cost;
    double posted;
    int stream_tag = 0;
    bool has_left = false, has_arrived = false;
    ActivityImplPtr comm = nullptr; /* SMPI's side of it */
    Action *placeholder = nullptr;  /* once it is matched */
};

struct Match {
    Action *placeholder;
    const s4u::Host *from, *to;
};

std::deque<Rank> ranks; /* by actor id, less one */
std::unordered_map<const ActorImpl *, Rank *> rank_of_actor;
std::unordered_map<const node_model *, Rank *> first_on_node;

/* What the ranks have done at the present date. */
std::vector<Rank *> senders;
std::vector<Match> matches;

std::unordered_map<const ActivityImpl *, Message *> unmatched;
size_t in_flight;

/* ---- Ranks ----------------------------------------------------------------------------------- */

void go_on(sim_event *event)
{
    auto &rank = *static_cast<Rank *>(event);

    if (work_alone(rank.work) > 0)
        engine_work(rank.core, std::exchange(rank.work, {}), &rank);
    else if (rank.sleep > 0)
        engine_sleep(std::exchange(rank.sleep, 0), &rank);
    else
        rank.freed->release();
}

/* The semaphore is never freed, as a rank outlasts SimGrid. */
Rank &add_rank(node_model *node, const ActorImpl *actor, bool steady)
{
    Rank &rank = ranks.emplace_back();

    rank.fire = go_on;
    rank.node = node;
    rank.rail = gpu_rail(node, node->ranks);
    rank.core = engine_core_new(node, steady);
    rank.actor = actor;
    rank.freed = s4u::Semaphore::create(0).detach();
    if (actor)
        rank_of_actor[actor] = &rank;
    first_on_node.try_emplace(node, &rank);
    return rank;
}

/* A program may also have SimGrid itself move bytes between hosts. Any rank there stands in. */
Rank &rank_on(const s4u::Host *host, const ActorImpl *actor)
{
    node_model *node = node_of(host);

    if (auto own = rank_of_actor.find(actor); own != rank_of_actor.end())
        return *own->second;
    if (auto other = first_on_node.find(node); other != first_on_node.end())
        return *other->second;
    return add_rank(node, nullptr, false);
}

Rank &self()
{
    return ranks.at(s4u::this_actor::get_pid() - 1);
}

/* Blocks the calling rank until the engine has had its turn, and has done the rank's work and
 * sleep. */
void yield_to_engine(Rank &rank)
{
    engine_fire_after_actors(&rank);
    rank.freed->acquire();
}

void occupy(core_work work, double sleep)
{
    Rank &rank = self();

    rank.work = work;
    rank.sleep = sleep;
    if (work_alone(work) > 0 || sleep > 0)
        yield_to_engine(rank);
}

/* ---- Messages -------------------------------------------------------------------------------- */

/* SMPI has ended the placeholder already if the message was cancelled. */
void deliver(Message *m)
{
    if (m->placeholder->get_state() == Action::State::STARTED)
        m->placeholder->finish(Action::State::FINISHED);
    m->placeholder->unref();
    delete m;
}

void arrived(sim_event *event)
{
    auto *m = static_cast<Message *>(event);

    in_flight--;
    m->has_arrived = true;
    if (m->placeholder)
        deliver(m);
}

Message *new_message(Rank &from, Rank &to, const message_cost &cost)
{
    return new Message{{arrived}, &from, &to, cost, engine_now()};
}

void depart(Message *m)
{
    in_flight++;
    m->has_left = true;
    engine_send(m->from->core, m->to->core, &m->cost, m->stream_tag, engine_now() - m->posted, m);
}

/* ---- Finding our messages in SMPI ------------------------------------------------------------
 *
 * SimGrid has one object for a send and its receive, the comm. Once all ranks have blocked, a send
 * that was made at the present date has either been matched, or is in its receiver's mailbox. */

Message *message_of(const Match &match)
{
    const ActivityImpl *comm = match.placeholder->get_activity();
    CommActors actors = comm_actors(comm);
    Rank &from = rank_on(match.from, actors.sender), &to = rank_on(match.to, actors.receiver);
    auto wire_bytes = static_cast<int64_t>(match.placeholder->get_cost());
    auto fits = [&](const Message *m) { return m->to == &to && m->cost.wire_bytes == wire_bytes; };

    if (auto earlier = unmatched.extract(comm); earlier && fits(earlier.mapped()))
        return earlier.mapped();

    auto recent = std::find_if(from.just_sent.begin(), from.just_sent.end(), fits);
    if (recent == from.just_sent.end())
        return new_message(
            from, to,
            message_price(from.node, to.node,
                          lone_message(std::max<int64_t>(wire_bytes - ENVELOPE_BYTES, 0),
                                       SEND_STANDARD, false)));

    Message *m = *recent;
    from.just_sent.erase(recent);
    return m;
}

void take_match(const Match &match)
{
    if (match.placeholder->get_state() != Action::State::STARTED) {
        match.placeholder->unref();
        return;
    }

    Message *m = message_of(match);
    m->comm = match.placeholder->get_activity();
    m->placeholder = match.placeholder;
    m->placeholder->suspend();
    if (m->has_arrived)
        deliver(m);
    else if (!m->has_left)
        depart(m);
}

/* For the latest of a rank's sends that are yet to be found. It is gone if it was cancelled. */
void take_unmatched(Message *m)
{
    std::vector<ActivityImpl *> waiting = mailbox_sends(*m->to->mailbox);
    auto comm = std::find_if(waiting.rbegin(), waiting.rend(), [m](const ActivityImpl *send) {
        return !unmatched.count(send) && comm_actors(send).sender == m->from->actor;
    });

    if (comm == waiting.rend()) {
        delete m;
        return;
    }
    m->comm = *comm;
    unmatched[*comm] = m;
    if (m->cost.eager)
        depart(m);
}

/* Hands the engine all that the ranks have sent or matched at the present date. */
void take_posted(sim_event *)
{
    for (const Match &match : std::exchange(matches, {}))
        take_match(match);
    for (Rank *rank : std::exchange(senders, {}))
        for (; !rank->just_sent.empty(); rank->just_sent.pop_back())
            take_unmatched(rank->just_sent.back());
}

/* Has take_posted run once every rank has blocked. Call it before adding to `senders` or `matches`.
 */
void take_posted_later()
{
    static sim_event taking = {take_posted};

    if (senders.empty() && matches.empty())
        engine_fire_after_actors(&taking);
}

/* ---- SMPI's callbacks, in the rank that sends or receives ------------------------------------ */

/* SMPI posts the send as soon as this returns. */
template <bool blocking> double sending(size_t size, s4u::Host *from, s4u::Host *to)
{
    Rank &rank = self();
    const send_notice *notice = rank.notice;
    auto bytes = static_cast<int64_t>(size);
    message_cost cost =
        message_price(node_of(from), node_of(to),
                      notice ? notice->message : lone_message(bytes, SEND_STANDARD, blocking));

    occupy(cost.send_work, cost.send_overhead);
    if (!notice)
        return 0;

    Rank &receiver = ranks.at(notice->receiver - 1);
    if (cost.detached)
        receiver.receive_costs.insert({{rank.node, bytes}, {cost.recv_work, cost.recv_overhead}});
    take_posted_later();
    if (rank.just_sent.empty())
        senders.push_back(&rank);
    rank.just_sent.push_back(new_message(rank, receiver, cost));
    rank.just_sent.back()->stream_tag = notice->message.part.stream.tag;
    return 0;
}

/* SMPI asks about each message that it has detached, which includes all one-sided ones. */
double receiving(size_t size, s4u::Host *from, s4u::Host *to)
{
    auto bytes = static_cast<int64_t>(size);
    auto &receive_costs = self().receive_costs;
    auto [oldest, end] = receive_costs.equal_range({node_of(from), bytes});

    if (oldest != end) {
        auto [work, overhead] = receive_costs.extract(oldest).mapped();
        occupy(work, overhead);
    } else {
        message_cost cost =
            message_price(node_of(from), node_of(to), lone_message(bytes, SEND_STANDARD, true));
        occupy(cost.recv_work, cost.recv_overhead);
    }
    return 0;
}

/* ---- The library's calls. SMPI's timer of the program's CPU must stop while others run. ------ */

/* The interposer asks in MPI_Init, before any message. SMPI would warn about callbacks that were
 * there when it read the platform's overheads. */
node_model *own_node()
{
    static bool registered;

    if (!std::exchange(registered, true)) {
        smpi_register_op_cost_callback(SmpiOperation::SEND, sending<true>);
        smpi_register_op_cost_callback(SmpiOperation::ISEND, sending<false>);
        smpi_register_op_cost_callback(SmpiOperation::RECV, receiving);
    }
    return self().node;
}

void work(core_work task)
{
    smpi_bench_end();
    occupy(task, 0);
    smpi_bench_begin();
}

/* SMPI has one eager limit, which is the larger of ours, and tells nothing of a blocking send above
 * it. A synchronous send is never detached, and is always told. */
send_mode expect_send(const send_notice *notice)
{
    Rank &rank = self();
    message_cost cost =
        message_price(rank.node, ranks.at(notice->receiver - 1).node, notice->message);

    rank.notice = notice;
    return cost.detached ? notice->message.mode : SEND_SYNCHRONOUS;
}

void catch_up()
{
    if (matches.empty())
        return;
    smpi_bench_end();
    yield_to_engine(self());
    smpi_bench_begin();
}

int rail_of(int actor)
{
    return ranks.at(actor - 1).rail;
}

const engine_calls calls = {own_node, work,   expect_send, [] { self().notice = nullptr; },
                            catch_up, rail_of};

} // namespace

void on_engine_start(const std::vector<s4u::Actor *> &actors, bool steady)
{
    std::unordered_map<const s4u::Host *, int> sharing;

    for (const s4u::Actor *actor : actors)
        sharing[actor->get_host()]++;
    for (const s4u::Actor *actor : actors) {
        node_model *node = node_of(actor->get_host());

        add_rank(node, actor->get_impl(), steady && sharing[actor->get_host()] <= node->cores)
            .mailbox = s4u::Mailbox::by_name("SMPI-" + std::to_string(actor->get_pid()));
    }

    /* The engine sends eager messages ahead, so SMPI need not, and keeps them in order. */
    const machine_model *m = ranks.front().node->model;
    simgrid::config::set_value(PARAMETER(eager_below)->name, 0);
    simgrid::config::set_value(PARAMETER(detached_below)->name,
                               static_cast<int>(std::max(m->detached_below, m->node_eager_below)));
    if (std::string(engine_property(FIXED_LINKS_PROPERTY)) == "yes")
        engine_assume_fixed_speeds(sharing.size());
    collsim_run_engine = &calls;
}

LinkFactors on_engine_hold_flow(const s4u::Host *from, const s4u::Host *to)
{
    Action *flow = network_new_flow();

    /* SimGrid asks once for each factor. */
    if (matches.empty() || matches.back().placeholder != flow) {
        take_posted_later();
        flow->ref();
        matches.push_back({flow, from, to});
    }
    return {ENDLESS_FACTOR, 1 / ENDLESS_FACTOR};
}

engine_core *on_engine_core(int actor)
{
    return ranks.empty() ? nullptr : ranks.at(actor - 1).core;
}

bool on_engine_has_messages_in_flight()
{
    return in_flight > 0;
}
