/* Recursive-doubling reduce-scatter, for operators that need rank order. At distances 1, 2, 4, ...
 * a rank sends every block but those of its own group of that many ranks. Where the last group is
 * short, those who had a peer in it pass its message on to those who had none.
 *
 *   round 0:  0 -b1,b2,b3-> 1   1 -b0,b2,b3-> 0   2 -b0,b1,b3-> 3   3 -b0,b1,b2-> 2
 *   round 1:  0 -b2,b3-> 2      2 -b0,b1-> 0      1 -b2,b3-> 3      3 -b0,b1-> 1
 */
#include "base/arith.h"
#include "collsim/schedule.h"

/* The blocks before and after a group of ranks. */
typedef struct outside {
    collsim_range parts[2];
} outside;

static outside outside_of(const collsim_call *call, collsim_range buffer, int rank, int n)
{
    int first = rank & -n, end = first + min_int(n, call->size - first);

    return (outside){{collsim_span(buffer, call->input_blocks, 0, first),
                      collsim_span(buffer, call->input_blocks, end, call->size - end)}};
}

/* Spreads the message within a group of `n` ranks, of which only the first `served` received it. */
static void relay(collsim_schedule *s, const collsim_call *call, int n, int served,
                  const outside *message)
{
    for (int distance = n / 2; distance > 0; distance /= 2) {
        int lower = call->rank % distance;

        if (lower >= served || lower + distance < served)
            continue;
        if (call->rank & distance)
            collsim_irecv_list(s, call->rank - distance, message->parts, 2);
        else
            collsim_isend_list(s, call->rank + distance, message->parts, 2);
        collsim_wait_all(s);
    }
}

static void double_group(collsim_schedule *s, const collsim_call *call, int n, collsim_range sum,
                         collsim_range inbox)
{
    int peer = call->rank ^ n;
    outside sent = outside_of(call, sum, call->rank, n);
    outside mine = outside_of(call, sum, peer, n), theirs = outside_of(call, inbox, peer, n);

    if (peer < call->size) {
        collsim_irecv_list(s, peer, theirs.parts, 2);
        collsim_isend_list(s, peer, sent.parts, 2);
        collsim_wait_all(s);
    }
    relay(s, call, n, call->size - (peer & -n), &theirs);
    for (int i = 0; i < 2; i++) {
        if (call->commutative || peer < call->rank) {
            collsim_combine(s, theirs.parts[i], mine.parts[i]);
        } else {
            collsim_combine(s, mine.parts[i], theirs.parts[i]);
            collsim_copy(s, theirs.parts[i], mine.parts[i]);
        }
    }
}

static void build(collsim_schedule *s, const collsim_call *call)
{
    collsim_range sum = collsim_scratch(s, call->input.count);
    collsim_range inbox = collsim_scratch(s, call->input.count);

    collsim_copy(s, call->input, sum);
    for (int n = 1; n < call->size; n *= 2)
        if (((call->rank ^ n) & -n) < call->size)
            double_group(s, call, n, sum, inbox);
    collsim_copy(s, collsim_block(sum, call->input_blocks, call->rank), call->output);
}

COLLSIM_ALGORITHM(reduce_scatter_recursive_doubling) = {
    .collective = COLLSIM_REDUCE_SCATTER,
    .name = "recursive_doubling",
    .summary = "swap all blocks but the group's own at distances 1, 2, 4, ...",
    .source = "Thakur, Rabenseifner and Gropp, IJHPCA 19(1), 2005",
    .in_place = true,
    .cost = {.rounds = "lg+min(1,p-q)floor(lg/2)",
             .messages = "p log2(p)",
             .bytes = "(p lg-2^lg+1+min(1,p-q)p floor(lg/2))n",
             .reduced = "(p lg-p+1)n",
             .busiest = "(p log2(q)-q+1)n"},
    .build = build,
};
