/* The job of timing one collective. */
#include "schedule/call.h"
#include "sim/jobs.h"
#include "sim/reply.h"
#include "sim/run.h"

typedef struct {
    sim_run run;
    bool finished;
    double finish, until;
} participant;

static void resume(sim_rank *rank)
{
    participant *p = rank->program;

    if (p->finished)
        return;
    if (engine_now() > p->until)
        reply_ok((job_result){.stopped = KEEP(double, engine_now())});
    if (run_advance(&p->run)) {
        p->finished = true;
        p->finish = engine_now();
    }
}

collsim_schedule *uniform_schedule(const world *w, const uniform_call *asked, string algorithm,
                                   int rank)
{
    choice chosen;
    problem why;

    if (!choice_parse(asked->collective, algorithm, &chosen, &why))
        reply_problem(&why);

    collsim_call call = call_uniform(asked->collective, rank, w->size, asked->root, asked->count,
                                     asked->element_size);
    call.topology = w->topology;

    collsim_schedule *schedule = schedule_build(&chosen, &call, &why);
    if (!schedule)
        reply_problem(&why);
    return schedule;
}

static participant *start_all(world *w, const collective_job *job)
{
    participant *all = g_new0(participant, w->size);

    for (int i = 0; i < w->size; i++) {
        all[i].run = (sim_run){.rank = &w->ranks[i], .alone = true};
        all[i].until = job->until ? *job->until : G_MAXDOUBLE;
        run_start(&all[i].run, uniform_schedule(w, &job->call, job->algorithm, i));
        w->ranks[i].resume = resume;
        w->ranks[i].program = &all[i];
    }
    return all;
}

/* Keeps each rank busy until it arrives. Returns when the last one does. */
static double delay_arrivals(world *w, const skew_draw *skew)
{
    g_autoptr(GRand) dice =
        g_rand_new_with_seed_array((const guint32[]){skew->seed, skew->draw}, 2);
    double last = 0;

    for (int i = 0; i < w->size; i++) {
        double arrival = skew->seconds * 0x1p-32 * g_rand_int(dice);
        rank_occupy(&w->ranks[i], 0, arrival, NULL);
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

collective_times simulate_collective(world *w, const collective_job *job)
{
    participant *all = start_all(w, job);
    double start = job->skew ? delay_arrivals(w, job->skew) : 0;
    double first = G_MAXDOUBLE, last = 0, sum = 0;
    int64_t messages = 0, bytes = 0;

    world_run(w);
    for (int i = 0; i < w->size; i++) {
        require_clean_end(&w->ranks[i]);
        first = MIN(first, all[i].finish - start);
        last = MAX(last, all[i].finish - start);
        sum += all[i].finish - start;
        messages += w->ranks[i].messages;
        bytes += w->ranks[i].bytes;
    }
    return (collective_times){last, first, sum / w->size, messages, bytes};
}
