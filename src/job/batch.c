#include "job/batch.h"

#include "base/diagnostics.h"
#include "base/format.h"
#include "base/interrupts.h"

static void store(const batch *b, const task *t)
{
    static bool warned;
    g_autoptr(GError) error = NULL;

    if (cache_put(b->cache, t->key, &t->result, &error) || warned)
        return;
    warned = true;
    diagnose("warning",
             "results are not cached: %s; set XDG_CACHE_HOME to another folder, or pass --no-cache",
             error->message);
}

/* The field that an answer lacks, or NULL. */
static const char *missing_field(const job_spec *job, const job_result *r)
{
    const struct {
        const char *name;
        bool missing;
    } fields[] = {
        {"collective", job->collective && !r->collective &&
                           !(job->collective->until && r->stopped) && !r->unsampled && !r->counted},
        {"collective", job->pattern && !r->collective},
        {"bounds", job->bounds && !r->bounds},
        {"batches", job->batches && !r->batches},
        {"routes", job->routes && !r->routes},
        {"replay", job->replay && !r->replay},
        {"grid", (job->hpl || job->matmul) && !r->grid},
        {"observed", job->observe && !r->observed},
    };

    if (r->status != JOB_OK)
        return r->reason ? NULL : "reason";
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        if (fields[i].missing)
            return fields[i].name;
    return NULL;
}

bool batch_answer(batch *b, task *t, job_result answer, int max_losses, GError **error)
{
    const char *missing = missing_field(&t->first->job, &answer);

    if (missing)
        answer = (job_result){.reason = keep_printf("the worker's answer lacks '%s'", missing)};
    if (answer.status == JOB_KILLED) {
        if (++t->losses < max_losses)
            return true;
        answer.status = JOB_FAILED;
    }
    t->result = answer;
    t->done = true;
    b->finished++;
    b->finished_effort += task_effort(t);
    if (answer.status == JOB_BAD_INPUT)
        return fault_set(error, FAULT_INPUT, "%s", answer.reason);
    if (b->cache && answer.status == JOB_OK)
        store(b, t);
    return true;
}

GPtrArray *batch_remaining(const batch *b)
{
    GPtrArray *remaining = g_ptr_array_new();

    for (unsigned i = 0; i < b->tasks->len; i++)
        if (!((task *)b->tasks->pdata[i])->done)
            g_ptr_array_add(remaining, b->tasks->pdata[i]);
    return remaining;
}

bool batch_may_go_on(GError **error)
{
    return !interrupts_pending() || fault_set(error, FAULT_INTERRUPTED, "interrupted");
}

/* Assumes that the rest of the work goes as fast as the share that is done. */
static char *time_left(int64_t began, double share, const char *of_what)
{
    double spent = (double)(g_get_monotonic_time() - began) / G_USEC_PER_SEC;

    if (share <= 0)
        return g_strdup_printf("no estimate yet after %s", format_duration(spent).text);
    return g_strdup_printf("about %s left%s", format_duration(spent * (1 - share) / share).text,
                           of_what);
}

void batch_show_progress(const batch *b, const char *doing)
{
    const study_progress *whole = b->options->progress;
    g_autofree char *left = whole ? time_left(whole->began, whole->share, "")
                                  : time_left(b->began, b->finished_effort / b->effort,
                                              b->step > 1 ? " in this step" : "");

    if (whole)
        progress_show("%s: %s, %s", doing, whole->text, left);
    else
        progress_show("%s: %u of %u cells done, %s", doing, b->finished, b->tasks->len, left);
}
