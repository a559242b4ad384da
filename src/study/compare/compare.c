#include "study/compare/compare.h"

#include "base/format.h"
#include "schedule/call.h"
#include "schedule/collective.h"
#include "schedule/cost.h"
#include "study/compare/answer.h"
#include "study/compare/cases.h"
#include "study/compare/ranking.h"
#include "study/plugin_verify.h"
#include "study/timed_call.h"

enum {
    MAX_CELLS = 1000000,
    MAX_EXPLAINED = 6
};

/* The sizes of a question that names none. A simulation's work grows with the ranks and with their
 * buffers, so many ranks get every other size, and the sizes stop at a limit on all buffers. */
enum {
    SMALLEST_DEFAULT_SIZE = 16,
    LARGEST_DEFAULT_SIZE = 16 << 20,
    DEFAULT_SIZE_FACTOR = 16,
    LARGER_ON_GPUS = 64,
    MANY_RANKS = 1024
};
#define MAX_DEFAULT_BUFFERS 0x1p34

/* A machine of the sweep. */
typedef struct {
    const machine *machine;
    sweep_fields fields;
    uint32_t seed;
} site;

PLAIN_LIST(site_list, site)

typedef struct {
    const comparison *question;
    compare_result *result;
    GPtrArray *machines;
    site_list sites;
    GPtrArray *cells; /* of each simulated row: one, and then one for each draw of the skew */
} plan;

/* ---- Planning -------------------------------------------------------------------------------- */

static bool all_have_gpus(const setup *s)
{
    for (unsigned i = 0; i < s->platforms->len; i++)
        if (!((const platform *)s->platforms->pdata[i])->gpus.count)
            return false;
    return true;
}

static int64_t_list sizes_of(const comparison *q, const setup *s, collsim_collective collective)
{
    double ranks = (double)q->ranks.at[q->ranks.count - 1];
    double buffers = is_of_one_vector(collective) ? ranks : ranks * ranks;
    int factor = DEFAULT_SIZE_FACTOR * (ranks > MANY_RANKS ? DEFAULT_SIZE_FACTOR : 1);
    int64_t scale = all_have_gpus(s) ? LARGER_ON_GPUS : 1;
    int64_t_list sizes = {0};

    if (collective == COLLSIM_BARRIER)
        return (int64_t_list){KEEP(int64_t, 0), 1, 1};
    if (q->sizes.count)
        return q->sizes;
    for (int64_t size = scale * SMALLEST_DEFAULT_SIZE; size <= scale * LARGEST_DEFAULT_SIZE;
         size *= factor)
        if (!sizes.count || buffers * (double)size <= MAX_DEFAULT_BUFFERS)
            APPEND(sizes, size);
    return sizes;
}

static bool check_cell_count(const comparison *q, const setup *s, GError **error)
{
    double cells = 0;

    FOR_EACH (collective, q->collectives)
        cells += (double)candidates_of(q->candidates, *collective).count *
                 (double)sizes_of(q, s, *collective).count;
    cells *= (double)s->platforms->len * (double)q->ranks.count *
             (double)MAX(q->ranks_per_node.count, 1) * (double)q->what_ifs.count *
             (1 + q->skew.draws);
    return cells <= MAX_CELLS ||
           fault_set(error, FAULT_INPUT,
                     "this asks for %.0f simulations, and the limit is %s; name fewer ranks, "
                     "sizes, algorithms or what-ifs",
                     cells, format_count(MAX_CELLS).text);
}

/* Adds the machine as it is, and under each what-if. */
static bool add_sites(plan *p, const setup *s, const platform *where, int ranks, GError **error)
{
    what_if_list all = p->question->what_ifs;

    FOR_EACH (w, all) {
        setup changed = what_if_setup(w, s);
        machine *m = machine_new(&changed, where, ranks, error);

        if (!m)
            return false;
        g_ptr_array_add(p->machines, m);
        APPEND(p->sites, {m, what_if_fields(all, w, s, m), changed.placement.seed});
    }
    return true;
}

/* Several numbers for each node may give one placement, as 8 and 16 do for 8 ranks. */
static bool add_placements(plan *p, const setup *s, const platform *where, int ranks,
                           GError **error)
{
    const comparison *q = p->question;
    int fullest = 0;

    if (q->ranks_per_node.count < 2)
        return add_sites(p, s, where, ranks, error);
    FOR_EACH (count, q->ranks_per_node) {
        size_t first = p->sites.count;
        setup placed = *s;

        placed.placement.ranks_per_node = (int)*count;
        if (!add_sites(p, &placed, where, ranks, error))
            return false;
        if (p->sites.at[first].machine->ranks_per_node == fullest)
            p->sites.count = first;
        else
            fullest = p->sites.at[first].machine->ranks_per_node;
    }
    return true;
}

