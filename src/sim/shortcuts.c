/* Timing a large collective with little work.
 *
 * Declared loops are sampled. One run has only their first and last rounds. The next also has an
 * evenly spread sample of the rounds between, and the time that those add is scaled up. The sample
 * is doubled until the estimates agree, or until the whole run would take little longer.
 *
 * These runs leave links out of SimGrid's solver if they cannot hold back a message more than its
 * NICs do. That suits the even traffic of rings and exchanges, but puts trees and a few uneven
 * rounds up to 8% off.
 *
 * Where the rails of GPU nodes all do the same, one stands for all (schedule/folding.h).
 */
#include "job/cell.h"
#include "sim/collective.h"
#include "sim/crowding.h"
#include "sim/estimates.h"
#include "sim/jobs.h"
#include "sim/reply.h"
#include "sim/sample_plan.h"

#include <math.h>

enum {
    MAX_SAMPLES = 6,
    CHEAP_WARM_UP = 50000, /* messages */
    COUNTED_RANKS = 16
};

collective_times run_rounds(world *w, const collective_job *job, loop_sample *rounds,
                            bool all_links)
{
    collsim_schedule **schedules = job_schedules(w, job, rounds);

    engine_spare_links(all_links ? INFINITY : crowding_of(w, schedules).seconds_per_byte);
    return run_schedules(w, job, schedules);
}

static bool is_folded(const world *w, const collective_job *job)
{
    collsim_schedule *s = job_schedule(w, job, 0, &(loop_sample){.shortest_middle = 1});
    bool folded = s->folded;

    schedule_free(s);
    return folded;
}

/* Returns a result without times if the estimates do not settle. */
static job_result run_samples(world *w, const collective_job *job, loop_sample plan, estimates e)
{
    sample_run_list *samples = KEEP(sample_run_list, {0});
    loop_sample none = plan;
    bool all_links = plan.longest_warm_up > 0 && !e.costly; /* a pipeline that can afford them */
    collective_times times;

    e.middle = plan.longest_middle;
    e.ends = run_rounds(w, job, &none, all_links);
    engine_take_base_loads();
    while (e.count < MAX_SAMPLES && !estimates_are_hopeless(&e) && sample_refine(w, &plan)) {
        loop_sample taken = plan;
        collective_times sample = run_rounds(w, job, &taken, all_links);

        estimates_add(&e, sample, engine_take_added_load(), taken.taken / taken.middle);

        bool settled = estimates_settle(&e, &times);
        APPEND(*samples, {plan.stride, plan.shortest_middle, plan.min_warm_up, plan.max_warm_up,
                          sample.seconds, settled ? times.seconds : e.latest->seconds, all_links});
        if (settled)
            return (job_result){.collective = KEEP(collective_times, times), .samples = samples};
        if (job->until && estimates_at_least(&e) > *job->until)
            reply_ok((job_result){.stopped = KEEP(double, estimates_at_least(&e))});
    }
    return (job_result){.unsampled = "samples of its rounds disagree"};
}

static job_result sample_loops(world *w, const collective_job *job, loop_sample plan)
{
    estimates e = {
        .costly =
            job->shortcuts == SHORTCUTS_SAMPLE_ONLY || job->last_rank_only || is_folded(w, job),
        .alike = plan.longest_warm_up > 0 || plan.over_ranks,
        .over_ranks = plan.over_ranks,
        .changes_peers = sample_changes_peers(w, job, plan),
    };
    loop_sample staggered = plan;

    if (!e.changes_peers)
        return run_samples(w, job, plan, e);

    /* Where that warm-up is long, it is left out first. Ranks in step can only be slower, so a
     * sample that keeps a node busy all the same has lost nothing. */
    bool has_room = sample_add_stagger(w, &staggered);
    if (!has_room || staggered.min_warm_up * w->size > CHEAP_WARM_UP) {
        estimates in_step = e;
        in_step.needs_load = true;

        job_result result = run_samples(w, job, plan, in_step);
        if (result.collective || !has_room)
            return result;
    }
    return run_samples(w, job, staggered, e);
}

/* From a few ranks, evenly spread. */
static double count_messages(const world *w, const collective_job *job)
{
    int counted = MIN(COUNTED_RANKS, w->size);
    double ends = 0;

    for (int64_t i = 0; i < counted; i++) {
        int rank = (int)((2 * i + 1) * w->size / counted / 2);
        collsim_schedule *s = job_schedule(w, job, rank, NULL);

        for (int k = 0; k < s->length; k++)
            ends += s->steps[k].kind == STEP_SEND || s->steps[k].kind == STEP_RECV;
        schedule_free(s);
    }
    return ends / 2 * w->size / counted;
}

static job_result try_shortcuts(world *w, const collective_job *job)
{
    loop_sample plan;

    if (job->shortcuts == SHORTCUTS_UNDECIDED)
        return (job_result){.counted = KEEP(double, count_messages(w, job))};
    if (job->shortcuts != SHORTCUTS_LINKS_ONLY && sample_plan(w, job, &plan))
        return sample_loops(w, job, plan);
    if (job->shortcuts == SHORTCUTS_SAMPLE_ONLY)
        return (job_result){.unsampled = "it has no long loop to sample"};
    /* Unshared links hold nothing back, but their flows can take the solver minutes. */
    if (job->shortcuts == SHORTCUTS_ANY && !w->uncontended && !is_folded(w, job))
        return (job_result){.collective = KEEP(collective_times, simulate_collective(w, job))};

    collective_times times = run_rounds(w, job, NULL, false);
    if (engine_has_spared_links())
        times.simulated = SIMULATED_SAMPLED;
    return (job_result){.collective = KEEP(collective_times, times)};
}

job_result simulate_with_shortcuts(world *w, const collective_job *job)
{
    job_result result = try_shortcuts(w, job);

    /* All rounds of one rail take far less than the run without shortcuts that would follow. */
    if (!result.unsampled || !is_folded(w, job) || count_messages(w, job) > LONG_RUN_MESSAGES)
        return result;
    return (job_result){.collective = KEEP(collective_times, run_rounds(w, job, NULL, false))};
}
