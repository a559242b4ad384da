#include "algorithms/common/subtree.h"

#include "base/arith.h"

range_list subtree_blocks_at_root(collsim_schedule *s, const collsim_call *call, branch subtree)
{
    bool gathers = call->collective == COLLSIM_GATHER || call->collective == COLLSIM_GATHERV;
    collsim_range all = gathers ? call->output : call->input;
    collsim_blocks blocks = gathers ? call->output_blocks : call->input_blocks;
    range_list p = {.count = blocks.counts ? subtree.size : 2};

    p.ranges = collsim_allocate(s, p.count, sizeof *p.ranges);
    if (blocks.counts) {
        for (int i = 0; i < p.count; i++)
            p.ranges[i] =
                collsim_block(all, blocks, collsim_wrap(call, (int64_t)subtree.first + i));
    } else {
        int before_end = min_int(subtree.size, call->size - subtree.first);
        p.ranges[0] = collsim_span(all, blocks, subtree.first, before_end);
        p.ranges[1] = collsim_span(all, blocks, 0, subtree.size - before_end);
    }
    for (int i = 0; i < p.count; i++)
        p.elements += p.ranges[i].count;
    return p;
}

collsim_range held_blocks(const collsim_call *call, const tree *t, collsim_range held,
                          branch subtree)
{
    int before = collsim_wrap(call, (int64_t)subtree.first - t->self.first);
    return collsim_part(held, before * call->count, subtree.size * call->count);
}

branch only_self(const collsim_call *call)
{
    return (branch){.rank = call->rank, .first = call->rank, .size = 1};
}

collsim_call subcall_by_place(const collsim_call *call, collsim_range input, collsim_range output)
{
    collsim_group places = {
        .size = call->size, .rank = place_of(call, call->rank), .first = call->root, .stride = 1};
    return collsim_subcall(call, call->collective, places, input, output);
}

void copy_rotated(collsim_schedule *s, collsim_range from, collsim_range to, int64_t shift)
{
    int64_t rest = from.count - shift;

    collsim_copy(s, collsim_part(from, shift, rest), collsim_part(to, 0, rest));
    collsim_copy(s, collsim_part(from, 0, shift), collsim_part(to, rest, shift));
}