static bool plan_sites(plan *p, const setup *s, GError **error)
{
    const comparison *q = p->question;

    if (q->root >= q->ranks.at[0])
        return fault_set(error, FAULT_INPUT, "--root %d is not among %s, which count from 0",
                         q->root, format_plural(q->ranks.at[0], "rank").text);
    for (unsigned i = 0; i < s->platforms->len; i++)
        FOR_EACH (ranks, q->ranks)
            if (!add_placements(p, s, s->platforms->pdata[i], (int)*ranks, error))
                return false;
    return true;
}

static void plan_row(plan *p, const site *at, const collsim_call *call, const candidate *c)
{
    const machine *m = at->machine;
    const skew *late = &p->question->skew;
    compare_row *row =
        APPEND(p->result->results,
               {call->collective, keep_string(c->label), m->ranks, m->ranks_per_node,
                call_bytes(call), .platform = keep_string(m->platform->name), .swept = at->fields});
    choice ran;
    cost expected;
    problem why;
    collsim_call own = *call;

    candidate_describe(c, &row->swept);
    own.integers = c->named && choice_needs_integers(&c->choice);
    if (own.integers)
        note_add(&p->result->header.notes,
                 "%s is timed on integers, and serves nothing else: its ranks combine in different "
                 "orders, so they would get different bits of a floating-point result",
                 c->label);
    if (m->platform->gpus.count && !c->choice.algorithm->for_gpus)
        note_add(&p->result->header.notes,
                 "on GPUs, MPI's algorithms are timed as under an ideal GPU-aware MPI, which a "
                 "real one may not reach; -a nccl/default gives what NCCL takes");
    if (!choice_resolve(&c->choice, &own, &ran, &why) ||
        !cost_evaluate(&ran, call, &expected, &why)) {
        row->status = why.kind == PROBLEM_REFUSED ? ROW_NOT_APPLICABLE : ROW_FAILED;
        row->reason = keep_string(why.text);
        return;
    }
    row->ran = keep_string(choice_to_text(&ran).text);
    for (int draw = 0; draw <= late->draws; draw++) {
        cell *added = cells_add_collective(p->cells, m, call, &ran, expected.messages);
        if (!p->question->full)
            cell_allow_shortcuts(added);
        if (draw)
            added->job.collective->skew = KEEP(skew_draw, {late->seconds, at->seed, draw});
    }
}

/* Plans a collective's rows, and verifies the plugins among its candidates for those calls. */
static bool plan_collective(plan *p, const setup *s, collsim_collective collective, GError **error)
{
    const comparison *q = p->question;
    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(test_case));
    candidate_list candidates = candidates_of(q->candidates, collective);
    int64_t_list sizes = sizes_of(q, s, collective);
    int root = collective_of(collective)->rooted ? q->root : 0;

    FOR_EACH (at, p->sites) {
        FOR_EACH (bytes, sizes) {
            call_terms terms = {collective, q->block_form, root, *bytes, q->element_size};
            g_autofree int64_t *listed = NULL;
            collsim_call call = timed_call(&terms, at->machine, &listed);
            test_case asked = test_case_like(&call);

            g_array_append_val(calls, asked);
            note_extrapolation(&p->result->header.notes, at->machine->platform, *bytes);
            FOR_EACH (c, candidates)
                if (candidate_suits(c, at->machine->platform))
                    plan_row(p, at, &call, c);
        }
    }
    FOR_EACH (c, candidates)
        if (!plugin_verify(&p->result->header.notes, &c->choice, calls, NULL, error))
            return false;
    return true;
}

static string_list axes_of(const comparison *q, const setup *s)
{
    size_t values[CASE_AXES] = {
        [AXIS_COLLECTIVE] = q->collectives.count,
        [AXIS_PLATFORM] = s->platforms->len,
        [AXIS_RANKS] = q->ranks.count,
        [AXIS_RANKS_PER_NODE] = q->ranks_per_node.count,
        [AXIS_WHAT_IF] = q->what_ifs.count,
    };
    string_list axes = {0};

    FOR_EACH (collective, q->collectives)
        values[AXIS_BYTES] = MAX(values[AXIS_BYTES], sizes_of(q, s, *collective).count);
    for (case_axis axis = 0; axis < CASE_AXES; axis++)
        if (values[axis] > 1)
            axis_add(&axes, case_axis_name(axis));
    what_ifs_add_axes(q->what_ifs, &axes);
    candidates_add_axes(q->candidates, &axes);
    return axes;
}

/* ---- The result ------------------------------------------------------------------------------ */

