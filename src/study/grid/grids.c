#include "study/grid/grids.h"

#include "base/format.h"
#include "study/grid/footprint.h"
#include "study/grid/samples.h"

#include <unistd.h>

typedef struct {
    const setup *setup;
    grid_result *result;
    GHashTable *machines; /* by platform and ranks */
    GPtrArray *cells;     /* one for each row that has no reason */
} plan;

grid_shape grid_row_shape(const grid_row *row)
{
    const hpl_run *run = row->hpl;
    return run ? (grid_shape){run->n, run->nb, run->p, run->q, run->pmap} : row->matmul->shape;
}

static const machine *machine_for(const plan *p, unsigned index, int64_t ranks, GError **error)
{
    string key = keep_printf("%u %" G_GINT64_FORMAT, index, ranks);
    machine *m = g_hash_table_lookup(p->machines, key);

    if (ranks > MAX_RANKS)
        fault_set(error, FAULT_INPUT, "collsim simulates at most %s ranks",
                  format_count(MAX_RANKS).text);
    else if (!m &&
             (m = machine_new(p->setup, p->setup->platforms->pdata[index], (int)ranks, error)))
        g_hash_table_insert(p->machines, (char *)key, m);
    return m;
}

/* 0 if the platform does not tell it. */
static double memory_of(const platform *p)
{
    return platform_number(p, PARAMETER(memory_size)->name);
}

/* The memory of a GPU without a rank is of no use to the others. */
static double memory_in_reach(const machine *m)
{
    int gpus = m->platform->gpus.count;

    return memory_of(m->platform) * (gpus > m->ranks_per_node ? 1.0 * m->ranks_per_node / gpus : 1);
}

static bool fits_this_computer(double bytes)
{
    return 2 * bytes < (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
}

static void check_fit(const plan *p, grid_row *row, const machine *m)
{
    double memory = memory_in_reach(m), usable = memory * USABLE_PERCENT / 100;

    if (memory == 0)
        note_add(&p->result->header.notes,
                 "%s does not give its nodes' memory size, so the matrix may not fit; make the "
                 "platform again with --memory SIZE, or add the property %s",
                 row->platform, PARAMETER(memory_size)->name);
    if (memory == 0 || *row->node_bytes <= usable)
        return;
    row->status = ROW_NOT_APPLICABLE;
    row->largest_n = KEEP(int, largest_order(row, m, usable));
    row->reason = keep_printf("it needs %s on a node, over %d%% of the memory of %s; the largest N "
                              "that fits is %d",
                              format_bytes((int64_t)*row->node_bytes).text, USABLE_PERCENT,
                              format_bytes((int64_t)memory).text, *row->largest_n);
}

static void plan_row(const plan *p, unsigned index, grid_case c)
{
    grid_shape shape = grid_row_shape(&c.row);
    int64_t ranks = (int64_t)shape.p * shape.q;
    g_autoptr(GError) too_large = NULL;
    const machine *m = machine_for(p, index, ranks, &too_large);

    if (m && c.fill > 0)
        c = c.with_order(&c, MAX(1, largest_order(&c.row, m, c.fill * memory_in_reach(m))));

    grid_row *row = APPEND(p->result->results, c.row);
    row->platform = p->result->header.platforms->at[index].name;
    row->ranks = ranks;
    if (!m) {
        row->status = ROW_NOT_APPLICABLE;
        row->reason = keep_string(too_large->message);
        return;
    }
    if (!row->reason && c.refusal && (row->reason = c.refusal(&c, m))) {
        row->status = ROW_NOT_APPLICABLE;
    } else if (row->status != ROW_NOT_APPLICABLE) {
        row->ranks_per_node = KEEP(int, m->ranks_per_node);
        row->node_bytes = KEEP(double, node_footprint(row, m));
    }
    if (!row->reason && p->result->settings.execute && !fits_this_computer(c.bytes)) {
        row->status = ROW_SKIPPED;
        row->reason =
            keep_printf("--execute would hold %s of matrices, over half of this computer's "
                        "memory; use a smaller --n",
                        format_bytes((int64_t)c.bytes).text);
    }
    if (!row->reason)
        check_fit(p, row, m);
    if (!row->reason)
        cells_add(p->cells, m, c.job, c.messages);
}

static bool check_memory_known(grid_case_list cases, const platform *p, GError **error)
{
    FOR_EACH (c, cases)
        if (c->fill > 0 && memory_of(p) == 0)
            return fault_set(error, FAULT_INPUT,
                             "%s has no memory size to choose N by; make the platform again with "
                             "--memory SIZE, or add the property %s",
                             p->name, PARAMETER(memory_size)->name);
    return true;
}

static void fill_row(grid_row *row, const job_result *outcome, bool execute, double threshold)
{
    const grid_times *times = row->times = outcome->grid;

    if (outcome->status != JOB_OK)
        row->reason = outcome->reason;
    else if (execute && *times->residual >= threshold)
        row->reason =
            keep_printf("the residual is %.3g, and the threshold %g", *times->residual, threshold);
    row->status = row->reason ? ROW_FAILED : ROW_OK;
    row->gflops = times ? KEEP(double, row->flops / times->seconds / 1e9) : NULL;
}

static int best_first(const void *a, const void *b)
{
    const grid_row *first = a, *second = b;
    double x = first->reason ? -1 : *first->gflops, y = second->reason ? -1 : *second->gflops;

    return (x < y) - (x > y);
}

grid_result *study_grids(string kind, grid_case_list cases, bool execute, double threshold,
                         const setup *s, GError **error)
{
    grid_result *result =
        KEEP(grid_result, {result_header_new(kind, s), .settings.execute = execute});
    g_autoptr(GHashTable) machines =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)machine_free);
    g_autoptr(GPtrArray) cells = cells_new();
    plan p = {s, result, machines, cells};
    unsigned next = 0;

    /* If not even one rank can be placed, the options are at fault and not a row's grid. */
    for (unsigned i = 0; i < s->platforms->len; i++)
        if (!machine_for(&p, i, 1, error) ||
            !check_memory_known(cases, s->platforms->pdata[i], error))
            return NULL;
    FOR_EACH (c, cases)
        for (unsigned i = 0; i < s->platforms->len; i++)
            plan_row(&p, i, *c);
    if (!pool_run(cells, &s->pool, error) ||
        !replace_doubtful_samples(cells, &s->pool, &result->header, error))
        return NULL;
    FOR_EACH (row, result->results)
        if (!row->reason)
            fill_row(row, &((cell *)cells->pdata[next++])->result, execute, threshold);
    SORT(result->results, best_first);
    FOR_EACH (row, result->results)
        row->place = row->reason ? NULL : KEEP(int, (int)(row - result->results.at) + 1);
    return result;
}
