/* What the attributes of a <cluster> mean together. */
#include "platform/names.h"
#include "platform/reading.h"
#include "platform/units.h"

#include <string.h>

static bool read_bound(char *text, guint64 *value)
{
    /* SimGrid's loop over a range would never end at the largest int. */
    return g_ascii_string_to_unsigned(g_strstrip(text), 10, 0, G_MAXINT - 1, value, NULL);
}

static bool append_range(const reading *r, const element *e, const char *range, GArray *numbers,
                         GError **error)
{
    g_auto(GStrv) ends = g_strsplit(range, "-", 2);
    guint64 first, last;

    if (!ends[0] || !read_bound(ends[0], &first) || !read_bound(ends[ends[1] ? 1 : 0], &last))
        return element_fault(e, "radical", error,
                             "'%s' in the radical is not a number or a range; write, for example, "
                             "radical=\"0-15,20\"",
                             range);
    if (first > last)
        return element_fault(e, "radical", error,
                             "the radical's range %s runs backwards; write %d-%d", range, (int)last,
                             (int)first);
    if (r->platform->hosts->len + numbers->len + (last - first) >= PLATFORM_MAX_HOSTS)
        return element_fault(e, "radical", error,
                             "the platform would have more than the limit of %s hosts; shorten "
                             "the radical",
                             format_count(PLATFORM_MAX_HOSTS).text);
    for (int number = (int)first; number <= (int)last; number++)
        g_array_append_val(numbers, number);
    return true;
}

GArray *read_radical(const reading *r, const element *e, GError **error)
{
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(int));
    g_auto(GStrv) ranges = g_strsplit(element_get(e, "radical", " "), ",", -1);

    for (char **range = ranges; *range; range++)
        if (!append_range(r, e, *range, numbers, error))
            return NULL;
    return g_steal_pointer(&numbers);
}

/* Given only a latency, SimGrid would make a link of bandwidth 0. */
static bool check_pair(const element *e, const char *latency, const char *bandwidth, GError **error)
{
    return element_quantity(e, latency, UNIT_TIME) == 0 ||
           element_quantity(e, bandwidth, UNIT_BANDWIDTH) > 0 ||
           element_fault(e, latency, error, "%s has no %s to go with it; add %s", latency,
                         bandwidth, unit_example(UNIT_BANDWIDTH));
}

/* Valid shapes on which SimGrid 3.32 aborts, or reads out of bounds. */
static bool check_buildable(const element *e, const network_shape *shape, GError **error)
{
    double switches = 0;
    int flat = 0;

    for (int level = 0; level < shape->levels; level++) {
        flat += shape->size[level] == 1;
        switches += shape->kind == SHAPE_FAT_TREE ? shape_switches(shape, level) : 0;
    }
    if (shape->kind == SHAPE_TORUS && flat > 1)
        return element_fault(e, "topo_parameters", error,
                             "SimGrid cannot build a torus with two dimensions of length 1; leave "
                             "them out");
    if (switches > shape_hosts(shape) && element_quantity(e, "limiter_link", UNIT_BANDWIDTH) > 0)
        return element_fault(e, "limiter_link", error,
                             "SimGrid cannot give limiters to a fat tree with more switches (%.0f) "
                             "than hosts; remove limiter_link, or some switches",
                             switches);
    if (shape->kind == SHAPE_DRAGONFLY &&
        shape->size[DRAGONFLY_MACHINE] > shape->size[DRAGONFLY_CHASSIS])
        return element_fault(e, "topo_parameters", error,
                             "SimGrid reaches group n through router n of a chassis, so %d groups "
                             "need as many routers in a chassis, not %d; use fewer groups",
                             shape->size[DRAGONFLY_MACHINE], shape->size[DRAGONFLY_CHASSIS]);
    return true;
}

static bool read_shape(reading *r, const element *e, shape_kind kind, platform_part *part,
                       GError **error)
{
    const char *text = element_get(e, "topo_parameters", "");
    const network_shape *shape = &part->shape;

    if (!shape_parse(kind, text, &part->shape))
        return element_fault(e, "topo_parameters", error,
                             "topo_parameters=\"%s\" does not describe a %s; write %s", text,
                             shape_name(kind), shape_syntax(kind));
    if (shape_hosts(shape) > part->hosts)
        return element_fault(e, "topo_parameters", error,
                             "topo_parameters=\"%s\" describes %.0f hosts, but radical=\"%s\" "
                             "names %d; make them agree",
                             text, shape_hosts(shape), element_get(e, "radical", ""), part->hosts);
    if (shape_hosts(shape) < part->hosts)
        warn_at(r, e,
                "topo_parameters=\"%s\" describes %.0f hosts, so the radical's other %.0f are "
                "left out; make them agree",
                text, shape_hosts(shape), part->hosts - shape_hosts(shape));
    part->hosts = (int)shape_hosts(shape);
    if (shape_links(shape) > MAX_LINKS)
        return element_fault(e, "topo_parameters", error,
                             "topo_parameters=\"%s\" makes more than the limit of %s links; use "
                             "fewer switches or cables",
                             text, format_count(MAX_LINKS).text);
    return check_buildable(e, shape, error);
}

static void warn_of_surprises(reading *r, const element *e, const platform_part *part)
{
    bool flat = shape_is_flat(part->shape.kind);

    if (flat && element_get(e, "topo_parameters", NULL))
        warn_at(r, e, "topo_parameters is ignored in a flat cluster; add a topology");
    if (!flat && part->backbone > 0)
        warn_at(r, e, "a %s has no backbone, so bb_bw is ignored", shape_name(part->shape.kind));
}

bool read_cluster(reading *r, const element *e, platform_part *part, GError **error)
{
    part->bandwidth = element_quantity(e, "bw", UNIT_BANDWIDTH);
    part->latency = element_quantity(e, "lat", UNIT_TIME);
    part->backbone = element_quantity(e, "bb_bw", UNIT_BANDWIDTH);
    part->loopback = element_quantity(e, "loopback_bw", UNIT_BANDWIDTH) > 0;
    part->shape = (network_shape){.kind = part->backbone > 0 ? SHAPE_BACKBONE : SHAPE_SWITCH,
                                  .levels = 1,
                                  .size = {part->hosts}};
    for (shape_kind kind = SHAPE_FAT_TREE; kind <= SHAPE_DRAGONFLY; kind++)
        if (strcmp(element_get(e, "topology", ""), shape_topology(kind)) == 0 &&
            !read_shape(r, e, kind, part, error))
            return false;
    if (shape_is_flat(part->shape.kind) && listed(element_get(e, "sharing_policy", ""), "FATPIPE"))
        return element_fault(e, "sharing_policy", error,
                             "SimGrid would take FATPIPE in a flat cluster for SHARED; write that "
                             "or SPLITDUPLEX, or list the hosts and their links one by one");
    warn_of_surprises(r, e, part);
    return (!shape_is_flat(part->shape.kind) || check_pair(e, "bb_lat", "bb_bw", error)) &&
           check_pair(e, "loopback_lat", "loopback_bw", error);
}