/* A row fails if any of its cells has. */
static void fill_row(compare_row *row, cell *const *own, int draws)
{
    skewed_times late = {0};
    time_source simulated = SIMULATED_FULL;

    for (int draw = 0; draw <= draws; draw++) {
        const job_result *r = &own[draw]->result;

        if (r->status != JOB_OK) {
            row->status = ROW_FAILED;
            row->reason = keep_printf("%s%s", draw ? "under skew, " : "", r->reason);
            return;
        }
        simulated = MAX(simulated, r->collective->simulated);
        if (draw) {
            APPEND(late.skewed_draws, r->collective->seconds);
            late.skewed_seconds += r->collective->seconds;
        }
    }
    row->status = ROW_OK;
    row->times = KEEP(collective_times, *own[0]->result.collective);
    row->times->simulated = simulated;

    double rate = bus_bandwidth(row->collective, row->ranks, row->bytes, row->times->seconds);
    if (own[0]->machine->platform->gpus.count && rate > 0)
        row->bus_bandwidth = KEEP(double, rate);
    if (draws)
        row->late = KEEP(skewed_times, {late.skewed_seconds / draws, late.skewed_draws});
}

static void fill_rows(const plan *p)
{
    cell *const *own = (cell **)p->cells->pdata;

    FOR_EACH (row, p->result->results) {
        if (row->ran) {
            fill_row(row, own, p->question->skew.draws);
            own += 1 + p->question->skew.draws;
        }
    }
}

/* The winner, the runner-up and Open MPI's choice, in the last case that has a time. */
static bool is_notable(const compare_row *row, const compare_case *last)
{
    return row >= last->rows && row < last->rows + last->count &&
           (strcmp(row->algorithm, last->winner->algorithm) == 0 ||
            strcmp(row->algorithm, "openmpi/default") == 0 ||
            g_strcmp0(row->algorithm, last->winner->runner_up) == 0);
}

static bool explain(const plan *p, const setup *s, GError **error)
{
    case_list cases = cases_of(p->result);
    const compare_case *last = NULL;
    subject_list chosen = {0};
    unsigned stride = 1 + p->question->skew.draws, simulated = p->cells->len / stride, next = 0;
    bool all = simulated <= MAX_EXPLAINED;

    FOR_EACH (c, cases)
        last = c->winner ? c : last;
    FOR_EACH (row, p->result->results) {
        const cell *timed = row->ran ? p->cells->pdata[stride * next++] : NULL;
        if (!row->times || !(all || (last && is_notable(row, last))))
            continue;
        APPEND(chosen,
               {timed,
                {NULL, collective_name(row->collective), row->algorithm, row->platform, row->ranks,
                 &row->bytes, row->times->seconds, case_conditions(p->result, row, CASE_AXES)},
                !p->question->full});
    }
    if (!all && s->why)
        note_add(&p->result->header.notes,
                 "--why explains %zu of the %s times, from the last case; to choose others, "
                 "narrow -a, -n and -s to at most %d",
                 chosen.count, format_count(simulated).text, MAX_EXPLAINED);
    return why_explain(chosen, s, &p->result->why, error);
}

static compare_settings settings_of(const comparison *q, const setup *s)
{
    const skew *late = &q->skew;
    compare_settings settings = {.algorithms = q->algorithms};
    string_list names = {0};

    FOR_EACH (collective, q->collectives) {
        const collective_info *info = collective_of(*collective);
        bool block_form = q->block_form && *collective == COLLSIM_REDUCE_SCATTER;

        APPEND(names, block_form ? "reduce_scatter_block" : info->name);
        if (info->rooted)
            settings.root = KEEP(int, q->root);
        if (info->reduces)
            settings.element_size = KEEP(int64_t, q->element_size);
    }
    settings.collective = join_strings(names, ",");
    if (late->draws)
        settings.late = KEEP(skew_settings, {late->seconds, late->draws, s->placement.seed});
    return settings;
}

compare_result *study_compare(const comparison *question, const setup *s, GError **error)
{
    compare_result *result =
        KEEP(compare_result, {result_header_new("compare", s), .settings = settings_of(question, s),
                              .axes = KEEP(string_list, axes_of(question, s))});
    g_autoptr(GPtrArray) machines = g_ptr_array_new_with_free_func((GDestroyNotify)machine_free);
    g_autoptr(GPtrArray) cells = cells_new();
    plan p = {question, result, machines, .cells = cells};

    state_model_errors(&result->header, question->model_error);
    if (!check_cell_count(question, s, error) || !plan_sites(&p, s, error))
        return NULL;
    FOR_EACH (collective, question->collectives)
        if (!plan_collective(&p, s, *collective, error))
            return NULL;
    if (!pool_run(cells, &s->pool, error))
        return NULL;
    fill_rows(&p);
    rank_comparison(result, question->candidates);
    result->answer = compare_answer(result);
    return explain(&p, s, error) ? result : NULL;
}
