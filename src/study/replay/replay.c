#include "study/replay/replay.h"

#include "base/files.h"
#include "base/format.h"
#include "study/plugin_verify.h"
#include "study/replay/answer.h"
#include "study/replay/difference.h"
#include "study/replay/readings.h"

/* The run as asked for, or under a what-if, or with a candidate, or both. */
typedef struct {
    const cell *cell;
    const what_if *change;
    const candidate *tried;
} variant;

PLAIN_LIST(variant_list, variant)

typedef struct {
    replay_question *question;
    const setup *setup;
    const program *program;
    replay_result *result;
    differences *differences;
    GPtrArray *machines, *cells;
    variant_list variants;
    readings *readings;
} study;

/* How many calls of a collective the chosen algorithm served, and why not the others. */
typedef struct {
    int64_t served, refused;
    const char *refusal;
} call_counts;

static call_counts count_calls(const replay_profile *run, collsim_collective collective)
{
    call_counts total = {0};

    FOR_EACH (use, run->algorithms) {
        if (use->collective != collective)
            continue;
        *(use->refusal ? &total.refused : &total.served) += use->calls;
        total.refusal = total.refusal ? total.refusal : use->refusal;
    }
    return total;
}

static void note_refusals(const study *s, collsim_collective collective, call_counts calls)
{
    if (calls.refused)
        note_add(&s->result->header.notes, "%s: %s, so auto served %s of the %s calls in its place",
                 collective_name(collective), calls.refusal, format_count(calls.refused).text,
                 format_count(calls.refused + calls.served).text);
}

static bool weigh_readings(const study *s, GError **error)
{
    const time_range *first = s->result->results.at->seconds_range;

    if (!readings_run(s->readings, s->setup, error))
        return false;
    if (first)
        note_add(&s->result->header.notes,
                 "the run takes from %s to %s, depending on who sends to whom in its alltoallvs, "
                 "which OTF2 does not say; --pairs chooses, and 'collsim record' keeps the pairs",
                 format_seconds(first->low).text, format_seconds(first->high).text);
    return true;
}

static time_parts parts_of(const replay_profile *run)
{
    const double *computed = MAP_FIND(run->split, "compute");
    double computation = computed ? *computed : 0;

    return (time_parts){computation, MAX(run->seconds - computation, 0)};
}

static replay_row row_of(const study *s, const cell *c, const what_if *change, const char *label)
{
    const machine *m = c->machine;
    replay_row row = {keep_string(label), keep_string(m->platform->name),
                      m->ranks,           m->ranks_per_node,
                      c->job.replay->use, "full",
                      *c->result.replay,  .status = ROW_OK};

    row.parts = KEEP(time_parts, parts_of(&row.profile));
    row.swept = what_if_fields(s->question->what_ifs, change, s->setup, m);
    row.difference = differences_add(s->differences, s->cells->pdata[0], c);
    if (c != s->cells->pdata[0])
        row.profile.by_rank = NULL;
    row.seconds_range = readings_add(s->readings, c);
    return row;
}

static bool add_run(const study *s, const variant *v, GError **error)
{
    string use = v->cell->job.replay->use, label = *use ? use : "auto";

    if (!cell_succeeded(v->cell, error))
        return readings_advise(s->readings, error);
    for (int collective = 0; collective < COLLSIM_COLLECTIVES; collective++) {
        call_counts calls = count_calls(v->cell->result.replay, collective);
        if (calls.refused && !calls.served && !v->change->label)
            return fault_set(error, FAULT_INPUT,
                             "--use %s: %s, so it can serve none of this trace's calls; choose "
                             "another from 'collsim list %s'",
                             collective_name(collective), calls.refusal,
                             collective_name(collective));
        note_refusals(s, collective, calls);
    }
    if (s->question->rules.count)
        label = keep_printf("rules%s%s", *use ? "," : "", use);
    APPEND(s->result->results,
           row_of(s, v->cell, v->change, v->change->label ? v->change->label : label));
    return true;
}

static void add_candidate(const study *s, const variant *v, replay_row_list *rows)
{
    collsim_collective collective = v->tried->choice.algorithm->collective;
    string algorithm = v->tried->label, where = keep_string(v->cell->machine->platform->name);
    string changes = v->change->label;
    string label = keep_printf("%s=%s%s%s", collective_name(collective), algorithm,
                               changes ? "," : "", changes ? changes : "");

    if (!cell_succeeded(v->cell, NULL)) {
        APPEND(s->result->failed, {label, algorithm, where, v->cell->result.reason});
        return;
    }

    call_counts calls = count_calls(v->cell->result.replay, collective);
    if (!calls.served) {
        APPEND(s->result->not_applicable, {label, algorithm, where, calls.refusal});
        return;
    }
    note_refusals(s, collective, calls);

    replay_row *row = APPEND(*rows, row_of(s, v->cell, v->change, label));
    row->collective = collective_name(collective);
    row->algorithm = algorithm;
    candidate_describe(v->tried, &row->swept);
}

