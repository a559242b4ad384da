/* The <prop>s outside <config> that shape a simulation: collsim's own, and a host's overheads. */
#include "model/kernel_cost.h"
#include "platform/names.h"
#include "platform/reading.h"
#include "platform/units.h"

#include <string.h>

static bool check_rate(reading *r, const element *prop, GError **error)
{
    const char *name = element_get(prop, "id", "");
    curve rates;
    problem why;

    if (!curve_parse(element_get(prop, "value", ""), &rates, &why))
        return element_fault(r->doc, prop, "value", error,
                             "in %s, %s; write bytes per second, as 5e9 or 0:2e10;1048576:5e9",
                             name, why.text);

    bool good = rates.length > 0;
    for (int i = 0; i < rates.length; i++)
        good = good && rates.ranges[i].constant >= 0 && rates.ranges[i].slope >= 0;
    return good || element_fault(r->doc, prop, "value", error,
                                 "%s is empty or negative; write bytes per second, or 0 to make "
                                 "the work free",
                                 name);
}

static bool check_seconds(reading *r, const element *prop, GError **error)
{
    curve seconds;
    problem why;

    return curve_parse(element_get(prop, "value", ""), &seconds, &why) ||
           element_fault(r->doc, prop, "value", error,
                         "in %s, %s; write seconds, as 1e-6 or 0:2e-7:1e-10;4096:1e-6:8e-11",
                         element_get(prop, "id", ""), why.text);
}

static void set_torus(platform *p, const network_shape *shape)
{
    p->dimensions = shape->levels;
    memcpy(p->extent, shape->size, shape->levels * sizeof *p->extent);
}

static bool check_torus(reading *r, const element *prop, GError **error)
{
    const char *text = element_get(prop, "value", "");
    network_shape shape;

    if (!shape_parse(SHAPE_TORUS, text, &shape) || shape.levels > COLLSIM_MAX_DIMENSIONS ||
        strchr(text, ' '))
        return element_fault(r->doc, prop, "value", error,
                             TORUS_PROPERTY " cannot be '%s'; write %s, for at most %d", text,
                             shape_syntax(SHAPE_TORUS), COLLSIM_MAX_DIMENSIONS);
    if (shape_hosts(&shape) != r->platform->hosts->len)
        return element_fault(r->doc, prop, "value", error,
                             TORUS_PROPERTY " describes %.0f hosts, but the platform has %u; make "
                                            "them agree",
                             shape_hosts(&shape), r->platform->hosts->len);
    set_torus(r->platform, &shape);
    return true;
}

static bool check_basis(reading *r, const element *prop, GError **error)
{
    const char *text = element_get(prop, "value", "");

    return listed(text, "nominal calibrated") ||
           element_fault(r->doc, prop, "value", error,
                         BASIS_PROPERTY " cannot be '%s'; write nominal or calibrated", text);
}

static bool check_number(reading *r, const element *prop, GError **error)
{
    const char *text = element_get(prop, "value", "");
    double value;

    return (number_parse(text, &value) && value >= 0) ||
           element_fault(r->doc, prop, "value", error,
                         "%s cannot be '%s'; write a number from 0, without a unit",
                         element_get(prop, "id", ""), text);
}

static const char *value_if_named(const void *prop, const char *name)
{
    return strcmp(element_get(prop, "id", ""), name) == 0 ? element_get(prop, "value", "") : NULL;
}

static bool check_kernel_figure(reading *r, const element *prop, GError **error)
{
    kernel_params figures;
    problem why;

    return kernel_params_read(value_if_named, prop, &figures, &why) ||
           element_fault(r->doc, prop, "value", error, "%s", why.text);
}

static const struct {
    const char *name;
    bool (*check)(reading *r, const element *prop, GError **error); /* NULL for free text */
} properties[] = {
    {REDUCE_RATE_PROPERTY, check_rate},
    {COPY_RATE_PROPERTY, check_rate},
    {TORUS_PROPERTY, check_torus},
    {BASIS_PROPERTY, check_basis},
    {DESCRIPTION_PROPERTY, NULL},
    {SOURCE_PROPERTY, NULL},
    {COMMAND_PROPERTY, NULL},
    {ASSUMED_PROPERTY, NULL},
    {SPILL_RATE_PROPERTY, check_rate},
    {TOUCH_RATE_PROPERTY, check_rate},
    {CALL_OVERHEAD_PROPERTY, check_number},
    {NODE_OVERHEAD_PROPERTY, check_seconds},
    {VALID_UP_TO_PROPERTY, check_number},
    {MODEL_ERROR_PROPERTY, check_number},
    {BLAS_LATENCY_PROPERTY, check_kernel_figure},
    {BLAS_SPREAD_PROPERTY, check_kernel_figure},
    {LOADED_RATES_PROPERTY, check_kernel_figure},
};

