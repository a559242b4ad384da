#include "sim/prices.h"

#include "base/arith.h"

enum {
    REMEMBERED = 64
};

typedef struct {
    message_cost cost;
    int holders;
    const node_model *from, *to; /* that stand for their kinds */
    bool inside;
    int busy_cores;
    message_spec message;
} price;

static bool is_same_question(const price *a, const price *b)
{
    return a->message.bytes == b->message.bytes &&
           a->message.part.buffers == b->message.part.buffers &&
           a->message.part.folded == b->message.part.folded &&
           a->message.part.stream.protocol == b->message.part.stream.protocol &&
           a->message.part.stream.channels == b->message.part.stream.channels &&
           a->message.mode == b->message.mode && a->message.blocking == b->message.blocking &&
           a->from == b->from && a->to == b->to && a->inside == b->inside &&
           a->busy_cores == b->busy_cores;
}

const message_cost *price_hold(const sim_rank *from, const sim_rank *to, message_spec message)
{
    static price *recent[REMEMBERED];
    price asked;

    asked.from = from->node_kind;
    asked.to = to->node_kind;
    asked.inside = from->node == to->node;
    asked.busy_cores = from->node->busy_cores;
    asked.message = message;

    price **known =
        &recent[scramble(2 * (message.bytes + message.part.buffers) + asked.inside) % REMEMBERED];
    if (!*known || !is_same_question(*known, &asked)) {
        if (*known)
            price_release(&(*known)->cost);
        asked.cost = message_price(from->node, to->node, message);
        asked.holders = 1;
        *known = g_memdup2(&asked, sizeof asked);
    }
    (*known)->holders++;
    return &(*known)->cost;
}

void price_release(const message_cost *cost)
{
    price *p = CONTAINER_OF(cost, price, cost);

    if (--p->holders == 0)
        g_free(p);
}
