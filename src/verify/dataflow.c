#include "verify/dataflow.h"

#include "base/arith.h"
#include "schedule/call.h"
#include "schedule/collective.h"

#include <glib.h>
#include <inttypes.h>
#include <stdio.h>

/* The rank whose block holds an element, or -1. */
static int block_at(const collsim_call *call, collsim_range element)
{
    const collective_info *info = collective_of(call->collective);

    for (int rank = 0; rank < call->size; rank++)
        if ((has_blocks(info->output) &&
             ranges_overlap(element, collsim_output_block(call, rank))) ||
            (has_blocks(info->input) && ranges_overlap(element, collsim_input_block(call, rank))))
            return rank;
    return -1;
}

place_text place_to_text(const collsim_call *call, collsim_buffer buffer, int64_t offset)
{
    int block = block_at(call, (collsim_range){buffer, offset, 1});
    place_text word;

    if (block < 0)
        snprintf(word.text, sizeof word.text, "%s element %" PRId64, buffer_name(buffer), offset);
    else
        snprintf(word.text, sizeof word.text, "%s block %d (element %" PRId64 ")",
                 buffer_name(buffer), block, offset);
    return word;
}

/* "rank 1, step 4: a copy reads scratch element 0, which ..." */
static bool misuse(const dataflow *d, step_ref at, const char *verb, collsim_range where,
                   const char *cause)
{
    const step *t = ref_step(at);
    char action[48];

    if (t->kind == STEP_SEND)
        snprintf(action, sizeof action, "its send to rank %d %s", t->peer, verb);
    else if (t->kind == STEP_RECV)
        snprintf(action, sizeof action, "its receive from rank %d %s", t->peer, verb);
    else
        snprintf(action, sizeof action, "a %s %s", t->kind == STEP_COPY ? "copy" : "combine", verb);
    return fail(d->why, PROBLEM_ALGORITHM, "rank %d, step %d: %s %s, which %s", ref_rank(at),
                at.index, action,
                place_to_text(&at.schedule->call, where.buffer, where.offset).text, cause);
}

static collsim_range from_offset(collsim_range range, int64_t offset)
{
    range.offset = max64(range.offset, offset);
    return range;
}

static contents *buffer_of(const dataflow *d, step_ref at, collsim_range range)
{
    return &d->buffers[ref_rank(at)][range.buffer];
}

/* ---- Reading and writing --------------------------------------------------------------------- */

static bool may_read(const dataflow *d, step_ref at, collsim_range range, int first)
{
    const contents *c = buffer_of(d, at, range);

    for (int64_t offset = range.offset; offset < range.offset + range.count; first++) {
        if (first == c->length || c->pieces[first].start > offset)
            return misuse(d, at, "reads", from_offset(range, offset),
                          "this rank has neither received nor written");
        if (c->pieces[first].arriving)
            return misuse(d, at, "reads", from_offset(range, offset),
                          "is in flight: a receive has not been waited for");
        offset = c->pieces[first].end;
    }
    return true;
}

/* Appends what a range holds to `into`. */
static bool load(dataflow *d, step_ref at, collsim_range range, contents *into)
{
    const contents *c = buffer_of(d, at, range);
    int64_t end = range.offset + range.count;
    int64_t shift = (into->length ? into->pieces[into->length - 1].end : 0) - range.offset;
    int first = contents_find(c, range.offset);

    if (!may_read(d, at, range, first))
        return false;
    for (int i = first; i < c->length && c->pieces[i].start < end; i++) {
        piece part = piece_clip(c->pieces[i], range.offset, end);
        part.start += shift;
        part.end += shift;
        contents_append(into, part);
    }
    return true;
}

static bool may_write(const dataflow *d, step_ref at, collsim_range range)
{
    const contents *c = buffer_of(d, at, range);

    for (int i = contents_find(c, range.offset);
         i < c->length && c->pieces[i].start < range.offset + range.count; i++) {
        const piece *p = &c->pieces[i];
        if (p->arriving || p->senders)
            return misuse(d, at, "writes", from_offset(range, p->start),
                          p->arriving ? "is in flight: a receive has not been waited for"
                                      : "is in flight: a send has not been waited for");
    }
    return true;
}

/* Fills a range from `d->carried`, starting at element `from`. */
static void store(dataflow *d, step_ref at, collsim_range range, int64_t from)
{
    contents *c = buffer_of(d, at, range);
    int source = contents_find(&d->carried, from);
    int n = contents_find(&d->carried, from + range.count - 1) - source + 1;
    int first, last;

    contents_isolate(c, range.offset, range.offset + range.count, &first, &last);
    contents_splice(c, first, last, n);
    for (int i = 0; i < n; i++) {
        piece part = piece_clip(d->carried.pieces[source + i], from, from + range.count);
        c->pieces[first + i] = (piece){
            .start = part.start - from + range.offset,
            .end = part.end - from + range.offset,
            .origin = part.origin,
            .term = part.term,
            .writer = at.index,
            .arriving = ref_step(at)->kind == STEP_RECV,
        };
    }
}

static bool overwrite(dataflow *d, step_ref at, collsim_range range)
{
    if (!may_write(d, at, range))
        return false;
    store(d, at, range, 0);
    return true;
}

/* ---- Transfers ------------------------------------------------------------------------------- */

static int range_count(const step *t)
{
    return t->payload == PAYLOAD_LIST ? t->items : t->count > 0;
}

static collsim_range range_at(const step *t, int i)
{
    if (t->payload == PAYLOAD_LIST)
        return t->list[i];
    return t->kind == STEP_SEND ? step_source(t) : step_target(t);
}

