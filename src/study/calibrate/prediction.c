#include "study/calibrate/prediction.h"

#include "schedule/call.h"
#include "schedule/cost.h"
#include "study/timed_call.h"

prediction_set prediction_set_new(const setup *s)
{
    return (prediction_set){*s, g_ptr_array_new_with_free_func((GDestroyNotify)machine_free),
                            cells_new()};
}

void prediction_set_clear(prediction_set *set)
{
    g_ptr_array_unref(set->cells);
    g_ptr_array_unref(set->machines);
}

static const machine *machine_for(prediction_set *set, const platform *p, const timing *t,
                                  GError **error)
{
    g_autoptr(GError) cause = NULL;

    for (unsigned i = set->machines->len; i-- > 0;) {
        const machine *m = set->machines->pdata[i];
        if (m->platform == p && m->ranks == t->ranks && m->ranks_per_node == t->ranks_per_node)
            return m;
    }
    set->setup.placement.ranks_per_node = t->ranks_per_node;

    /* What was timed between two nodes is taken to be from one switch. */
    setup own = set->setup;
    bool two_nodes = (t->ranks - 1) / t->ranks_per_node == 1;
    g_autofree char *pair = two_nodes && !own.placement.hostfile ? platform_near_pair(p) : NULL;
    if (pair)
        own.placement.hostfile = pair;

    machine *m = machine_new(&own, p, t->ranks, &cause);
    if (m)
        g_ptr_array_add(set->machines, m);
    else
        fault_at(error, t->file ? t->file : p->name, t->line, "%s", cause->message);
    return m;
}

static bool describe_activity(const choice *ran, const collsim_call *call, activity *doing,
                              problem *why)
{
    for (int rank = 0; rank < call->size; rank++) {
        collsim_call own = call_uniform(call->collective, rank, call->size, call->root, call->count,
                                        call->element_size);
        own.topology = call->topology;
        own.integers = call->integers;

        collsim_schedule *s = schedule_build(ran, &own, why);
        if (!s)
            return false;
        activity_add(doing, s);
        schedule_free(s);
    }
    return true;
}

static bool describe_pattern(const timing *t, const machine *m, activity *doing, problem *why)
{
    double length = pattern_length(t->pattern, t->ranks);

    *doing = (activity){
        .seconds = t->seconds,
        .rounds =
            t->pattern.kind == PATTERN_BIDIRECTIONAL || t->pattern.kind == PATTERN_SENDRECV ? 1 : 2,
        .messages = pattern_messages(t->pattern, t->ranks),
        .bytes = length * (double)t->bytes};
    for (int rank = 0; rank < t->ranks; rank++) {
        collsim_schedule *s =
            pattern_schedule(t->pattern, t->bytes, rank, t->ranks, m->topology, why);
        if (!s)
            return false;
        activity_add(doing, s);
        schedule_free(s);
    }
    return true;
}

bool prediction_set_add(prediction_set *set, const platform *p, const timing *t, prediction *result,
                        activity *doing, GError **error)
{
    if (is_of_nccl(t) && !p->gpus.count)
        return fault_at(error, t->file, t->line,
                        "this is a timing of NCCL, but the platform has no GPUs; make one with "
                        "--gpus N and --gpu NAME");

    const machine *m = machine_for(set, p, t, error);
    if (!m)
        return false;
    if (t->pattern.kind) {
        pattern_job *job = KEEP(pattern_job, {t->pattern.kind, t->pattern.window, t->bytes});

        result->cell = cells_add(set->cells, m, (job_spec){.pattern = job},
                                 pattern_messages(t->pattern, t->ranks));
        return !doing || describe_pattern(t, m, doing, &result->refusal) ||
               fault_from(error, &result->refusal);
    }

    g_autofree int64_t *listed = NULL;
    call_terms terms = {t->collective, t->block_form, 0,
                        t->collective == COLLSIM_BARRIER ? 0 : t->bytes, MEASURED_ELEMENT};
    collsim_call call = timed_call(&terms, m, &listed);
    problem *why = &result->refusal;
    choice ran;
    cost expected;

    result->cell = NULL;
    call.integers = choice_needs_integers(&t->choice); /* or it could not have been measured */
    if (!choice_resolve(&t->choice, &call, &ran, why) ||
        !cost_evaluate(&ran, &call, &expected, why))
        return why->kind == PROBLEM_REFUSED || fault_from(error, why);

    cell *added = cells_add_collective(set->cells, m, &call, &ran, expected.messages);
    if (overlaps_next_call(t))
        added->job.collective->calls = KEEP(int, t->calls);
    else if (is_of_nccl(t) && (!t->mean || t->calls > 1))
        cell_allow_shortcuts(added);
    result->cell = added;
    if (!doing)
        return true;
    *doing = (activity){.seconds = t->seconds, expected.rounds, expected.messages, expected.bytes};
    return describe_activity(&ran, &call, doing, why) || fault_from(error, why);
}

bool prediction_set_run(prediction_set *set, GError **error)
{
    if (!pool_run(set->cells, &set->setup.pool, error))
        return false;
    for (unsigned i = 0; i < set->cells->len; i++) {
        const cell *c = set->cells->pdata[i];
        const collective_job *job = c->job.collective;

        if (c->result.status != JOB_OK)
            return fault_set(error, FAULT_RUN, "%s %s failed on %d ranks: %s",
                             job ? collective_name(job->call.collective) : "the experiment",
                             job ? job->algorithm : pattern_name(c->job.pattern->kind),
                             c->machine->ranks, c->result.reason);
    }
    return true;
}
