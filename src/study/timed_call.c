#include "study/timed_call.h"

#include "schedule/call.h"
#include "schedule/collective.h"

static int64_t greatest_common_divisor(int64_t a, int64_t b)
{
    return b ? greatest_common_divisor(b, a % b) : a;
}

collsim_call timed_call(const call_terms *terms, const machine *m, int64_t **listed)
{
    int64_t element = collective_of(terms->collective)->reduces
                          ? greatest_common_divisor(terms->element_size, terms->bytes)
                          : 1;
    collsim_call call = call_uniform(terms->collective, terms->root, m->ranks, terms->root,
                                     terms->bytes / element, element);

    call.topology = m->topology;
    /* The libraries decide differently for MPI_Reduce_scatter, whose blocks are listed. */
    if (terms->collective == COLLSIM_REDUCE_SCATTER && !terms->block_form) {
        int64_t *counts = *listed = g_new(int64_t, 2 * (size_t)m->ranks);
        for (int i = 0; i < m->ranks; i++) {
            counts[i] = call.count;
            counts[m->ranks + i] = i * call.count;
        }
        call.input_blocks = (collsim_blocks){.counts = counts, .offsets = counts + m->ranks};
    }
    return call;
}