static optimized_rules describe_gains(const replay_profile *before, const replay_profile *after,
                                      const rules *found)
{
    optimized_rules gains = {after->seconds, before->seconds,
                             .rules = keep_block(rules_to_text(found, NULL))};

    for (int c = 0; c < COLLSIM_COLLECTIVES; c++) {
        const double *was = MAP_FIND(before->split, collective_name(c));
        const double *is = MAP_FIND(after->split, collective_name(c));
        if (was && is)
            APPEND(gains.by_collective, {collective_name(c), *was, *is});
    }
    return gains;
}

static void note_library_limits(const study *s)
{
    bool called[COLLSIM_COLLECTIVES];

    for (int c = 0; c < COLLSIM_COLLECTIVES; c++)
        called[c] = s->program->summary->collectives[c];
    target_note_limits(&s->question->target, called, &s->result->header.notes);
}

/* The rules that were found are confirmed by a replay of their own, beside Open MPI's choices. */
static bool add_optimized(const study *s, GError **error)
{
    replay_question *q = s->question;
    optimization question = {s->program, s->machines->pdata[0], &q->use, &q->rules,
                             .target = &q->target};
    g_autoptr(GPtrArray) cells = cells_new();
    selection by_rules = selection_auto(), open_mpi;
    optimum found;

    state_model_errors(&s->result->header, q->model_error);
    question.model_error = *s->result->header.platform->model_error;
    target_add_job(&q->target, question.machine->topology);
    note_library_limits(s);
    if (!optimize(&question, s->setup, q->optimized, &found, error))
        return false;
    for (int c = 0; c < COLLSIM_COLLECTIVES; c++)
        open_mpi.choices[c] = target_fallback(
            q->target.library == FOR_OPENMPI ? &q->target : &(target){.library = FOR_OPENMPI}, c);

    const cell *before = program_replay(s->program, cells, question.machine, &open_mpi, NULL);
    const cell *after =
        program_replay(s->program, cells, question.machine, &by_rules, q->optimized);
    if (!pool_run(cells, &s->setup->pool, error) || !cell_succeeded(before, error) ||
        !cell_succeeded(after, error))
        return false;
    APPEND(s->result->results,
           row_of(s, before, q->what_ifs.at, open_mpi.choices->algorithm->name));
    APPEND(s->result->results, row_of(s, after, q->what_ifs.at, "optimized"));
    s->result->optimized = KEEP(
        optimized_rules, describe_gains(before->result.replay, after->result.replay, q->optimized));
    s->result->optimized->found = KEEP(optimum, found);
    return true;
}

static int by_seconds(const void *a, const void *b)
{
    const replay_row *x = a, *y = b;
    return (x->profile.seconds > y->profile.seconds) - (x->profile.seconds < y->profile.seconds);
}

static void add_candidates(const study *s, const what_if *change)
{
    replay_row_list tried = {0};

    FOR_EACH (v, s->variants)
        if (v->tried && v->change == change)
            add_candidate(s, v, &tried);
    SORT(tried, by_seconds);
    FOR_EACH (row, tried)
        APPEND(s->result->results, *row);
}

static bool collect(const study *s, GError **error)
{
    FOR_EACH (v, s->variants)
        if (!v->tried && !add_run(s, v, error))
            return false;
    if (s->question->optimized && !add_optimized(s, error))
        return false;
    FOR_EACH (change, s->question->what_ifs)
        add_candidates(s, change);
    return true;
}

/* Whether a collective that the program calls is given an algorithm of this name. */
static bool is_called_for(const study *s, const char *name)
{
    for (int c = 0; c < COLLSIM_COLLECTIVES; c++)
        if (s->program->summary->collectives[c] &&
            strcmp(s->question->use.choices[c].algorithm->name, name) == 0)
            return true;
    return false;
}

/* A choice for a collective that the program never calls is most likely a mistake. */
static bool check_relevance(const study *s, GError **error)
{
    const replay_question *q = s->question;

    for (int c = 0; c < COLLSIM_COLLECTIVES; c++) {
        if (s->program->summary->collectives[c])
            continue;
        if (q->candidates.count && (int)q->candidates.at->choice.algorithm->collective == c)
            return fault_at(error, q->path, 0,
                            "has no %s to compare; without --compare, the report lists its "
                            "collectives",
                            collective_name(c));
        if (selection_names(&q->use, c) && !is_called_for(s, q->use.choices[c].algorithm->name))
            note_add(&s->result->header.notes,
                     "the trace has no %s, so choosing its algorithm changes nothing",
                     collective_name(c));
    }
    return true;
}