double platform_number(const platform *p, const char *name)
{
    const char *text = g_tree_lookup(p->settings, name);
    double value;

    return text && number_parse(text, &value) ? value : 0;
}

static bool read_own(reading *r, const element *prop, GError **error)
{
    const char *name = element_get(prop, "id", "");
    nearest_name search = {.typed = name};

    for (size_t i = 0; i < G_N_ELEMENTS(properties); i++) {
        nearest_offer(&search, properties[i].name);
        if (strcmp(name, properties[i].name) != 0)
            continue;
        if (prop->parent != r->world)
            return element_fault(r->doc, prop, NULL, error,
                                 "%s holds for the whole platform; move it to the top of the "
                                 "<zone> on line %d",
                                 name, r->world->line);
        if (g_tree_lookup(r->platform->settings, name))
            return element_fault(r->doc, prop, NULL, error, "%s is set twice; remove one", name);
        g_tree_insert(r->platform->settings, g_strdup(name),
                      g_strdup(element_get(prop, "value", "")));
        return !properties[i].check || properties[i].check(r, prop, error);
    }

    g_autofree char *hint = suggestion(&search);
    return element_fault(r->doc, prop, "id", error,
                         "collsim has no property '%s'%s; correct or remove it", name, hint);
}

/* Natural order is the torus's own only if the radical ascends. */
static bool ascends(const reading *r)
{
    const char *radical = "0";

    for (const element *e = r->world; e; e = element_after(e))
        radical = element_get(e, "radical", radical);

    g_auto(GStrv) bounds = g_strsplit_set(radical, ",-", -1);
    for (int i = 1; bounds[i]; i++)
        if (g_ascii_strtoll(bounds[i], NULL, 10) < g_ascii_strtoll(bounds[i - 1], NULL, 10))
            return false;
    return true;
}

/* Under smpirun the library cannot see the topology, so it is told. */
static void announce_torus(reading *r)
{
    platform *p = r->platform;

    for (guint i = 0; i < p->parts->len && !p->dimensions; i++) {
        const platform_part *part = &g_array_index(p->parts, platform_part, i);
        if (part->routing || part->shape.kind != SHAPE_TORUS || part->hosts != (int)p->hosts->len ||
            part->shape.levels > COLLSIM_MAX_DIMENSIONS || !ascends(r))
            continue;

        char *extents = shape_spell(&part->shape);
        set_torus(p, &part->shape);
        g_tree_insert(p->settings, g_strdup(TORUS_PROPERTY), extents);
        prepend_property(r, r->world, TORUS_PROPERTY, extents);
    }
}

/* Only a flat cluster gives its properties to its zone, so an outermost one gets a zone around it
 * that has ours. */
static void lift_to_zone(reading *r)
{
    const element *cluster = r->world;
    element *zone = NULL;

    for (element *prop = cluster->children; prop; prop = prop->next) {
        if (!g_str_has_prefix(element_get(prop, "id", ""), "collsim/"))
            continue;
        if (!zone) {
            zone = r->world = element_wrap(r->doc, r->world, "zone");
            element_set(r->doc, zone, "id", "collsim/world");
            element_set(r->doc, zone, "routing", "Full");
        }
        prepend_property(r, zone, element_get(prop, "id", ""), element_get(prop, "value", ""));
        element_drop(prop);
    }
}

bool read_properties(reading *r, GError **error)
{
    for (element *e = element_after(r->world); e; e = element_after(e)) {
        const char *name = element_is(e, "prop") ? element_get(e, "id", "") : "";

        if (g_ascii_strncasecmp(name, "collsim/", strlen("collsim/")) == 0) {
            if (!read_own(r, e, error))
                return false;
        } else if (listed(name, "smpi/os smpi/ois smpi/or") &&
                   listed(e->parent->name, "host cluster")) {
            if (!normalise_overheads(r, e, error))
                return false;
        } else if (g_str_has_prefix(name, "smpi/") || g_str_has_prefix(name, "network/")) {
            warn_at(r, e, "%s has no effect in a <%s>; move it to <config>", name, e->parent->name);
        }
    }
    if (!r->for_saving) {
        announce_torus(r);
        if (element_is(r->world, "cluster"))
            lift_to_zone(r);
    }
    return true;
}
