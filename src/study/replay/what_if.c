#include "study/replay/what_if.h"

#include "base/words.h"

#define MIN_FACTOR 1e-6
#define MAX_FACTOR 1e6

static bool is(const char *typed, const char *name)
{
    return spells(typed, strlen(typed), name);
}

static bool multiply(double *scale, const char *value, double min)
{
    char *end;
    double factor = g_ascii_strtod(value, &end);

    *scale *= factor;
    return end != value && (!*end || is(end, "x")) && factor >= min && factor <= MAX_FACTOR;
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

bool what_if_apply(setup *s, const char *list, const char *option, GError **error)
{
    g_auto(GStrv) entries = g_strsplit(*list ? list : " ", ",", -1);

    for (char **entry = entries; *entry; entry++) {
        g_auto(GStrv) sides = g_strsplit(*entry, "=", 2);
        if (g_strv_length(sides) != 2 || !apply(s, g_strstrip(sides[0]), g_strstrip(sides[1])))
            return fault_set(error, FAULT_INPUT,
                             "%s: cannot use '%s'; write latency=, bandwidth= or speed= with a "
                             "factor such as 0.5 or 2, placement=block|cyclic|random, "
                             "ranks-per-node=N or seed=N",
                             option, *entry);
    }
    return true;
}
