/* The values of attributes, each on its own: quantities, counts and keywords. */
#include "platform/names.h"
#include "platform/reading.h"
#include "platform/units.h"

#include <string.h>

enum {
    MAX_CORES = 1 << 20
};

static const struct {
    const char *attributes;
    unit_kind kind;
} quantities[] = {
    {"speed", UNIT_SPEED},
    {"bw bandwidth bb_bw loopback_bw limiter_link bw_in bw_out read_bw write_bw", UNIT_BANDWIDTH},
    {"lat latency bb_lat loopback_lat", UNIT_TIME},
};

static const struct {
    const char *attribute, *element, *choices;
} keywords[] = {
    {"sharing_policy", "link", "SHARED SPLITDUPLEX FATPIPE WIFI"},
    {"sharing_policy", "cluster", "SHARED SPLITDUPLEX FATPIPE"},
    {"bb_sharing_policy", NULL, "SHARED FATPIPE"},
    {"topology", NULL, "FLAT TORUS FAT_TREE DRAGONFLY"},
    {"symmetrical", NULL, "YES NO yes no"},
    {"direction", NULL, "UP DOWN NONE"},
    {"kind", NULL, "HOST_AVAIL SPEED LINK_AVAIL BANDWIDTH LATENCY"},
    {"routing", NULL, "Full Floyd Dijkstra DijkstraCache Cluster Vivaldi Wifi None"},
};

static bool check_keyword(const element *e, attribute a, const char *choices, GError **error)
{
    if (strcmp(a.name, "routing") == 0 ? among(a.value, choices) : listed(a.value, choices))
        return true;

    g_autofree char *hint = suggestion_from(a.value, choices);
    g_autofree char *names = with_commas(choices);
    return element_fault(e, a.name, error, "%s=\"%s\" is unknown%s; write one of %s", a.name,
                         a.value, hint, names);
}

/* A host may have a speed for each power state, and a wireless link a bandwidth for each level. */
static const char *separators_for(const element *e, unit_kind kind)
{
    if (kind == UNIT_SPEED && element_is(e, "host cluster"))
        return ",";
    return kind == UNIT_BANDWIDTH && strcmp(element_get(e, "sharing_policy", ""), "WIFI") == 0
               ? ",;"
               : "";
}

/* Also gives a bare number its unit, without which SimGrid complains. */
static bool check_quantity(reading *r, element *e, attribute a, unit_kind kind, GError **error)
{
    /* If one of these is empty or 0, the cluster has no such link. */
    bool optional = listed(a.name, "bb_bw bb_lat loopback_bw loopback_lat limiter_link");
    if (optional && !*a.value)
        return true;

    g_auto(GStrv) items = g_strsplit_set(*a.value ? a.value : " ", separators_for(e, kind), -1);
    g_autoptr(GString) spelled = g_string_new(NULL);
    double in_use = 0, value;
    number_parse(element_get(e, "pstate", "0"), &in_use);

    for (int i = 0; items[i]; i++) {
        bool may_be_zero = optional || kind == UNIT_TIME || (kind == UNIT_SPEED && i != in_use);

        if (!unit_parse(kind, g_strstrip(items[i]), &value))
            return element_fault(e, a.name, error,
                                 "%s=\"%s\" has no number or an unknown unit; write %s", a.name,
                                 a.value, unit_example(kind));
        if (value < 0 || (value == 0 && !may_be_zero))
            return element_fault(e, a.name, error, "%s=\"%s\" is %s; write %s", a.name, a.value,
                                 value < 0 ? "negative" : "zero", unit_example(kind));

        bool bare = number_parse(items[i], &value) && value != 0;
        if (bare)
            note_change(r, CHANGE_FORMAT, "numbers without units");
        g_string_append_printf(spelled, "%s%s%s", i ? "," : "", items[i],
                               bare ? unit_base(kind) : "");
    }
    if (strcmp(spelled->str, a.value) != 0)
        element_set(e, a.name, spelled->str);
    return true;
}

static bool check_whole(const element *e, attribute a, int min, int max, GError **error)
{
    char *end;
    gint64 value = g_ascii_strtoll(a.value, &end, 10);

    /* SimGrid stops at the first character that is no digit; its own default is "0.0". */
    if (*end == '.')
        end += 1 + strspn(end + 1, "0");
    return (end != a.value && !end[strspn(end, " ")] && value >= min && value <= max) ||
           element_fault(e, a.name, error,
                         "%s=\"%s\" is out of range; write a whole number from %d to %d", a.name,
                         a.value, min, max);
}

static bool check_coordinates(const element *e, GError **error)
{
    const char *text = element_get(e, "coordinates", NULL);
    g_auto(GStrv) words = g_strsplit(text ? text : "", " ", -1);
    bool good = g_strv_length(words) == 3;
    double value;

    if (!text && !among(element_get(e->parent, "routing", ""), "Vivaldi"))
        return true;
    for (char **word = words; *word; word++)
        good = good && number_parse(*word, &value);
    return good || element_fault(e, "coordinates", error,
                                 "<%s> needs three coordinates, as in coordinates=\"1.5 -2 0.1\"",
                                 element_name(e));
}

static bool check_attribute(reading *r, element *e, attribute a, GError **error)
{
    double number;

    for (size_t i = 0; i < G_N_ELEMENTS(quantities); i++)
        if (listed(a.name, quantities[i].attributes))
            return check_quantity(r, e, a, quantities[i].kind, error);
    for (size_t i = 0; i < G_N_ELEMENTS(keywords); i++)
        if (strcmp(a.name, keywords[i].attribute) == 0 &&
            (!keywords[i].element || element_is(e, keywords[i].element)))
            return check_keyword(e, a, keywords[i].choices, error);

    if (strcmp(a.name, "core") == 0)
        return check_whole(e, a, 1, MAX_CORES, error);
    if (strcmp(a.name, "pstate") == 0) {
        g_auto(GStrv) speeds = g_strsplit(element_get(e, "speed", " "), ",", -1);
        return check_whole(e, a, 0, (int)g_strv_length(speeds) - 1, error);
    }
    if (strcmp(a.name, "periodicity") == 0 && !number_parse(a.value, &number))
        return element_fault(e, a.name, error,
                             "periodicity=\"%s\" is not a number; write seconds, or -1 for none",
                             a.value);
    return strcmp(a.name, "id") != 0 || *a.value || element_is(e, "config prop") ||
           element_fault(e, a.name, error, "the id is empty; give the <%s> a name",
                         element_name(e));
}

bool check_values(reading *r, GError **error)
{
    for (element *e = r->doc->root; e; e = element_after(e)) {
        for (const xmlAttr *a = e->properties; a; a = a->next)
            if (!check_attribute(r, e, attribute_of(a), error))
                return false;
        if (element_is(e, "host peer router") && !check_coordinates(e, error))
            return false;
    }
    return true;
}
