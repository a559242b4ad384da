#include "study/grid/grids.h"

#include "base/format.h"
#include "study/result/untyped.h"

#include <unistd.h>

enum {
    MAX_GRID_RANKS = 1 << 22
};

struct grid_study {
    const setup *setup;
    bool execute;
    double threshold;
    json_t *result;
    GHashTable *machines; /* by platform and ranks */
    GPtrArray *cells;
    GPtrArray *rows; /* [cell] */
};

grid_study *grid_study_new(const char *kind, const setup *s, bool execute, double threshold)
{
    grid_study *study = g_new(grid_study, 1);

    *study = (grid_study){
        .setup = s,
        .execute = execute,
        .threshold = threshold,
        .result = result_new(kind, s),
        .machines =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)machine_free),
        .cells = cells_new(),
        .rows = g_ptr_array_new(),
    };
    result_set(study->result, "execute", json_boolean(execute));
    return study;
}

json_t *grid_study_result(const grid_study *study)
{
    return study->result;
}

static const machine *machine_for(grid_study *study, unsigned index, int64_t ranks, GError **error)
{
    g_autofree char *key = g_strdup_printf("%u %" G_GINT64_FORMAT, index, ranks);
    machine *m = g_hash_table_lookup(study->machines, key);

    if (ranks > MAX_GRID_RANKS)
        fault_set(error, FAULT_INPUT, "collsim simulates at most %s ranks",
                  format_count(MAX_GRID_RANKS).text);
    else if (!m && (m = machine_new(study->setup, study->setup->platforms->pdata[index], (int)ranks,
                                    error)))
        g_hash_table_insert(study->machines, g_steal_pointer(&key), m);
    return m;
}

static void set_status(json_t *row, const char *status, json_t *reason)
{
    json_object_set_new(row, "status", json_string(status));
    json_object_set_new(row, "reason", reason);
}

static bool fits_in_memory(double bytes)
{
    return 2 * bytes < (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
}

static void add_row(grid_study *study, unsigned index, const grid_case *c)
{
    const platform *p = study->setup->platforms->pdata[index];
    int64_t ranks = integer_field(c->row, "p") * integer_field(c->row, "q");
    g_autoptr(GError) too_large = NULL;
    const machine *m = machine_for(study, index, ranks, &too_large);
    json_t *row = json_copy(c->row);

    result_add(study->result, row);
    json_object_set_new(row, "platform", json_text(p->name));
    json_object_set_new(row, "ranks", json_integer(ranks));
    json_object_set_new(row, "flops", json_real(c->flops));
    if (!m || c->refusal) {
        set_status(row, "not-applicable", json_text(m ? c->refusal : too_large->message));
        return;
    }
    json_object_set_new(row, "ranks_per_node", json_integer(m->ranks_per_node));
    if (c->excess) {
        set_status(row, "skipped", json_string(c->excess));
        return;
    }
    if (study->execute && !fits_in_memory(c->bytes)) {
        set_status(row, "skipped",
                   json_sprintf("--execute would hold %s of matrices, over half of this computer's "
                                "memory; use a smaller --n",
                                format_bytes((int64_t)c->bytes).text));
        return;
    }
    cells_add(study->cells, m, c->job, c->messages);
    g_ptr_array_add(study->rows, row);
}

void grid_study_add(grid_study *study, grid_case c)
{
    for (unsigned i = 0; i < study->setup->platforms->len; i++)
        add_row(study, i, &c);
    json_decref(c.row);
}

static void complete_row(const grid_study *study, json_t *row, const job_result *outcome)
{
    const grid_times *times = outcome->grid;

    if (outcome->status != JOB_OK) {
        set_status(row, "failed", json_string(outcome->reason));
        return;
    }
    json_object_update_new(row, record_encode(grid_times_type(), times));
    json_object_set_new(row, "status", json_string("ok"));
    if (study->execute && !(*times->residual < study->threshold))
        set_status(row, "failed",
                   json_sprintf("the residual is %.3g, and the threshold %g", *times->residual,
                                study->threshold));
    json_object_set_new(row, "gflops",
                        json_real(number_field(row, "flops") / times->seconds / 1e9));
}

static double merit(const json_t *row)
{
    return field_is(row, "status", "ok") ? number_field(row, "gflops") : -1;
}

static int best_first(const void *a, const void *b)
{
    double x = merit(*(json_t *const *)a), y = merit(*(json_t *const *)b);

    return (x < y) - (x > y);
}

static void rank_rows(json_t *result)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    json_t *ranked = json_array(), *row;
    size_t i;

    json_array_foreach (json_object_get(result, "results"), i, row)
        g_ptr_array_add(rows, row);
    g_ptr_array_sort(rows, best_first);
    for (i = 0; i < rows->len; i++) {
        if (merit(rows->pdata[i]) >= 0)
            json_object_set_new(rows->pdata[i], "place", json_integer((json_int_t)i + 1));
        json_array_append(ranked, rows->pdata[i]);
    }
    json_object_set_new(result, "results", ranked);
}

/* If not even one rank can be placed, the options are at fault and not a row's grid. */
static bool can_place(grid_study *study, GError **error)
{
    for (unsigned i = 0; i < study->setup->platforms->len; i++)
        if (!machine_for(study, i, 1, error))
            return false;
    return true;
}

json_t *grid_study_finish(grid_study *study, GError **error)
{
    json_t *result = study->result;

    if (can_place(study, error) && pool_run(study->cells, &study->setup->pool, error)) {
        for (unsigned i = 0; i < study->cells->len; i++)
            complete_row(study, study->rows->pdata[i], &((cell *)study->cells->pdata[i])->result);
        rank_rows(result);
    } else {
        g_clear_pointer(&result, json_decref);
    }
    g_ptr_array_unref(study->rows);
    g_ptr_array_unref(study->cells);
    g_hash_table_unref(study->machines);
    g_free(study);
    return result;
}
