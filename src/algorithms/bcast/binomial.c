/* Binomial broadcast. Whoever has the data sends it to one child at a time, farthest first, so the
 * ranks that have it double in each round.
 *
 *   round 0:  0 -> 4
 *   round 1:  0 -> 2   4 -> 6
 *   round 2:  0 -> 1   2 -> 3   4 -> 5   6 -> 7
 */
#include "base/arith.h"
#include "collsim/schedule.h"

static void build(collsim_schedule *s, const collsim_call *call)
{
    int place = collsim_wrap(call, call->rank - call->root);
    int reach = place ? place & -place : 1 << ceil_log2(call->size);

    if (place)
        collsim_recv(s, collsim_wrap(call, call->rank - reach), call->output);
    for (int distance = reach / 2; distance > 0; distance /= 2)
        if (place + distance < call->size)
            collsim_send(s, collsim_wrap(call, call->rank + distance), call->output);
}

COLLSIM_ALGORITHM(bcast_binomial) = {
    .collective = COLLSIM_BCAST,
    .name = "binomial",
    .summary = "binomial tree, one child at a time, farthest first",
    .source = "Thakur, Rabenseifner and Gropp, IJHPCA 19(1), 2005",
    .cost = {.rounds = "lg", .messages = "p-1", .bytes = "lg n"},
    .build = build,
};
