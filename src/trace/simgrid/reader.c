/* Reads the lines of SimGrid's time-independent traces: RANK ACTION ARGUMENT... */
#include "trace/simgrid/reader.h"

#include "base/arith.h"
#include "trace/actions.h"
#include "trace/numbers.h"

static bool read_init(simgrid_reader *r, const action *a G_GNUC_UNUSED)
{
    rank_state *state = &r->states[r->rank];

    if (state->began)
        return lines_fail(r->in, "rank %d has a second init; keep each run in files of its own",
                          r->rank);
    state->began = true;
    state->doubles = r->arguments > 0;
    return true;
}

static bool read_finalize(simgrid_reader *r, const action *a G_GNUC_UNUSED)
{
    r->states[r->rank].ended = true;
    return true;
}

static bool read_work(simgrid_reader *r, const action *a)
{
    trace_event e = blocking_event(a->variant, r->in->number);
    bool sleeps = e.kind == EVENT_SLEEP;

    if (!expect_arguments(r, 1, 1, sleeps ? "SECONDS" : "FLOPS") ||
        !read_amount(r, 0, sleeps ? "seconds" : "flops", sleeps ? &e.seconds : &e.flops))
        return false;
    store_add(r->trace, r->rank, &e);
    return true;
}

/* An action that takes no time. */
static bool read_no_op(simgrid_reader *r, const action *a)
{
    if (a->variant != CAVEATS)
        note_caveat(r, a->variant);
    return true;
}

/* The commonest come first. */
static const action actions[] = {
    {"compute", read_work, EVENT_COMPUTE, false},
    {"send", read_transfer, SEND_STANDARD, false},
    {"recv", read_transfer, RECEIVE, false},
    {"isend", read_transfer, SEND_STANDARD, true},
    {"irecv", read_transfer, RECEIVE, true},
    {"wait", read_wait, 0, false},
    {"waitall", read_waitall, 0, false},
    {"test", read_test, 0, false},
    {"sendrecv", read_sendrecv, 0, false},
    {"reducescatter", read_collective, COLLSIM_REDUCE_SCATTER, false},
    {"ireducescatter", read_collective, COLLSIM_REDUCE_SCATTER, true},
    {"ssend", read_transfer, SEND_SYNCHRONOUS, false},
    {"issend", read_transfer, SEND_SYNCHRONOUS, true},
    {"bsend", read_transfer, SEND_BUFFERED, false},
    {"ibsend", read_transfer, SEND_BUFFERED, true},
    {"waitany", read_waitany, 0, false},
    {"testany", read_test_many, 0, false},
    {"testall", read_test_many, 0, false},
    {"testsome", read_test_many, 0, false},
    {"sleep", read_work, EVENT_SLEEP, false},
    {"init", read_init, 0, false},
    {"finalize", read_finalize, 0, false},
    {"location", read_no_op, CAVEATS, false},
    {"comm_size", read_no_op, CAVEATS, false},
    {"comm_split", read_no_op, CAVEAT_COMMUNICATOR, false},
    {"comm_dup", read_no_op, CAVEAT_COMMUNICATOR, false},
};

static bool find_action(const char *name, action *found)
{
    for (int i = 0; i < LENGTH(actions); i++) {
        if (actions[i].name[0] == name[0] && !strcmp(actions[i].name, name)) {
            *found = actions[i];
            return true;
        }
    }

    collsim_collective collective;
    bool nonblocking;
    if (!collective_action_parse(name, &collective, &nonblocking))
        return false;
    *found = (action){name, read_collective, collective, nonblocking};
    return true;
}

