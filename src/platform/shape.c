#include "platform/shape.h"

#include <glib.h>
#include <string.h>

static const struct {
    const char *name, *topology, *syntax;
} kinds[] = {
    [SHAPE_SWITCH] = {"switch", "FLAT", ""},
    [SHAPE_BACKBONE] = {"backbone", "FLAT", ""},
    [SHAPE_FAT_TREE] = {"fat-tree", "FAT_TREE",
                        "LEVELS;CHILDREN;PARENTS;CABLES, the last three with a number for each "
                        "level, as in 2;16,8;1,4;1,1"},
    [SHAPE_TORUS] = {"torus", "TORUS", "the length of each dimension, as in 4,4,8"},
    [SHAPE_DRAGONFLY] = {"dragonfly", "DRAGONFLY",
                         "GROUPS,CABLES;CHASSIS,CABLES;ROUTERS,CABLES;NODES, as in 4,2;1,1;8,1;4"},
};

const char *shape_name(shape_kind kind)
{
    return kinds[kind].name;
}

const char *shape_topology(shape_kind kind)
{
    return kinds[kind].topology;
}

const char *shape_syntax(shape_kind kind)
{
    return kinds[kind].syntax;
}

/* Reads positive numbers between commas; returns how many, or -1. */
static int read_list(const char *text, int values[MAX_LEVELS])
{
    g_auto(GStrv) words = g_strsplit(text, ",", -1);
    int count = 0;

    for (guint64 value; words[count]; count++) {
        if (count == MAX_LEVELS ||
            !g_ascii_string_to_unsigned(g_strstrip(words[count]), 10, 1, G_MAXINT, &value, NULL))
            return -1;
        values[count] = (int)value;
    }
    return count > 0 ? count : -1;
}

static bool read_dragonfly(char **lists, network_shape *shape)
{
    shape->levels = DRAGONFLY_LEVELS;
    for (int level = 0; level < DRAGONFLY_LEVELS; level++) {
        int pair[MAX_LEVELS] = {0, 1};

        if (read_list(lists[DRAGONFLY_MACHINE - level], pair) !=
            (level == DRAGONFLY_ROUTER ? 1 : 2))
            return false;
        shape->size[level] = pair[0];
        shape->cables[level] = pair[1];
    }
    return true;
}

bool shape_parse(shape_kind kind, const char *text, network_shape *shape)
{
    *shape = (network_shape){.kind = kind};
    if (kind == SHAPE_TORUS)
        return (shape->levels = read_list(text, shape->size)) > 0;

    g_auto(GStrv) lists = g_strsplit(text, ";", -1);
    if (g_strv_length(lists) != 4)
        return false;
    if (kind == SHAPE_DRAGONFLY)
        return read_dragonfly(lists, shape);

    int first[MAX_LEVELS];
    if (read_list(lists[0], first) != 1)
        return false;
    shape->levels = first[0];
    return read_list(lists[1], shape->size) == shape->levels &&
           read_list(lists[2], shape->parents) == shape->levels &&
           read_list(lists[3], shape->cables) == shape->levels;
}

static void append_list(GString *text, const int *values, int count)
{
    if (text->len)
        g_string_append_c(text, ';');
    for (int i = 0; i < count; i++)
        g_string_append_printf(text, "%s%d", i ? "," : "", values[i]);
}

char *shape_to_text(const network_shape *shape)
{
    GString *text = g_string_new(NULL);

    if (shape->kind == SHAPE_FAT_TREE) {
        append_list(text, &shape->levels, 1);
        append_list(text, shape->size, shape->levels);
        append_list(text, shape->parents, shape->levels);
        append_list(text, shape->cables, shape->levels);
    } else if (shape->kind == SHAPE_DRAGONFLY) {
        for (int level = DRAGONFLY_MACHINE; level >= 0; level--)
            append_list(text, (int[]){shape->size[level], shape->cables[level]},
                        level == DRAGONFLY_ROUTER ? 1 : 2);
    } else {
        append_list(text, shape->size, shape->levels);
    }
    return g_string_free(text, FALSE);
}

double shape_hosts(const network_shape *shape)
{
    double hosts = 1;

    for (int level = 0; level < shape->levels; level++)
        hosts *= shape->size[level];
    return hosts;
}

double shape_switches(const network_shape *shape, int level)
{
    double switches = 1;

    for (int i = 0; i < shape->levels; i++)
        switches *= i <= level ? shape->parents[i] : shape->size[i];
    return switches;
}

double shape_links(const network_shape *shape)
{
    const int *size = shape->size;
    double hosts = shape_hosts(shape), links = 0;

    if (shape->kind == SHAPE_DRAGONFLY)
        return hosts +
               hosts / size[DRAGONFLY_ROUTER] *
                   (size[DRAGONFLY_CHASSIS] - 2.0 + size[DRAGONFLY_GROUP]) / 2 +
               size[DRAGONFLY_MACHINE] * (size[DRAGONFLY_MACHINE] - 1.0) / 2;
    if (shape->kind != SHAPE_FAT_TREE)
        return hosts * shape->levels;
    for (int level = 0; level < shape->levels; level++)
        links += shape_switches(shape, level) * size[level] * shape->cables[level];
    return links;
}
