#include "study/plugin_verify.h"

#include "plugin/isolate.h"
#include "plugin/plugin.h"
#include "schedule/collective.h"
#include "study/checking.h"
#include "study/result/result.h"
#include "verify/proof.h"

enum {
    WHOLE_SWEEP = -1, /* as a trial's count: not one call, but the survey of its ranks */
    MAX_SWEPT = 256,  /* ranks, unless more are asked for */
    MAX_RANKS_OF_VECTORS = 1 << 17,
    MAX_TRACED_CALLS = 1000
};

typedef struct {
    const choice *asked;
    bool vary;
    GArray *trials;
} exam;

static GArray *trials_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(test_case));
}

static void add_sweep(const exam *e, int ranks)
{
    test_case t = test_case_plain(e->asked->algorithm->collective, ranks, WHOLE_SWEEP, 1);

    for (unsigned i = 0; i < e->trials->len; i++)
        if (g_array_index(e->trials, test_case, i).ranks == ranks &&
            g_array_index(e->trials, test_case, i).count == WHOLE_SWEEP)
            return;
    g_array_append_val(e->trials, t);
}

/* ---- In the child ---------------------------------------------------------------------------- */

/* Blocks, and the news of a barrier, take memory by the square of the ranks. */
static bool has_too_many_ranks(const test_case *t)
{
    return t->ranks > (is_of_one_vector(t->collective) ? MAX_RANKS_OF_VECTORS : SWEEP_MAX_RANKS);
}

static bool prove_case(verify_sweep *v, const choice *asked, const test_case *t, problem *failure)
{
    test_case_calls all = {0};
    problem why = {0};

    if (!has_too_many_ranks(t) && !test_case_set_up(t, &all))
        fail(&why, PROBLEM_MEMORY, "out of memory");
    else if (!all.calls ||
             sweep_messages(asked, &all.calls[t->root], SWEEP_MAX_MESSAGES) > SWEEP_MAX_MESSAGES)
        v->skipped++;
    else
        v->proved += prove_call(asked, all.calls, &why);
    test_case_calls_clear(&all);
    if (why.kind == PROBLEM_NONE || why.kind == PROBLEM_REFUSED)
        return true;
    v->algorithm = choice_spell(asked);
    v->call = test_case_spell(t);
    *failure = why;
    return false;
}

static json_t *sit(const void *data)
{
    const exam *e = data;
    verify_sweep v = {0};
    problem failure = {0};
    int ranks = 0;

    for (unsigned i = 0; i < e->trials->len && failure.kind == PROBLEM_NONE; i++) {
        const test_case *t = &g_array_index(e->trials, test_case, i);
        ranks = t->ranks;
        if (t->count == WHOLE_SWEEP)
            sweep_run(&v, e->asked, e->vary, ranks, &failure);
        else
            prove_case(&v, e->asked, t, &failure);
    }
    return check_row(&v, e->asked, &failure, ranks);
}

/* ---- In the command -------------------------------------------------------------------------- */

static int by_ranks(const void *a, const void *b)
{
    return ((const test_case *)a)->ranks - ((const test_case *)b)->ranks;
}

static json_t *hold(string_list *notes, const exam *e)
{
    g_auto(isolation) seen = {0};

    g_array_sort(e->trials, by_ranks);
    isolate(sit, e, false, &seen);
    if (seen.printed && notes)
        note_add(notes, "%s printed, while it was checked:\n%s", plugin_of(e->asked->algorithm),
                 seen.printed);
    if (seen.answer)
        return json_incref(seen.answer);

    verify_sweep v = {.algorithm = seen.failure.algorithm, .call = seen.failure.call};
    problem failure;
    fail(&failure, PROBLEM_ALGORITHM, "%s", seen.failure.cause);
    return check_row(&v, e->asked, &failure, seen.failure.ranks);
}

/* What has failed with so many ranks, with every smaller number that has not been tried. */
static void add_smaller(const exam *smaller, const exam *failed, int ranks)
{
    const test_case *first = (test_case *)failed->trials->data, *end = first + failed->trials->len;

    for (int fewer = 1; fewer < MIN(ranks, MAX_SWEPT); fewer++) {
        bool swept = false;
        for (const test_case *t = first; t < end; t++) {
            test_case shrunk = *t;
            shrunk.ranks = fewer;
            swept = swept || (t->ranks == fewer && t->count == WHOLE_SWEEP);
            if (t->ranks == ranks && t->count != WHOLE_SWEEP && t->root < fewer)
                g_array_append_val(smaller->trials, shrunk);
        }
        if (!swept)
            add_sweep(smaller, fewer);
    }
}

