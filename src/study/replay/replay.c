#include "study/replay/replay.h"

#include "base/format.h"
#include "schedule/collective.h"
#include "study/plugin_verify.h"
#include "study/replay/optimize.h"
#include "study/replay/what_if.h"
#include "study/result/untyped.h"
#include "study/why/why.h"

/* What a cell is for. */
typedef struct {
    const cell *cell;
    const char *what_if;
    const candidate *tried;
} purpose;

typedef struct {
    const replay_question *question;
    const setup *setup;
    const program *program;
    json_t *result;
    GPtrArray *machines, *cells;
    GArray *purposes;
} study;

typedef struct {
    int64_t served, refused;
    const char *refusal;
} service;

static service service_of(const replay_profile *run, collsim_collective collective)
{
    service total = {0};

    FOR_EACH (use, run->algorithms) {
        if (use->collective != collective)
            continue;
        *(use->refusal ? &total.refused : &total.served) += use->calls;
        total.refusal = total.refusal ? total.refusal : use->refusal;
    }
    return total;
}

static void note_refusals(json_t *result, collsim_collective collective, service s)
{
    if (s.refused)
        result_note(result, "%s: %s, so auto served %s of the %s calls in its place",
                    collective_name(collective), s.refusal, format_count(s.refused).text,
                    format_count(s.refused + s.served).text);
}

static json_t *new_row(const study *s, const cell *c, const char *label)
{
    json_t *row = json_pack("{so so si si ss ss}", "label", json_text(label), "platform",
                            json_text(c->machine->platform->name), "ranks", c->machine->ranks,
                            "ranks_per_node", c->machine->ranks_per_node, "use", c->job.replay->use,
                            "simulated", "full");
    replay_profile profile = *c->result.replay;

    if (c != s->cells->pdata[0])
        profile.by_rank = NULL;
    json_object_update_new(row, record_encode(replay_profile_type(), &profile));
    json_object_set_new(row, "status", json_string("ok"));
    return row;
}

static bool add_run(const study *s, const purpose *p, GError **error)
{
    const char *use = p->cell->job.replay->use;
    g_autofree char *asked = s->question->rules.count
                                 ? g_strconcat("rules", *use ? "," : "", use, NULL)
                                 : g_strdup(*use ? use : "auto");

    if (!cell_succeeded(p->cell, error))
        return false;
    for (int collective = 0; collective < COLLSIM_COLLECTIVES; collective++) {
        service calls = service_of(p->cell->result.replay, collective);
        if (calls.refused && !calls.served && !p->what_if)
            return fault_set(error, FAULT_INPUT,
                             "--use %s: %s, so it can serve none of this trace's calls; choose "
                             "another from 'collsim list %s'",
                             collective_name(collective), calls.refusal,
                             collective_name(collective));
        note_refusals(s->result, collective, calls);
    }
    result_add(s->result, new_row(s, p->cell, p->what_if ? p->what_if : asked));
    return true;
}

static void set_aside(const study *s, const purpose *p, const char *label, const char *list,
                      const char *reason)
{
    json_array_append_new(json_object_get(s->result, list),
                          json_pack("{ss ss so ss}", "label", label, "algorithm", p->tried->label,
                                    "platform", json_text(p->cell->machine->platform->name),
                                    "reason", reason));
}

static void add_candidate(const study *s, const purpose *p, GPtrArray *rows)
{
    collsim_collective collective = p->tried->choice.algorithm->collective;
    g_autofree char *label = g_strconcat(collective_name(collective), "=", p->tried->label, NULL);

    if (!cell_succeeded(p->cell, NULL)) {
        set_aside(s, p, label, "failed", p->cell->result.reason);
        return;
    }

    service calls = service_of(p->cell->result.replay, collective);
    if (!calls.served) {
        set_aside(s, p, label, "not_applicable", calls.refusal);
        return;
    }
    note_refusals(s->result, collective, calls);

    json_t *row = new_row(s, p->cell, label);
    json_object_set_new(row, "collective", json_string(collective_name(collective)));
    json_object_set_new(row, "algorithm", json_string(p->tried->label));
    g_ptr_array_add(rows, row);
}

