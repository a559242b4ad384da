/* HPL's ring broadcasts. The whole vector is passed from neighbour to neighbour. That is slow for
 * one call, but no rank sends more than a few times, and in LU the next root is served first.
 *
 *   1ring    0 -> 1 -> 2 -> 3 -> 4 -> 5 -> 6 -> 7
 *   1ringM   0 -> 1;  0 -> 2 -> 3 -> 4 -> 5 -> 6 -> 7
 *   2ring    0 -> 1 -> 2 -> 3;  0 -> 4 -> 5 -> 6 -> 7
 *   2ringM   0 -> 1;  0 -> 2 -> 3;  0 -> 4 -> 5 -> 6 -> 7
 *
 * The modified forms spare rank 1, which has the next panel to factor, from passing anything on.
 */
#include "algorithms/bcast/hpl.h"
#include "algorithms/common/tree.h"

/* The root feeds place 1, and the places `second` and `third` unless they are 0. */
static void rings(collsim_schedule *s, const collsim_call *call, int second, int third)
{
    int place = place_of(call, call->rank), next = place + 1;

    if (place == 0) {
        for (int head = 1; head < call->size; head++)
            if (head == 1 || head == second || head == third)
                collsim_send(s, rank_at(call, head), call->output);
        return;
    }
    collsim_recv(s, rank_at(call, place == second || place == third ? 0 : place - 1), call->output);
    if (next < call->size && next != second && next != third)
        collsim_send(s, rank_at(call, next), call->output);
}

static void build_one(collsim_schedule *s, const collsim_call *call)
{
    rings(s, call, 0, 0);
}

static void build_one_modified(collsim_schedule *s, const collsim_call *call)
{
    rings(s, call, 2, 0);
}

static void build_two(collsim_schedule *s, const collsim_call *call)
{
    rings(s, call, (call->size + 1) / 2, 0);
}

static void build_two_modified(collsim_schedule *s, const collsim_call *call)
{
    rings(s, call, 2, (call->size + 1) / 2);
}

COLLSIM_ALGORITHM(bcast_hpl_1ring) = {
    .collective = COLLSIM_BCAST,
    .name = "hpl_1ring",
    .summary = "HPL's BCAST 0: from neighbour to neighbour",
    .source = HPL_SOURCE,
    .cost = {.rounds = "p-1", .messages = "p-1", .bytes = "(p-1)n", .busiest = "min(1, p-1)n"},
    .build = build_one,
};

COLLSIM_ALGORITHM(bcast_hpl_1ringm) = {
    .collective = COLLSIM_BCAST,
    .name = "hpl_1ringm",
    .summary = "HPL's BCAST 1: to the next rank, then along a ring of the others",
    .source = HPL_SOURCE,
    .cost = {.rounds = "p-1", .messages = "p-1", .bytes = "(p-1)n", .busiest = "min(2, p-1)n"},
    .build = build_one_modified,
};

COLLSIM_ALGORITHM(bcast_hpl_2ring) = {
    .collective = COLLSIM_BCAST,
    .name = "hpl_2ring",
    .summary = "HPL's BCAST 2: along two rings, each of half the ranks",
    .source = HPL_SOURCE,
    .cost = {.rounds = "min(p-1, floor(p/2)+1)",
             .messages = "p-1",
             .bytes = "min(p-1, floor(p/2)+1)n",
             .busiest = "min(2, p-1)n"},
    .build = build_two,
};

/* The number of the root's sends. On up to four ranks, two of the three rings coincide. */
#define HEADS "min(p-1, max(2, min(3, p-2)))"

COLLSIM_ALGORITHM(bcast_hpl_2ringm) = {
    .collective = COLLSIM_BCAST,
    .name = "hpl_2ringm",
    .summary = "HPL's BCAST 3: to the next rank, then along two rings of the others",
    .source = HPL_SOURCE,
    .cost = {.rounds = "min(p-1, floor(p/2)+2)",
             .messages = "p-1",
             .bytes = "min(p-1, floor(p/2)+2)n",
             .busiest = HEADS "n"},
    .build = build_two_modified,
};