static bool refuse_action(simgrid_reader *r, const char *name)
{
    static const struct {
        const char *pattern, *reason;
    } refused[] = {
        {"start*", "SimGrid does not write where a persistent receive comes from"},
        {"isendrecv", "SimGrid does not write which wait completes it"},
        {"*put", "SimGrid does not write a one-sided call's window"},
        {"*get", "SimGrid does not write a one-sided call's window"},
        {"*accumulate", "SimGrid does not write a one-sided call's window"},
        {"compare_and_swap", "SimGrid does not write a one-sided call's window"},
        {"win_*", "SimGrid does not write a one-sided call's window"},
        {"io", "MPI-IO is not modelled"},
        {"iteration_*", "AMPI's load balancing is not modelled"},
        {"migrate", "AMPI's load balancing is not modelled"},
    };
    nearest_name nearest = {.typed = name};

    for (int i = 0; i < LENGTH(refused); i++)
        if (g_pattern_match_simple(refused[i].pattern, name))
            return lines_fail(r->in,
                              "'%s' cannot be replayed: %s; use 'collsim record', or remove "
                              "such lines",
                              name, refused[i].reason);
    if (r->in->unended && r->states[r->rank].began)
        return lines_fail(r->in, "there is no action '%.40s'; the file seems cut short", name);
    for (int i = 0; i < LENGTH(actions); i++)
        nearest_offer(&nearest, actions[i].name);
    return refuse_unknown_action(r->in, &nearest);
}

static bool read_line(simgrid_reader *r)
{
    lines *in = r->in;
    action a;

    lines_split(in);
    if (!parse_int(in->field[0], 0, TRACE_MAX_RANKS - 1, &r->rank))
        return lines_fail(in, "a line starts with a rank from 0 to %d, not with '%.40s'",
                          TRACE_MAX_RANKS - 1, in->field[0]);
    if (r->rank >= r->dialect.ranks)
        return lines_fail(
            in,
            "rank %d has no file of its own; give each rank its own file, or put all ranks in one",
            r->rank);
    if (in->fields < 2)
        return lines_fail(in, "the rank is not followed by an action%s",
                          in->unended ? "; the file seems cut short" : "");
    if (!store_claim(r->trace, r->rank, in->path, in->number, in->error))
        return false;

    fold_case(in->field[1]);
    r->lines_read++;
    r->states[r->rank].last_line = in->number;
    r->argument = in->field + 2;
    r->arguments = in->fields - 2;
    r->copies = 1;
    r->unsized = false;
    if (!find_action(in->field[1], &a))
        return refuse_action(r, in->field[1]);
    if (a.read == read_work || a.read == read_transfer || a.read == read_sendrecv ||
        a.read == read_collective)
        completions_pass(r, a.nonblocking);
    if (!a.read(r, &a))
        return false;
    if (r->unsized)
        note_caveat(r, CAVEAT_DERIVED_TYPE);
    return true;
}

static bool read_file(simgrid_reader *r, const char *path, GError **error)
{
    g_autoptr(lines) in = lines_open(path, error);

    if (!in)
        return false;
    r->in = in;
    while (lines_next(in))
        if (!read_line(r))
            return false;
    return !in->failed;
}

static bool check_complete(simgrid_reader *r, const char *path, GError **error)
{
    const trace *t = r->trace;
    bool any_ended = false;

    for (int rank = 0; rank < t->ranks; rank++)
        any_ended |= r->states[rank].ended;
    for (int rank = 0; rank < t->ranks; rank++) {
        const rank_state *state = &r->states[rank];
        if (!t->file_of[rank])
            return store_refuse_missing(t, rank, path, error);
        if (!state->ended && (state->began || any_ended))
            return fault_at(error, t->file_of[rank], state->last_line,
                            "rank %d ends here without 'finalize': the trace is cut short; record "
                            "it again, or add '%d finalize' if it is whole",
                            rank, rank);
        completions_end(r, rank);
    }
    return true;
}

static trace *read_once(simgrid_reader *r, const trace_sources *sources, GError **error)
{
    int ranks = r->dialect.ranks;
    g_autoptr(trace) t = store_new("simgrid", ranks, sources->files);
    g_autofree rank_state *states = g_new0(rank_state, ranks);
    g_autofree int64_t *lists = g_new(int64_t, 2 * ranks);
    bool good = true;

    t->mismatch_hint =
        "the likely cause is a sub-communicator, which SimGrid's format does not keep "
        "(nor the size of a derived datatype); 'collsim record' keeps both";
    r->trace = t;
    r->requests = requests_new(t);
    r->states = states;
    r->lists = lists;
    for (unsigned i = sources->first; good && i < sources->files->len; i++)
        good = read_file(r, sources->files->pdata[i], error);
    good = good && check_complete(r, sources->path, error);
    for (int rank = 0; rank < ranks; rank++)
        if (states[rank].doubt > READING_TOLERANCE * states[rank].cost)
            r->doubt = r->caveats[CAVEAT_AMBIGUOUS_COUNTS];
    requests_free(r->requests);
    return good ? g_steal_pointer(&t) : NULL;
}

