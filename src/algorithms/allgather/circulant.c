/* Träff's allgather on a circulant graph. It is Bruck's, but the distances come from halving p and
 * rounding up, so no message has more than half of the blocks and the last is the longest.
 *
 *   rank 0 of 11:  b1 from 1;  b2 from 2;  b3..b5 from 3;  b6..b10 from 6
 */
#include "algorithms/allgather/forms.h"
#include "algorithms/common/runs.h"
#include "base/arith.h"

static void build(collsim_schedule *s, const collsim_call *call)
{
    collsim_copy(s, call->input, collsim_output_block(call, call->rank));
    for (int halvings = ceil_log2(call->size) - 1, held = 1, n; halvings >= 0;
         halvings--, held += n) {
        int from = collsim_wrap(call, (int64_t)call->rank + held);

        n = (int)ceil_div(call->size, 1 << halvings) - held;
        run_irecv(s, call, from, (block_run){from, n});
        run_isend(s, call, collsim_wrap(call, call->rank - held), (block_run){call->rank, n});
        collsim_wait_all(s);
    }
}

ALLGATHER_AND_V(circulant, .name = "circulant",
                .summary = "fetch blocks from distances 1, ..., p/4, p/2, rounded up",
                .source = "Träff, arXiv:2410.14234, 2024",
                .cost = {.rounds = "lg", .messages = "p lg", .bytes = "(p-1)n"}, .build = build);
