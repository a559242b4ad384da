/* Dissemination barrier. In each round a rank signals radix - 1 ranks ahead of it and hears from as
 * many behind, so the ranks that it knows to have entered grow radix times. With radix 2:
 *
 *   round 0:  0 -> 1   1 -> 2   2 -> 0
 *   round 1:  0 -> 2   1 -> 0   2 -> 1
 */
#include "algorithms/barrier/signal.h"
#include "base/arith.h"

static void build(collsim_schedule *s, const collsim_call *call)
{
    int64_t radix = call->parameters[0];

    for (int64_t known = 1; known < call->size; known *= radix) {
        int64_t reach = min64(known * radix, call->size);

        for (int64_t distance = known; distance < reach; distance += known)
            collsim_irecv(s, collsim_wrap(call, call->rank - distance), SIGNAL);
        for (int64_t distance = known; distance < reach; distance += known)
            collsim_isend(s, collsim_wrap(call, call->rank + distance), SIGNAL);
        collsim_wait_all(s);
    }
}

COLLSIM_ALGORITHM(barrier_dissemination) = {
    .collective = COLLSIM_BARRIER,
    .name = "dissemination",
    .summary = "each rank signals those at growing distances ahead",
    .source = "Hensgen, Finkel and Manber, IJPP 17(1), 1988",
    .parameters = {{"radix", "one more than the signals that a rank sends in a round", 2, 2, 64,
                    false}},
    .cost = {.rounds = "ceil(log(radix, p))",
             .messages =
                 "p((radix-1) floor(log(radix, p)) + ceil(p/radix^floor(log(radix, p))) - 1)",
             .bytes = "0"},
    .build = build,
};

static void build_blocking(collsim_schedule *s, const collsim_call *call)
{
    for (int64_t distance = 1; distance < call->size; distance *= 2)
        signal_exchange(s, collsim_wrap(call, call->rank + distance),
                        collsim_wrap(call, call->rank - distance));
}

COLLSIM_ALGORITHM(barrier_openmpi_bruck) = {
    .collective = COLLSIM_BARRIER,
    .name = "openmpi/bruck",
    .summary = "dissemination with blocking sends",
    .source = "Open MPI 4.1, coll/base",
    .cost = {.rounds = "lg", .messages = "p lg", .bytes = "0"},
    .build = build_blocking,
};
