/* Butterfly barrier. Ranks swap signals with partners at distances 1, 2, 4... Those beyond the
 * largest power of two report to a lower rank first, and are released by it last.
 *
 *   first:    4 -> 0
 *   round 0:  0 <-> 1   2 <-> 3
 *   round 1:  0 <-> 2   1 <-> 3
 *   last:     0 -> 4
 */
#include "algorithms/barrier/signal.h"
#include "base/arith.h"

static void build(collsim_schedule *s, const collsim_call *call)
{
    int core = floor_power_of_two(call->size);
    int partner = call->rank ^ core;

    if (call->rank >= core) {
        signal_exchange(s, partner, partner);
        return;
    }
    if (partner < call->size)
        collsim_recv(s, partner, SIGNAL);
    for (int distance = 1; distance < core; distance *= 2)
        signal_exchange(s, call->rank ^ distance, call->rank ^ distance);
    if (partner < call->size)
        collsim_send(s, partner, SIGNAL);
}

COLLSIM_ALGORITHM(barrier_recursive_doubling) = {
    .collective = COLLSIM_BARRIER,
    .name = "recursive_doubling",
    .summary = "pairs swap signals at doubling distances",
    .source = "Brooks, IJPP 15(4), 1986",
    .cost = {.rounds = "log2(q) + 2 min(1, p-q)", .messages = "q log2(q) + 2(p-q)", .bytes = "0"},
    .build = build,
};