static bool start_sending(dataflow *d, step_ref at, collsim_range range)
{
    contents *c = buffer_of(d, at, range);
    int first, last;

    contents_isolate(c, range.offset, range.offset + range.count, &first, &last);
    if (!may_read(d, at, range, first))
        return false;
    for (int i = first; i < last; i++)
        c->pieces[i].senders++;
    return true;
}

static bool start_receiving(dataflow *d, step_ref at, collsim_range range)
{
    d->carried.length = 0;
    contents_append(&d->carried, (piece){.end = range.count});
    return overwrite(d, at, range);
}

static bool started(watcher *w, step_ref at)
{
    const step *t = ref_step(at);

    for (int i = 0; i < range_count(t); i++)
        if (!(t->kind == STEP_SEND ? start_sending : start_receiving)((dataflow *)w, at,
                                                                      range_at(t, i)))
            return false;
    return true;
}

static bool delivered(watcher *w, step_ref send, step_ref recv, int round G_GNUC_UNUSED)
{
    dataflow *d = (dataflow *)w;
    const step *out = ref_step(send), *in = ref_step(recv);
    int64_t stored = 0;

    d->carried.length = 0;
    for (int i = 0; i < range_count(out); i++)
        if (!load(d, send, range_at(out, i), &d->carried))
            return false;
    for (int i = 0; i < range_count(in); stored += range_at(in, i++).count)
        store(d, recv, range_at(in, i), stored);
    return true;
}

/* Pieces in a buffer are never joined, so a transfer's ranges still end where pieces do. */
static bool completed(watcher *w, step_ref at)
{
    const step *t = ref_step(at);

    for (int i = 0; i < range_count(t); i++) {
        collsim_range range = range_at(t, i);
        contents *c = buffer_of((dataflow *)w, at, range);

        for (int j = contents_find(c, range.offset);
             j < c->length && c->pieces[j].start < range.offset + range.count; j++) {
            c->pieces[j].senders -= t->kind == STEP_SEND;
            c->pieces[j].arriving = false;
        }
    }
    return true;
}

/* ---- Local work ------------------------------------------------------------------------------ */

static bool misaligned(const dataflow *d, step_ref at, piece left, piece right)
{
    collsim_range target = step_target(ref_step(at));

    return fail(d->why, PROBLEM_ALGORITHM,
                "rank %d, step %d: combines different positions into %s: element %" PRId64
                " of the vector with element %" PRId64,
                ref_rank(at), at.index,
                place_to_text(&at.schedule->call, target.buffer, target.offset + right.start).text,
                left.origin, right.origin);
}

/* Puts `left op right` in `d->carried`, piece by piece. */
static bool combine(dataflow *d, step_ref at)
{
    const step *t = ref_step(at);

    d->left.length = d->right.length = 0;
    if (!load(d, at, step_source(t), &d->left) || !load(d, at, step_target(t), &d->right))
        return false;
    for (int i = 0, j = 0; i < d->left.length;) {
        piece a = d->left.pieces[i], b = d->right.pieces[j];
        piece left = piece_clip(a, b.start, b.end), right = piece_clip(b, a.start, a.end);

        if (left.origin != right.origin)
            return misaligned(d, at, left, right);
        right.term = terms_combine(d->terms, left.term, right.term);
        contents_append(&d->carried, right);
        i += a.end == right.end;
        j += b.end == right.end;
    }
    return true;
}

static bool worked(watcher *w, step_ref at)
{
    dataflow *d = (dataflow *)w;
    const step *t = ref_step(at);

    d->carried.length = 0;
    return (t->kind == STEP_COPY ? load(d, at, step_source(t), &d->carried) : combine(d, at)) &&
           overwrite(d, at, step_target(t));
}

/* ---- The start ------------------------------------------------------------------------------- */

static void provide(dataflow *d, int rank, collsim_range range)
{
    contents *c = &d->buffers[rank][range.buffer];
    int index = contents_find(c, range.offset);

    if (range.count == 0)
        return;
    contents_splice(c, index, index, 1);
    c->pieces[index] = (piece){.start = range.offset,
                               .end = range.offset + range.count,
                               .origin = range.offset,
                               .term = rank,
                               .writer = -1};
}

/* Gaps between the input's blocks stay unwritten: they are not the algorithm's to read. */
static void provide_input(dataflow *d, const collsim_call *call)
{
    if (collective_of(call->collective)->input == SHAPE_LISTED && call->input_blocks.counts)
        for (int block = 0; block < call->size; block++)
            provide(d, call->rank, collsim_input_block(call, block));
    else if (call->collective != COLLSIM_BCAST || call->rank == call->root)
        provide(d, call->rank, call->input);
}

void dataflow_init(dataflow *d, const collsim_call *calls, problem *why)
{
    *d = (dataflow){
        .watcher = {started, delivered, completed, worked},
        .calls = calls,
        .buffers = g_malloc0_n(calls->size, sizeof *d->buffers),
        .terms = terms_new(calls->size, calls->commutative),
        .why = why,
    };
    for (int rank = 0; rank < calls->size; rank++)
        provide_input(d, &calls[rank]);
}

void dataflow_clear(dataflow *d)
{
    for (int rank = 0; d->buffers && rank < d->calls->size; rank++)
        for (int buffer = 0; buffer <= COLLSIM_SCRATCH; buffer++)
            g_free(d->buffers[rank][buffer].pieces);
    g_free(d->buffers);
    terms_free(d->terms);
    g_free(d->carried.pieces);
    g_free(d->left.pieces);
    g_free(d->right.pieces);
}
