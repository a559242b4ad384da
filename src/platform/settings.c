/* The <config> of a platform. */
#include "platform/keys.h"
#include "platform/names.h"
#include "platform/reading.h"
#include "platform/units.h"

#include <math.h>
#include <string.h>

#define ASYNC "smpi/async-small-thresh"
#define DETACHED "smpi/send-is-detached-thresh"

static bool check_choice(const element *prop, const char *choices, GError **error)
{
    g_autofree char *names = with_commas(choices);
    g_autofree char *wanted = g_strconcat(strchr(choices, ' ') ? "one of " : "", names, NULL);

    return listed(element_get(prop, "value", ""), choices) || bad_value(prop, wanted, error);
}

/* SimGrid would read 010 as octal, and refuse 1e5. */
static bool check_whole(element *prop, bool is_limit, GError **error)
{
    double value;

    if (!number_parse(element_get(prop, "value", ""), &value) || value != floor(value) ||
        value < (is_limit ? -1 : 0) || value > G_MAXINT || (is_limit && value == 0))
        return bad_value(prop,
                         is_limit ? "a whole number from 1, or -1 for no limit"
                                  : "a whole number up to 2147483647, without a unit",
                         error);
    element_set(prop, "value", number_to_text(value).text);
    return true;
}

static bool check_value(reading *r, element *prop, const setting_key *key, GError **error)
{
    g_autofree char *text = g_strstrip(g_strdup(element_get(prop, "value", "")));
    double value;

    element_set(prop, "value", text);
    switch (key->kind) {
    case KEY_FLAG:
        if (among(text, "yes no on off true false")) {
            g_autofree char *lower = g_ascii_strdown(text, -1);
            element_set(prop, "value", lower);
        }
        return check_choice(prop, "yes no on off true false 1 0", error);
    case KEY_WHOLE:
        return check_whole(prop, strcmp(key->standard, "-1") == 0, error);
    case KEY_SIGNED:
        return number_parse(text, &value) || bad_value(prop, "a number without a unit", error);
    case KEY_NUMBER:
        return (number_parse(text, &value) && value >= 0) ||
               bad_value(prop, "a number that is not negative, without a unit", error);
    case KEY_POSITIVE:
        return (number_parse(text, &value) && value > 0) ||
               bad_value(prop, "a number above 0, without a unit", error);
    case KEY_SPEED:
        if (!unit_parse(UNIT_SPEED, text, &value) || value <= 0)
            return bad_value(prop, unit_example(UNIT_SPEED), error);
        if (number_parse(text, &value))
            element_set(prop, "value", unit_to_text(UNIT_SPEED, value).text);
        return true;
    case KEY_CHOICE:
        return check_choice(prop, key->choices, error);
    case KEY_CURVE:
        return normalise_curve(r, prop, error);
    default:
        return true;
    }
}

static bool unknown_key(const element *prop, GError **error)
{
    nearest_name search = {.typed = element_get(prop, "id", "")};

    if (g_str_has_prefix(search.typed, "collsim/"))
        return element_fault(prop, "id", error,
                             "%s is not one of SimGrid's settings; move it from <config> to the "
                             "top of the outermost <zone>",
                             search.typed);
    for (const setting_key *key = all_keys(); key->name; key++)
        nearest_offer(&search, key->name);

    g_autofree char *hint = suggestion(&search);
    return element_fault(prop, "id", error, "SimGrid has no setting '%s'%s; correct or remove it",
                         search.typed, hint);
}

static void set_aside(reading *r, element *prop, const setting_key *key)
{
    const char *text = element_get(prop, "value", "");
    double value, standard;

    if (strcmp(key->name, "path") == 0)
        g_ptr_array_add(r->folders, (void *)text);
    if (key->kind == KEY_OVERRULED && strcmp(text, key->standard) != 0 &&
        !(number_parse(text, &value) && number_parse(key->standard, &standard) &&
          value == standard))
        warn_at(r, prop, "%s is ignored: collsim uses %s, not '%s'", key->name, key->standard,
                text);
    if (r->for_saving && strcmp(key->name, "host/model") != 0)
        return;
    if (key->kind == KEY_HOST_SIDE || r->for_saving)
        note_change(r, CHANGE_UNUSED, "%s", key->name);
    element_drop(prop);
}

/* If a setting is given twice, SimGrid takes the first. One under 3.32's own name comes before one
 * under an alias. */
