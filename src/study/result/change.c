#include "study/result/change.h"

#include "base/format.h"
#include "study/compare/ranking.h"

#include <math.h>

/* Both results are flattened into objects from a label to a value, which are then paired. */

typedef struct {
    const char *field, *prefix, *suffix;
} name_part;

/* The fields that tell rows apart, in any kind of result. */
static const name_part name_parts[] = {
    {"name", "", ""},         {"label", "", ""},
    {"operation", "", ""},    {"collective", "", ""},
    {"algorithm", "", ""},    {"ranks", "", " ranks"},
    {"bytes", "", ""},        {"n", "N ", ""},
    {"nb", "NB ", ""},        {"p", "P ", ""},
    {"q", "Q ", ""},          {"bcast", "BCAST ", ""},
    {"depth", "DEPTH ", ""},  {"swap", "SWAP ", ""},
    {"platform", "on ", ""},  {"ranks_per_node", "", " per node"},
    {"what_if", "with ", ""},
};

static const char *text_in(const json_t *object, const char *field)
{
    return json_string_value(json_object_get(object, field));
}

static void add_name_part(GString *label, const name_part *part, const json_t *value)
{
    quantity number = strcmp(part->field, "bytes") == 0 ? format_bytes(json_integer_value(value))
                                                        : format_count(json_integer_value(value));

    if (json_is_string(value) || json_is_integer(value))
        g_string_append_printf(label, "%s%s%s%s", label->len ? ", " : "", part->prefix,
                               json_is_string(value) ? json_string_value(value) : number.text,
                               part->suffix);
}

/* `skipped` are the fields that are no part of a name here. */
static void put_row(json_t *flat, const json_t *row, const char *const *skipped, json_t *value)
{
    g_autoptr(GString) label = g_string_new(NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(name_parts); i++)
        if (!g_strv_contains(skipped, name_parts[i].field))
            add_name_part(label, &name_parts[i], json_object_get(row, name_parts[i].field));

    gsize length = label->len;
    for (int repeat = 2; json_object_get(flat, label->str); repeat++)
        g_string_append_printf(g_string_truncate(label, length), " (%d)", repeat);
    json_object_set(flat, label->str, value);
}

/* What is compared of a row: its time; its status if it has no time; or else the whole row. */
static json_t *outcome_in(json_t *row)
{
    json_t *time = json_object_get(row, "seconds");
    json_t *predicted = json_object_get(row, "predicted_seconds");

    if (time || predicted)
        return time ? time : predicted;
    return json_object_get(row, "reason") ? json_object_get(row, "status") : row;
}

/* Which fields vary within either result. Only then are they a part of a row's name; otherwise they
 * may be the very thing that changed. */
typedef struct {
    bool platform, ranks_per_node, collective;
} varying;

static bool has_axis(const json_t *result, const char *field)
{
    const json_t *axis;
    size_t i;

    json_array_foreach (json_object_get(result, "axes"), i, axis)
        if (g_strcmp0(json_string_value(axis), field) == 0)
            return true;
    return false;
}

/* A replay's first rows are paired whatever their choices, and its labels have their what-ifs. */
static json_t *flatten_rows(const json_t *result, varying v)
{
    json_t *flat = json_object(), *row;
    size_t i;

    json_array_foreach (json_object_get(result, "results"), i, row) {
        bool counted = json_object_get(row, "calls"); /* its bytes are an amount, not a size */
        const char *const skipped[] = {
            v.platform ? "" : "platform", v.ranks_per_node ? "" : "ranks_per_node",
            text_in(row, "label") ? "what_if" : "", counted ? "bytes" : "", NULL};

        if (i == 0 && strcmp(text_in(result, "kind"), "replay") == 0)
            json_object_set(flat, "the run as asked for", outcome_in(row));
        else
            put_row(flat, row, skipped, counted ? row : outcome_in(row));
    }
    return flat;
}

