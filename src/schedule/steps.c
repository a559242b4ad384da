/* Appending steps, each checked against the call's ranks and buffers. */
#include "base/arith.h"
#include "schedule/builder.h"
#include "schedule/call.h"
#include "schedule/collective.h"

#include <inttypes.h>
#include <stdlib.h>

#define FEWER_STEPS "use larger segments, a smaller size or fewer ranks"

enum {
    MAX_STEPS = 1 << 26 /* of one rank: 2 GiB */
};

static void append(collsim_schedule *s, step added)
{
    if (s->next_stage)
        schedule_abandon(s, PROBLEM_ALGORITHM, "a step follows the end of its stage");
    if (s->length == MAX_STEPS)
        schedule_abandon(s, PROBLEM_MEMORY,
                         "the schedule exceeds the limit on steps; " FEWER_STEPS);
    if (s->length == s->capacity) {
        int capacity = min_int(2 * s->capacity + 16, MAX_STEPS);
        step *grown = realloc(s->steps, capacity * sizeof *grown);
        if (!grown)
            schedule_abandon(s, PROBLEM_MEMORY, "out of memory; " FEWER_STEPS);
        s->steps = grown;
        s->capacity = capacity;
    }
    added.stream = s->forked;
    s->steps[s->length++] = added;
}

/* Ends the build unless the range may be used. Every empty range is returned as the same one. */
static collsim_range checked(collsim_schedule *s, collsim_range range, bool written)
{
    if (range.count == 0)
        return (collsim_range){COLLSIM_NOWHERE, 0, 0};
    if (range.count < 0)
        schedule_abandon(s, PROBLEM_ALGORITHM,
                         "uses a negative count, or a block that does not exist%s",
                         is_of_one_vector(s->current->collective)
                             ? "; a vector has none but those of collsim_split"
                             : "");

    int64_t last = range.offset + range.count - 1;
    if (range.buffer == COLLSIM_NOWHERE || range.buffer > COLLSIM_SCRATCH)
        schedule_abandon(s, PROBLEM_ALGORITHM,
                         "overrun: elements %" PRId64 " to %" PRId64
                         " stick out of the range that they were taken from",
                         range.offset, last);

    int64_t extent =
        range.buffer == COLLSIM_SCRATCH ? s->scratch : call_extent(&s->call, range.buffer);
    if (range.offset < 0 || last >= extent)
        schedule_abandon(s, PROBLEM_ALGORITHM,
                         "overrun: uses elements %" PRId64 " to %" PRId64
                         " of the %s, which has %" PRId64,
                         range.offset, last, buffer_name(range.buffer), extent);
    if (written && range.buffer == COLLSIM_INPUT)
        schedule_abandon(s, PROBLEM_ALGORITHM,
                         "writes elements %" PRId64 " to %" PRId64 " of the read-only input",
                         range.offset, last);
    return range;
}

/* From a rank of the subcall being built to that rank in the whole call. */
static int outer_rank(collsim_schedule *s, int rank)
{
    for (const collsim_call *call = s->current;; call = call->parent) {
        if (rank < 0 || rank >= call->size)
            schedule_abandon(
                s, PROBLEM_ALGORITHM,
                "names rank %d, but the ranks are 0 to %d; collsim_wrap counts round the ring",
                rank, call->size - 1);
        if (!call->parent)
            return rank;

        const collsim_group *group = &call->group;
        if (group->keeps_root && rank == call->root)
            rank = call->parent->root;
        else if (group->members)
            rank = group->members[rank];
        else
            rank = collsim_wrap(call->parent, group->first + (int64_t)rank * group->stride);
    }
}

static collsim_transfer new_transfer(const collsim_schedule *s)
{
    return (collsim_transfer){.epoch = s->epoch, .slot = s->next_slot};
}

/* Appends one message of a transfer. */
static void start(collsim_schedule *s, collsim_transfer *transfer, int peer, step message)
{
    message.peer = outer_rank(s, peer);
    message.slot = s->next_slot++;
    s->slots = max_int(s->slots, s->next_slot);
    transfer->slots++;
    append(s, message);
}

static int64_t max_message_count(const collsim_schedule *s)
{
    return max64(1, MAX_MESSAGE_BYTES / max64(1, s->call.element_size));
}

static collsim_transfer start_range(collsim_schedule *s, step_kind kind, int peer,
                                    collsim_range data)
{
    collsim_transfer transfer = new_transfer(s);

    data = checked(s, data, kind == STEP_RECV);
    do {
        int64_t count = min64(data.count, max_message_count(s));
        start(s, &transfer, peer,
              (step){.kind = kind,
                     .source = data.buffer,
                     .target = data.buffer,
                     .offset = data.offset,
                     .count = count});
        data = collsim_part(data, count, data.count - count);
    } while (data.count > 0);
    return transfer;
}

