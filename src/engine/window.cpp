#include "engine/window.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <list>
#include <map>
#include <set>
#include <utility>
#include <vector>

namespace
{

/* A call whose request or reply is on its way. Its event fires when that arrives. */
struct Operation : sim_event {
    engine_window *window;
    window_rank *origin, *target;
    int origin_rank;
    one_sided_call call;
    one_sided_cost cost;
    one_sided_kind released; /* the lock that an unlock gives back */
    double arrival;          /* of a request for a lock */
    sim_event *done;
    bool buffer_free;
    bool awaited; /* by the origin's flush */
    std::list<Operation *>::iterator in_flight;
};

struct Lock {
    int sharers = 0;
    bool exclusive = false;
    std::list<Operation *> waiting;
};

} // namespace

struct window_rank {
    const node_model *node;
    engine_core *core;
    void *owner;
    std::list<Operation *> in_flight; /* accesses */

    /* The flush that it waits in. */
    int awaited;
    bool locally;
    sim_event *flushed;
};

/* Locks are granted when its event fires. */
struct engine_window : sim_event {
    std::vector<window_rank *> members;
    int holders; /* its owner, its operations and its event */
    std::map<std::pair<int, int>, one_sided_kind> held; /* by origin and target */
    std::map<int, Lock> locks;                          /* by target */
    int exclusive_locks;
    std::set<int> changed; /* the locks that the event is to look at */
};

namespace
{

window_watcher *watching;

void fire(sim_event *event)
{
    if (event)
        event->fire(event);
}

Operation *operation_of(sim_event *event)
{
    return static_cast<Operation *>(event);
}

void finish(Operation *op)
{
    window_free(op->window);
    delete op;
}

void send(Operation *op, bool is_reply, void (*arrived)(sim_event *))
{
    const window_rank *from = is_reply ? op->target : op->origin;
    const window_rank *to = is_reply ? op->origin : op->target;
    const message_cost *cost = is_reply ? &op->cost.reply : &op->cost.request;

    op->fire = arrived;
    if (!op->cost.remote) {
        arrived(op);
        return;
    }
    if (watching)
        watching(from->owner, to->owner, cost);
    if (cost->way == WAY_LINKS)
        engine_transfer(from->node, to->node, cost, op);
    else
        engine_send(from->core, to->core, cost, 0, INFINITY, op); /* there is no handshake */
}

/* ---- Accesses and flushes -------------------------------------------------------------------- */

void stop_awaiting(Operation *op)
{
    if (std::exchange(op->awaited, false) && --op->origin->awaited == 0)
        fire(op->origin->flushed);
}

void free_buffer(Operation *op)
{
    op->buffer_free = true;
    if (op->origin->locally)
        stop_awaiting(op);
    fire(std::exchange(op->done, nullptr));
}

void reply_arrived(sim_event *event)
{
    Operation *op = operation_of(event);

    op->origin->in_flight.erase(op->in_flight);
    free_buffer(op);
    stop_awaiting(op);
    finish(op);
}

void applied(sim_event *event)
{
    send(operation_of(event), true, reply_arrived);
}

void access_arrived(sim_event *event)
{
    Operation *op = operation_of(event);

    if (!one_sided_fetches(op->call.kind))
        free_buffer(op);
    op->fire = applied;
    if (op->cost.applying > 0)
        engine_delay(op->cost.applying, op);
    else
        applied(op);
}

void start_access(Operation *op)
{
    op->in_flight = op->origin->in_flight.insert(op->origin->in_flight.end(), op);
    if (op->cost.request.detached && !one_sided_fetches(op->call.kind))
        free_buffer(op);
    send(op, false, access_arrived);
}

/* Of every window, for NULL. */
void flush(window_rank *origin, const engine_window *w, one_sided_call call, sim_event *done)
{
    origin->locally = call.kind == ONE_SIDED_FLUSH_LOCAL;
    origin->flushed = done;
    for (Operation *op : origin->in_flight) {
        op->awaited = (!w || op->window == w) && !(origin->locally && op->buffer_free) &&
                      (call.target == ALL_TARGETS || call.target == op->call.target);
        origin->awaited += op->awaited;
    }
    if (origin->awaited == 0)
        fire(done);
}

/* ---- Locks ----------------------------------------------------------------------------------- */

bool try_lock(const Operation *op)
{
    engine_window *w = op->window;
    Lock &lock = w->locks[op->call.target];

    if (op->call.kind == ONE_SIDED_LOCK_SHARED) {
        bool is_free = op->call.target == ALL_TARGETS ? w->exclusive_locks == 0 : !lock.exclusive;
        lock.sharers += is_free;
        return is_free;
    }
    if (lock.exclusive || lock.sharers > 0 || w->locks[ALL_TARGETS].sharers > 0)
        return false;
    lock.exclusive = true;
    w->exclusive_locks++;
    return true;
}

void grant(Operation *op)
{
    send(op, true, [](sim_event *event) {
        fire(operation_of(event)->done);
        finish(operation_of(event));
    });
}

void admit_waiting(Lock &lock, std::vector<Operation *> &admitted)
{
    for (auto next = lock.waiting.begin(); next != lock.waiting.end() && !lock.exclusive;) {
        if (try_lock(*next)) {
            admitted.push_back(*next);
            next = lock.waiting.erase(next);
        } else {
            ++next;
        }
    }
}

void admit(sim_event *event)
{
    auto *w = static_cast<engine_window *>(event);
    std::vector<Operation *> admitted;

    for (int target : std::exchange(w->changed, {}))
        admit_waiting(w->locks[target], admitted);
    for (Operation *op : admitted)
        grant(op);
    window_free(w);
}

/* Locks are granted a moment later, when all that arrives at this date is there. The order of such
 * arrivals differs between a run and its replay, and would decide who gets a lock. */
void note_change(engine_window *w, int target)
{
    if (w->changed.empty()) {
        w->holders++;
        engine_delay(2 * ENGINE_TICK, w);
    }
    w->changed.insert(target);
}

void lock_arrived(sim_event *event)
{
    Operation *op = operation_of(event);
    std::list<Operation *> &waiting = op->window->locks[op->call.target].waiting;
    auto before = std::find_if(waiting.rbegin(), waiting.rend(), [op](const Operation *other) {
        return other->arrival < engine_now() - ENGINE_TICK || other->origin_rank < op->origin_rank;
    });

    op->arrival = engine_now();
    waiting.insert(before.base(), op);
    note_change(op->window, op->call.target);
}

void unlock_arrived(sim_event *event)
{
    Operation *op = operation_of(event);
    engine_window *w = op->window;
    Lock &lock = w->locks[op->call.target];

    if (op->released == ONE_SIDED_LOCK_SHARED) {
        lock.sharers--;
    } else {
        lock.exclusive = false;
        w->exclusive_locks--;
    }
    if (op->call.target != ALL_TARGETS) {
        note_change(w, op->call.target);
        note_change(w, ALL_TARGETS);
    } else if (lock.sharers == 0) {
        for (const auto &[target, other] : w->locks)
            note_change(w, target);
    }
    finish(op);
}

void flushed_for_unlock(sim_event *event)
{
    sim_event *done = operation_of(event)->done;

    send(operation_of(event), false, unlock_arrived);
    fire(done);
}

window_rank *target_of(const engine_window *w, one_sided_call call)
{
    return w->members[call.target == ALL_TARGETS ? 0 : call.target];
}

Operation *new_operation(engine_window *w, int origin, one_sided_call call, sim_event *done)
{
    auto *op = new Operation{};

    w->holders++;
    op->window = w;
    op->origin = w->members[origin];
    op->target = target_of(w, call);
    op->origin_rank = origin;
    op->call = call;
    op->cost = window_price(w, origin, call);
    op->done = done;
    return op;
}

} // namespace

