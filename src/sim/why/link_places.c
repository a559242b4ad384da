/* SimGrid does not tell what a link joins, so its place is worked out from the routes that cross
 * it. Its id adds what routes cannot show: the name of a switch, and the structure of a dragonfly.
 */
#include "sim/why/link_places.h"

#include "base/format.h"

#include <string.h>

enum {
    MAX_HOST_RANGES = 2 /* of hosts, in a name */
};

/* Where a route has a link. A limiter caps a node or a switch and leads nowhere, so it is not
 * counted. */
typedef struct {
    bool crossed;
    int before, after; /* links */
} crossing;

/* A link, with one route that crosses it. */
typedef struct {
    const engine_link *link;
    const node_model *from, *to;
} link_use;

static bool is_limiter(const engine_link *link)
{
    return g_str_has_suffix(link_name(link), "_limiter");
}

static crossing crossing_of(link_use use)
{
    engine_route route = engine_find_route(use.from, use.to);
    crossing c = {0};

    for (int i = 0; i < route.length; i++) {
        if (route.links[i] == use.link)
            c.crossed = true;
        else if (!is_limiter(route.links[i]))
            *(c.crossed ? &c.after : &c.before) += 1;
    }
    return c;
}

static link_use reversed(link_use use)
{
    return (link_use){use.link, use.to, use.from};
}

/* The route back, with the link that it has in the same place. */
static link_use way_back(link_use use)
{
    int before = crossing_of(use).after;
    engine_route route = engine_find_route(use.to, use.from);

    for (int i = 0; i < route.length; i++)
        if (!is_limiter(route.links[i]) && before-- == 0)
            return (link_use){route.links[i], use.to, use.from};
    return reversed(use);
}

/* ---- Sets of hosts --------------------------------------------------------------------------- */

static int by_name(const void *a, const void *b)
{
    return strverscmp(node_name(*(const node_model *const *)a),
                      node_name(*(const node_model *const *)b));
}

/* A set of hosts is an int_list of ascending indices into these. */
static const GPtrArray *all_hosts(void)
{
    static GPtrArray *hosts;

    if (!hosts) {
        hosts = g_ptr_array_new();
        for (size_t i = 0; i < engine_host_count(); i++)
            g_ptr_array_add(hosts, engine_host(i));
        g_ptr_array_sort(hosts, by_name);
    }
    return hosts;
}

static const node_model *host_at(int index)
{
    return all_hosts()->pdata[index];
}

static int host_count(void)
{
    return (int)all_hosts()->len;
}

/* The hosts that reach `use.to` over the link. */
static int_list senders_over(link_use use)
{
    int_list hosts = {0};

    for (int i = 0; i < host_count(); i++)
        if (host_at(i) != use.to && crossing_of((link_use){use.link, host_at(i), use.to}).crossed)
            APPEND(hosts, i);
    return hosts;
}

static bool have_host_in_common(int_list a, int_list b)
{
    for (size_t i = 0, k = 0; i < a.count && k < b.count; a.at[i] < b.at[k] ? i++ : k++)
        if (a.at[i] == b.at[k])
            return true;
    return false;
}

/* "node-64 to node-95", or "40 nodes from n1 to n97" if they are scattered. */
static string hosts_to_text(int_list hosts)
{
    string_list ranges = {0};

    for (size_t first = 0, end = 1; end <= hosts.count; end++) {
        if (end < hosts.count && hosts.at[end] == hosts.at[end - 1] + 1)
            continue;

        string low = node_name(host_at(hosts.at[first])),
               high = node_name(host_at(hosts.at[end - 1]));
        APPEND(ranges, end - first == 1 ? low : keep_printf("%s to %s", low, high));
        first = end;
    }
    if (ranges.count <= MAX_HOST_RANGES)
        return join_strings(ranges, " and ");
    return keep_printf("%s from %s to %s", format_plural((int64_t)hosts.count, "node").text,
                       node_name(host_at(hosts.at[0])),
                       node_name(host_at(hosts.at[hosts.count - 1])));
}

/* ---- Links at a host ------------------------------------------------------------------------- */

static const node_model *host_at_end(link_use use, int end)
{
    return end == END_SENDER ? use.from : use.to;
}

/* The route that has another host at that end. */
static link_use with_end(link_use use, int end, const node_model *host)
{
    *(end == END_SENDER ? &use.from : &use.to) = host;
    return use;
}

static bool is_at_end(link_use use, int end)
{
    crossing c = crossing_of(use);
    return use.from != use.to && c.crossed && (end == END_SENDER ? c.before : c.after) == 0;
}

