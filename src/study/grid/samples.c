#include "study/grid/samples.h"

#include "grid/lu.h"

#define AFFORDABLE_MESSAGES 2e7 /* a minute or two */
#define MESSAGES_PER_TURN 10    /* a rank's other work on a panel, in messages */
#define SAFE_UPDATE_SHARE 0.75  /* with more in the update, a 10% error in the rest is under 3% */

static double update_share(const grid_times *times)
{
    return times->split.at[TASK_UPDATE].value / times->seconds;
}

static bool is_doubtful(const cell *c)
{
    const hpl_job *job = c->job.hpl;

    return job && c->result.status == JOB_OK && g_str_equal(c->result.grid->simulated, "sampled") &&
           job->bcast < FIRST_LONG_BROADCAST && job->depth > 0 && job->shape.q > 1 &&
           update_share(c->result.grid) < SAFE_UPDATE_SHARE;
}

static bool is_affordable(const cell *c)
{
    grid_shape shape = c->job.hpl->shape;
    double turns = (double)shape.p * shape.q * c->result.grid->lu->panels;

    return c->effort + MESSAGES_PER_TURN * turns <= AFFORDABLE_MESSAGES;
}

bool replace_doubtful_samples(GPtrArray *cells, const pool_options *pool, result_header *header,
                              GError **error)
{
    g_autoptr(GPtrArray) doubtful = g_ptr_array_new();
    g_autoptr(GPtrArray) full = cells_new();

    for (unsigned i = 0; i < cells->len; i++) {
        cell *c = cells->pdata[i];

        if (is_doubtful(c) && is_affordable(c)) {
            job_spec job = {.hpl = KEEP(hpl_job, *c->job.hpl)};

            job.hpl->full = true;
            cells_add(full, c->machine, job, c->effort);
            g_ptr_array_add(doubtful, c);
        }
    }
    if (full->len > 0 && !pool_run(full, pool, error))
        return false;
    for (unsigned i = 0; i < full->len; i++) {
        const cell *whole = full->pdata[i];

        if (whole->result.status == JOB_OK) /* it may have met a limit that its sample did not */
            ((cell *)doubtful->pdata[i])->result = whole->result;
    }
    for (unsigned i = 0; i < cells->len; i++)
        if (is_doubtful(cells->pdata[i]))
            note_add(&header->notes,
                     "some sampled times may be 5%% off, as those runs have a ring broadcast with "
                     "look-ahead and spend under %.0f%% of their time in the update; --full "
                     "simulates all of each run",
                     100 * SAFE_UPDATE_SHARE);
    return true;
}
