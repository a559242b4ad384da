#include "study/replay/call_histogram.h"

#include "base/arith.h"

/* As call_bytes(); where ranks differ on it, the mean of the blocks that this rank knows. */
static int64_t traced_bytes(const trace_collective *call, int ranks)
{
    const int64_t *blocks = call->output_bytes ? call->output_bytes : call->input_bytes;
    int64_t total = 0;

    for (int i = 0; blocks && i < ranks; i++)
        total += blocks[i];
    return blocks ? ceil_div(total, ranks) : call->bytes;
}

/* Sizes above one power of two and up to the next; all, if rules cannot depend on them. */
static interval band_of(const target *aim, collsim_collective collective, int64_t bytes)
{
    if (!target_sees_size(aim, collective) || collective == COLLSIM_BARRIER)
        return EVERYTHING;
    if (bytes <= 1)
        return (interval){0, 1};

    int64_t below = INT64_C(1) << (63 - __builtin_clzll(bytes - 1));
    return (interval){below + 1, below > INT64_MAX / 2 ? INT64_MAX : 2 * below};
}

static int by_kind(const void *a, const void *b)
{
    const call_kind *x = a, *y = b;

    if (x->collective != y->collective)
        return (int)x->collective - (int)y->collective;
    if (x->ranks != y->ranks)
        return x->ranks - y->ranks;
    return (x->bytes.min > y->bytes.min) - (x->bytes.min < y->bytes.min);
}

static void count(call_kind_list *kinds, const target *aim, const trace_event *e, int ranks)
{
    const trace_collective *call = &e->call;
    int64_t bytes = traced_bytes(call, ranks);
    call_kind seen = {
        .collective = call->collective,
        .ranks = ranks,
        .bytes = band_of(aim, call->collective, bytes),
        .calls = 1,
        .communicator = e->communicator,
        .largest = bytes,
        .element_size = call->element_size,
        .root = call->root,
        .commutative = call->commutative,
        .builtin_op = call->builtin_op,
    };
    call_kind *known =
        kinds->count ? bsearch(&seen, kinds->at, kinds->count, sizeof seen, by_kind) : NULL;

    if (!known) {
        APPEND(*kinds, seen);
        SORT(*kinds, by_kind);
        return;
    }
    seen.calls = ++known->calls;
    if (seen.largest > known->largest)
        *known = seen;
}

bool call_histogram(trace *t, const target *aim, call_kind_list *kinds, GError **error)
{
    trace_rewind(t);
    for (int rank = 0; rank < trace_ranks(t); rank++) {
        for (const trace_event *e; (e = trace_next(t, rank));) {
            if (e->kind != EVENT_COLLECTIVE)
                continue;

            const trace_communicator *group = trace_communicator_at(t, e->communicator);
            if (group->size > 1 && group->members[e->call.root] == rank)
                count(kinds, aim, e, group->size);
        }
    }
    return trace_check_read(t, error);
}
