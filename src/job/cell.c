#include "job/cell.h"

#include "base/codec.h"

#include <math.h>

/* A cell is large if it has over LARGE messages. With over MANY_RANKS ranks the threshold is lower,
 * since SimGrid's solver then has many flows at once. */
enum {
    LARGE = 200000,
    MANY_RANKS = 1024,
    LARGE_AMONG_MANY = 10000,
    SAMPLED_MESSAGES = 200 /* for each rank, over all the runs of a typical sample */
};

GPtrArray *cells_new(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}

cell *cells_add(GPtrArray *cells, const machine *m, job_spec job, double effort)
{
    cell *c = g_new(cell, 1);

    *c = (cell){m, job, effort, {.reason = "it has not been simulated"}};
    g_ptr_array_add(cells, c);
    return c;
}

static uniform_call uniform(const collsim_call *call)
{
    return (uniform_call){call->collective, call->count, call->element_size, call->root};
}

/* Plugins go only with the jobs that need them, so that editing one leaves the others cached. */
static string name_algorithm(job_spec *job, const choice *ran)
{
    if (plugin_of(ran->algorithm))
        job->plugins = plugins_pack();
    return keep_string(choice_to_text(ran).text);
}

cell *cells_add_collective(GPtrArray *cells, const machine *m, const collsim_call *call,
                           const choice *ran, double effort)
{
    job_spec job = {.collective = KEEP(collective_job, {.call = uniform(call)})};

    job.collective->algorithm = name_algorithm(&job, ran);
    return cells_add(cells, m, job, effort);
}

cell *cells_add_bounds(GPtrArray *cells, const machine *m, const collsim_call *call,
                       const choice *ran, unsigned count, double effort)
{
    job_spec job = {.bounds = KEEP(bounds_job, {.call = uniform(call)})};

    for (unsigned i = 0; i < count; i++)
        APPEND(job.bounds->algorithms, name_algorithm(&job, &ran[i]));
    return cells_add(cells, m, job, effort);
}

void cell_allow_shortcuts(cell *c)
{
    if (c->job.plugins.count && c->effort == 0 && !c->result.counted)
        c->job.collective->shortcuts = SHORTCUTS_UNDECIDED;
    else if (c->effort > (c->machine->ranks > MANY_RANKS ? LARGE_AMONG_MANY : LARGE))
        c->job.collective->shortcuts =
            c->effort > LONG_RUN_MESSAGES ? SHORTCUTS_SAMPLE_ONLY : SHORTCUTS_ANY;
}

double sampled_effort(const machine *m, double messages)
{
    return fmin(messages, (double)m->ranks * SAMPLED_MESSAGES);
}

double cell_effort(const cell *c)
{
    shortcuts allowed = c->job.collective ? c->job.collective->shortcuts : SHORTCUTS_NONE;

    return allowed == SHORTCUTS_ANY || allowed == SHORTCUTS_SAMPLE_ONLY
               ? sampled_effort(c->machine, c->effort)
               : c->effort;
}

char *cell_key(const cell *c)
{
    g_autofree char *job = record_to_line(job_spec_type(), &c->job);
    g_autofree char *both = g_strconcat(c->machine->digest, job, NULL);

    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, both, -1);
}

bool cell_succeeded(const cell *c, GError **error)
{
    return c->result.status == JOB_OK || fault_set(error, FAULT_RUN, "%s", c->result.reason);
}
