/* The jobs of timing one collective, or the traffic of a point-to-point benchmark. */
#include "sim/collective.h"

#include "schedule/call.h"
#include "sim/jobs.h"
#include "sim/reply.h"
#include "sim/resources.h"
#include "sim/run.h"
#include "sim/schedule_digest.h"
#include "sim/waits.h"

typedef struct {
    bool finished;
    double finish;
    sim_run run;
} participant;

static double began, until = G_MAXDOUBLE; /* of the present run, and counted from that */

static void resume(sim_rank *rank)
{
    participant *p = rank->program;

    if (p->finished)
        return;
    if (engine_now() - began > until)
        reply_ok((job_result){.stopped = KEEP(double, engine_now() - began)});
    if (run_advance(&p->run)) {
        p->finished = true;
        p->finish = engine_now();
    }
}

static collsim_schedule *build(const world *w, const uniform_call *asked, string algorithm,
                               int rank, loop_sample *sample, bool may_fold)
{
    choice chosen;
    problem why;

    if (!choice_parse(asked->collective, algorithm, &chosen, &why))
        reply_problem(&why);

    collsim_call call = call_uniform(asked->collective, rank, w->size, asked->root, asked->count,
                                     asked->element_size);
    call.topology = w->topology;
    call.integers = choice_needs_integers(&chosen);

    collsim_schedule *schedule = schedule_build_for_timing(&chosen, &call, sample, may_fold, &why);
    if (!schedule)
        reply_problem(&why);
    return schedule;
}

collsim_schedule *uniform_schedule(const world *w, const uniform_call *asked, string algorithm,
                                   int rank, loop_sample *sample)
{
    return build(w, asked, algorithm, rank, sample, false);
}

collsim_schedule *job_schedule(const world *w, const collective_job *job, int rank,
                               loop_sample *sample)
{
    bool may_fold = job->shortcuts && !job->skew && !w->observer && w->ranks->node->gpus;

    return build(w, &job->call, job->algorithm, rank, sample, may_fold);
}

collsim_schedule **job_schedules(const world *w, const collective_job *job, loop_sample *sample)
{
    collsim_schedule **schedules = g_new0(collsim_schedule *, w->size);

    for (int i = 0; i < w->size; i++)
        schedules[i] = job_schedule(w, job, i, sample);
    return schedules;
}

static void start_rank(sim_rank *rank, participant *p, collsim_schedule *schedule)
{
    p->run = (sim_run){.rank = rank, .alone = true};
    run_start(&p->run, schedule);
    rank->resume = resume;
    rank->program = p;
    rank->messages = rank->bytes = 0;
}

/* Keeps each rank busy until it arrives. Returns when the last one does. */
static double delay_arrivals(world *w, const skew_draw *skew)
{
    g_autoptr(GRand) dice =
        g_rand_new_with_seed_array((const guint32[]){skew->seed, skew->draw}, 2);
    double last = 0;

    for (int i = 0; i < w->size; i++) {
        double arrival = skew->seconds * 0x1p-32 * g_rand_int(dice);
        rank_sleep(&w->ranks[i], arrival);
        last = MAX(last, arrival);
    }
    return last;
}

static void require_clean_end(const sim_rank *ended)
{
    const participant *p = ended->program;
    int rank = ended->index;
    stray_message stray;

    if (!p->finished) {
        GString *awaited = g_string_new(NULL);
        wait_describe(&p->run.wait, false, awaited);
        reply_fault(FAULT_RUN, "deadlock: rank %d, at step %d, waits for %s", rank,
                    p->run.executor.next, awaited->str);
    }
    if (find_stray(ended, &stray))
        reply_fault(FAULT_RUN, "rank %d never receives a message from rank %d", rank, stray.from);
}

/* Under folding, a rank stands for one place on each rail's path, and so ends with the last. */
static double finish_of(const sim_rank *rank, int folded)
{
    int each = rank->node->ranks;
    double finish = ((const participant *)rank->program)->finish;

    for (int rail = 1; rail < folded; rail++) {
        const sim_rank *other = rank_in_node(rank, (rank->place + rail * each / folded) % each);
        finish = MAX(finish, ((const participant *)other->program)->finish);
    }
    return finish;
}

/* Takes over the schedules. The times count from `start`. */
static collective_times run_all(world *w, collsim_schedule **schedules, double start)
{
    g_autofree participant *participants = g_new0(participant, w->size);
    double first = G_MAXDOUBLE, last = 0, sum = 0;
    int64_t messages = 0, bytes = 0;
    int folded = 0;

    for (int i = 0; i < w->size; i++) {
        folded = schedules[i]->folded; /* the same in all */
        start_rank(&w->ranks[i], &participants[i], schedules[i]);
    }
    g_free(schedules);
    world_run(w);
    for (int i = 0; i < w->size; i++) {
        double seconds = finish_of(&w->ranks[i], folded) - start;

        require_clean_end(&w->ranks[i]);
        first = MIN(first, seconds);
        last = MAX(last, seconds);
        sum += seconds;
        messages += w->ranks[i].messages * MAX(folded, 1);
        bytes += w->ranks[i].bytes * MAX(folded, 1);
    }
    return (collective_times){last,
                              KEEP(double, first),
                              KEEP(double, sum / w->size),
                              messages,
                              bytes,
                              .simulated = folded ? SIMULATED_SAMPLED : SIMULATED_FULL};
}

collective_times run_schedules(world *w, const collective_job *job, collsim_schedule **schedules)
{
    began = engine_now();
    until = job->until ? *job->until : G_MAXDOUBLE;
    return run_all(w, schedules, began + (job->skew ? delay_arrivals(w, job->skew) : 0));
}

/* The mean rank's time for one of many pipelined calls in a row, as nccl-tests give it. Only the
 * first must fill the pipeline. Each later one takes a launch, and what its bytes add to a longer
 * call. */
static collective_times simulate_calls(world *w, const collective_job *job, int calls)
{
    collsim_schedule **schedules = job_schedules(w, job, NULL);
    const node_model *node = w->ranks->node;
    double launch = gpu_launch_seconds(node, schedules[0]) -
                    (w->topology->nodes > 1 ? node->model->proxy_launch : 0);
    collective_times one = run_schedules(w, job, schedules);
    collective_job longer = *job;

    longer.call.count *= 2;

    double later =
        launch + run_schedules(w, &longer, job_schedules(w, &longer, NULL)).seconds - one.seconds;
    one.seconds = *one.min_seconds = *one.mean_seconds =
        (*one.mean_seconds + (calls - 1) * later) / calls;
    return one;
}

collective_times simulate_collective(world *w, const collective_job *job)
{
    if (job->calls && *job->calls > 1)
        return simulate_calls(w, job, *job->calls);

    collsim_schedule **schedules = job_schedules(w, job, NULL);
    string digest = schedule_digest(schedules, w->size);
    collective_times times = run_schedules(w, job, schedules);

    times.schedule = digest;
    return times;
}

collective_times simulate_pattern(world *w, const pattern_job *job)
{
    collsim_schedule **schedules = g_new(collsim_schedule *, w->size);

    for (int i = 0; i < w->size; i++) {
        problem why;

        schedules[i] = pattern_schedule((traffic_pattern){job->kind, job->window}, job->bytes, i,
                                        w->size, w->topology, &why);
        if (!schedules[i])
            reply_problem(&why);
    }
    /* Every schedule begins with the overhead of a collective call, which is no part of this. */
    return run_all(w, schedules, w->ranks[0].node->model->call);
}
