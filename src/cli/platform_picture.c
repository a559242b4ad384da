/* A platform's network, drawn with characters: ○ is a host and ■ a switch. */
#include "base/format.h"
#include "cli/platform_commands.h"
#include "cli/terminal.h"
#include "platform/shape.h"
#include "study/result/fields.h"

#include <stdio.h>

enum {
    MAX_DRAWN = 6,
    MAX_ROWS = 3,
    MAX_PARTS = 10,
    FIGURE_WIDTH = 32
};

/* So many things in a row. Where they are too many, `gap` stands before the last. */
typedef struct {
    const char *first, *middle, *last, *between, *gap;
} motif;

static const motif hosts = {"○", "○", "○", "   ", "  …  "};
static const motif switches = {"■", "■", "■", "   ", "  …  "};
static const motif routers = {"■", "■", "■", "───", "─ … ─"};
static const motif fan = {"├", "┬", "┐", "───", "─ … ─"};
static const motif mesh = {"├", "┼", "┤", "───", "─ … ─"};
static const motif backbone = {"╤", "╤", "╤", "═══", "═ … ═"};
static const motif stubs = {"│", "│", "│", "   ", "     "};
static const motif ring = {"─○", "○", "○─", "───", "─ … ─"};
static const motif rungs = {" │", "│", "│", "   ", "     "};
static const motif listed = {"┌", "┬", "┐", "╌╌╌", "╌ … ╌"};

static G_GNUC_PRINTF(3, 4) void draw(const motif *m, double count, const char *caption, ...)
{
    g_autoptr(GString) figure =
        g_string_new((m == &fan || m == &listed) && count == 1 ? "│" : m->first);
    int drawn = (int)MIN(count, MAX_DRAWN);
    va_list arguments;

    for (int i = 1; i < drawn; i++) {
        g_string_append(figure, i == drawn - 1 && count > drawn ? m->gap : m->between);
        g_string_append(figure, i == drawn - 1 ? m->last : m->middle);
    }
    va_start(arguments, caption);
    g_autofree char *text = g_strdup_vprintf(caption, arguments);
    va_end(arguments);
    printf("    %s%*s%s\n", figure->str, *text ? FIGURE_WIDTH - text_width(figure->str) : 0, "",
           text);
}

static quantity counted(double count)
{
    return format_count((int64_t)count);
}

static void draw_flat(const network_shape *shape, const json_t *part)
{
    if (shape->kind == SHAPE_BACKBONE) {
        draw(&backbone, shape->size[0], "a backbone of %s, which all messages cross",
             format_rate(number_field(part, "backbone"), "B/s").text);
        draw(&stubs, shape->size[0], "%s links", counted(shape->size[0]).text);
    } else {
        draw(&switches, 1, "one switch, which never blocks");
        draw(&fan, shape->size[0], "%s links", counted(shape->size[0]).text);
    }
    draw(&hosts, shape->size[0], "%s hosts", counted(shape->size[0]).text);
}

static void draw_fat_tree(const network_shape *shape)
{
    double all = shape_hosts(shape);

    for (int level = shape->levels - 1; level >= 0; level--) {
        double count = shape_switches(shape, level);
        double below = level ? shape_switches(shape, level - 1) : all;
        double links = count * shape->size[level] * shape->cables[level];

        draw(&switches, count, "%s switch%s, with %d below each", counted(count).text,
             count == 1 ? "" : "es", shape->size[level]);
        draw(&mesh, MAX(count, below), "%s links, %.3g for each host", counted(links).text,
             links / all);
    }
    draw(&hosts, all, "%s hosts", counted(all).text);
}

