#include "algorithms/common/runs.h"

#include "base/arith.h"
#include "schedule/call.h"

typedef collsim_transfer list_starter(collsim_schedule *s, int peer, const collsim_range *list,
                                      int n);

static collsim_transfer start_run(collsim_schedule *s, const collsim_call *call, int peer,
                                  block_run run, list_starter *start)
{
    int first = collsim_wrap(call, run.first);

    if (call->output_blocks.counts) {
        collsim_range *list = collsim_allocate(s, run.n, sizeof *list);
        for (int i = 0; i < run.n; i++)
            list[i] = collsim_output_block(call, collsim_wrap(call, first + i));
        return start(s, peer, list, run.n);
    }

    int head = min_int(run.n, call->size - first);
    collsim_range list[] = {collsim_span(call->output, call->output_blocks, first, head),
                            collsim_span(call->output, call->output_blocks, 0, run.n - head)};
    return start(s, peer, list, LENGTH(list));
}

collsim_transfer run_isend(collsim_schedule *s, const collsim_call *call, int peer, block_run run)
{
    return start_run(s, call, peer, run, collsim_isend_list);
}

collsim_transfer run_irecv(collsim_schedule *s, const collsim_call *call, int peer, block_run run)
{
    return start_run(s, call, peer, run, collsim_irecv_list);
}

void run_exchange(collsim_schedule *s, const collsim_call *call, int peer, block_run out,
                  block_run in)
{
    run_irecv(s, call, peer, in);
    run_isend(s, call, peer, out);
    collsim_wait_all(s);
}

int64_t run_count(const collsim_call *call, block_run run)
{
    int first = collsim_wrap(call, run.first), head = min_int(run.n, call->size - first);

    return blocks_total(call->output_blocks, first + head) -
           blocks_total(call->output_blocks, first) +
           blocks_total(call->output_blocks, run.n - head);
}

collsim_call packed_call(collsim_schedule *s, const collsim_call *call)
{
    collsim_range room = collsim_scratch(s, blocks_total(call->output_blocks, call->size));
    collsim_call packed =
        collsim_subcall(call, call->collective, collsim_everyone(call), call->input, room);

    packed.output_blocks = call->output_blocks;
    if (call->output_blocks.counts) {
        int64_t *offsets = collsim_allocate(s, call->size, sizeof *offsets);
        for (int rank = 1; rank < call->size; rank++)
            offsets[rank] = offsets[rank - 1] + call->output_blocks.counts[rank - 1];
        packed.output_blocks.offsets = offsets;
    }
    return packed;
}