window_rank *window_rank_new(const node_model *node, engine_core *core, void *owner)
{
    static std::deque<window_rank> ranks;

    return &ranks.emplace_back(window_rank{node, core, owner, {}, 0, false, nullptr});
}

void windows_watch(window_watcher *watcher)
{
    watching = watcher;
}

engine_window *window_new(window_rank *const *members, int size)
{
    return new engine_window{{admit}, {members, members + size}, 1, {}, {}, 0, {}};
}

void window_free(engine_window *w)
{
    if (--w->holders == 0)
        delete w;
}

one_sided_cost window_price(const engine_window *w, int origin, one_sided_call call)
{
    const window_rank *from = w->members[origin], *to = target_of(w, call);

    return one_sided_price(from->node, to->node, from == to, call);
}

bool window_call(engine_window *w, int origin, one_sided_call call, sim_event *done)
{
    if (one_sided_is_access(call.kind)) {
        start_access(new_operation(w, origin, call, done));
    } else if (one_sided_is_flush(call.kind)) {
        flush(w->members[origin], w, call, done);
    } else if (call.kind != ONE_SIDED_UNLOCK) {
        if (!w->held.try_emplace({origin, call.target}, call.kind).second)
            return false;
        send(new_operation(w, origin, call, done), false, lock_arrived);
    } else {
        auto lock = w->held.extract({origin, call.target});
        if (!lock)
            return false;

        Operation *op = new_operation(w, origin, call, done);
        op->released = lock.mapped();
        op->fire = flushed_for_unlock;
        flush(op->origin, w, call, op);
    }
    return true;
}

void window_rank_flush(window_rank *rank, sim_event *done)
{
    flush(rank, nullptr, {ONE_SIDED_FLUSH, ALL_TARGETS, 0}, done);
}
