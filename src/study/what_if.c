#include "study/what_if.h"

#include "base/words.h"

#define MIN_FACTOR 1e-6
#define MAX_FACTOR 1e6

static bool is(const char *typed, const char *name)
{
    return spells(typed, strlen(typed), name);
}

static bool multiply(double *scale, const char *value, double min)
{
    double factor;

    if (!factor_parse(value, &factor))
        return false;
    *scale *= factor;
    return factor >= min && factor <= MAX_FACTOR;
}

static bool apply(setup *s, const char *name, const char *value)
{
    guint64 number = 0;
    bool whole = g_ascii_string_to_unsigned(value, 10, 0, G_MAXINT32, &number, NULL);

    if (is(name, "latency"))
        return multiply(&s->scales.latency, value, 0);
    if (is(name, "bandwidth"))
        return multiply(&s->scales.bandwidth, value, MIN_FACTOR);
    if (is(name, "speed"))
        return multiply(&s->scales.speed, value, MIN_FACTOR);
    if (is(name, "ranks_per_node")) {
        s->placement.ranks_per_node = (int)number;
        return number > 0;
    }
    if (is(name, "seed")) {
        s->placement.seed = (uint32_t)number;
        return whole;
    }
    for (int order = 0; is(name, "placement") && placement_orders[order]; order++) {
        s->placement.order = order;
        if (is(value, placement_orders[order]))
            return true;
    }
    return false;
}

static bool read_points(const char *text, const char *option, point_list *points, GError **error)
{
    if (!sweep_expand(text, false, option, points, error))
        return false;
    FOR_EACH (point, *points)
        FOR_EACH (setting, *point)
            if (!apply(&(setup){0}, setting->key, setting->value))
                return fault_set(error, FAULT_INPUT,
                                 "%s: cannot use '%s'; write latency=, bandwidth= or speed= with a "
                                 "factor such as 0.5 or 2, placement=block|cyclic|random, "
                                 "ranks-per-node=N or seed=N",
                                 option, point_to_text((string_map){setting, 1, 1}, ""));
    return true;
}

static void add_once(what_if_list *all, what_if added)
{
    FOR_EACH (known, *all)
        if (g_strcmp0(known->label, added.label) == 0)
            return;
    APPEND(*all, added);
}

bool what_ifs_parse(char **texts, what_if_list *all, GError **error)
{
    *all = (what_if_list){0};
    APPEND(*all, (what_if){0});
    for (; texts && *texts; texts++) {
        point_list points;

        if (!read_points(*texts, "--what-if", &points, error))
            return false;
        FOR_EACH (point, points)
            add_once(all, (what_if){point_to_text(*point, ","), *point});
    }
    return true;
}

bool what_ifs_set(what_if_list all, const char *name)
{
    FOR_EACH (w, all)
        FOR_EACH (setting, w->settings)
            if (is(setting->key, name))
                return true;
    return false;
}

void what_ifs_add_axes(what_if_list all, string_list *axes)
{
    static const struct {
        const char *setting, *field;
    } fields[] = {
        {"latency", "changes.latency_factor"}, {"bandwidth", "changes.bandwidth_factor"},
        {"speed", "changes.speed_factor"},     {"ranks_per_node", "changes.ranks_per_node"},
        {"placement", "changes.placement"},    {"seed", "changes.seed"},
    };

    if (all.count > 1)
        axis_add(axes, "what_if");
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        if (what_ifs_set(all, fields[i].setting))
            axis_add(axes, fields[i].field);
}

setup what_if_setup(const what_if *w, const setup *s)
{
    setup changed = *s;

    FOR_EACH (setting, w->settings)
        apply(&changed, setting->key, setting->value);
    return changed;
}

sweep_fields what_if_fields(what_if_list all, const what_if *w, const setup *s, const machine *m)
{
    setup own = what_if_setup(w, &(setup){.placement = s->placement, .scales = {1, 1, 1}});
    machine_changes changes = {own.scales.latency,
                               own.scales.bandwidth,
                               own.scales.speed,
                               m->ranks_per_node,
                               placement_orders[own.placement.order],
                               own.placement.seed};

    return (sweep_fields){w->label,
                          .changes = all.count > 1 ? KEEP(machine_changes, changes) : NULL};
}

bool scale_apply(setup *s, const char *text, GError **error)
{
    point_list points;

    if (!read_points(text, "--scale", &points, error))
        return false;
    if (points.count > 1)
        return fault_set(error, FAULT_INPUT,
                         "--scale takes one value for each setting, not '%s'; a list or a range "
                         "goes in --what-if",
                         text);
    *s = what_if_setup(&(what_if){.settings = *points.at}, s);
    return true;
}