/* Reads the whole trace in `r->dialect`; twice, if some requests complete in a test. */
static trace *read_in_dialect(simgrid_reader *r, const trace_sources *sources, GError **error)
{
    trace *t = read_once(r, sources, error);
    g_autoptr(GHashTable) last_tests = g_steal_pointer(&r->last_tests);

    if (!t || !last_tests)
        return t;
    trace_close(t);
    *r = (simgrid_reader){.dialect = r->dialect};
    r->dialect.last_tests = last_tests;
    t = read_once(r, sources, error);
    r->dialect.last_tests = NULL;
    return t;
}

/* An irecv from UNDEFINED is read as a wildcard first. If no message is left for such receives,
 * the trace is read again with them as MPI_PROC_NULL. */
static trace *read_either_source(simgrid_reader *r, const trace_sources *sources, GError **error)
{
    trace *t = read_in_dialect(r, sources, error);

    if (!t || !r->caveats[CAVEAT_UNDEFINED_SOURCE].file || r->unreceived != 0)
        return t;
    trace_close(t);
    *r = (simgrid_reader){.dialect = r->dialect};
    r->dialect.null_sources = true;
    return read_in_dialect(r, sources, error);
}

/* Counts that nothing has settled are read as elements, and then as bytes: a trace may make sense
 * in one reading only. */
static trace *read_either_count(simgrid_reader *r, const trace_sources *sources, GError **error)
{
    simgrid_reader as_bytes = {.dialect = r->dialect};
    trace *t = read_either_source(r, sources, error);

    if (t && !r->dialect.counts_reason && r->waits_named && r->dialect.waits == WAITS_PLAIN)
        r->dialect.counts_reason =
            "because the waits number ranks from 0, as SimGrid does since 3.29";
    if (r->dialect.counts_reason || r->unmatched || !r->caveats[CAVEAT_AMBIGUOUS_COUNTS].file)
        return t;

    as_bytes.dialect.counts_in_bytes = true;
    trace *other = read_either_source(&as_bytes, sources, NULL);
    if (t && other) {
        trace_close(other);
        return t;
    }
    if (other) {
        g_clear_error(error);
        *r = as_bytes;
    }
    r->unmatched = !t && as_bytes.unmatched;
    r->dialect.counts_reason = "because the sizes agree only in that reading";
    return t ? t : other;
}

/* The style of the waits is the one in which they all match; a wrong one fails within a few lines.
 * If none does, the error is that of the style that got furthest. */
trace *simgrid_read(const trace_sources *sources, const trace_options *options, GError **error)
{
    GError *best = NULL;
    int64_t furthest = -1;
    dialect d;

    if (!dialect_detect(sources, options, &d, error))
        return NULL;
    for (d.waits = WAITS_PLAIN; d.waits < WAIT_STYLES; d.waits++) {
        dialect_settle_counts(&d, options);

        g_autoptr(GError) cause = NULL;
        simgrid_reader r = {.dialect = d};
        g_autoptr(trace) t = read_either_count(&r, sources, &cause);
        if (t) {
            g_clear_error(&best);
            dialect_notes(&r);
            return dialect_check_sizes(&r, error) && completions_check(&r, error)
                       ? g_steal_pointer(&t)
                       : NULL;
        }
        if (r.lines_read > furthest) {
            furthest = r.lines_read;
            g_clear_error(&best);
            best = g_steal_pointer(&cause);
        }
        if (d.waits == WAITS_PLAIN && !r.unmatched)
            break;
    }
    g_propagate_error(error, best);
    return NULL;
}
