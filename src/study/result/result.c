#include "study/result/result.h"

#include "base/config.h"
#include "base/format.h"
#include "platform/units.h"
#include "study/in_force.h"

static string_list kept_texts(const GPtrArray *texts)
{
    string_list list = {0};

    for (unsigned i = 0; i < texts->len; i++)
        APPEND(list, keep_string(texts->pdata[i]));
    return list;
}

/* The platform's own settings that apply, after the costs that hold even if it states none. */
static string_map settings_of(const platform *p, bool with_local_cost)
{
    g_autofree figures_in_force *f = figures_of(p);
    unsigned omitted = !with_local_cost   ? PARAMETER_LOCAL_COST | PARAMETER_NODE
                       : f->node.detailed ? 0
                                          : PARAMETER_NODE;
    string_map settings = {0};

    for (const machine_parameter *q = machine_parameters; q->name; q++) {
        string value = value_in_force(f, q);
        bool unset = !*value || (strcmp(value, "0") == 0 && !platform_setting(p, q->name));

        if (parameter_is_of_gpus(q) && !p->gpus.count)
            continue;
        if (q->flags & PARAMETER_LOCAL_COST && !(q->flags & omitted) && !unset)
            APPEND(settings, {q->name, value});
    }
    for (GTreeNode *n = g_tree_node_first(p->settings); n; n = g_tree_node_next(n)) {
        string name = keep_string(g_tree_node_key(n));
        const machine_parameter *q = parameter_named(name);

        if (!MAP_FIND(settings, name) && !(q && q->flags & omitted))
            APPEND(settings, {name, keep_string(g_tree_node_value(n))});
    }
    return settings;
}

static void describe_setup(result_header *header, const setup *s)
{
    const placement_options *placing = &s->placement;
    setup_settings settings = {
        .local_cost = s->local_cost,
        .placement = placement_orders[placing->order],
        .seed = placing->order == PLACE_RANDOM ? KEEP(int64_t, placing->seed) : NULL,
        .hostfile = keep_string(placing->hostfile),
        .ranks_per_node = placing->ranks_per_node ? KEEP(int, placing->ranks_per_node) : NULL,
        .scales = scales_apply(s->scales) ? KEEP(scales, s->scales) : NULL,
        .oversubscribe = placing->oversubscribe,
    };

    header->settings.setup = KEEP(setup_settings, settings);
    header->platforms = KEEP(result_platform_list, {0});
    for (unsigned i = 0; i < s->platforms->len; i++) {
        const platform *p = s->platforms->pdata[i];
        APPEND(*header->platforms, {keep_string(p->name), keep_string(p->digest),
                                    (int)p->hosts->len, settings_of(p, s->local_cost),
                                    kept_texts(p->notices), kept_texts(p->warnings), NULL});
    }
    header->platform = header->platforms->at;
}

result_header result_header_new(string kind, const setup *s)
{
    result_header header = {RESULT_SCHEMA, kind, .versions = {COLLSIM_VERSION, SIMGRID_RELEASE}};
    plugin_digest_list plugins = plugins_describe();

    if (s)
        describe_setup(&header, s);
    if (plugins.count)
        header.settings.plugins = KEEP(plugin_digest_list, plugins);
    return header;
}

void state_model_errors(result_header *header, const double *override)
{
    FOR_EACH (described, *header->platforms) {
        const string *own = MAP_FIND(described->settings, MODEL_ERROR_PROPERTY);
        const string *made = MAP_FIND(described->settings, BASIS_PROPERTY);
        double fraction;

        if (override)
            fraction = *override;
        else if (!own || !number_parse(*own, &fraction))
            fraction =
                made && strcmp(*made, "calibrated") == 0 ? ERROR_POINT_TO_POINT : ERROR_NOMINAL;
        described->model_error = KEEP(double, fraction);
    }
}

void note_extrapolation(string_list *notes, const platform *p, int64_t bytes)
{
    double largest = platform_number(p, VALID_UP_TO_PROPERTY);

    if (largest > 0 && (double)bytes > largest)
        note_add(notes, "%s was calibrated up to %s; times for larger messages are extrapolated",
                 p->name, format_bytes((int64_t)largest).text);
}
