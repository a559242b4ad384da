/* The names of links: those in the file, and those that SimGrid makes up. */
#include "platform/inventory.h"
#include "platform/names.h"

#include <string.h>

/* A peer and a cabinet's host have link_NAME_UP and link_NAME_DOWN. */
static bool is_host_link(const inventory *known, const char *name)
{
    const char *start = g_str_has_prefix(name, "link_") ? name + strlen("link_") : "";
    const char *end = strrchr(start, '_');
    g_autofree char *own = end && listed(end, "_UP _DOWN") ? g_strndup(start, end - start) : NULL;
    const point *host = own ? g_hash_table_lookup(known->points, own) : NULL;

    return host && element_is(host->source, "peer cabinet");
}

/* `rest` follows ID_link_ in a name: a host's number, and perhaps which of its links is meant. */
static link_kind flat_cluster_link(const inventory *known, const platform_part *part,
                                   const char *rest)
{
    const element *e = ((const point *)g_hash_table_lookup(known->points, part->id))->source;
    int digits = (int)strspn(rest, G_CSET_DIGITS);
    g_autofree char *name = g_strdup_printf("%s%.*s%s", element_get(e, "prefix", ""), digits, rest,
                                            element_get(e, "suffix", ""));
    const point *host = g_hash_table_lookup(known->points, name);
    bool split = listed(element_get(e, "sharing_policy", "SPLITDUPLEX"), "SPLITDUPLEX");
    const char *which = rest + digits;

    if (!host || host->source != e)
        return LINK_UNKNOWN;
    if (!*which)
        return split ? LINK_SPLIT : LINK_PLAIN;
    return (split && listed(which, "_UP _DOWN")) ||
                   (part->loopback && listed(which, "_loopback")) ||
                   (element_get(e, "limiter_link", NULL) && listed(which, "_limiter"))
               ? LINK_PLAIN
               : LINK_UNKNOWN;
}

/* A cluster's own links are named after it, and are too many to list. Only a flat cluster's are
 * checked. */
static link_kind cluster_link(const inventory *known, const char *name)
{
    const GArray *parts = known->reading->platform->parts;
    link_kind kind = LINK_UNKNOWN;

    for (guint i = 0; i < parts->len && kind == LINK_UNKNOWN; i++) {
        const platform_part *part = &g_array_index(parts, platform_part, i);
        const char *rest =
            !part->routing && g_str_has_prefix(name, part->id) ? name + strlen(part->id) : "";

        if (part->shape.kind == SHAPE_BACKBONE && listed(rest, "_backbone"))
            kind = LINK_PLAIN;
        else if (g_str_has_prefix(rest, "_link_"))
            kind = shape_is_flat(part->shape.kind)
                       ? flat_cluster_link(known, part, rest + strlen("_link_"))
                       : LINK_PLAIN;
    }
    return kind;
}

link_kind kind_of_link(const inventory *known, const char *name)
{
    const element *link = g_hash_table_lookup(known->links, name);

    if (link && listed(element_get(link, "sharing_policy", ""), "SPLITDUPLEX") &&
        strcmp(element_get(link, "id", ""), name) == 0)
        return LINK_SPLIT;
    if (link || is_host_link(known, name) || listed(name, "__loopback__"))
        return LINK_PLAIN;
    return cluster_link(known, name);
}
