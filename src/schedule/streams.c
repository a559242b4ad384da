/* Dividing a schedule's steps into streams. */
#include "schedule/builder.h"
#include "schedule/folding.h"
#include "schedule/topology.h"

#include <stdlib.h>

enum {
    MAX_TOGETHER = 64, /* the bits of stream_bit */
    MAX_STREAMS = UINT8_MAX
};

static void check_stream(collsim_schedule *s, collsim_stream stream)
{
    if (s->stage_call)
        schedule_abandon(s, PROBLEM_ALGORITHM, "only the first stage can have streams");
    if (s->call.collective == COLLSIM_BARRIER) /* its proof follows each rank's steps in order */
        schedule_abandon(s, PROBLEM_ALGORITHM, "a barrier cannot have streams");
    if (stream.tag < 0 || stream.tag >= COLLSIM_STREAM_TAGS)
        schedule_abandon(s, PROBLEM_ALGORITHM, "a stream has the tag %d, but tags are 0 to %d",
                         stream.tag, COLLSIM_STREAM_TAGS - 1);
    if ((unsigned)stream.protocol >= COLLSIM_PROTOCOLS ||
        (stream.protocol != COLLSIM_PLAIN && stream.channels < 1))
        schedule_abandon(s, PROBLEM_ALGORITHM,
                         "a stream with a protocol needs one of NCCL's, and at least one channel");
}

static void end_steps(collsim_schedule *s)
{
    collsim_wait_all(s);
    if (s->forked)
        s->streams[s->forked].end = s->length;
}

void collsim_fork(collsim_schedule *s, collsim_stream stream)
{
    int index = s->last_stream + 1, leader = s->forked ? s->streams[s->forked].leader : index;

    check_stream(s, stream);
    if (index - leader == MAX_TOGETHER || index > MAX_STREAMS)
        schedule_abandon(s, PROBLEM_ALGORITHM,
                         "the schedule exceeds the limit of %d streams at a time, or of %d in all",
                         MAX_TOGETHER, MAX_STREAMS);
    end_steps(s);

    stream_steps *grown = reallocarray(s->streams, index + 1, sizeof *grown);
    if (!grown)
        schedule_abandon(s, PROBLEM_MEMORY, "out of memory");
    grown[index] = (stream_steps){stream, .first = s->length, .leader = leader};
    s->streams = grown;
    s->first_slot = s->next_slot = s->forked ? s->slots : 0;
    s->forked = s->last_stream = index;
}

void collsim_join(collsim_schedule *s)
{
    end_steps(s);
    s->forked = s->first_slot = s->next_slot = 0;
}

/* Every node has the same GPUs in use, in their order, and as many on each rail. */
static bool rails_are_alike(const collsim_topology *t, int size)
{
    int on_each = t->gpus.count / t->gpus.rails;

    if (t->gpus.count % t->gpus.rails || t->fullest != on_each * t->rails_in_use ||
        size != t->nodes * t->fullest)
        return false;
    for (int i = 0; i < size; i++)
        if (t->rail_of[t->members[i]] != i % t->fullest / on_each)
            return false;
    return true;
}

bool schedule_fold_rails(collsim_schedule *s, const collsim_call *call)
{
    int rails = topology_rails(call->topology);

    if (s->may_fold && s->depth == 1 && rails > 1 && rails_are_alike(call->topology, call->size))
        s->folded = rails;
    return s->folded;
}
