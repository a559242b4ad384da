#include "model/one_sided.h"

#include "model/local_cost.h"

#include <string.h>

/* Of a call that sends nothing. It also lets time pass in a loop that polls a window. */
#define CALL_SECONDS 50e-9

static message_cost price(const node_model *from, const node_model *to, int64_t bytes)
{
    return message_price(from, to, lone_message(bytes, SEND_STANDARD, false));
}

/* One copy: a small message's first, or a large one's only. */
static core_work copying(const message_cost *inside)
{
    const double *load = inside->load[END_RECEIVER];

    return inside->detached ? inside->send_work
                            : (core_work){load[RESOURCE_CORE], load[RESOURCE_MEMORY]};
}

one_sided_cost one_sided_price(const node_model *origin, const node_model *target, bool itself,
                               one_sided_call call)
{
    const core_work least = {.seconds = CALL_SECONDS};
    bool reduces = call.kind == ONE_SIDED_ACCUMULATE || call.kind == ONE_SIDED_GET_ACCUMULATE;
    core_work reducing = reduces ? reduce_work(target, call.bytes) : (core_work){0};

    if (one_sided_is_flush(call.kind))
        return (one_sided_cost){.work = least};

    message_cost data = price(origin, target, call.bytes);
    if (data.way == WAY_MEMORY && !origin->gpus)
        return (one_sided_cost){.work = work_sum(copying(&data), reducing)};
    if (itself)
        return (one_sided_cost){
            .work = work_sum(least, reduces ? reducing : copy_work(origin, call.bytes))};

    one_sided_cost cost = {
        .remote = true,
        .request = call.kind == ONE_SIDED_GET ? price(origin, target, 0) : data,
        .applying = reducing.seconds,
        .reply = price(target, origin, one_sided_fetches(call.kind) ? call.bytes : 0),
    };
    cost.work = cost.request.send_work;
    cost.overhead = cost.request.send_overhead;
    cost.request.load[END_RECEIVER][RESOURCE_CORE] = 0;
    cost.reply.load[END_SENDER][RESOURCE_CORE] = 0;
    /* NICs acknowledge in passing, so that does not lower their message rate. */
    if (!one_sided_fetches(call.kind))
        memset(cost.reply.load, 0, sizeof cost.reply.load);
    return cost;
}
