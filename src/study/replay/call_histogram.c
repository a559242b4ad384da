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
static interval band_of(const target *ruled, collsim_collective collective, int64_t bytes)
{
    if (!target_sees_size(ruled, collective) || collective == COLLSIM_BARRIER)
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
    return (x->bytes.least > y->bytes.least) - (x->bytes.least < y->bytes.least);
}

static void count(GArray *kinds, const target *ruled, const trace_event *e, int ranks)
{
    const trace_collective *call = &e->call;
    int64_t bytes = traced_bytes(call, ranks);
    call_kind seen = {
        .collective = call->collective,
        .ranks = ranks,
        .bytes = band_of(ruled, call->collective, bytes),
        .calls = 1,
        .communicator = e->communicator,
        .largest = bytes,
        .element_size = call->element_size,
        .root = call->root,
        .commutative = call->commutative,
        .builtin_op = call->builtin_op,
    };
    unsigned index;

    if (!g_array_binary_search(kinds, &seen, by_kind, &index)) {
        g_array_append_val(kinds, seen);
        g_array_sort(kinds, by_kind);
        return;
    }

    call_kind *known = &g_array_index(kinds, call_kind, index);
    seen.calls = ++known->calls;
    if (seen.largest > known->largest)
        *known = seen;
}

GArray *call_histogram(trace *t, const target *ruled, GError **error)
{
    g_autoptr(GArray) kinds = g_array_new(FALSE, FALSE, sizeof(call_kind));
    GError *failure = NULL;

    trace_rewind(t);
    for (int rank = 0; rank < trace_ranks(t) && !failure; rank++) {
        for (const trace_event *e; (e = trace_next(t, rank, &failure));) {
            if (e->kind != EVENT_COLLECTIVE)
                continue;

            const trace_communicator *group = trace_communicator_at(t, e->communicator);
            if (group->size > 1 && group->members[e->call.root] == rank)
                count(kinds, ruled, e, group->size);
        }
    }
    if (!failure)
        return g_steal_pointer(&kinds);
    g_propagate_error(error, failure);
    return NULL;
}
