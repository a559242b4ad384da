/* The <prop>s outside <config> that shape a simulation: collsim's own, and a host's overheads. */
#include "model/gpu.h"
#include "platform/names.h"
#include "platform/reading.h"
#include "platform/units.h"

#include <string.h>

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
        return element_fault(prop, "value", error,
                             TORUS_PROPERTY " cannot be '%s'; write %s, for at most %d", text,
                             shape_syntax(SHAPE_TORUS), COLLSIM_MAX_DIMENSIONS);
    if (shape_hosts(&shape) != r->platform->hosts->len)
        return element_fault(prop, "value", error,
                             TORUS_PROPERTY " describes %.0f hosts, but the platform has %u; make "
                                            "them agree",
                             shape_hosts(&shape), r->platform->hosts->len);
    set_torus(r->platform, &shape);
    return true;
}

static bool check_basis(reading *r G_GNUC_UNUSED, const element *prop, GError **error)
{
    return listed(element_get(prop, "value", ""), "nominal calibrated") ||
           bad_value(prop, "nominal or calibrated", error);
}

static bool check_number(reading *r G_GNUC_UNUSED, const element *prop, GError **error)
{
    double value;

    return (number_parse(element_get(prop, "value", ""), &value) && value >= 0) ||
           bad_value(prop, "a number from 0, without a unit", error);
}

/* The properties that describe a platform, beside the model's parameters. */
static const struct {
    const char *name;
    bool (*check)(reading *r, const element *prop, GError **error); /* NULL for free text */
} descriptions[] = {
    {TORUS_PROPERTY, check_torus},
    {BASIS_PROPERTY, check_basis},
    {DESCRIPTION_PROPERTY, NULL},
    {SOURCE_PROPERTY, NULL},
    {COMMAND_PROPERTY, NULL},
    {ASSUMED_PROPERTY, NULL},
    {VALID_UP_TO_PROPERTY, check_number},
    {MODEL_ERROR_PROPERTY, check_number},
};

bool check_parameter(const element *prop, GError **error)
{
    g_autofree machine_model *unused = g_new(machine_model, 1);
    problem why;

    return parameter_parse(parameter_named(element_get(prop, "id", "")),
                           element_get(prop, "value", ""), unused, &why) ||
           element_fault(prop, "value", error, "%s", why.text);
}

const char *platform_setting(const void *p, const char *name)
{
    return g_tree_lookup(((const platform *)p)->settings, name);
}

double platform_number(const platform *p, const char *name)
{
    const char *text = g_tree_lookup(p->settings, name);
    double value;

    return text && number_parse(text, &value) ? value : 0;
}

static bool keep_property(reading *r, const element *prop, GError **error)
{
    const char *name = element_get(prop, "id", "");

    if (prop->parent != r->world)
        return element_fault(prop, NULL, error,
                             "%s holds for the whole platform; move it to the top of the <zone> on "
                             "line %d",
                             name, element_line(r->world));
    if (g_tree_lookup(r->platform->settings, name))
        return element_fault(prop, NULL, error, "%s is set twice; remove one", name);
    g_tree_insert(r->platform->settings, platform_keep(r->platform, name),
                  platform_keep(r->platform, element_get(prop, "value", "")));
    return true;
}

/* read_insides migrates it. */
static bool retire_node_overhead(reading *r, element *prop, GError **error)
{
    r->node_overhead = prop;
    element_drop(prop);
    return keep_property(r, prop, error);
}

static bool read_own(reading *r, element *prop, GError **error)
{
    const char *name = element_get(prop, "id", "");
    nearest_name search = {.typed = name};

    if (strcmp(name, NODE_OVERHEAD_PROPERTY) == 0)
        return retire_node_overhead(r, prop, error);
    if (parameter_named(name))
        return keep_property(r, prop, error) && check_parameter(prop, error);
    for (size_t i = 0; i < G_N_ELEMENTS(descriptions); i++) {
        if (strcmp(name, descriptions[i].name) == 0)
            return keep_property(r, prop, error) &&
                   (!descriptions[i].check || descriptions[i].check(r, prop, error));
        nearest_offer(&search, descriptions[i].name);
    }
    for (const machine_parameter *p = machine_parameters; p->name; p++)
        if (parameter_is_property(p))
            nearest_offer(&search, p->name);

    g_autofree char *hint = suggestion(&search);
    return element_fault(prop, "id", error, "collsim has no property '%s'%s; correct or remove it",
                         name, hint);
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

        g_autofree char *extents = shape_to_text(&part->shape);
        set_torus(p, &part->shape);
        g_tree_insert(p->settings, TORUS_PROPERTY, platform_keep(p, extents));
        prepend_property(r->world, TORUS_PROPERTY, extents);
    }
}

/* Whether a route's latency is the sum of its links', and no profile changes a link. */
static bool links_are_fixed(const reading *r)
{
    for (const element *e = r->world; e; e = element_after(e))
        if (element_is(e, "peer") || element_is(e, "trace_connect") ||
            *element_get(e, "latency_file", "") || *element_get(e, "bandwidth_file", "") ||
            among(element_get(e, "routing", "Full"), "Vivaldi"))
            return false;
    return true;
}

/* See platform.h. A profile is a <trace>, or an attribute such as speed_file. */
static bool speeds_are_fixed(const reading *r)
{
    for (const element *e = r->world; e; e = element_after(e)) {
        if (element_is(e, "trace"))
            return false;
        for (const xmlAttr *each = e->properties; each; each = each->next) {
            attribute a = attribute_of(each);

            if (g_str_has_suffix(a.name, "_file") || strcmp(a.value, "WIFI") == 0)
                return false;
        }
    }
    return true;
}