/* Copies a list without its empty ranges and with neighbours joined; returns how many are left. */
static int compact_list(collsim_schedule *s, const collsim_range *list, int n, bool written,
                        collsim_range *compact)
{
    int kept = 0;

    for (int i = 0; i < n; i++) {
        collsim_range range = checked(s, list[i], written);
        if (kept && compact[kept - 1].buffer == range.buffer &&
            compact[kept - 1].offset + compact[kept - 1].count == range.offset)
            compact[kept - 1].count += range.count;
        else if (range.count)
            compact[kept++] = range;
    }
    return kept;
}

/* Takes one message's worth of elements off the front of a list. */
static step take_message(collsim_schedule *s, step_kind kind, collsim_range **list, int *n)
{
    step message = {.kind = kind, .payload = PAYLOAD_LIST, .list = *list};
    int64_t room = max_message_count(s);

    for (; *n > 0 && (*list)->count <= room - message.count; ++*list, --*n, message.items++)
        message.count += (*list)->count;
    if (*n > 0 && message.count < room) {
        collsim_range *cut = *list, *own = collsim_allocate(s, message.items + 1, sizeof *own);
        int64_t head = room - message.count;

        for (int i = 0; i < message.items; i++)
            own[i] = message.list[i];
        own[message.items++] = collsim_part(*cut, 0, head);
        *cut = collsim_part(*cut, head, cut->count - head);
        message.list = own;
        message.count = room;
    }
    return message;
}

static collsim_transfer start_list(collsim_schedule *s, step_kind kind, int peer,
                                   const collsim_range *list, int n)
{
    collsim_range *rest = collsim_allocate(s, max_int(n, 1), sizeof *rest);

    n = compact_list(s, list, n, kind == STEP_RECV, rest);
    if (n <= 1)
        return start_range(s, kind, peer, rest[0]);

    collsim_transfer transfer = new_transfer(s);
    while (n > 0)
        start(s, &transfer, peer, take_message(s, kind, &rest, &n));
    return transfer;
}

static int64_t strided_ranges(collsim_strided data)
{
    return data.first.count > 0 ? ceil_div(max64(data.count, 0), data.first.count) : 0;
}

static collsim_range strided_range(collsim_strided data, int64_t index)
{
    return (collsim_range){data.first.buffer, data.first.offset + index * data.stride,
                           min64(data.first.count, data.count - index * data.first.count)};
}

/* For timing: checks the first `n` ranges, and returns their span. */
static const collsim_range *strided_span(collsim_schedule *s, collsim_strided data, int64_t n,
                                         bool written)
{
    collsim_range *span = collsim_allocate(s, 1, sizeof *span);

    span_add(span, checked(s, strided_range(data, 0), written));
    span_add(span, checked(s, strided_range(data, n - 1), written));
    return span;
}

static collsim_transfer start_strided(collsim_schedule *s, step_kind kind, int peer,
                                      collsim_strided data)
{
    int64_t n = strided_ranges(data), each = data.first.count;

    if (!s->for_timing || n <= FEW_RANGES || data.stride == each) {
        collsim_range *list = collsim_allocate(s, n, sizeof *list);
        for (int64_t i = 0; i < n; i++)
            list[i] = strided_range(data, i);
        return start_list(s, kind, peer, list, (int)n);
    }

    const collsim_range *span = strided_span(s, data, n, kind == STEP_RECV);
    collsim_transfer transfer = new_transfer(s);
    for (int64_t done = 0, end; done < data.count; done = end) {
        end = min64(data.count, done + max_message_count(s));
        start(s, &transfer, peer,
              (step){.kind = kind,
                     .payload = PAYLOAD_SPAN,
                     .list = span,
                     .count = end - done,
                     .items = (int)(ceil_div(end, each) - done / each)});
    }
    return transfer;
}

static collsim_transfer start_sizes(collsim_schedule *s, step_kind kind, int peer, int64_t *sizes,
                                    int n)
{
    collsim_transfer transfer = new_transfer(s);

    if (n < 0 || n > MAX_MESSAGE_BYTES / (int64_t)sizeof *sizes)
        schedule_abandon(s, PROBLEM_ALGORITHM, "transfers %d sizes", n);
    start(s, &transfer, peer,
          (step){.kind = kind, .payload = PAYLOAD_SIZES, .items = n, .sizes = sizes});
    return transfer;
}

collsim_transfer collsim_isend(collsim_schedule *s, int peer, collsim_range data)
{
    return start_range(s, STEP_SEND, peer, data);
}

collsim_transfer collsim_irecv(collsim_schedule *s, int peer, collsim_range data)
{
    return start_range(s, STEP_RECV, peer, data);
}

collsim_transfer collsim_isend_list(collsim_schedule *s, int peer, const collsim_range *list, int n)
{
    return start_list(s, STEP_SEND, peer, list, n);
}

collsim_transfer collsim_irecv_list(collsim_schedule *s, int peer, const collsim_range *list, int n)
{
    return start_list(s, STEP_RECV, peer, list, n);
}

collsim_transfer collsim_isend_strided(collsim_schedule *s, int peer, collsim_strided data)
{
    return start_strided(s, STEP_SEND, peer, data);
}

