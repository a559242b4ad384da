#include "study/tune/tune.h"

#include "base/format.h"
#include "study/tune/rank_ranges.h"
#include "study/tune/space.h"
#include "study/tune/summary.h"

#include <math.h>

/* Columns are searched together if their efforts are within this factor. */
#define EFFORT_SPREAD 4

/* Times that differ by less differ by rounding. */
#define ROUNDING 1e-9

static bool add_machines(const tuning *q, const setup *s, int64_t_list counts, GPtrArray *machines,
                         GError **error)
{
    const platform *p = s->platforms->pdata[0];
    placement_options how = s->placement;

    how.full_nodes = true;
    FOR_EACH (count, counts) {
        g_autoptr(placement) where = q->by_nodes ? placement_on_nodes(p, (int)*count, &how, error)
                                                 : placement_new(p, (int)*count, &how, error);
        if (!where)
            return false;
        g_ptr_array_add(machines, machine_placed(p, where, s->scales, s->local_cost));
    }
    return true;
}

static string describe_layout(const machine *largest, const placement_options *how)
{
    int each = largest->ranks_per_node, cores = 0;
    bool even = largest->ranks == each * (int)largest->spec.hosts.count;

    for (int rank = 0; rank < largest->ranks; rank++)
        cores = MAX(cores, platform_host_at(largest->platform, largest->host_of[rank])->cores);
    return keep_printf("%s%s per node (%s), %s placement%s%s", even ? "" : "up to ",
                       format_plural(each, "rank").text,
                       each == cores ? "full nodes"
                                     : keep_printf("of %s", format_plural(cores, "core").text),
                       placement_orders[how->order], how->hostfile ? " on the hosts of " : "",
                       how->hostfile ? how->hostfile : "");
}

static void add_columns(column_list *columns, column model, int64_t_list counts,
                        const GPtrArray *machines)
{
    int64_t_list ranks = {0};

    for (size_t i = 0; i < counts.count; i++)
        APPEND(ranks, ((machine *)machines->pdata[i])->ranks);
    for (size_t i = 0; i < counts.count; i++) {
        model.machine = machines->pdata[i];
        model.ranks = space_ranks_around(ranks, counts, i);
        APPEND(*columns, model);
    }
}

/* By collective, and then by ranks. There is a machine for each count. */
static column_list plan_columns(const tuning *q, int64_t_list counts, const GPtrArray *machines,
                                double min_gain)
{
    column_list columns = {0};

    for (collsim_collective c = 0; c < COLLSIM_COLLECTIVES; c++) {
        bool scatters = c == COLLSIM_REDUCE_SCATTER;
        if (!q->wanted[c])
            continue;
        add_columns(&columns, (column){q, c, collective_name(c), .listed = scatters}, counts,
                    machines);
        if (scatters && q->target.library == FOR_OPENMPI)
            add_columns(&columns, (column){q, c, "reduce_scatter_block", .listed = false}, counts,
                        machines);
    }
    FOR_EACH (c, columns) {
        c->previous = c->machine == columns.at->machine ? NULL : c - 1;
        column_plan(c, min_gain);
    }
    return columns;
}

/* Updates the progress, and returns the least effort among the columns that are not done. */
static double take_stock(column_list columns, study_progress *progress)
{
    double least = INFINITY, effort = 0, spent = 0;
    size_t done = 0;

    FOR_EACH (c, columns) {
        least = c->stage == COLUMN_DONE ? least : fmin(least, c->effort);
        done += c->stage == COLUMN_DONE;
        effort += c->effort;
        spent += c->effort * c->share;
    }
    progress->share = spent / effort;
    progress->text =
        keep_printf("%zu of %zu pairs of collective and ranks tuned", done, columns.count);
    return least;
}

/* The cheapest columns go first, so that an interrupt finds most of them settled. Under Slurm all
 * go together, since every round waits in the queue. */
static bool search_columns(column_list columns, search *s, pool_options pool, GError **error)
{
    study_progress progress = {.began = g_get_monotonic_time()};

    pool.progress = &progress;
    for (double least; isfinite(least = take_stock(columns, &progress));) {
        FOR_EACH (c, columns)
            if (pool.slurm.wanted || c->effort <= EFFORT_SPREAD * least)
                column_advance(c, s);
        take_stock(columns, &progress);
        if (!search_round(s, &pool, error))
            return false;
    }
    return true;
}

static void describe_search(const column *c, tune_result *result)
{
    string_list *notes = &result->header.notes;

    FOR_EACH (p, c->points) {
        result->search.candidates += (int64_t)(*p)->schedules.count;
        note_extrapolation(notes, c->machine->platform, (*p)->bytes);
        FOR_EACH (t, (*p)->schedules)
            if ((*t)->failure)
                note_add(notes, "%s failed, and is left out: %s", describe_simulation(*p, *t),
                         (*t)->failure);
        if (!(*p)->fallback || !(*p)->fallback->timed)
            note_add(notes, "the default of %s could not be timed in some cases, and is kept there",
                     c->name);
    }
}