static json_t *examine(string_list *notes, const exam *e)
{
    g_autoptr(json_t) row = hold(notes, e);
    g_autoptr(GArray) trials = trials_new();
    exam smaller = {e->asked, e->vary, trials};

    if (field_is(row, "status", "failed"))
        add_smaller(&smaller, e, (int)integer_field(row, "ranks"));

    g_autoptr(json_t) least = trials->len ? hold(NULL, &smaller) : NULL;
    return json_incref(field_is(least, "status", "failed") ? least : row);
}

json_t *plugin_verify_row(string_list *notes, const choice *asked, bool vary, const json_t *counts)
{
    g_autoptr(GArray) trials = trials_new();
    exam e = {asked, vary, trials};

    for (size_t i = 0; i < json_array_size(counts); i++)
        add_sweep(&e, (int)json_integer_value(json_array_get(counts, i)));
    return examine(notes, &e);
}

bool plugin_verify(string_list *notes, const choice *asked, const GArray *calls, int64_t *skipped,
                   GError **error)
{
    const char *path = plugin_of(asked->algorithm);
    if (!path)
        return true;

    g_autoptr(GArray) trials = trials_new();
    exam e = {asked, false, trials};
    for (int ranks = 0; (ranks = sweep_next_ranks(ranks));)
        add_sweep(&e, ranks);
    for (unsigned i = 0; i < calls->len; i++)
        if (g_array_index(calls, test_case, i).ranks <= MAX_SWEPT)
            add_sweep(&e, g_array_index(calls, test_case, i).ranks);
    g_array_append_vals(trials, calls->data, calls->len);

    string_list said = {0};
    g_autoptr(json_t) row = examine(&said, &e);
    const char *printed = said.count ? said.at[0] : NULL;
    if (field_is(row, "status", "failed"))
        return fault_set(error, FAULT_RUN, "%s fails its check:\n  %s %s\n  %s%s%s", path,
                         text_field(row, "collective"), text_field(row, "call"),
                         text_field(row, "reason"), printed ? "\n" : "", printed ? printed : "");
    if (printed)
        note_add(notes, "%s", printed);
    if (integer_field(row, "skipped"))
        note_add(notes, "%s is proved for smaller calls, but %d of these are too large to prove",
                 choice_spell(asked).text, (int)integer_field(row, "skipped"));
    if (skipped)
        *skipped = integer_field(row, "skipped");
    return true;
}

/* ---- Traces ---------------------------------------------------------------------------------- */

static void add_traced(GArray *calls, GHashTable *known, const trace_collective *call, int ranks)
{
    test_case t = test_case_plain(call->collective, ranks, call->bytes / call->element_size,
                                  call->element_size);

    t.root = call->root;
    t.in_place = call->in_place;
    t.commutative = call->commutative;
    t.builtin_op = call->builtin_op;
    if (calls->len < MAX_TRACED_CALLS &&
        g_hash_table_add(known, g_strdup(test_case_spell(&t).text)))
        g_array_append_val(calls, t);
}

bool plugin_verify_for_trace(string_list *notes, const choice *asked, trace *t, GError **error)
{
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) calls = trials_new();
    GError *failure = NULL;

    if (!plugin_of(asked->algorithm))
        return true;
    trace_rewind(t);
    for (int rank = 0; rank < trace_ranks(t) && !failure; rank++) {
        for (const trace_event *e; (e = trace_next(t, rank, &failure));) {
            if (e->kind != EVENT_COLLECTIVE || e->call.collective != asked->algorithm->collective)
                continue;

            const trace_communicator *group = trace_communicator_at(t, e->communicator);
            if (group->members[e->call.root] == rank)
                add_traced(calls, known, &e->call, group->size);
        }
    }
    if (failure) {
        g_propagate_error(error, failure);
        return false;
    }
    if (calls->len == MAX_TRACED_CALLS)
        note_add(notes, "%s is proved for only the first %d of the trace's different calls",
                 choice_spell(asked).text, MAX_TRACED_CALLS);
    return plugin_verify(notes, asked, calls, NULL, error);
}
