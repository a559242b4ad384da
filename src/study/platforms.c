#include "study/platforms.h"

#include "base/format.h"
#include "platform/keys.h"
#include "study/result/untyped.h"

enum {
    MAX_ROUTES = 1 << 16
};

static json_t *summarise(const platform *p)
{
    json_int_t cores = 0;

    for (guint i = 0; i < p->hosts->len; i++)
        cores += g_array_index(p->hosts, platform_host, i).cores;
    return json_pack(
        "{so so si sI ss* ss* ss* ss* ss*}", "name", json_text(p->name), "path", json_text(p->path),
        "hosts", (int)p->hosts->len, "cores", cores, "basis", platform_setting(p, BASIS_PROPERTY),
        "description", platform_setting(p, DESCRIPTION_PROPERTY), "source",
        platform_setting(p, SOURCE_PROPERTY), "command", platform_setting(p, COMMAND_PROPERTY),
        "assumed", platform_setting(p, ASSUMED_PROPERTY));
}

json_t *study_shipped_platforms(GError **error)
{
    g_autoptr(json_t) result = result_new("platform", NULL);
    g_auto(GStrv) names = platform_shipped();

    for (char **name = names; *name; name++) {
        g_autoptr(platform) p = platform_load_shipped(*name, error);
        if (!p)
            return NULL;
        result_add(result, summarise(p));
    }
    return g_steal_pointer(&result);
}

static json_t *host_kinds(const platform *p)
{
    g_autoptr(json_t) by_figures = json_object();
    json_t *kinds = json_array();

    for (guint i = 0; i < p->hosts->len; i++) {
        const platform_host *host = &g_array_index(p->hosts, platform_host, i);
        g_autofree char *figures = g_strdup_printf("%d %a", host->cores, host->speed);
        json_t *kind = json_object_get(by_figures, figures);

        if (!kind) {
            kind = json_pack("{si si sf ss}", "hosts", 0, "cores", host->cores, "flops",
                             host->speed, "first", host->name);
            json_object_set(by_figures, figures, kind);
            json_array_append_new(kinds, kind);
        }
        json_integer_set(json_object_get(kind, "hosts"), integer_field(kind, "hosts") + 1);
        json_object_set_new(kind, "last", json_string(host->name));
    }
    return kinds;
}

static json_t *describe_part(const platform_part *part)
{
    json_t *row = json_pack("{ss si si ss*}", "id", part->id, "depth", part->depth, "hosts",
                            part->hosts, "routing", part->routing);
    if (part->routing)
        return row;

    shape_kind kind = part->shape.kind;
    g_autofree char *parameters = shape_is_flat(kind) ? NULL : shape_spell(&part->shape);
    json_object_update_new(
        row, json_pack("{ss ss* sf sf so*}", "topology", shape_name(kind), "parameters", parameters,
                       "bandwidth", part->bandwidth, "latency", part->latency, "backbone",
                       kind == SHAPE_BACKBONE ? json_real(part->backbone) : NULL));
    return row;
}

static json_t *parts_of(const platform *p)
{
    json_t *parts = json_array();

    for (guint i = 0; i < p->parts->len; i++)
        json_array_append_new(parts, describe_part(&g_array_index(p->parts, platform_part, i)));
    return parts;
}

static json_t *in_force(const platform *p, const char *name, const char *standard,
                        const char *meaning)
{
    const char *value = platform_setting(p, name);

    return json_pack("{ss ss ss ss*}", "name", name, "value", value ? value : standard, "from",
                     value ? "platform" : "default", "meaning", meaning);
}

static json_t *parameters_in_force(const platform *p, bool properties)
{
    json_t *all = json_array();

    for (const machine_parameter *q = machine_parameters; q->name; q++) {
        if (parameter_is_property(q) != properties)
            continue;

        json_t *row = in_force(p, q->name, q->standard, q->meaning);
        json_object_update_new(row, json_pack("{ss ss ss}", "unit", q->unit, "default", q->standard,
                                              "range", parameter_range(q).text));
        json_array_append_new(all, row);
    }
    for (const setting_key *key = machine_keys; !properties && key->name; key++)
        json_array_append_new(all, in_force(p, key->name, key->standard, key->meaning));
    return all;
}

static bool ever_costs(curve c)
{
    for (int i = 0; i < c.length; i++)
        if (c.ranges[i].constant > 0 || c.ranges[i].slope > 0)
            return true;
    return false;
}

static json_t *stock_misses(const platform *p)
{
    json_t *sentences = json_array();
    g_autofree machine_model *m = g_new(machine_model, 1);

    machine_model_read(platform_setting, p, 0, m, NULL);
    for (const machine_parameter *q = machine_parameters; q->name; q++)
        if (q->stock_misses && ever_costs(parameter_curve(q, m)))
            json_array_append_new(sentences, json_string(q->stock_misses));
    if (p->dimensions)
        json_array_append_new(sentences, json_string("The torus's dimensions, which only collsim's "
                                                     "algorithms read. Routes are the same."));
    if (p->notices->len)
        json_array_append_new(sentences,
                              json_string("The changes that collsim made in memory; 'collsim "
                                          "platform upgrade' saves those that SimGrid needs."));
    return sentences;
}

/* SimGrid gives up at a missing route in some zones, which is no reason to show nothing. */
static bool add_routes(json_t *result, json_t *row, const setup *s, GError **error)
{
    const platform *p = s->platforms->pdata[0];
    int hosts = (int)MIN(p->hosts->len, MAX_ROUTES);
    g_autoptr(machine) m = machine_new(s, p, hosts, error);
    if (!m)
        return false;

    g_autoptr(GPtrArray) cells = cells_new();
    g_autoptr(GError) cause = NULL;
    const cell *c = cells_add(cells, m, (job_spec){.routes = true}, hosts);
    if (!pool_run(cells, &s->pool, &cause) &&
        (cause->code != FAULT_INPUT || !strstr(cause->message, "route"))) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }

    const host_route_list *routes = c->result.routes;
    json_object_set_new(row, "routes",
                        routes ? record_encode(host_route_list_type(), routes) : json_array());
    if (!routes)
        result_note(result, "no routes are shown: %s", cause ? cause->message : c->result.reason);
    else if (hosts < (int)p->hosts->len)
        result_note(result, "the routes are among the first %s hosts", format_count(hosts).text);
    return true;
}

json_t *study_platform(const setup *s, GError **error)
{
    const platform *p = s->platforms->pdata[0];
    g_autoptr(json_t) result = result_new("platform", s);
    json_t *row = summarise(p);

    result_add(result, row);
    json_object_update_new(row, json_pack("{so so so so so}", "host_kinds", host_kinds(p), "parts",
                                          parts_of(p), "settings", parameters_in_force(p, false),
                                          "local_work", parameters_in_force(p, true),
                                          "stock_misses", stock_misses(p)));
    return add_routes(result, row, s, error) ? g_steal_pointer(&result) : NULL;
}