static json_t *flatten_winners(const json_t *result, varying v)
{
    const char *const skipped[] = {v.platform ? "" : "platform",
                                   v.ranks_per_node ? "" : "ranks_per_node",
                                   v.collective ? "" : "collective", "algorithm", NULL};
    json_t *flat = json_object(), *row;
    size_t i;

    json_array_foreach (json_object_get(result, "winners"), i, row)
        put_row(flat, row, skipped, json_object_get(row, "algorithm"));
    return flat;
}

static json_t *flatten_question(const json_t *result)
{
    const json_t *first = json_object_get(result, "platform");
    json_t *flat = json_object();

    json_object_set(flat, "command", json_object_get(result, "command"));
    json_object_update(flat, json_object_get(result, "versions"));
    json_object_update(flat, json_object_get(result, "settings"));
    json_object_set(flat, "platform", json_object_get(first, "name"));
    json_object_set(flat, "platform's digest", json_object_get(first, "digest"));
    json_object_update(flat, json_object_get(first, "settings"));
    return flat;
}

static json_t *pair(const char *label, json_t *before, json_t *after)
{
    bool timed = json_is_real(before) && json_is_real(after);
    double was = json_real_value(before), is = json_real_value(after);
    bool same = timed ? times_tie(was, is) : json_equal(before, after);
    const char *status = same ? "same" : "changed";

    if (!before || !after)
        status = before ? "removed" : "added";
    return json_pack("{ss ss sO* sO* so*}", "label", label, "status", status, "before", before,
                     "after", after, "ratio", was > 0 && is > 0 ? json_real(is / was) : NULL);
}

/* Below 0 if nothing changed. */
static double magnitude(const json_t *row)
{
    const json_t *ratio = json_object_get(row, "ratio");

    if (strcmp(text_in(row, "status"), "same") == 0)
        return -1;
    return ratio ? fabs(log(json_real_value(ratio))) : 0;
}

static int by_magnitude(const void *a, const void *b)
{
    double x = magnitude(*(json_t *const *)a), y = magnitude(*(json_t *const *)b);
    return (x < y) - (x > y);
}

/* Takes over both objects. */
static json_t *pair_all(json_t *before, json_t *after, bool with_same)
{
    g_autoptr(GPtrArray) pairs = g_ptr_array_new_with_free_func((GDestroyNotify)json_decref);
    json_t *rows = json_array(), *value;
    const char *label;

    json_object_foreach (before, label, value)
        g_ptr_array_add(pairs, pair(label, value, json_object_get(after, label)));
    json_object_foreach (after, label, value)
        if (!json_object_get(before, label))
            g_ptr_array_add(pairs, pair(label, NULL, value));
    g_ptr_array_sort(pairs, by_magnitude);
    for (unsigned i = 0; i < pairs->len; i++)
        if (with_same || magnitude(pairs->pdata[i]) >= 0)
            json_array_append(rows, pairs->pdata[i]);
    json_decref(before);
    json_decref(after);
    return rows;
}

json_t *study_change(saved before, saved after, const char *command, GError **error)
{
    const json_t *was = before.result, *is = after.result;
    varying v = {
        .platform = json_array_size(json_object_get(was, "platforms")) > 1 ||
                    json_array_size(json_object_get(is, "platforms")) > 1,
        .ranks_per_node = has_axis(was, "ranks_per_node") || has_axis(is, "ranks_per_node"),
        .collective = has_axis(was, "collective") || has_axis(is, "collective"),
    };

    if (strcmp(text_in(was, "kind"), text_in(is, "kind")) != 0) {
        fault_at(error, after.path, 0,
                 "is a result of %s, but %s is one of %s; name two of the same kind",
                 text_in(is, "kind"), before.path, text_in(was, "kind"));
        return NULL;
    }

    result_header header = result_header_new("change", NULL);
    json_t *result = record_encode(result_header_type(), &header);
    json_object_update_new(
        result,
        json_pack("{so ss ss so so ss}", "results",
                  pair_all(flatten_rows(was, v), flatten_rows(is, v), true), "before",
                  keep_string(before.path), "after", keep_string(after.path), "winners",
                  pair_all(flatten_winners(was, v), flatten_winners(is, v), false), "differences",
                  pair_all(flatten_question(was), flatten_question(is), false), "command",
                  keep_string(command)));
    return result;
}