static json_t *gains_by_collective(const replay_profile *before, const replay_profile *after)
{
    json_t *rows = json_array();

    for (int c = 0; c < COLLSIM_COLLECTIVES; c++) {
        const double *was = MAP_FIND(before->split, collective_name(c));
        const double *is = MAP_FIND(after->split, collective_name(c));
        if (was && is)
            json_array_append_new(rows, json_pack("{ss sf sf}", "collective", collective_name(c),
                                                  "openmpi_seconds", *was, "seconds", *is));
    }
    return rows;
}

/* The rules that were found are confirmed by a replay of their own, beside Open MPI's choices. */
static bool add_optimized(const study *s, GError **error)
{
    const replay_question *q = s->question;
    optimization question = {s->program, s->machines->pdata[0], &q->use, &q->rules, &q->target};
    g_autoptr(GPtrArray) cells = cells_new();
    selection by_rules = selection_auto(), open_mpi;

    if (!optimize(&question, s->setup, q->optimized, error))
        return false;
    for (int c = 0; c < COLLSIM_COLLECTIVES; c++)
        choice_parse(c, "openmpi/default", &open_mpi.choices[c], NULL);

    const cell *before = program_replay(s->program, cells, question.machine, &open_mpi, NULL);
    const cell *after =
        program_replay(s->program, cells, question.machine, &by_rules, q->optimized);
    if (!pool_run(cells, &s->setup->pool, error) || !cell_succeeded(before, error) ||
        !cell_succeeded(after, error))
        return false;

    g_autofree char *text = rules_spell(q->optimized, NULL);
    result_add(s->result, new_row(s, before, "openmpi/default"));
    result_add(s->result, new_row(s, after, "optimized"));
    json_object_set_new(
        s->result, "optimized",
        json_pack("{sf sf so ss}", "seconds", after->result.replay->seconds, "openmpi_seconds",
                  before->result.replay->seconds, "by_collective",
                  gains_by_collective(before->result.replay, after->result.replay), "rules", text));
    return true;
}

static int by_seconds(const void *a, const void *b)
{
    double x = number_field(*(json_t *const *)a, "seconds");
    double y = number_field(*(json_t *const *)b, "seconds");

    return (x > y) - (x < y);
}

static bool collect(const study *s, GError **error)
{
    g_autoptr(GPtrArray) tried = g_ptr_array_new_with_free_func((GDestroyNotify)json_decref);

    json_object_set_new(s->result, "not_applicable", json_array());
    json_object_set_new(s->result, "failed", json_array());
    for (unsigned i = 0; i < s->purposes->len; i++) {
        const purpose *p = &g_array_index(s->purposes, purpose, i);
        if (p->tried)
            add_candidate(s, p, tried);
        else if (!add_run(s, p, error))
            return false;
    }
    if (s->question->optimized && !add_optimized(s, error))
        return false;
    g_ptr_array_sort(tried, by_seconds);
    for (unsigned i = 0; i < tried->len; i++)
        result_add(s->result, json_incref(tried->pdata[i]));
    return true;
}

/* A choice for a collective that the program never calls is most likely a slip. */
static bool check_relevance(const study *s, GError **error)
{
    const replay_question *q = s->question;

    for (int c = 0; c < COLLSIM_COLLECTIVES; c++) {
        if (s->program->summary->collectives[c])
            continue;
        if (q->candidates &&
            (int)g_array_index(q->candidates, candidate, 0).choice.algorithm->collective == c)
            return fault_at(error, q->path, 0,
                            "has no %s to compare; without --compare, the report lists its "
                            "collectives",
                            collective_name(c));
        if (selection_names(&q->use, c))
            result_note(s->result, "the trace has no %s, so choosing its algorithm changes nothing",
                        collective_name(c));
    }
    return true;
}