/* Proves the plugins that may come to be used; a search for rules may try any. */
static bool verify_choices(const study *s, GError **error)
{
    const replay_question *q = s->question;
    choice_list choices = {0};

    for (int c = 0; c < COLLSIM_COLLECTIVES; c++)
        APPEND(choices, q->use.choices[c]);
    FOR_EACH (tried, q->candidates)
        APPEND(choices, tried->choice);
    for (int i = 0; i < q->rules.count; i++)
        APPEND(choices, q->rules.list[i].choice);
    for (int c = 0; q->optimized && c < COLLSIM_COLLECTIVES; c++)
        for (const collsim_algorithm *a = NULL; (a = catalogue_next(c, a));)
            APPEND(choices, choice_default(a));
    FOR_EACH (c, choices)
        if (s->program->summary->collectives[c->algorithm->collective] &&
            !plugin_verify_for_trace(&s->result->header.notes, c, s->program->trace, error))
            return false;
    return true;
}

static void plan_cell(study *s, const machine *m, variant v)
{
    selection use = s->question->use;

    if (v.tried)
        use.choices[v.tried->choice.algorithm->collective] = v.tried->choice;
    v.cell = program_replay(s->program, s->cells, m, &use, &s->question->rules);
    APPEND(s->variants, v);
}

static bool plan_machine(study *s, const platform *where, const what_if *change, GError **error)
{
    setup changed = what_if_setup(change, s->setup);
    machine *m = machine_new(&changed, where, trace_ranks(s->program->trace), error);

    if (!m)
        return false;
    g_ptr_array_add(s->machines, m);
    plan_cell(s, m, (variant){.change = change});
    FOR_EACH (tried, s->question->candidates)
        if (candidate_suits(tried, m->platform))
            plan_cell(s, m, (variant){.change = change, .tried = tried});
    return true;
}

static bool plan_all(study *s, GError **error)
{
    for (unsigned i = 0; i < s->setup->platforms->len; i++)
        FOR_EACH (change, s->question->what_ifs)
            if (!plan_machine(s, s->setup->platforms->pdata[i], change, error))
                return false;
    return true;
}

static string_list axes_of(const replay_question *q, const setup *s)
{
    string_list axes = {0};

    if (s->platforms->len > 1)
        axis_add(&axes, "platform");
    what_ifs_add_axes(q->what_ifs, &axes);
    if (q->candidates.count)
        axis_add(&axes, "algorithm");
    candidates_add_axes(q->candidates, &axes);
    return axes;
}

static bool explain_first(const study *s, GError **error)
{
    const replay_row *row = s->result->results.at;
    subject first = {s->cells->pdata[0],
                     {row->label, .platform = row->platform, .ranks = row->ranks,
                      .seconds = row->profile.seconds},
                     .shortcuts = false};

    return why_explain((subject_list){&first, 1, 1}, s->setup, &s->result->why, error);
}

/* A program on GPUs more often calls NCCL than MPI, but a trace does not say which. */
static void note_nccl(const replay_question *q, const setup *s, string_list *notes)
{
    bool chosen = q->rules.count || q->candidates.count || q->optimized;

    for (int c = 0; c < COLLSIM_COLLECTIVES; c++)
        chosen = chosen || selection_names(&q->use, c);
    for (unsigned i = 0; !chosen && i < s->platforms->len; i++)
        if (((const platform *)s->platforms->pdata[i])->gpus.count)
            note_add(notes, "the collectives are MPI's; for NCCL's, add --use nccl/default");
}

replay_result *study_replay(replay_question *q, const setup *s, GError **error)
{
    replay_result *result = KEEP(replay_result, {.header = result_header_new("replay", s)});
    g_autoptr(differences) from_first = differences_new();
    g_autoptr(GPtrArray) machines = g_ptr_array_new_with_free_func((GDestroyNotify)machine_free);
    g_autoptr(GPtrArray) cells = cells_new();
    g_auto(program) traced = {.path = q->path, .reading = q->reading};

    if (!program_open(&traced, &result->header.notes, error) ||
        (s->pool.cache && !(traced.digest = files_digest(trace_files(traced.trace), error))))
        return NULL;

    g_autoptr(readings) others = readings_new(&traced);
    study state = {q, s, &traced, result, from_first, machines, cells, {0}, others};

    result->settings.rules = q->rules.count ? keep_block(rules_to_text(&q->rules, NULL)) : NULL;
    result->settings.algorithms = q->algorithms;
    result->axes = KEEP(string_list, axes_of(q, s));
    result->trace = traced.facts;
    note_nccl(q, s, &result->header.notes);
    if (traced.facts.frozen)
        note_add(
            &result->header.notes,
            "choices that depend on timing (wildcard receives, MPI_Waitany, MPI_Test) are "
            "frozen as they were recorded: %s; on another machine the program may choose otherwise",
            format_count(traced.facts.frozen).text);
    if (!check_relevance(&state, error) || !verify_choices(&state, error) ||
        !plan_all(&state, error) || !pool_run(cells, &s->pool, error) || !collect(&state, error) ||
        !weigh_readings(&state, error) || !differences_find(from_first, &s->pool, error) ||
        !explain_first(&state, error))
        return NULL;
    result->answer = replay_answer(result);
    return result;
}