/* The host at which a route has the link as its first or last; NULL if none or several are. */
static const node_model *host_beside(link_use use, int end)
{
    const node_model *found = NULL;

    for (int i = 0; i < host_count(); i++) {
        if (!is_at_end(with_end(use, end, host_at(i)), end))
            continue;
        if (found)
            return NULL;
        found = host_at(i);
    }
    return found;
}

/* A NIC leads to a switch, and is the way to all other hosts. The host's neighbours by name tell,
 * since in a network without switches it has links to them. */
static bool is_nic(link_use use, int end)
{
    const node_model *own = host_at_end(use, end);
    void **found = bsearch(&own, all_hosts()->pdata, host_count(), sizeof(void *), by_name);
    int index = (int)(found - all_hosts()->pdata);

    for (int step = -1; step <= 1; step += 2) {
        link_use other = with_end(use, !end, host_at((index + step + host_count()) % host_count()));
        if (!is_at_end(other, end) || is_at_end(other, !end))
            return false;
    }
    return is_at_end(use, end);
}

static string nic_place(link_use use, int end)
{
    return keep_printf("%s's NIC%s", node_name(host_at_end(use, end)),
                       crossing_of(reversed(use)).crossed ? ", both ways" : direction_words(end));
}

/* As in a torus. NULL unless the link is the whole route between two hosts. */
static string direct_place(link_use use)
{
    link_use hop = {use.link, host_beside(use, END_SENDER), NULL};

    if (!hop.from || !(hop.to = host_beside(with_end(use, END_SENDER, hop.from), END_RECEIVER)))
        return NULL;
    return keep_printf(crossing_of(reversed(hop)).crossed ? "the link between %s and %s"
                                                          : "the link from %s to %s",
                       node_name(hop.from), node_name(hop.to));
}

static string limiter_place(link_use use)
{
    for (int i = 0; i < host_count(); i++) {
        engine_route route =
            engine_find_route(host_at(i), host_at(i) == use.to ? use.from : use.to);
        if (route.length > 0 && route.links[0] == use.link)
            return keep_printf("%s's limiter link", node_name(host_at(i)));
    }
    return keep_printf("the limiter link of a switch between %s and %s", node_name(use.from),
                       node_name(use.to));
}

/* ---- Links between switches ------------------------------------------------------------------ */

/* SimGrid makes two links of a split-duplex one. END_SENDER for the half that goes up, END_RECEIVER
 * for the other, and ENDS for a link that is not split. */
static int half_of(const engine_link *link)
{
    return g_str_has_suffix(link_name(link), "_UP")     ? END_SENDER
           : g_str_has_suffix(link_name(link), "_DOWN") ? END_RECEIVER
                                                        : ENDS;
}

/* As it is written in the platform. */
static string id_of(const engine_link *link)
{
    const char *name = link_name(link);
    return half_of(link) == ENDS ? name
                                 : keep_printf("%.*s", (int)(strrchr(name, '_') - name), name);
}

/* Whether the id has this form, whose groups are then in `numbers`. */
static bool id_matches(const engine_link *link, const char *pattern, string_list *numbers)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_ANCHORED | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    if (!g_regex_match(regex, link_name(link), 0, &match))
        return false;
    for (int i = 1; i < g_match_info_get_match_count(match); i++)
        APPEND(*numbers, keep_block(g_match_info_fetch(match, i)));
    return true;
}

/* "from group 0 to group 3", or "between groups 0 and 3". */
static string span_of(const engine_link *link, string noun, string plural, const string *ends)
{
    int half = half_of(link);

    if (half == ENDS)
        return keep_printf("between %s %s and %s", plural, ends[0], ends[1]);
    return keep_printf("from %s %s to %s %s", noun, ends[half], noun, ends[!half]);
}

/* Whether the route crosses a global link before this one. */
static bool has_changed_group(link_use use)
{
    engine_route route = engine_find_route(use.from, use.to);

    for (int i = 0; route.links[i] != use.link; i++)
        if (g_str_has_prefix(link_name(route.links[i]), "blue_link_"))
            return true;
    return false;
}

/* NULL for other links. The colours are those of Cray's XC. */
static string dragonfly_place(link_use use)
{
    string_list n = {0};

    if (id_matches(use.link, "blue_link_between_group_(\\d+)_and_(\\d+)_", &n))
        return keep_printf("the global link %s", span_of(use.link, "group", "groups", n.at));
    if (id_matches(use.link,
                   "black_link_in_group_(\\d+)_between_chassis_(\\d+)_and_(\\d+)_blade_(\\d+)_",
                   &n))
        return keep_printf("router %s's link %s in group %s", n.at[3],
                           span_of(use.link, "chassis", "chassis", n.at + 1), n.at[0]);
    if (!id_matches(use.link, "green_link_in_chassis_(\\d+)_between_routers_(\\d+)_and_(\\d+)_",
                    &n))
        return NULL;
    return keep_printf("the local link %s in chassis %s of %s's group",
                       span_of(use.link, "router", "routers", n.at + 1), n.at[0],
                       node_name(has_changed_group(use) ? use.to : use.from));
}

