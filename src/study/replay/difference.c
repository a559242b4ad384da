#include "study/replay/difference.h"

#include <math.h>

#define SAME_SPEED 1e-4 /* a smaller relative difference comes from rounding to nanoseconds */

typedef struct {
    const cell *levelled; /* the other replay, with the first's speed */
    double first_seconds, other_seconds;
    time_difference *answer;
} open_difference;

PLAIN_LIST(open_difference_list, open_difference)

struct differences {
    GPtrArray *machines, *cells;
    open_difference_list open;
};

differences *differences_new(void)
{
    differences *all = g_new0(differences, 1);

    all->machines = g_ptr_array_new_with_free_func((GDestroyNotify)machine_free);
    all->cells = cells_new();
    return all;
}

void differences_free(differences *all)
{
    g_ptr_array_unref(all->cells);
    g_ptr_array_unref(all->machines);
    g_free(all);
}

/* The mean rank's, without its sleep. */
static double computation_of(const cell *c)
{
    FOR_EACH (total, c->result.replay->operations)
        if (strcmp(total->operation, "compute") == 0)
            return total->seconds;
    return 0;
}

static bool same_speed(double a, double b)
{
    return fabs(a - b) <= SAME_SPEED * fmax(a, b);
}

static const cell *add_levelled(differences *all, const cell *first, const cell *other)
{
    machine_spec spec = other->machine->spec;
    double first_speed = first->machine->spec.scales.speed;

    spec.scales.speed *= computation_of(other) / computation_of(first);
    if (same_speed(spec.scales.speed, first_speed))
        spec.scales.speed = first_speed;

    machine *m = machine_with(other->machine, spec);
    g_ptr_array_add(all->machines, m);
    return cells_add(all->cells, m, other->job, other->effort);
}

time_difference *differences_add(differences *all, const cell *first, const cell *other)
{
    double before = first->result.replay->seconds, after = other->result.replay->seconds;
    double was = computation_of(first), is = computation_of(other);
    time_difference *answer = KEEP(time_difference, {0, after - before});

    if (was > 0 && is > 0 && !same_speed(was, is))
        APPEND(all->open, {add_levelled(all, first, other), before, after, answer});
    return answer;
}

bool differences_find(differences *all, const pool_options *pool, GError **error)
{
    if (all->open.count && !pool_run(all->cells, pool, error))
        return false;
    FOR_EACH (d, all->open) {
        if (!cell_succeeded(d->levelled, error))
            return false;

        double between = d->levelled->result.replay->seconds;
        *d->answer = (time_difference){d->other_seconds - between, between - d->first_seconds};
    }
    return true;
}
