#include "job/pool.h"

#include "base/diagnostics.h"
#include "job/local.h"
#include "job/slurm.h"
#include "job/whole_runs.h"
#include "job/worker.h"

static void task_free(void *data)
{
    task *t = data;

    g_free(t->key);
    g_free(t);
}

/* By platform, so that workers seldom load one; then longest first, so that they end together. */
static int by_start_order(const void *a, const void *b)
{
    const cell *x = (*(task *const *)a)->first, *y = (*(task *const *)b)->first;
    int order = strcmp(x->machine->platform->digest, y->machine->platform->digest);

    return order ? order : (cell_effort(x) < cell_effort(y)) - (cell_effort(x) > cell_effort(y));
}

static bool simulate(batch *b, GError **error)
{
    static unsigned steps;

    if (!b->tasks->len)
        return true;
    b->step = ++steps;
    b->began = g_get_monotonic_time();
    for (unsigned i = 0; i < b->tasks->len; i++)
        b->effort += task_effort(b->tasks->pdata[i]);
    g_ptr_array_sort(b->tasks, by_start_order);

    bool ok = b->options->slurm.wanted ? slurm_run(b, error) : local_run(b, error);
    progress_clear();
    return ok;
}

static bool run_once(GPtrArray *cells, const pool_options *options, GError **error)
{
    const char *simulator = NULL;

    if ((options->cache || options->slurm.wanted) && !(simulator = worker_identity(error)))
        return false;

    cache *stored = options->cache ? KEEP(cache, cache_open(simulator)) : NULL;
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, task_free);
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_autofree task **task_of = g_new(task *, cells->len);

    for (unsigned i = 0; i < cells->len; i++) {
        g_autofree char *key = cell_key(cells->pdata[i]);
        if ((task_of[i] = g_hash_table_lookup(by_key, key)))
            continue;

        task *t = task_of[i] = g_new(task, 1);
        *t = (task){g_strdup(key), .first = cells->pdata[i]};
        t->done = stored && cache_get(stored, key, &t->result);
        g_hash_table_insert(by_key, t->key, t);
        if (!t->done && !(t->result.reason = whole_run_announce(t->first, options)))
            g_ptr_array_add(queue, t);
    }

    if (!batch_may_go_on(error) ||
        !simulate(&(batch){options, simulator, stored, queue, .finished = 0}, error))
        return false;
    for (unsigned i = 0; i < cells->len; i++)
        ((cell *)cells->pdata[i])->result = task_of[i]->result;
    return true;
}

bool pool_run(GPtrArray *cells, const pool_options *options, GError **error)
{
    g_autoptr(GPtrArray) again = g_ptr_array_new();

    if (!run_once(cells, options, error))
        return false;
    for (unsigned i = 0; i < cells->len; i++)
        if (whole_run_fall_back(cells->pdata[i]))
            g_ptr_array_add(again, cells->pdata[i]);
    return !again->len || pool_run(again, options, error);
}
