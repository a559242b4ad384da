#include "study/result/result.h"

#include "base/config.h"
#include "base/format.h"
#include "plugin/plugin.h"

static gboolean add_setting(void *name, void *value, void *settings)
{
    json_object_set_new(settings, name, json_text(value));
    return FALSE;
}

static json_t *texts(const GPtrArray *list)
{
    json_t *array = json_array();

    for (unsigned i = 0; i < list->len; i++)
        json_array_append_new(array, json_text(list->pdata[i]));
    return array;
}

static json_t *describe_platform(const platform *p, bool charged)
{
    json_t *settings = json_object();

    for (const machine_parameter *q = machine_parameters; q->name; q++)
        if (q->flags & PARAMETER_LOCAL_COST && strcmp(q->standard, "0") != 0)
            json_object_set_new(settings, q->name, json_string(q->standard));
    g_tree_foreach(p->settings, add_setting, settings);
    for (const machine_parameter *q = machine_parameters; q->name && !charged; q++)
        if (q->flags & PARAMETER_LOCAL_COST)
            json_object_del(settings, q->name);
    return json_pack("{so ss si so so so}", "name", json_text(p->name), "digest", p->digest,
                     "hosts", (int)p->hosts->len, "settings", settings, "notices",
                     texts(p->notices), "warnings", texts(p->warnings));
}

static void describe_setup(json_t *result, const setup *s)
{
    const placement_options *placing = &s->placement;
    json_t *platforms = json_array();

    for (unsigned i = 0; i < s->platforms->len; i++)
        json_array_append_new(platforms, describe_platform(s->platforms->pdata[i], s->local_cost));
    json_object_set(result, "platform", json_array_get(platforms, 0));
    json_object_set_new(result, "platforms", platforms);

    result_set(result, "local_cost", json_boolean(s->local_cost));
    result_set(result, "placement", json_string(placement_orders[placing->order]));
    if (placing->order == PLACE_RANDOM)
        result_set(result, "seed", json_integer(placing->seed));
    if (placing->hostfile)
        result_set(result, "hostfile", json_text(placing->hostfile));
    if (placing->ranks_per_node)
        result_set(result, "ranks_per_node", json_integer(placing->ranks_per_node));
    if (scales_apply(s->scales))
        result_set(result, "scales", scales_value(s->scales));
    result_set(result, "oversubscribe", json_boolean(placing->oversubscribe));
}

json_t *result_new(const char *kind, const setup *s)
{
    json_t *result =
        json_pack("{ss ss s{ss ss} s{}}", "schema", "collsim/1", "kind", kind, "versions",
                  "collsim", COLLSIM_VERSION, "simgrid", SIMGRID_RELEASE, "settings");

    if (s)
        describe_setup(result, s);
    json_t *plugins = plugins_describe();
    if (plugins)
        result_set(result, "plugins", plugins);
    json_object_set_new(result, "notes", json_array());
    json_object_set_new(result, "results", json_array());
    return result;
}

void result_add(json_t *result, json_t *row)
{
    json_array_append_new(json_object_get(result, "results"), row);
}

void result_set(json_t *result, const char *setting, json_t *value)
{
    json_object_set_new(json_object_get(result, "settings"), setting, value);
}

void result_note(json_t *result, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autoptr(json_t) note = json_text(text);
    json_t *notes = json_object_get(result, "notes"), *known;
    size_t i;
    json_array_foreach (notes, i, known)
        if (json_equal(known, note))
            return;
    json_array_append(notes, note);
}

void note_extrapolation(json_t *result, const platform *p, int64_t bytes)
{
    double largest = platform_number(p, VALID_UP_TO_PROPERTY);

    if (largest > 0 && (double)bytes > largest)
        result_note(result, "%s was calibrated up to %s; times beyond are extrapolated", p->name,
                    format_bytes((int64_t)largest).text);
}

char *result_text(const json_t *result)
{
    return json_dumps(result, JSON_INDENT(2) | JSON_REAL_PRECISION(RESULT_FIGURES));
}