/* See model/parameters.h. */
static void inform_engine(reading *r)
{
    for (element *e = r->doc->root, *next; e != r->world; e = next) {
        const machine_parameter *p = parameter_named(element_get(e, "id", ""));

        next = element_after(e);
        if (element_is(e, "prop") && p && p->flags & PARAMETER_FACTOR) {
            g_autofree char *name = g_strconcat(MOVED_SETTING_PREFIX, p->name, NULL);

            prepend_property(r->world, name, element_get(e, "value", ""));
            element_drop(e);
        }
    }
    prepend_property(r->world, FIXED_LINKS_PROPERTY, links_are_fixed(r) ? "yes" : "no");
}

/* SimGrid's versions disagree on what a host that is off can still do. */
static void keep_hosts_on(reading *r)
{
    for (element *e = r->world; e; e = element_after(e)) {
        if (element_is(e, "host peer"))
            xmlUnsetProp(e, (const xmlChar *)"state_file");
        if (element_is(e, "trace_connect") &&
            listed(element_get(e, "kind", "HOST_AVAIL"), "HOST_AVAIL"))
            element_drop(e);
    }
}

/* SimGrid 4 crashes on an outermost cluster that is not flat, and no version gives such a cluster's
 * properties to its zone. */
static void wrap_in_zone(reading *r)
{
    const element *cluster = r->world;

    r->world = element_wrap(r->world, "zone");
    element_set(r->world, "id", "collsim/world");
    element_set(r->world, "routing", "Full");
    for (element *prop = element_first(cluster); prop; prop = element_next(prop)) {
        if (g_str_has_prefix(element_get(prop, "id", ""), "collsim/")) {
            prepend_property(r->world, element_get(prop, "id", ""), element_get(prop, "value", ""));
            element_drop(prop);
        }
    }
}

/* By default a GPU would work as slowly as a core, and one rail would carry as much as all. */
static bool check_gpu_rates(const reading *r, const machine_model *m, GError **error)
{
    const char *missing =
        r->platform->gpus.rails > 1 && m->nic_rate == 0 ? PARAMETER(nic_rate)->name : NULL;
    const machine_parameter *const of_cores[] = {PARAMETER(flow_rate), PARAMETER(duplex_rate),
                                                 PARAMETER(node_time)};

    for (size_t i = 0; i < G_N_ELEMENTS(of_cores); i++)
        if (platform_setting(r->platform, of_cores[i]->name))
            return element_fault(r->world, NULL, error,
                                 "%s does not apply to nodes with GPUs; remove it",
                                 of_cores[i]->name);
    if (!platform_setting(r->platform, PARAMETER(copy)->name))
        missing = PARAMETER(copy)->name;
    if (!platform_setting(r->platform, PARAMETER(reduce)->name))
        missing = PARAMETER(reduce)->name;
    return !missing ||
           element_fault(
               r->world, NULL, error,
               "the platform has GPUs but no %s, whose default does not suit them; state it, "
               "or start from 'collsim platform new --gpus N --gpu NAME'",
               missing);
}

/* The engine takes a rank's GPU from its core. */
static bool read_gpus(reading *r, GError **error)
{
    g_autofree machine_model *m = g_new0(machine_model, 1);
    platform *p = r->platform;

    for (const machine_parameter *row = machine_parameters; row->name; row++) {
        const char *text = parameter_is_property(row) ? platform_setting(p, row->name) : NULL;
        parameter_parse(row, text ? text : row->standard, m, NULL);
    }
    p->gpus = model_gpus(m);
    for (guint i = 0; p->gpus.count && i < p->hosts->len; i++) {
        const platform_host *host = platform_host_at(p, (int)i);

        if (host->cores != p->gpus.count)
            return element_fault(r->world, NULL, error,
                                 "%s is %d, but the host %s has core=\"%d\"; a rank runs on a GPU, "
                                 "so give each host as many cores as GPUs",
                                 PARAMETER(gpus)->name, p->gpus.count, host->name, host->cores);
    }
    return !p->gpus.count || check_gpu_rates(r, m, error);
}

bool read_properties(reading *r, GError **error)
{
    for (element *e = element_after(r->world); e; e = element_after(e)) {
        const char *name = element_is(e, "prop") ? element_get(e, "id", "") : "";
        const machine_parameter *p = parameter_named(name);

        if (g_ascii_strncasecmp(name, "collsim/", strlen("collsim/")) == 0) {
            if (!read_own(r, e, error))
                return false;
        } else if (p && p->flags & PARAMETER_PER_HOST && element_is(e->parent, "host cluster")) {
            if (!normalise_curve(r, e, error))
                return false;
        } else if (g_str_has_prefix(name, "smpi/") || g_str_has_prefix(name, "network/")) {
            warn_at(r, e, "%s has no effect in a <%s>; move it to <config>", name,
                    element_name(e->parent));
        }
    }
    g_tree_remove(r->platform->settings, NODE_OVERHEAD_PROPERTY);
    if (!read_gpus(r, error))
        return false;
    if (!r->for_saving) {
        announce_torus(r);
        keep_hosts_on(r);
        inform_engine(r);
        r->platform->fixed_speeds = speeds_are_fixed(r);
    }
    if (element_is(r->world, "cluster") &&
        (!r->for_saving || !among(element_get(r->world, "topology", "FLAT"), "FLAT"))) {
        if (r->for_saving)
            note_change(r, CHANGE_FORMAT,
                        "the outermost <cluster> to one inside a <zone>, for SimGrid 4");
        wrap_in_zone(r);
    }
    return true;
}
