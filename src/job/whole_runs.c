#include "job/whole_runs.h"

#include "base/diagnostics.h"
#include "base/format.h"
#include "job/memory.h"

/* CPU seconds for a message: inside a node, and through SimGrid's solver. */
#define QUICK_MESSAGE 2e-6
#define SLOW_MESSAGE 10e-6

string whole_run_announce(const cell *c, const pool_options *options)
{
    const collective_job *job = c->job.collective;

    if (!job || job->shortcuts == SHORTCUTS_SAMPLE_ONLY || c->effort <= LONG_RUN_MESSAGES)
        return NULL;

    string cause = c->result.unsampled ? keep_printf("%s, and ", c->result.unsampled) : "";
    string messages = c->effort < 0x1p63
                          ? keep_printf("its %s messages", format_count((int64_t)c->effort).text)
                          : "its messages";
    double available = memory_available("/");

    if (memory_needed(c) > available && !options->force && !options->limits.bytes &&
        !options->slurm.wanted)
        return keep_printf(
            "%s%s need more memory than the %.0f GB that are free; add --force to try anyway",
            cause, messages, available / 1e9);
    diagnose("note", "%s by %s on %s ranks: %s%s take %s to %s to simulate",
             collective_name(job->call.collective), job->algorithm,
             format_count(c->machine->ranks).text, cause, messages,
             format_duration(c->effort * QUICK_MESSAGE).text,
             format_duration(c->effort * SLOW_MESSAGE).text);
    return NULL;
}

bool whole_run_fall_back(cell *c)
{
    if (!c->result.unsampled && !c->result.counted)
        return false;
    if (c->job.sample && c->effort > LONG_RUN_MESSAGES) { /* too long for a what-if */
        c->result = (job_result){
            .reason = keep_printf("%s; --full simulates them all", c->result.unsampled)};
        return false;
    }
    c->job.sample = NULL;
    c->job.collective = KEEP(collective_job, *c->job.collective); /* cells may share it */

    /* A cell whose samples disagree is sensitive to the smallest change, so it takes no shortcut at
     * all, unless it is one of a search's many candidates. */
    c->job.collective->shortcuts = c->result.unsampled && c->job.collective->last_rank_only
                                       ? SHORTCUTS_LINKS_ONLY
                                       : SHORTCUTS_NONE;
    if (c->result.counted) {
        c->effort = *c->result.counted;
        cell_allow_shortcuts(c);
    }
    return true;
}
