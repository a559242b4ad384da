/* Träff's reduce-scatter on a circulant graph. A rank lines up the blocks from its own on. In each
 * round it sends the far half of the line to the rank whose block begins that half, and reduces
 * what it receives into the near half. No number of ranks needs extra rounds or bytes.
 *
 *   rank 0 of 11:  b6..b10 to 6;  b3..b5 to 3;  b2 to 2;  b1 to 1
 */
#include "base/arith.h"
#include "collsim/schedule.h"

/* The elements in the first `n` blocks of the line. */
static int64_t line_count(const collsim_call *call, int n)
{
    int head = min_int(n, call->size - call->rank);

    return collsim_span(call->input, call->input_blocks, call->rank, head).count +
           collsim_span(call->input, call->input_blocks, 0, n - head).count;
}

static void build(collsim_schedule *s, const collsim_call *call)
{
    int64_t upper = line_count(call, call->size - call->rank), lower = call->input.count - upper;
    collsim_range line = collsim_scratch(s, call->input.count);
    collsim_range inbox = collsim_scratch(s, line_count(call, call->size / 2));

    collsim_copy(s, collsim_part(call->input, lower, upper), collsim_part(line, 0, upper));
    collsim_copy(s, collsim_part(call->input, 0, lower), collsim_part(line, upper, lower));
    for (int left = call->size; left > 1; left -= left / 2) {
        int distance = left - left / 2;
        int64_t near = line_count(call, distance);
        collsim_range arrived = collsim_part(inbox, 0, line_count(call, left / 2));

        collsim_exchange(s, collsim_wrap(call, (int64_t)call->rank + distance),
                         collsim_part(line, near, line_count(call, left) - near),
                         collsim_wrap(call, call->rank - distance), arrived);
        collsim_combine(s, arrived, collsim_part(line, 0, arrived.count));
    }
    collsim_copy(s, collsim_part(line, 0, call->output.count), call->output);
}

COLLSIM_ALGORITHM(reduce_scatter_circulant) = {
    .collective = COLLSIM_REDUCE_SCATTER,
    .name = "circulant",
    .summary = "give away half of the remaining blocks at distances p/2, p/4, ..., rounded up",
    .source = "Träff, arXiv:2410.14234, 2024",
    .needs = COLLSIM_NEEDS_COMMUTATIVE,
    .in_place = true,
    .cost = {.rounds = "lg", .messages = "p lg", .bytes = "(p-1)n", .reduced = "(p-1)n"},
    .build = build,
};