/* Proves the plugins that may come to be used; a search for rules may try any. */
static bool verify_choices(const study *s, GError **error)
{
    const replay_question *q = s->question;
    g_autoptr(GArray) choices = g_array_new(FALSE, FALSE, sizeof(choice));

    g_array_append_vals(choices, q->use.choices, COLLSIM_COLLECTIVES);
    for (unsigned i = 0; q->candidates && i < q->candidates->len; i++)
        g_array_append_val(choices, g_array_index(q->candidates, candidate, i).choice);
    for (int i = 0; i < q->rules.count; i++)
        g_array_append_val(choices, q->rules.list[i].choice);
    for (int c = 0; q->optimized && c < COLLSIM_COLLECTIVES; c++) {
        for (const collsim_algorithm *a = NULL; (a = catalogue_next(c, a));) {
            choice usual = choice_default(a);
            g_array_append_val(choices, usual);
        }
    }
    string_list notes = {0};
    for (unsigned i = 0; i < choices->len; i++) {
        const choice *c = &g_array_index(choices, choice, i);
        if (s->program->summary->collectives[c->algorithm->collective] &&
            !plugin_verify_for_trace(&notes, c, s->program->trace, error))
            return false;
    }
    result_notes(s->result, notes);
    return true;
}

static void plan_cell(const study *s, const machine *m, purpose p)
{
    selection use = s->question->use;

    if (p.tried)
        use.choices[p.tried->choice.algorithm->collective] = p.tried->choice;
    p.cell = program_replay(s->program, s->cells, m, &use, &s->question->rules);
    g_array_append_val(s->purposes, p);
}

static bool plan_machine(const study *s, const platform *where, const char *what_if, GError **error)
{
    const GArray *candidates = what_if ? NULL : s->question->candidates;
    setup changed = *s->setup;

    if (what_if && !what_if_apply(&changed, what_if, "--what-if", error))
        return false;

    machine *m = machine_new(&changed, where, trace_ranks(s->program->trace), error);
    if (!m)
        return false;
    g_ptr_array_add(s->machines, m);
    plan_cell(s, m, (purpose){.what_if = what_if});
    for (unsigned i = 0; candidates && i < candidates->len; i++)
        plan_cell(s, m, (purpose){.tried = &g_array_index(candidates, candidate, i)});
    return true;
}

json_t *study_replay(const replay_question *q, const setup *set_up, GError **error)
{
    g_autoptr(json_t) result = result_new("replay", set_up);
    g_autoptr(GPtrArray) machines = g_ptr_array_new_with_free_func((GDestroyNotify)machine_free);
    g_autoptr(GPtrArray) cells = cells_new();
    g_autoptr(GArray) purposes = g_array_new(FALSE, FALSE, sizeof(purpose));
    g_auto(program) traced = {.path = q->path, .reading = q->reading};
    study s = {q, set_up, &traced, result, machines, cells, purposes};

    if (q->rules.count) {
        g_autofree char *text = rules_spell(&q->rules, NULL);
        result_set(result, "rules", json_string(text));
    }
    if (!program_open(&traced, set_up, result, error) || !check_relevance(&s, error) ||
        !verify_choices(&s, error))
        return NULL;
    for (unsigned i = 0; i < set_up->platforms->len; i++) {
        const platform *where = set_up->platforms->pdata[i];
        if (!plan_machine(&s, where, NULL, error))
            return NULL;
        for (char **what_if = q->what_ifs; what_if && *what_if; what_if++)
            if (!plan_machine(&s, where, *what_if, error))
                return NULL;
    }
    if (!pool_run(cells, &set_up->pool, error) || !collect(&s, error))
        return NULL;

    const cell *first = cells->pdata[0];
    const json_t *row = json_array_get(json_object_get(result, "results"), 0);
    subject asked = {first,
                     {.label = text_field(row, "label"),
                      .platform = text_field(row, "platform"),
                      .ranks = first->machine->ranks,
                      .seconds = first->result.replay->seconds}};
    why_entry_list *why = NULL;

    if (!why_explain(&asked, 1, set_up, &why, error))
        return NULL;
    if (why)
        json_object_set_new(result, "why", record_encode(why_entry_list_type(), why));
    return g_steal_pointer(&result);
}
