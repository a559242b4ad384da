#include "job/slurm.h"

#include "base/diagnostics.h"
#include "base/interrupts.h"
#include "job/slurm_array.h"
#include "job/slurm_job.h"

#include <unistd.h>

enum {
    MAX_IDLE_ARRAYS = 3, /* arrays in a row in which no task started */
    POLL_MICROSECONDS = 100 * 1000
};

/* In seconds. A cluster's controller and file server are shared, so polling slows down over time.
 */
#define FIRST_QUERY 1.0
#define MAX_BETWEEN_QUERIES 30.0
#define MAX_BETWEEN_READS 5.0

bool slurm_check(const slurm_options *options, GError **error)
{
    const char *folder = options->folder ? options->folder : ".";

    if (!g_file_test(folder, G_FILE_TEST_IS_DIR) || access(folder, W_OK) != 0)
        return fault_at(error, folder, 0,
                        "is not a folder that can be written; give --slurm-folder one that the "
                        "nodes share");
    return slurm_job_check(options->options, error);
}

static void show_progress(const slurm_job *job, const batch *b)
{
    g_autofree char *doing =
        job->reason ? g_strdup_printf("Slurm job %s (waiting: %s)", job->id, job->reason)
                    : g_strdup_printf("Slurm job %s", job->id);

    batch_show_progress(b, doing);
}

/* Collects answers until all have come or the job has left the queue. */
static bool follow(slurm_array *array, slurm_job *job, const batch *b, GError **error)
{
    g_autoptr(GTimer) clock = g_timer_new();
    double next_read = 0, next_query = FIRST_QUERY;

    while (job->queued && !slurm_array_answered(array)) {
        g_usleep(POLL_MICROSECONDS);
        if (!batch_may_go_on(error))
            return false;

        double now = g_timer_elapsed(clock, NULL);
        if (now >= next_query) {
            next_query = now + CLAMP(now / 4, FIRST_QUERY, MAX_BETWEEN_QUERIES);
            if (!slurm_job_query(job, error))
                return false;
        }
        if (now >= next_read || !job->queued) {
            next_read = now + MIN(now / 20, MAX_BETWEEN_READS);
            if (!slurm_array_collect(array, error))
                return false;
            show_progress(job, b);
        }
    }
    return true;
}

/* One array, for the cells that remain. Says whether any of its tasks started. */
static bool run_array(batch *b, bool *started, GError **error)
{
    g_autoptr(slurm_array) array = slurm_array_new(b, error);
    g_auto(slurm_job) job = {0};

    if (!array || !slurm_job_submit(&job, b->options->slurm.options, slurm_array_tasks(array),
                                    slurm_array_command(array), error))
        return false;
    if (!follow(array, &job, b, error)) {
        slurm_job_cancel(&job);
        slurm_array_collect(array, NULL);
        return false;
    }
    *started = slurm_array_count_losses(array);
    return true;
}

bool slurm_run(batch *b, GError **error)
{
    for (int idle = 0; idle < MAX_IDLE_ARRAYS;) {
        bool started = false;
        sigset_t before = interrupts_block();
        bool ok = run_array(b, &started, error);
        interrupts_unblock(before);

        unsigned left = b->tasks->len - b->finished;
        if (!ok || !left)
            return ok;
        idle = started ? 0 : idle + 1;
        if (idle < MAX_IDLE_ARRAYS)
            diagnose("note", "Slurm lost %u of %u cells; submitting them again", left,
                     b->tasks->len);
    }
    return fault_set(
        error, FAULT_RUN,
        "%d Slurm job arrays ended before any of their tasks started; give --slurm-folder a folder "
        "that the nodes share, and see the tasks' errors with --sbatch=--output=FILE",
        MAX_IDLE_ARRAYS);
}
