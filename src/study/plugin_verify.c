#include "study/plugin_verify.h"

#include "plugin/isolate.h"
#include "verify/proof.h"

enum {
    WHOLE_SWEEP = -1, /* as a test case's count: a sweep at its ranks, not one call */
    MAX_SWEPT = 256,  /* ranks, unless more are asked for */
    MAX_RANKS_OF_VECTORS = 1 << 17,
    MAX_TRACED_CALLS = 1000
};

PLAIN_LIST(test_case_list, test_case)

typedef struct {
    const choice *asked;
    bool vary;
    verify_sweep *sweep; /* that counts the calls */
    test_case_list cases;
} proof_plan;

static bool has_sweep(const proof_plan *plan, int ranks)
{
    FOR_EACH (t, plan->cases)
        if (t->ranks == ranks && t->count == WHOLE_SWEEP)
            return true;
    return false;
}

static void add_sweep(proof_plan *plan, int ranks)
{
    if (!has_sweep(plan, ranks))
        APPEND(plan->cases,
               test_case_plain(plan->asked->algorithm->collective, ranks, WHOLE_SWEEP, 1));
}

static check_row row_of(const verify_sweep *v, const choice *asked, const char *failure, int ranks)
{
    check_row row = {asked->algorithm->collective,
                     keep_string(choice_to_text(asked).text),
                     v->proved,
                     v->refused,
                     v->skipped,
                     plugin_of(asked->algorithm),
                     .status = ROW_OK};

    if (failure) {
        row.status = ROW_FAILED;
        row.ranks = KEEP(int, ranks);
        row.call = keep_printf("%s: %s", v->algorithm.text, v->call.text);
        row.reason = keep_string(failure);
    } else if (v->skipped > 0) {
        row.status = ROW_SKIPPED;
        row.reason = keep_printf("%" G_GINT64_FORMAT
                                 " calls have more than %d messages; name fewer ranks with -n",
                                 v->skipped, SWEEP_MAX_MESSAGES);
    } else if (v->proved == 0) {
        row.status = ROW_NOT_APPLICABLE;
        row.reason = keep_string(v->refusal.text);
    }
    return row;
}

/* With a block for each rank, or in a barrier, a proof's memory is quadratic in the ranks. */
static bool has_too_many_ranks(const test_case *t)
{
    return t->ranks > (is_of_one_vector(t->collective) ? MAX_RANKS_OF_VECTORS : SWEEP_MAX_RANKS);
}

static bool prove_case(verify_sweep *v, const choice *asked, const test_case *t, problem *failure)
{
    test_case_calls all = {0};
    problem why = {0};

    if (!has_too_many_ranks(t))
        test_case_set_up(t, &all);
    if (!all.calls ||
        sweep_messages(asked, &all.calls[t->root], SWEEP_MAX_MESSAGES) > SWEEP_MAX_MESSAGES)
        v->skipped++;
    else
        v->proved += prove_call(asked, all.calls, &why);
    test_case_calls_clear(&all);
    if (why.kind == PROBLEM_NONE || why.kind == PROBLEM_REFUSED)
        return true;
    v->algorithm = choice_to_text(asked);
    v->call = test_case_to_text(t);
    *failure = why;
    return false;
}

/* Fills in a check_row. Stops at the first failure. */
static void run_plan(const void *data, void *row)
{
    const proof_plan *plan = data;
    problem failure = {0};
    int ranks = 0;

    plan->sweep->proved = plan->sweep->refused = plan->sweep->skipped = 0;
    for (unsigned i = 0; i < plan->cases.count && failure.kind == PROBLEM_NONE; i++) {
        const test_case *t = &plan->cases.at[i];
        ranks = t->ranks;
        if (t->count == WHOLE_SWEEP)
            sweep_run(plan->sweep, plan->asked, plan->vary, ranks, &failure);
        else
            prove_case(plan->sweep, plan->asked, t, &failure);
    }
    *(check_row *)row =
        row_of(plan->sweep, plan->asked, failure.kind == PROBLEM_NONE ? NULL : failure.text, ranks);
}

/* ---- Plugins --------------------------------------------------------------------------------- */

static int by_ranks(const void *a, const void *b)
{
    return ((const test_case *)a)->ranks - ((const test_case *)b)->ranks;
}

static check_row run_isolated(string_list *notes, const proof_plan *plan)
{
    isolation child = {run_plan, plan, .answer_type = check_row_type()};
    check_row row;

    SORT(plan->cases, by_ranks);
    if (!isolate(&child, &row)) {
        verify_sweep last = {.algorithm = child.failure.algorithm, .call = child.failure.call};
        row = row_of(&last, plan->asked, child.failure.cause, child.failure.ranks);
    }
    if (child.printed && notes)
        note_add(notes, "%s printed, while it was checked:\n%s", row.plugin, child.printed);
    return row;
}

