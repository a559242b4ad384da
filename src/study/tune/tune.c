#include "study/tune/tune.h"

#include "base/format.h"
#include "study/tune/space.h"
#include "study/tune/summary.h"

static void add_columns(column_list *columns, column model, int64_t_list ranks,
                        const GPtrArray *machines)
{
    for (size_t i = 0; i < ranks.count; i++) {
        model.machine = machines->pdata[i];
        model.ranks = space_ranks_around(ranks, i);
        APPEND(*columns, model);
    }
}

/* By collective, and then by ranks. There is a machine for each rank count. */
static column_list plan_columns(const tuning *q, int64_t_list ranks, const GPtrArray *machines)
{
    column_list columns = {0};

    for (collsim_collective c = 0; c < COLLSIM_COLLECTIVES; c++) {
        bool scatters = c == COLLSIM_REDUCE_SCATTER;
        if (!q->wanted[c])
            continue;
        add_columns(&columns, (column){q, c, collective_name(c), .listed = scatters}, ranks,
                    machines);
        if (scatters && q->target.library == FOR_OPENMPI)
            add_columns(&columns, (column){q, c, "reduce_scatter_block", .listed = false}, ranks,
                        machines);
    }
    return columns;
}

static bool choose_on_grid(column_list columns, search *s, GError **error)
{
    point_list points = {0};

    FOR_EACH (c, columns) {
        column_start(c, s);
        FOR_EACH (p, c->grid)
            APPEND(points, *p);
    }
    if (!search_round(s, error) || !search_best(s, points, error))
        return false;
    FOR_EACH (c, columns)
        column_time_finalists(c, s);
    if (!search_round(s, error))
        return false;
    FOR_EACH (c, columns)
        column_choose(c, c->machine == columns.at->machine ? NULL : c - 1);
    return true;
}

static bool locate_crossovers(column_list columns, search *s, GError **error)
{
    for (;;) {
        point_list midpoints = {0};

        FOR_EACH (c, columns)
            column_bisect(c, &midpoints);
        if (midpoints.count == 0)
            return true;
        if (!search_best(s, midpoints, error))
            return false;
        FOR_EACH (c, columns)
            column_choose_midpoints(c);
    }
}

static void describe_search(const column *c, tune_result *result)
{
    FOR_EACH (p, c->points) {
        result->search.candidates += (int64_t)(*p)->schedules.count;
        note_extrapolation(&result->header.notes, c->machine->platform, (*p)->bytes);
        if ((*p)->skipped)
            note_add(&result->header.notes,
                     "%s: candidates of over %s messages are left out; --force tries them", c->name,
                     format_count((int64_t)(*p)->max_messages).text);
    }
}

static void note_sizeless(column_list columns, string_list *notes)
{
    string_list names = {0};

    FOR_EACH (c, columns)
        if (c->machine == columns.at->machine && c->grid.count > 1 &&
            !target_sees_size(&c->question->target, c->collective))
            APPEND(names, c->name);
    if (names.count)
        note_add(notes,
                 "%s: this file's rules cannot depend on the size, so each rank count gets the "
                 "algorithm with the best mean over the sizes",
                 join_strings(names, ", "));
}

/* Only the send overhead makes short segments slow, so a segment size is no better than that
 * figure. */
static void note_assumed_overhead(const platform *where, const rules *found, string_list *notes)
{
    const char *assumed = g_tree_lookup(where->settings, ASSUMED_PROPERTY);

    for (int i = 0; assumed && strstr(assumed, "send overhead") && i < found->count; i++)
        if (choice_segment(&found->list[i].choice))
            note_add(notes,
                     "the segment sizes, and what they gain, rest on a send overhead that %s only "
                     "assumes; 'collsim measure' measures it for 'collsim calibrate'",
                     where->name);
}

static void note_library_limits(const tuning *q, const machine *largest, string_list *notes)
{
    if (q->target.library == FOR_OPENMPI && !q->target.commutative &&
        (q->wanted[COLLSIM_REDUCE] || q->wanted[COLLSIM_ALLREDUCE] ||
         q->wanted[COLLSIM_REDUCE_SCATTER]))
        note_add(notes, "Open MPI's rings and most of its reduce trees are left out, since they "
                        "give wrong results for an operator that does not commute; if yours all "
                        "do, as MPI's own do, add --commutative");
    if (q->target.library == FOR_MPICH && largest->ranks_per_node > 1)
        note_add(notes, "the file turns off MPICH's collectives over shared memory, which are not "
                        "modelled and may be faster; time your program with and without it");
}

tune_result *study_tune(const tuning *q, const setup *s, rules *found, GError **error)
{
    tune_result *result =
        KEEP(tune_result, {result_header_new("tune", s),
                           .settings = {library_names[q->target.library], q->target.commutative,
                                        q->tolerance, q->exhaustive}});
    g_autoptr(GPtrArray) machines = g_ptr_array_new_with_free_func((GDestroyNotify)machine_free);
    int64_t_list ranks = space_ranks(q->ranks);
    search state = {q, s, result, {0}};

    FOR_EACH (count, ranks) {
        machine *m = machine_new(s, s->platforms->pdata[0], (int)*count, error);
        if (!m)
            return NULL;
        g_ptr_array_add(machines, m);
    }

    column_list columns = plan_columns(q, ranks, machines);
    if (!choose_on_grid(columns, &state, error) || !locate_crossovers(columns, &state, error))
        return NULL;
    FOR_EACH (c, columns)
        describe_search(c, result);
    for (size_t first = 0; first < columns.count; first += ranks.count)
        summarise_columns(&columns.at[first], ranks.count, result, found);
    note_sizeless(columns, &result->header.notes);
    note_library_limits(q, machines->pdata[machines->len - 1], &result->header.notes);
    note_assumed_overhead(s->platforms->pdata[0], found, &result->header.notes);
    return result;
}
