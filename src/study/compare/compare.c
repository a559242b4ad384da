#include "study/compare/compare.h"

#include "base/format.h"
#include "platform/units.h"
#include "schedule/call.h"
#include "schedule/collective.h"
#include "schedule/cost.h"
#include "study/cells/pool.h"
#include "study/cells/timed_call.h"
#include "study/compare/ranking.h"
#include "study/plugin_verify.h"
#include "study/result/result.h"
#include "study/why/why.h"

/* About the median error of a platform made from nominal link speeds. */
#define DEFAULT_MODEL_ERROR 0.25

enum {
    MAX_CELLS = 1000000
};

typedef struct {
    const comparison *question;
    json_t *result;
    GPtrArray *cells;
    GPtrArray *rows; /* those with cells: each has one, and then one for each draw of the skew */
    GArray *calls;   /* trial: each that is asked for */
} plan;

void comparison_clear(comparison *question)
{
    g_clear_pointer(&question->candidates, g_array_unref);
    g_clear_pointer(&question->ranks, g_array_unref);
    g_clear_pointer(&question->sizes, g_array_unref);
}

static void set_status(json_t *row, const char *status, const char *reason)
{
    json_object_set_new(row, "status", json_string(status));
    json_object_set_new(row, "reason", json_string(reason));
}

static void skip(json_t *row, double messages)
{
    bool countable = messages < 0x1p63;
    int64_t count = countable ? (int64_t)messages : INT64_MAX;
    g_autofree char *reason =
        g_strdup_printf("it would take %s %s messages; --force runs it",
                        countable ? "about" : "over", format_count(count).text);

    set_status(row, "skipped", reason);
    json_object_set_new(row, "messages", json_integer(count));
}

static void plan_row(plan *p, const machine *m, const collsim_call *call, const candidate *c)
{
    const char *collective = collective_name(call->collective);
    json_t *row = json_pack("{ss ss si si sI so}", "collective", collective, "algorithm", c->label,
                            "ranks", m->ranks, "ranks_per_node", m->ranks_per_node, "bytes",
                            (json_int_t)call_bytes(call), "platform", json_text(m->platform->name));
    choice ran;
    cost expected;
    problem why;

    result_add(p->result, row);
    if (!choice_resolve(&c->choice, call, &ran, &why) ||
        !cost_evaluate(&ran, call, &expected, &why)) {
        set_status(row, why.kind == PROBLEM_REFUSED ? "not-applicable" : "failed", why.text);
        return;
    }
    json_object_set_new(row, "ran", json_string(choice_spell(&ran).text));
    if (expected.messages > p->question->max_messages) {
        skip(row, expected.messages);
        return;
    }
    json_object_set_new(row, "simulated", json_string("full"));

    const cell *punctual = cells_add_collective(p->cells, m, call, &ran, expected.messages);
    skew_add_cells(p->cells, punctual, &p->question->skew);
    g_ptr_array_add(p->rows, row);
}

static void plan_size(plan *p, const machine *m, int64_t bytes)
{
    const comparison *q = p->question;
    call_terms terms = {q->collective, q->block_form, q->root, bytes, q->element_size};
    g_autofree int64_t *listed = NULL;
    collsim_call call = timed_call(&terms, m, &listed);
    test_case asked = test_case_like(&call);

    g_array_append_val(p->calls, asked);
    note_extrapolation(p->result, m->platform, bytes);
    for (unsigned i = 0; i < q->candidates->len; i++)
        plan_row(p, m, &call, &g_array_index(q->candidates, candidate, i));
}