/* Of a switch at so many links from the hosts, in a <cluster> that is a fat tree. Leaves are
 * numbered as their hosts are. */
static string fat_tree_switch(int_list below, int level)
{
    int count = (int)below.count;

    if (level > 1)
        return keep_printf("a level-%d switch", level);
    if (below.at[count - 1] != below.at[0] + count - 1 || below.at[0] % count != 0)
        return "a leaf switch";
    return keep_printf("leaf switch %d", below.at[0] / count);
}

/* The hosts below a link of a tree, if `end` is the end of the route that they are at. Routes up
 * are asked, as a fat tree has other links down for other receivers. */
static int_list hosts_below(link_use use, int end)
{
    return senders_over(end == END_SENDER ? use : way_back(use));
}

/* For a <cluster> that is a fat tree, and the trees of platform/generate.c; else NULL. */
static string tree_place(link_use use)
{
    crossing c = crossing_of(use);
    int half = half_of(use.link);
    int end = half < ENDS ? half : c.before <= c.after ? END_SENDER : END_RECEIVER;
    bool fat_tree =
        g_regex_match_simple("^link_from_\\d+_-?\\d+_\\d+$", id_of(use.link), G_REGEX_RAW, 0);
    bool generated = g_regex_match_simple("^uplink(-\\d+$|:)", id_of(use.link), G_REGEX_RAW, 0);
    int level = end == END_SENDER ? c.before : c.after;

    if (fat_tree && level == 0) /* one of several rails */
        return nic_place(use, end);

    int_list below = fat_tree || generated ? hosts_below(use, end) : (int_list){0};

    if (below.count == 0)
        return NULL;

    string rest = id_of(use.link) + strlen("uplink");
    string owner = fat_tree
                       ? fat_tree_switch(below, level)
                       : keep_printf("%s %s", *rest == ':' ? "switch" : "leaf switch", rest + 1);
    return keep_printf("%s uplink of %s (%s)%s", fat_tree ? "an" : "the", owner,
                       hosts_to_text(below), half < ENDS ? direction_words(end) : "");
}

/* The hosts that have only the link and their NICs between them and `host`, and that host. */
static int_list hosts_joined_by(const engine_link *link, const node_model *host)
{
    int_list hosts = {0};

    for (int i = 0; i < host_count(); i++) {
        crossing c = crossing_of((link_use){link, host, host_at(i)});
        if (host_at(i) == host || (c.crossed && c.before <= 1 && c.after <= 1))
            APPEND(hosts, i);
    }
    return hosts;
}

/* For a link that serves some hosts as both senders and receivers. */
static string backbone_place(link_use use)
{
    for (int end = 0; end < ENDS; end++) {
        int_list joined = hosts_joined_by(use.link, host_at_end(use, end));
        if (joined.count > 1)
            return keep_printf("the backbone of %s", hosts_to_text(joined));
    }
    return keep_printf("the shared link %s", id_of(use.link));
}

/* A link of a platform that was written by hand is named with the smaller side of the cut that it
 * makes, and with the id that its author gave it. */
static string cut_place(link_use use)
{
    int_list sides[ENDS] = {hosts_below(use, END_SENDER), hosts_below(use, END_RECEIVER)};
    int end = sides[END_SENDER].count <= sides[END_RECEIVER].count ? END_SENDER : END_RECEIVER;

    if (have_host_in_common(sides[END_SENDER], sides[END_RECEIVER]) || sides[end].count == 0)
        return backbone_place(use);
    return keep_printf("the uplink of %s (%s)%s", hosts_to_text(sides[end]), id_of(use.link),
                       crossing_of(reversed(use)).crossed ? ", both ways" : direction_words(end));
}

string link_place(const engine_link *link, const node_model *from, const node_model *to,
                  bool all_routes)
{
    link_use use = {link, from, to};

    if (from == to)
        return keep_printf("%s's loopback", node_name(from));
    if (!all_routes)
        return keep_printf("link %s on the way from %s to %s", link_name(link), node_name(from),
                           node_name(to));
    if (is_limiter(link))
        return limiter_place(use);
    if (g_str_has_suffix(link_name(link), "backbone"))
        return backbone_place(use);
    for (int end = 0; end < ENDS; end++)
        if (is_nic(use, end))
            return nic_place(use, end);

    string place = dragonfly_place(use);
    place = place ? place : tree_place(use);
    place = place ? place : direct_place(use);
    return place ? place : cut_place(use);
}