static void keep_one(reading *r, GHashTable *props, element *prop, bool renamed)
{
    const char *name = element_get(prop, "id", "");
    element *earlier = g_hash_table_lookup(props, name);

    if (earlier && strcmp(element_get(earlier, "value", ""), element_get(prop, "value", "")) != 0)
        warn_at(r, prop, "%s is ignored here, as line %d sets it%s; remove one", name,
                element_line(earlier), renamed ? " under that name" : "");
    if (earlier)
        element_drop(prop);
    else
        g_hash_table_insert(props, (void *)name, prop);
}

/* Below its default, the solver's precision is finer than its own rounding, and it may abort. */
static bool is_too_fine(const element *prop, const setting_key *key)
{
    double value, standard;

    return strcmp(key->name, "maxmin/precision") == 0 &&
           number_parse(element_get(prop, "value", ""), &value) &&
           number_parse(key->standard, &standard) && value > 0 && value < standard;
}

static bool read_setting(reading *r, GHashTable *props, element *prop, GError **error)
{
    const char *name = element_get(prop, "id", "");
    const setting_key *found = key_find(name);

    if (!found)
        return unknown_key(prop, error);

    setting_key key = *found;
    if (key.kind == KEY_RETIRED) {
        note_change(r, CHANGE_RETIRED, "%s", name);
        element_drop(prop);
        return true;
    }
    if (is_too_fine(prop, &key))
        key.kind = KEY_OVERRULED;

    bool renamed = strcmp(name, key.name) != 0;
    bool aside = key.kind == KEY_HOST_SIDE || key.kind == KEY_OVERRULED;
    if (renamed && (r->for_saving || !aside))
        note_change(r, CHANGE_RENAMED, "%s to %s", name, key.name);
    element_set(prop, "id", key.name);
    if (aside)
        set_aside(r, prop, &key);
    else if (check_value(r, prop, &key, error))
        keep_one(r, props, prop, renamed);
    else
        return false;
    return true;
}

static bool has_own_name(const element *prop)
{
    const setting_key *key = key_find(element_get(prop, "id", ""));

    return key && g_strcmp0(key->name, element_get(prop, "id", "")) == 0;
}

static gint64 threshold(const reading *r, const char *name)
{
    const char *text = platform_setting(r->platform, name);

    return g_ascii_strtoll(text ? text : key_find(name)->standard, NULL, 10);
}

static bool check_together(reading *r, GHashTable *props, GError **error)
{
    bool latency = g_hash_table_contains(props, "smpi/lat-factor");
    bool bandwidth = g_hash_table_contains(props, "smpi/bw-factor");

    if (threshold(r, ASYNC) > threshold(r, DETACHED))
        return element_fault(g_hash_table_lookup(props, ASYNC), "value", error,
                             ASYNC " (%d) is above " DETACHED " (%d); lower the first or raise "
                                   "the second",
                             (int)threshold(r, ASYNC), (int)threshold(r, DETACHED));
    if (!latency || !bandwidth)
        warn_at(r, NULL,
                "SMPI's default factors apply, which fit an old Ethernet cluster: they multiply "
                "%s%s%s; for another network set %s%s%s in <config> (\"0:1\" takes the links as "
                "written)",
                latency ? "" : "latency by 1.6 to 11.6", latency == bandwidth ? " and " : "",
                bandwidth ? "" : "bandwidth by 0.34 to 1.09", latency ? "" : "smpi/lat-factor",
                latency == bandwidth ? " and " : "", bandwidth ? "" : "smpi/bw-factor");
    return true;
}

bool read_settings(reading *r, GError **error)
{
    g_autoptr(GHashTable) props = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) others = g_ptr_array_new();

    for (element *e = r->doc->root; e != r->world; e = element_after(e)) {
        if (!element_is(e->parent, "config"))
            continue;
        if (!has_own_name(e))
            g_ptr_array_add(others, e);
        else if (!read_setting(r, props, e, error))
            return false;
    }
    for (guint i = 0; i < others->len; i++)
        if (!read_setting(r, props, others->pdata[i], error))
            return false;

    GHashTableIter each;
    g_hash_table_iter_init(&each, props);
    for (void *name, *prop; g_hash_table_iter_next(&each, &name, &prop);)
        g_tree_insert(r->platform->settings, platform_keep(r->platform, name),
                      platform_keep(r->platform, element_get(prop, "value", "")));
    return check_together(r, props, error);
}
