/* Random events go through the writer, a file for each rank, the reader and the spool. */
#include "schedule/collective.h"
#include "trace/trace.h"
#include "trace/writer.h"

#include <criterion/criterion.h>
#include <glib/gstdio.h>

enum {
    RANKS = 5,
    EVENTS = 4000 /* several chunks of the spool */
};

typedef struct {
    GRand *random;
    int rank;
    int64_t lists[2][RANKS];
} generator;

static int pick(generator *g, int n)
{
    return g_rand_int_range(g->random, 0, n);
}

static int64_t pick_size(generator *g)
{
    return (int64_t)pick(g, 4) << (3 + pick(g, 34));
}

static trace_collective pick_call(generator *g)
{
    trace_collective c = {.collective = 1 + pick(g, COLLSIM_COLLECTIVES - 1),
                          .in_place = pick(g, 2)};
    const collective_info *info = collective_of(c.collective);

    c.root = info->rooted ? pick(g, RANKS) : 0;
    c.element_size = info->reduces ? 1 << pick(g, 4) : 1;
    c.commutative = !info->reduces || pick(g, 2);
    c.builtin_op = !info->reduces || (c.commutative && pick(g, 2));
    for (int i = 0; i < RANKS; i++) {
        g->lists[0][i] = pick_size(g) + (i == 0 ? 8 << 20 | 8 : 0);
        g->lists[1][i] = pick_size(g);
    }
    if (!info->rooted || c.root == g->rank) {
        c.input_bytes = info->input == SHAPE_LISTED ? g->lists[0] : NULL;
        c.output_bytes = info->output == SHAPE_LISTED ? g->lists[c.input_bytes != NULL] : NULL;
    }
    c.bytes = g->lists[0][g->rank];
    return c;
}

static trace_event pick_event(generator *g)
{
    static const event_kind kinds[] = {EVENT_COMPUTE, EVENT_SLEEP,    EVENT_SEND,
                                       EVENT_RECV,    EVENT_SENDRECV, EVENT_COLLECTIVE};
    trace_event e = {.kind = kinds[pick(g, G_N_ELEMENTS(kinds))], .request = TRACE_BLOCKING};

    if (e.kind == EVENT_COMPUTE || e.kind == EVENT_SLEEP) {
        e.seconds = pick(g, 2) ? g_rand_double(g->random) / 1e3 : pick(g, 1 << 30) / 1e9;
        e.flops = e.kind == EVENT_COMPUTE ? pick(g, 3) * g_rand_double(g->random) * 1e18 : 0;
        return e;
    }
    e.communicator = e.kind == EVENT_COLLECTIVE ? 0 : pick(g, 2);
    if (e.kind == EVENT_SEND || e.kind == EVENT_SENDRECV)
        e.send = (trace_message){pick(g, RANKS), pick(g, 3), pick_size(g)};
    if (e.kind == EVENT_RECV || e.kind == EVENT_SENDRECV) {
        e.recv = (trace_message){pick(g, RANKS + 1) - 1, pick(g, 3) - 1, pick_size(g) - pick(g, 2)};
        e.frozen = pick(g, 2);
    }
    if (e.kind == EVENT_SEND)
        e.mode = pick(g, 3);
    if (e.kind == EVENT_COLLECTIVE)
        e.call = pick_call(g);
    return e;
}

static bool same_message(trace_message a, trace_message b)
{
    return a.peer == b.peer && a.tag == b.tag && a.bytes == b.bytes;
}

static bool same_list(const int64_t *a, const int64_t *b)
{
    return a && b ? !memcmp(a, b, RANKS * sizeof *a) : a == b;
}

static bool same_call(const trace_collective *a, const trace_collective *b)
{
    return a->collective == b->collective && a->root == b->root && a->bytes == b->bytes &&
           a->element_size == b->element_size && a->in_place == b->in_place &&
           a->commutative == b->commutative && a->builtin_op == b->builtin_op &&
           same_list(a->input_bytes, b->input_bytes) && same_list(a->output_bytes, b->output_bytes);
}

static bool same_event(const trace_event *a, const trace_event *b)
{
    return a->kind == b->kind && a->communicator == b->communicator && a->request == b->request &&
           a->flops == b->flops && a->seconds == b->seconds && a->mode == b->mode &&
           a->frozen == b->frozen && same_message(a->send, b->send) &&
           same_message(a->recv, b->recv) && same_call(&a->call, &b->call);
}

static bool to_string(void *text, const char *more, size_t length)
{
    g_string_append_len(text, more, (gssize)length);
    return true;
}

/* The first event is a wildcard receive that is matched only at the very end. */
static void record(const char *folder, int rank)
{
    static const int reversed[RANKS] = {4, 3, 2, 1, 0};
    g_autoptr(GRand) random = g_rand_new_with_seed(rank);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree trace_writer *w = g_new(trace_writer, 1);
    g_autofree char *path = g_strdup_printf("%s/%d", folder, rank);
    generator g = {.random = random, .rank = rank};

    trace_writer_start(w, RANKS, to_string, text);
    trace_writer_communicator(w, 1, reversed, RANKS);
    trace_writer_event(
        w, rank, &(trace_event){.kind = EVENT_RECV, .request = 70, .recv = {TRACE_ANY, 0, 99}},
        RANKS);
    for (int i = 0; i < EVENTS; i++) {
        trace_event e = pick_event(&g);
        trace_writer_event(w, rank, &e, RANKS);
    }
    trace_writer_matched(w, rank, 70, (trace_message){rank, 0, 8});
    trace_writer_end(w, rank);
    cr_assert(trace_writer_flush(w) && g_file_set_contents(path, text->str, -1, NULL));
}

static void read_back(trace *t, int rank)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(rank);
    generator g = {.random = random, .rank = rank};
    trace_event first = {.kind = EVENT_RECV, .recv = {rank, 0, 8}, .frozen = true};

    cr_assert(same_event(trace_next(t, rank), &first));
    for (int i = 0; i < EVENTS; i++) {
        trace_event expected = pick_event(&g);
        const trace_event *e = trace_next(t, rank);
        if (!e || !same_event(e, &expected) || e->line != i + 5)
            cr_assert_fail("rank %d, event %d", rank, i);
    }
    cr_assert_null(trace_next(t, rank));
}

Test(round_trip, every_field_survives)
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    GError *error = NULL;

    for (int rank = 0; rank < RANKS; rank++)
        record(folder, rank);

    g_autoptr(trace) t = trace_open(folder, NULL, &error);
    cr_assert(t, "%s", error ? error->message : "");
    for (const char *const *file = trace_files(t); *file; file++)
        g_remove(*file);
    g_remove(folder);

    cr_expect_eq(trace_communicator_count(t), 2);
    cr_expect_eq(trace_rank_in(t, 1, 1), 3);
    for (int pass = 0; pass < 2; pass++, trace_rewind(t))
        for (int rank = RANKS - 1; rank >= 0; rank--)
            read_back(t, rank);
}
