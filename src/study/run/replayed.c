#include "study/run/replayed.h"

static double busiest_of(const replay_profile *replay)
{
    double longest = 0;

    FOR_EACH (rank, *replay->by_rank)
        longest = MAX(longest, *MAP_FIND(rank->split, "compute"));
    return longest;
}

/* A trace does not keep the routines' names. */
static routine_use_list algorithms_of(const replay_profile *replay)
{
    routine_use_list uses = {0};

    FOR_EACH (use, replay->algorithms)
        APPEND(uses,
               {"", collective_name(use->collective), use->algorithm, use->calls, use->refusal});
    return uses;
}

static void take_replay(run_row *row, const cell *c)
{
    const replay_profile *replay = c->result.replay;

    row->platform = keep_string(c->machine->platform->name);
    row->ranks_per_node = c->machine->ranks_per_node;
    row->seconds = replay->seconds;
    row->algorithms = algorithms_of(replay);
    row->computation_seconds = KEEP(double, busiest_of(replay));
    row->communication_seconds = KEEP(double, row->seconds - *row->computation_seconds);
    row->split = KEEP(double_map, replay->split);
    row->replayed = KEEP(bool, true);
}

bool run_replay(const run_question *q, const program *recorded, const platform *p, const setup *s,
                run_row *row, GError **error)
{
    g_autoptr(placement) where =
        computation_place(&q->computation, p, q->ranks, &s->placement, error);
    g_autoptr(GPtrArray) cells = cells_new();
    g_auto(rules) by = {0};
    selection use = selection_auto();
    pool_options pool = s->pool;
    problem why;

    if (!where)
        return false;
    if ((q->use && !selection_parse(&use, q->use, &why)) ||
        (q->rules && !rules_load(&by, q->rules, &why)))
        return fault_from(error, &why);

    g_autoptr(machine) m = machine_placed(p, where, s->scales, s->local_cost);
    const cell *c = program_replay(recorded, cells, m, &use, &by);
    pool.cache = false; /* measured computation differs in every run */
    if (!pool_run(cells, &pool, error) || !cell_succeeded(c, error))
        return false;
    take_replay(row, c);
    return true;
}