/* Summarises the columns that have rules: after an interrupt, those with the fewest ranks. Returns
 * what they cover, in words. */
static string_list summarise(column_list columns, size_t per_collective, tune_result *result,
                             rules *found)
{
    string_list covered = {0};

    for (column *c = columns.at; c < columns.at + columns.count; c += per_collective) {
        size_t settled = 0;

        for (; settled < per_collective && c[settled].stage >= COLUMN_REFINING; settled++)
            describe_search(&c[settled], result);
        if (settled == 0)
            continue;

        const column *last = &c[settled - 1];
        summarise_columns(c, settled, result, found);
        APPEND(covered, keep_printf("%s on %s%s", c->name,
                                    c == last ? "" : keep_printf("%d to ", c->machine->ranks),
                                    format_plural(last->machine->ranks, "rank").text));
    }
    return covered;
}

static void note_sizeless(column_list columns, string_list *notes)
{
    string_list names = {0};

    FOR_EACH (c, columns)
        if (!c->previous && c->collective != COLLSIM_BARRIER &&
            !target_sees_size(&c->question->target, c->collective))
            APPEND(names, c->name);
    if (names.count)
        note_add(notes,
                 "this library's rules for %s cannot depend on the message size, so an algorithm "
                 "replaces the default only if it is at least as fast at every size that was tuned",
                 join_strings(names, ", "));
}

/* Only the send overhead makes short segments slow, so a tuned segment size is only as reliable as
 * that parameter. */
static void note_assumed_overhead(const platform *where, const rules *found, string_list *notes)
{
    const char *assumed = platform_setting(where, ASSUMED_PROPERTY);

    for (int i = 0; assumed && strstr(assumed, "send overhead") && i < found->count; i++)
        if (choice_segment(&found->list[i].choice))
            note_add(notes,
                     "the best segment sizes depend on the send overhead, which %s only assumes; "
                     "to measure it, run 'collsim measure' and calibrate again",
                     where->name);
}

static void note_library_limits(const tuning *q, const machine *largest, string_list *notes)
{
    target_note_limits(&q->target, q->wanted, notes);
    if (q->target.library == FOR_OPENMPI && !q->target.commutative &&
        (q->wanted[COLLSIM_REDUCE] || q->wanted[COLLSIM_ALLREDUCE] ||
         q->wanted[COLLSIM_REDUCE_SCATTER]))
        note_add(notes, "Open MPI's rings and most of its reduce trees are left out, since they "
                        "give wrong results for an operator that does not commute; if yours all "
                        "do, as MPI's own do, add --commutative");
    if (q->target.library == FOR_MPICH && largest->ranks_per_node > 1)
        note_add(notes, "some builds of MPICH have collectives over shared memory, which are not "
                        "modelled and may be faster; time your program with and without the file");
}

tune_result *study_tune(tuning *q, const setup *s, rules *found, GError **error)
{
    tune_result *result =
        KEEP(tune_result, {result_header_new("tune", s),
                           .settings = {library_names[q->target.library], q->target.commutative,
                                        q->tolerance, .exhaustive = q->exhaustive}});
    string_list *notes = &result->header.notes;
    g_autoptr(GPtrArray) machines = g_ptr_array_new_with_free_func((GDestroyNotify)machine_free);
    g_autoptr(GError) cause = NULL;
    int64_t_list counts = space_counts(q->counts);

    if (!add_machines(q, s, counts, machines, error))
        return NULL;
    for (unsigned i = 0; i < machines->len; i++)
        target_add_job(&q->target, ((machine *)machines->pdata[i])->topology);
    state_model_errors(&result->header, q->model_error);

    const machine *largest = machines->pdata[machines->len - 1];
    double min_gain = fmax(*result->header.platform->model_error, q->tolerance);
    column_list columns = plan_columns(q, counts, machines, fmax(min_gain, ROUNDING));
    search all = {q, .counts = &result->search};
    if (!search_columns(columns, &all, s->pool, &cause) ||
        !rank_ranges_check(columns, &all, s, &cause)) {
        if (cause->code != FAULT_INTERRUPTED) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return NULL;
        }
        rank_ranges_give_up(columns);
    }

    string_list covered = summarise(columns, counts.count, result, found);
    if (covered.count == 0) {
        fault_set(error, FAULT_INTERRUPTED, "no case was finished yet, so there are no rules");
        return NULL;
    }
    result->interrupted = cause ? join_strings(covered, ", ") : NULL;
    result->settings.same_datatypes = KEEP(bool, q->target.same_datatypes);
    result->settings.min_gain = KEEP(double, min_gain);
    result->settings.layout = describe_layout(largest, &s->placement);
    if (largest->spec.hosts.count == 1 && largest->ranks > 1 && !q->by_nodes &&
        !s->placement.ranks_per_node)
        note_add(notes, "all ranks fit on one node, so the network plays no part; to spread them, "
                        "give --nodes or --ranks-per-node");
    note_sizeless(columns, notes);
    note_library_limits(q, largest, notes);
    note_assumed_overhead(largest->platform, found, notes);
    return result;
}
