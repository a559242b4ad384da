#include "study/tune/tune.h"

#include "base/format.h"
#include "schedule/collective.h"
#include "study/result/untyped.h"
#include "study/tune/space.h"
#include "study/tune/summary.h"

void tuning_clear(tuning *question)
{
    g_clear_pointer(&question->ranks, g_array_unref);
    g_clear_pointer(&question->sizes, g_array_unref);
}

typedef struct {
    const tuning *question;
    GArray *ranks;
    GPtrArray *machines; /* [index into ranks] */
    GPtrArray *columns;  /* by collective, and then by ranks */
} plan;

static void add_columns(const plan *p, column model)
{
    const tuning *q = p->question;
    g_autoptr(GArray) sizes =
        q->sizes ? g_array_ref(q->sizes) : space_usual_sizes(&q->target, model.collective);

    for (unsigned i = 0; i < p->ranks->len; i++) {
        model.machine = p->machines->pdata[i];
        model.ranks = space_ranks_around(p->ranks, i);
        g_ptr_array_add(p->columns, column_new(model, sizes));
    }
}

static bool plan_all(const plan *p, const setup *s, GError **error)
{
    const tuning *q = p->question;

    for (unsigned i = 0; i < p->ranks->len; i++) {
        machine *m =
            machine_new(s, s->platforms->pdata[0], (int)g_array_index(p->ranks, int64_t, i), error);
        if (!m)
            return false;
        g_ptr_array_add(p->machines, m);
    }
    for (collsim_collective c = 0; c < COLLSIM_COLLECTIVES; c++) {
        bool scatters = c == COLLSIM_REDUCE_SCATTER;
        if (!q->wanted[c])
            continue;
        add_columns(p, (column){q, c, collective_name(c), .listed = scatters});
        if (scatters && q->target.library == FOR_OPENMPI)
            add_columns(p, (column){q, c, "reduce_scatter_block", .listed = false});
    }
    return true;
}

static bool choose_on_grid(const plan *p, search *s, GError **error)
{
    column **columns = (column **)p->columns->pdata;
    g_autoptr(GPtrArray) points = g_ptr_array_new();

    for (unsigned i = 0; i < p->columns->len; i++) {
        column_enter(columns[i], s);
        g_ptr_array_extend(points, columns[i]->grid, NULL, NULL);
    }
    if (!search_round(s, error) || !search_best(s, points, error))
        return false;
    for (unsigned i = 0; i < p->columns->len; i++)
        column_challenge(columns[i], s);
    if (!search_round(s, error))
        return false;
    for (unsigned i = 0; i < p->columns->len; i++)
        column_choose(columns[i], i % p->ranks->len ? columns[i - 1] : NULL);
    return true;
}

static bool locate_crossovers(const plan *p, search *s, GError **error)
{
    for (;;) {
        g_autoptr(GPtrArray) probes = g_ptr_array_new();

        for (unsigned i = 0; i < p->columns->len; i++)
            column_probe(p->columns->pdata[i], probes);
        if (probes->len == 0)
            return true;
        if (!search_best(s, probes, error))
            return false;
        for (unsigned i = 0; i < p->columns->len; i++)
            column_settle(p->columns->pdata[i]);
    }
}

static void note_sizeless(const plan *p, json_t *result)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (unsigned i = 0; i < p->columns->len; i += p->ranks->len) {
        const column *c = p->columns->pdata[i];
        if (c->grid->len > 1 && !target_sees_size(&p->question->target, c->collective))
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", c->name);
    }
    if (names->len)
        result_note(result,
                    "%s: this file's rules cannot depend on the size, so each rank count gets the "
                    "algorithm with the best mean over the sizes",
                    names->str);
}

/* Nothing else keeps a segment from being short, so the gain from one is as good as that figure. */
static void note_assumed_overhead(const platform *where, const rules *found, json_t *result)
{
    const char *assumed = g_tree_lookup(where->settings, ASSUMED_PROPERTY);

    for (int i = 0; assumed && strstr(assumed, "send overhead") && i < found->count; i++)
        if (choice_segment(&found->list[i].choice))
            result_note(
                result,
                "the segment sizes, and what they gain, rest on a send overhead that %s only "
                "assumes; 'collsim measure' measures it for 'collsim calibrate'",
                where->name);
}

static void note_library_limits(const plan *p, json_t *result)
{
    const tuning *q = p->question;
    const machine *largest = p->machines->pdata[p->machines->len - 1];

    if (q->target.library == FOR_OPENMPI && !q->target.commutative &&
        (q->wanted[COLLSIM_REDUCE] || q->wanted[COLLSIM_ALLREDUCE] ||
         q->wanted[COLLSIM_REDUCE_SCATTER]))
        result_note(result,
                    "Open MPI's rings and most of its reduce trees are left out, since they "
                    "give wrong results for an operator that does not commute; if yours all "
                    "do, as MPI's own do, add --commutative");
    if (q->target.library == FOR_MPICH && largest->ranks_per_node > 1)
        result_note(result,
                    "the file turns off MPICH's collectives over shared memory, which are not "
                    "modelled and may be faster; time your program with and without it");
}

static void describe_search(const plan *p, const search *s, json_t *result)
{
    json_int_t candidates = 0;

    for (unsigned i = 0; i < p->columns->len; i++) {
        const column *c = p->columns->pdata[i];
        for (unsigned k = 0; k < c->points->len; k++) {
            const point *at = c->points->pdata[k];
            candidates += at->contenders->len;
            string_list notes = {0};
            note_extrapolation(&notes, c->machine->platform, at->bytes);
            result_notes(result, notes);
            if (at->skipped)
                result_note(result,
                            "%s: candidates of over %s messages are left out; --force tries them",
                            c->name, format_count((int64_t)at->max_messages).text);
        }
    }
    json_object_set_new(result, "search",
                        json_pack("{sI si si si}", "candidates", candidates, "simulated",
                                  s->simulated, "stopped", s->stopped, "failed", s->failed));
}

static json_t *begin_result(const tuning *q, const setup *s)
{
    json_t *result = result_new("tune", s);

    result_set(result, "for", json_string(library_names[q->target.library]));
    result_set(result, "commutative", json_boolean(q->target.commutative));
    result_set(result, "tolerance", json_real(q->tolerance));
    result_set(result, "exhaustive", json_boolean(q->exhaustive));
    json_object_update_new(result, json_pack("{s[] s[]}", "rules", "gains"));
    return result;
}

json_t *study_tune(const tuning *question, const setup *set_up, rules *found, GError **error)
{
    g_autoptr(json_t) result = begin_result(question, set_up);
    g_autoptr(GArray) ranks = space_ranks(question->ranks);
    g_autoptr(GPtrArray) machines = g_ptr_array_new_with_free_func((GDestroyNotify)machine_free);
    g_autoptr(GPtrArray) columns = g_ptr_array_new_with_free_func((GDestroyNotify)column_free);
    g_auto(search) s = search_new(set_up, result, question->tolerance, question->exhaustive);
    plan p = {question, ranks, machines, columns};

    if (!plan_all(&p, set_up, error) || !choose_on_grid(&p, &s, error) ||
        !locate_crossovers(&p, &s, error))
        return NULL;
    describe_search(&p, &s, result);
    for (unsigned first = 0; first < columns->len; first += ranks->len)
        summarise_columns((column **)columns->pdata + first, ranks->len, result, found);
    note_sizeless(&p, result);
    note_library_limits(&p, result);
    note_assumed_overhead(set_up->platforms->pdata[0], found, result);
    return g_steal_pointer(&result);
}