static bool plan_all(plan *p, const setup *s, GPtrArray *machines, GError **error)
{
    const comparison *q = p->question;
    double cells = (double)s->platforms->len * q->ranks->len * q->candidates->len *
                   (q->collective == COLLSIM_BARRIER ? 1 : q->sizes->len) * (1 + q->skew.draws);

    if (cells > MAX_CELLS)
        return fault_set(error, FAULT_INPUT,
                         "%.0f cells pass the limit of %s; name fewer ranks, sizes or algorithms",
                         cells, format_count(MAX_CELLS).text);
    for (unsigned i = 0; i < s->platforms->len; i++) {
        for (unsigned j = 0; j < q->ranks->len; j++) {
            int ranks = (int)g_array_index(q->ranks, int64_t, j);
            if (q->root >= ranks)
                return fault_set(error, FAULT_INPUT, "--root %d is not among %d ranks", q->root,
                                 ranks);

            machine *m = machine_new(s, s->platforms->pdata[i], ranks, error);
            if (!m)
                return false;
            g_ptr_array_add(machines, m);
            if (q->collective == COLLSIM_BARRIER)
                plan_size(p, m, 0);
            for (unsigned k = 0; q->collective != COLLSIM_BARRIER && k < q->sizes->len; k++)
                plan_size(p, m, g_array_index(q->sizes, int64_t, k));
        }
    }
    return true;
}

static bool verify_candidates(const plan *p, GError **error)
{
    const GArray *all = p->question->candidates;

    for (unsigned i = 0; i < all->len; i++)
        if (!plugin_verify(p->result, &g_array_index(all, candidate, i).choice, p->calls, NULL,
                           error))
            return false;
    return true;
}

static void fill_rows(const plan *p)
{
    const skew *late = &p->question->skew;

    for (unsigned i = 0; i < p->rows->len; i++) {
        cell *const *own = (cell **)p->cells->pdata + (size_t)i * (1 + late->draws);
        json_object_update(p->rows->pdata[i], own[0]->result);
        if (late->draws && field_is(own[0]->result, "status", "ok"))
            skew_fill_row(p->rows->pdata[i], own + 1, late);
    }
}

static bool explain(const plan *p, const setup *s, GError **error)
{
    g_autoptr(GArray) subjects = g_array_new(FALSE, FALSE, sizeof(subject));

    for (size_t i = 0; i < p->rows->len; i++) {
        subject timed = {p->cells->pdata[i * (1 + p->question->skew.draws)], p->rows->pdata[i]};
        g_array_append_val(subjects, timed);
    }
    return why_compare(p->result, subjects, s, error);
}

static void state_model_errors(json_t *result, const double *override)
{
    json_t *described;
    size_t i;

    json_array_foreach (json_object_get(result, "platforms"), i, described) {
        const char *own = text_field(json_object_get(described, "settings"), MODEL_ERROR_PROPERTY);
        double fraction;

        if (override)
            fraction = *override;
        else if (!own || !number_parse(own, &fraction))
            fraction = DEFAULT_MODEL_ERROR;
        json_object_set_new(described, "model_error", json_real(fraction));
    }
}

json_t *study_compare(const comparison *question, const setup *s, GError **error)
{
    const collective_info *info = collective_of(question->collective);
    g_autoptr(json_t) result = result_new("compare", s);
    g_autoptr(GPtrArray) machines = g_ptr_array_new_with_free_func((GDestroyNotify)machine_free);
    g_autoptr(GPtrArray) cells = cells_new();
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(test_case));
    plan p = {question, result, cells, rows, calls};

    result_set(result, "collective",
               json_string(question->block_form ? "reduce_scatter_block" : info->name));
    if (info->rooted)
        result_set(result, "root", json_integer(question->root));
    if (info->reduces)
        result_set(result, "element_size", json_integer(question->element_size));
    if (question->skew.draws) {
        result_set(result, "skew", json_real(question->skew.seconds));
        result_set(result, "draws", json_integer(question->skew.draws));
        result_set(result, "seed", json_integer(question->skew.seed));
    }
    state_model_errors(result, question->model_error);
    if (!plan_all(&p, s, machines, error) || !verify_candidates(&p, error) ||
        !pool_run(cells, s, error))
        return NULL;
    fill_rows(&p);
    rank_comparison(result, question->candidates);
    return explain(&p, s, error) ? g_steal_pointer(&result) : NULL;
}