/* The calls that were tried at `ranks`, with each smaller rank count; and the missing sweeps. */
static proof_plan smaller_plan(const proof_plan *failed, int ranks)
{
    proof_plan smaller = {failed->asked, failed->vary, .sweep = failed->sweep};

    for (int fewer = 1; fewer < MIN(ranks, MAX_SWEPT); fewer++) {
        FOR_EACH (t, failed->cases)
            if (t->ranks == ranks && t->count != WHOLE_SWEEP && t->root < fewer)
                APPEND(smaller.cases, *t)->ranks = fewer;
        if (!has_sweep(failed, fewer))
            add_sweep(&smaller, fewer);
    }
    return smaller;
}

/* After a failure, looks for one with fewer ranks. */
static check_row check_plugin(string_list *notes, const proof_plan *plan)
{
    check_row row = run_isolated(notes, plan);
    proof_plan smaller = smaller_plan(plan, row.status == ROW_FAILED ? *row.ranks : 0);
    check_row smallest = smaller.cases.count ? run_isolated(NULL, &smaller) : row;

    return smallest.status == ROW_FAILED ? smallest : row;
}

check_row check_algorithm(string_list *notes, verify_sweep *sweep, const choice *asked, bool vary,
                          int_list rank_counts)
{
    bool is_plugin = plugin_of(asked->algorithm);
    proof_plan plan = {asked, vary, .sweep = is_plugin ? &(verify_sweep){0} : sweep};
    check_row row;

    FOR_EACH (ranks, rank_counts)
        add_sweep(&plan, *ranks);
    if (is_plugin)
        return check_plugin(notes, &plan);
    run_plan(&plan, &row);
    return row;
}

bool plugin_verify(string_list *notes, const choice *asked, const GArray *calls, int64_t *skipped,
                   GError **error)
{
    const char *path = plugin_of(asked->algorithm);
    if (!path)
        return true;

    proof_plan plan = {asked, .sweep = &(verify_sweep){0}};
    for (int ranks = 0; (ranks = sweep_next_ranks(ranks));)
        add_sweep(&plan, ranks);
    for (unsigned i = 0; i < calls->len; i++)
        if (g_array_index(calls, test_case, i).ranks <= MAX_SWEPT)
            add_sweep(&plan, g_array_index(calls, test_case, i).ranks);
    for (unsigned i = 0; i < calls->len; i++)
        APPEND(plan.cases, g_array_index(calls, test_case, i))->integers =
            choice_needs_integers(asked);

    string_list output = {0};
    check_row row = check_plugin(&output, &plan);
    const char *printed = output.count ? output.at[0] : NULL;
    if (row.status == ROW_FAILED)
        return fault_set(error, FAULT_RUN, "%s fails its check:\n  %s %s\n  %s%s%s", path,
                         collective_name(row.collective), row.call, row.reason, printed ? "\n" : "",
                         printed ? printed : "");
    if (printed)
        note_add(notes, "%s", printed);
    if (row.skipped)
        note_add(notes,
                 "%s is proved for smaller calls, but %d of the calls that you ask about are too "
                 "large to prove",
                 choice_to_text(asked).text, (int)row.skipped);
    if (skipped)
        *skipped = row.skipped;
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
        g_hash_table_add(known, g_strdup(test_case_to_text(&t).text)))
        g_array_append_val(calls, t);
}

bool plugin_verify_for_trace(string_list *notes, const choice *asked, trace *t, GError **error)
{
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(test_case));

    if (!plugin_of(asked->algorithm))
        return true;
    trace_rewind(t);
    for (int rank = 0; rank < trace_ranks(t); rank++) {
        for (const trace_event *e; (e = trace_next(t, rank));) {
            if (e->kind != EVENT_COLLECTIVE || e->call.collective != asked->algorithm->collective)
                continue;

            const trace_communicator *group = trace_communicator_at(t, e->communicator);
            if (group->members[e->call.root] == rank)
                add_traced(calls, known, &e->call, group->size);
        }
    }
    if (!trace_check_read(t, error))
        return false;
    if (calls->len == MAX_TRACED_CALLS)
        note_add(notes, "%s is proved for only the first %d of the trace's different calls",
                 choice_to_text(asked).text, MAX_TRACED_CALLS);
    return plugin_verify(notes, asked, calls, NULL, error);
}
