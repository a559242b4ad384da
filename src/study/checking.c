#include "study/checking.h"

#include "base/diagnostics.h"
#include "plugin/plugin.h"
#include "schedule/collective.h"
#include "study/plugin_verify.h"

static json_t *rank_counts(GArray *given)
{
    json_t *all = json_array();

    for (unsigned i = 0; given && i < given->len; i++)
        json_array_append_new(all, json_integer(g_array_index(given, int64_t, i)));
    for (int ranks = 0; !given && (ranks = sweep_next_ranks(ranks));)
        json_array_append_new(all, json_integer(ranks));
    return all;
}

static json_t *verdict_of(const verify_sweep *v, const problem *failure, int ranks)
{
    if (failure->kind != PROBLEM_NONE)
        return json_pack("{ss si so ss}", "status", "failed", "ranks", ranks, "call",
                         json_sprintf("%s: %s", v->algorithm.text, v->call.text), "reason",
                         failure->text);
    if (v->skipped > 0)
        return json_pack("{ss so}", "status", "skipped", "reason",
                         json_sprintf("%" G_GINT64_FORMAT
                                      " calls have more than %d messages; name fewer ranks with -n",
                                      v->skipped, SWEEP_MAX_MESSAGES));
    if (v->proved == 0)
        return json_pack("{ss ss}", "status", "not-applicable", "reason", v->refusal.text);
    return json_pack("{ss}", "status", "ok");
}

json_t *check_row(const verify_sweep *v, const choice *asked, const problem *failure, int ranks)
{
    json_t *row = json_pack("{ss ss sI sI sI ss*}", "collective",
                            collective_name(asked->algorithm->collective), "algorithm",
                            choice_spell(asked).text, "proved", (json_int_t)v->proved, "refused",
                            (json_int_t)v->refused, "skipped", (json_int_t)v->skipped, "plugin",
                            plugin_of(asked->algorithm));

    json_object_update_new(row, verdict_of(v, failure, ranks));
    return row;
}

static json_t *sweep_row(verify_sweep *v, const choice *asked, bool vary, const json_t *counts)
{
    problem failure = {0};
    int ranks = 0;

    v->proved = v->refused = v->skipped = 0;
    for (size_t i = 0; i < json_array_size(counts); i++) {
        ranks = (int)json_integer_value(json_array_get(counts, i));
        if (!sweep_run(v, asked, vary, ranks, &failure))
            break;
    }
    return check_row(v, asked, &failure, ranks);
}

/* What is asked of every algorithm. */
typedef struct {
    json_t *result, *counts;
    bool vary, plugins_only;
} inquest;

static void check_one(const inquest *q, verify_sweep *v, const choice *asked)
{
    progress_show("proving %s %s", collective_name(asked->algorithm->collective),
                  choice_spell(asked).text);
    string_list notes = {0};
    if (plugin_of(asked->algorithm))
        result_add(q->result, plugin_verify_row(&notes, asked, q->vary, q->counts));
    else if (!q->plugins_only)
        result_add(q->result, sweep_row(v, asked, q->vary, q->counts));
    result_notes(q->result, notes);
    progress_clear();
}

/* `named` is NULL for all of the collective's algorithms. */
static void check_collective(const inquest *q, collsim_collective collective, const choice *named)
{
    verify_sweep v = {0};

    if (named)
        check_one(q, &v, named);
    for (const collsim_algorithm *a = NULL; !named && (a = catalogue_next(collective, a));) {
        choice usual = choice_default(a);
        check_one(q, &v, &usual);
    }
    sweep_clear(&v);
}

json_t *study_check(const collsim_collective *only, const char *algorithm, GArray *ranks,
                    GError **error)
{
    choice named;
    problem why;

    if (algorithm && !choice_parse(*only, algorithm, &named, &why)) {
        fault_from(error, &why);
        return NULL;
    }
    if (ranks && g_array_index(ranks, int64_t, ranks->len - 1) > SWEEP_MAX_RANKS) {
        fault_set(error, FAULT_INPUT, "a proof takes at most %d ranks; name fewer with -n",
                  SWEEP_MAX_RANKS);
        return NULL;
    }

    json_t *result = result_new("check", NULL), *counts = rank_counts(ranks);
    bool has_plugins = json_object_get(json_object_get(result, "settings"), "plugins");
    inquest q = {result, counts, !algorithm || !strchr(algorithm, ':'), has_plugins && !only};
    for (int c = 0; c < COLLSIM_COLLECTIVES; c++)
        if (!only || (int)*only == c)
            check_collective(&q, c, algorithm ? &named : NULL);
    result_set(result, "ranks", counts);
    return result;
}