static void draw_torus(const network_shape *shape)
{
    int across = shape->size[0], down = shape->levels > 1 ? shape->size[1] : 1;
    g_autofree char *extents = shape_spell(shape);

    g_strdelimit(extents, ",", 'x');
    for (int row = 0; row < MIN(down, MAX_ROWS); row++) {
        if (row == 0)
            draw(&ring, across, "%s hosts; every line closes into a ring", extents);
        else if (row == 1 && shape->levels > 2)
            draw(&ring, across, "one of %s planes of %dx%d",
                 counted(shape_hosts(shape) / across / down).text, across, down);
        else
            draw(&ring, across, "%s", "");
        if (down > 1)
            draw(&rungs, across, "%s", "");
    }
}

static void draw_dragonfly(const network_shape *shape)
{
    static const motif groups = {"( )", "( )", "( )", "═", "═ … ═"};
    const int *size = shape->size;
    int in_chassis = size[DRAGONFLY_CHASSIS];

    draw(&groups, size[DRAGONFLY_MACHINE], "%d groups, each joined to each by %d cables",
         size[DRAGONFLY_MACHINE], shape->cables[DRAGONFLY_MACHINE]);
    draw(&stubs, 1, "in a group, %d chassis", size[DRAGONFLY_GROUP]);
    draw(&routers, in_chassis, "in a chassis, %d routers, each joined to each", in_chassis);
    draw(&fan, size[DRAGONFLY_ROUTER], "%s", "");
    draw(&hosts, size[DRAGONFLY_ROUTER], "on a router, %d hosts", size[DRAGONFLY_ROUTER]);
}

static void draw_cluster(const json_t *part)
{
    network_shape shape = {.size = {(int)integer_field(part, "hosts")}};
    shape_kind kind = SHAPE_DRAGONFLY;

    while (kind > SHAPE_SWITCH && !field_is(part, "topology", shape_name(kind)))
        kind--;
    shape.kind = kind;
    if (!shape_is_flat(kind))
        shape_parse(kind, text_field(part, "parameters"), &shape);

    if (kind == SHAPE_FAT_TREE)
        draw_fat_tree(&shape);
    else if (kind == SHAPE_TORUS)
        draw_torus(&shape);
    else if (kind == SHAPE_DRAGONFLY)
        draw_dragonfly(&shape);
    else
        draw_flat(&shape, part);
}

static void print_part(const json_t *part)
{
    int depth = (int)integer_field(part, "depth");
    int64_t count = integer_field(part, "hosts");
    g_autofree char *detail =
        text_field(part, "routing")
            ? g_strdup_printf("a zone with %s routing", text_field(part, "routing"))
            : g_strdup_printf("a %s with links of %s and %s", text_field(part, "topology"),
                              format_rate(number_field(part, "bandwidth"), "B/s").text,
                              format_seconds(number_field(part, "latency")).text);

    say("  %*s%s%s: %s host%s, %s", 3 * MAX(depth - 1, 0), "", depth ? "└─ " : "",
        text_field(part, "id"), format_count(count).text, count == 1 ? "" : "s", detail);
}

void draw_parts(const json_t *parts)
{
    static const motif boxes = {"▣", "▣", "▣", "   ", "  …  "};
    const json_t *part, *largest = NULL;
    double all = number_field(json_array_get(parts, 0), "hosts"), clusters = 0;
    size_t i;

    json_array_foreach (parts, i, part) {
        if (i < MAX_PARTS)
            print_part(part);
        if (!text_field(part, "topology"))
            continue;
        clusters++;
        if (integer_field(part, "hosts") > integer_field(largest, "hosts"))
            largest = part;
    }
    if (json_array_size(parts) > MAX_PARTS)
        say("  and %zu more, which --json lists", json_array_size(parts) - MAX_PARTS);

    say("%s", "");
    if (clusters == 0) {
        draw(&listed, all, "links and routes as the file lists them");
        draw(&hosts, all, "%s hosts", counted(all).text);
        return;
    }
    if (clusters > 1) {
        draw(&listed, clusters, "links and routes as the file lists them");
        draw(&boxes, clusters, "%s clusters", counted(clusters).text);
        say("%s", "");
    }
    if (number_field(largest, "hosts") < all)
        say("  in %s:", text_field(largest, "id"));
    draw_cluster(largest);
}