collsim_transfer collsim_irecv_strided(collsim_schedule *s, int peer, collsim_strided data)
{
    return start_strided(s, STEP_RECV, peer, data);
}

collsim_transfer collsim_isend_sizes(collsim_schedule *s, int peer, const int64_t *sizes, int n)
{
    return start_sizes(s, STEP_SEND, peer, (int64_t *)sizes, n);
}

collsim_transfer collsim_irecv_sizes(collsim_schedule *s, int peer, int64_t *sizes, int n)
{
    return start_sizes(s, STEP_RECV, peer, sizes, n);
}

void collsim_wait(collsim_schedule *s, collsim_transfer transfer)
{
    /* An epoch ends when every transfer has been waited for, and its slots are free again. */
    if (transfer.epoch != s->epoch || transfer.slots == 0)
        return;
    append(s, (step){.kind = STEP_WAIT, .slot = transfer.slot, .slots = transfer.slots});
    if (transfer.slots == s->next_slot - s->first_slot) {
        s->next_slot = s->first_slot;
        s->epoch++;
    }
}

void collsim_wait_all(collsim_schedule *s)
{
    collsim_wait(s, (collsim_transfer){s->epoch, s->first_slot, s->next_slot - s->first_slot});
}

void collsim_wait_any(collsim_schedule *s, int keep)
{
    int slots = s->next_slot - s->first_slot;

    if (keep <= 0)
        collsim_wait_all(s);
    else if (keep < slots)
        append(s, (step){.kind = STEP_WAIT, .slot = s->first_slot, .slots = slots, .keep = keep});
}

void collsim_send(collsim_schedule *s, int peer, collsim_range data)
{
    collsim_transfer transfer = collsim_isend(s, peer, data);

    s->steps[s->length - 1].blocking = !s->forked;
    collsim_wait(s, transfer);
}

void collsim_recv(collsim_schedule *s, int peer, collsim_range data)
{
    collsim_wait(s, collsim_irecv(s, peer, data));
}

void collsim_exchange(collsim_schedule *s, int to, collsim_range out, int from, collsim_range in)
{
    collsim_transfer both = collsim_irecv(s, from, in);

    both.slots += collsim_isend(s, to, out).slots;
    collsim_wait(s, both);
}

static void append_work(collsim_schedule *s, step_kind kind, collsim_range source,
                        collsim_range target)
{
    source = checked(s, source, false);
    target = checked(s, target, true);
    if (source.count != target.count)
        schedule_abandon(s, PROBLEM_ALGORITHM, "%s %" PRId64 " elements into %" PRId64,
                         kind == STEP_COPY ? "copies" : "combines", source.count, target.count);
    if (source.count > 0)
        append(s, (step){.kind = kind,
                         .source = source.buffer,
                         .target = target.buffer,
                         .source_offset = source.offset,
                         .offset = target.offset,
                         .count = source.count});
}

void collsim_copy(collsim_schedule *s, collsim_range from, collsim_range to)
{
    if (from.buffer == COLLSIM_NOWHERE || from.buffer != to.buffer || from.offset != to.offset ||
        from.count != to.count)
        append_work(s, STEP_COPY, from, to);
}

void collsim_copy_strided(collsim_schedule *s, collsim_strided from, collsim_strided to)
{
    int64_t n = strided_ranges(from), whole = n ? from.count / from.first.count : 0, done = 0;

    if (from.first.count != to.first.count || from.count != to.count)
        schedule_abandon(s, PROBLEM_ALGORITHM, "copies between strided ranges of two shapes");
    if (s->for_timing && whole > FEW_RANGES) {
        strided_span(s, from, whole, false);
        append(s, (step){.kind = STEP_COPY,
                         .payload = PAYLOAD_SPAN,
                         .items = (int)whole,
                         .list = strided_span(s, to, whole, true),
                         .count = whole * to.first.count});
        done = whole;
    }
    for (; done < n; done++)
        collsim_copy(s, strided_range(from, done), strided_range(to, done));
}

void collsim_combine(collsim_schedule *s, collsim_range left, collsim_range right)
{
    if (left.buffer != COLLSIM_NOWHERE && ranges_overlap(left, right))
        schedule_abandon(s, PROBLEM_ALGORITHM, "combines two ranges that overlap");
    append_work(s, STEP_COMBINE, left, right);
}

collsim_range collsim_scratch(collsim_schedule *s, int64_t count)
{
    collsim_range fresh = {COLLSIM_SCRATCH, s->scratch, count};
    int64_t bytes;

    if (count < 0 || __builtin_add_overflow(s->scratch, count, &s->scratch) ||
        __builtin_mul_overflow(s->scratch, s->call.element_size, &bytes))
        schedule_abandon(s, PROBLEM_ALGORITHM, "asks for %" PRId64 " elements of scratch", count);
    s->largest_scratch = max64(s->largest_scratch, count);
    return fresh;
}
