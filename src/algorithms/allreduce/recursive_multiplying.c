/* Recursive-multiplying allreduce: recursive doubling with groups of `radix` ranks, each of which
 * sends its vector to all the others at once. The last round's groups may be smaller, and the ranks
 * that then remain are folded in. Every rank reduces in the same order, and so rounds alike.
 *
 *   9 ranks, radix 3, round 0:  {0 1 2}  {3 4 5}  {6 7 8}
 *                     round 1:  {0 3 6}  {1 4 7}  {2 5 8}
 */
#include "algorithms/common/partial.h"
#include "base/arith.h"

/* One round among the `n` places that are `stride` apart. `inbox` has room for n - 1 vectors. */
static void multiply(partial *sum, const fold *f, int stride, int n, collsim_range inbox)
{
    collsim_schedule *s = sum->s;
    collsim_blocks vectors = {.each = sum->work.count};
    int me = f->place / stride % n, first = f->place - me * stride;

    for (int i = 1; i < n; i++) {
        int from = (me + n - i) % n;
        collsim_irecv(s, fold_rank(f, first + from * stride),
                      collsim_block(inbox, vectors, from - (from > me)));
    }
    for (int i = 1; i < n; i++)
        collsim_isend(s, fold_rank(f, first + (me + i) % n * stride), sum->held);
    collsim_wait_all(s);

    collsim_range total = me == n - 1 ? sum->work : collsim_block(inbox, vectors, n - 2);
    if (me == n - 1)
        collsim_copy(s, sum->held, total);
    for (int i = n - 2; i >= 0; i--)
        collsim_combine(s, i == me ? sum->held : collsim_block(inbox, vectors, i - (i > me)),
                        total);
    collsim_copy(s, total, sum->work);
    sum->held = sum->work;
}

static void build(collsim_schedule *s, const collsim_call *call)
{
    int radix = (int)call->parameters[0], power = 1;

    while (power <= call->size / radix)
        power *= radix;

    fold f = fold_to(call, call->size / power * power);
    partial sum = partial_begin(s, call, call->output);

    partial_fold(&sum, &f);
    if (!f.idle) {
        collsim_range inbox = collsim_scratch(s, (min_int(radix, f.places) - 1) * call->count);

        for (int stride = 1, n; stride < f.places; stride *= n) {
            n = min_int(radix, f.places / stride);
            multiply(&sum, &f, stride, n, inbox);
        }
        collsim_copy(s, sum.held, call->output);
    }
    unfold(s, &f, call->output);
}

COLLSIM_ALGORITHM(allreduce_recursive_multiplying) = {
    .collective = COLLSIM_ALLREDUCE,
    .name = "recursive_multiplying",
    .summary = "swap whole vectors within groups of `radix` ranks",
    .source = "Ruefenacht, Bull and Booth, Parallel Computing, 2017",
    .parameters = {{"radix", "ranks in a group", 4, 2, 1024, false}},
    .in_place = true,
    .cost = {.rounds = "ceil(log(radix,p))+min(1,p-q)",
             .messages = "p min(p-1,(radix-1)log(radix,p))",
             .bytes = "(min(p-1,(radix-1)log(radix,p))+min(1,p-q))n",
             .reduced = "min(p-1,(radix-1)log(radix,p))n",
             .busiest = "(radix-1)floor(log(radix,p))n"},
    .build = build,
};
