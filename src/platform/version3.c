/* Rewrites what version 3 of the format could say and 4.1 cannot. simgrid_update_xml leaves these
 * attributes alone, so they also turn up under a later version's number. */
#include "platform/names.h"
#include "platform/reading.h"

#include <math.h>
#include <string.h>

typedef struct {
    reading *reading;
    GHashTable *links, *traces; /* elements by id */
    GHashTable *connected;      /* the names of the hosts that follow a <trace> */
    GHashTable *off;            /* the names of the hosts that are switched off */
    GHashTable *off_links;      /* such links by id */
} old_platform;

static void remove_attribute(element *e, const char *name)
{
    xmlUnsetProp(e, BAD_CAST name);
}

/* A share of the peak speed, which held until a profile's first event. */
static bool fold_availability(const old_platform *old, element *host, GError **error)
{
    const char *text = element_get(host, "availability", "1");
    g_auto(GStrv) speeds = g_strsplit(element_get(host, "speed", ""), ",", -1);
    double share, speed;

    if (!number_parse(text, &share) || share <= 0)
        return element_fault(host, "availability", error,
                             "availability=\"%s\" is not a share of the host's speed; write a "
                             "number above 0, such as 0.5",
                             text);
    if (share != 1 && (element_get(host, "speed_file", NULL) ||
                       g_hash_table_contains(old->connected, element_get(host, "id", ""))))
        return element_fault(host, "availability", error,
                             "version 4.1 cannot combine availability with a profile; remove it, "
                             "and start the profile of the speed with the event '0 %s'",
                             text);
    for (char **item = speeds; *item && share != 1; item++) {
        if (!unit_parse(UNIT_SPEED, g_strstrip(*item), &speed))
            continue; /* for check_values to refuse */
        g_free(*item);
        *item = g_strdup(unit_to_text(UNIT_SPEED, share * speed).text);
    }
    if (share != 1) {
        g_autofree char *scaled = g_strjoinv(",", speeds);
        element_set(host, "speed", scaled);
    }
    note_change(old->reading, CHANGE_FORMAT, "availability to a factor in the host's speed");
    remove_attribute(host, "availability");
    return true;
}

/* A host that is off becomes a router: no rank runs on it, but routes still lead through it. */
static bool switch_off_host(const old_platform *old, element *host, GError **error)
{
    const char *id = element_get(host, "id", "");

    if (element_get(host, "state_file", NULL) || g_hash_table_contains(old->connected, id))
        return element_fault(host, "state", error,
                             "a host that is OFF cannot follow a profile, as collsim does not "
                             "model failures; remove the state or the profile");
    for (xmlAttr *a = host->properties, *next; a; a = next) {
        next = a->next;
        if (!listed(attribute_of(a).name, "id coordinates"))
            xmlRemoveProp(a);
    }
    for (element *child; (child = element_first(host));)
        element_drop(child);
    xmlNodeSetName(host, BAD_CAST "router");
    g_hash_table_add(old->off, (char *)id);
    note_change(old->reading, CHANGE_FORMAT, "hosts that are OFF to routers, which get no ranks");
    return true;
}

static bool read_state(const old_platform *old, element *e, GError **error)
{
    const char *state = element_get(e, "state", "");

    if (!among(state, "ON OFF"))
        return element_fault(e, "state", error, "state=\"%s\" is unknown; write ON or OFF", state);
    if (among(state, "OFF") && element_is(e, "host"))
        return switch_off_host(old, e, error);
    if (among(state, "OFF"))
        g_hash_table_insert(old->off_links, (char *)element_get(e, "id", ""), e);
    note_change(old->reading, CHANGE_RETIRED, "state");
    remove_attribute(e, "state");
    return true;
}

static bool upgrade_cluster(const old_platform *old, element *cluster, GError **error)
{
    if (element_get(cluster, "speed_file", NULL))
        return element_fault(cluster, "speed_file", error,
                             "a <cluster> can no longer have an availability_file; remove it, or "
                             "write <host>s with a speed_file each");
    if (element_get(cluster, "state_file", NULL))
        warn_at(old->reading, cluster, "collsim does not model failures: these hosts stay on");
    if (element_has(cluster, "speed_file") || element_has(cluster, "state_file"))
        note_change(old->reading, CHANGE_RETIRED, "a cluster's profiles");
    remove_attribute(cluster, "speed_file");
    remove_attribute(cluster, "state_file");
    return true;
}

/* Version 3 added both peers' latencies to a route's. Vivaldi routing does the same with their
 * third coordinates, which are in milliseconds. */
static void fold_peer_latency(const old_platform *old, element *peer)
{
    g_auto(GStrv) place = g_strsplit(element_get(peer, "coordinates", ""), " ", -1);
    double latency, height;

    if (g_strv_length(place) != 3 || !number_parse(place[2], &height) ||
        !unit_parse(UNIT_TIME, element_get(peer, "lat", ""), &latency) || latency <= 0)
        return;

    g_autofree char *higher = g_strjoin(
        " ", place[0], place[1], number_with_digits(fabs(height) + 1e3 * latency, 12).text, NULL);
    element_set(peer, "coordinates", higher);
    remove_attribute(peer, "lat");
    note_change(old->reading, CHANGE_FORMAT, "a peer's lat to its third coordinate");
}

static element *prepend_named(element *zone, const char *kind, const char *prefix,
                              const char *suffix)
{
    g_autofree char *id = g_strconcat(prefix, element_get(zone, "id", ""), suffix, NULL);
    element *e = element_prepend(zone, kind);

    element_set(e, "id", id);
    return e;
}

static void move_attribute(element *from, const char *name, element *to, const char *new_name)
{
    if (element_has(from, name))
        element_set(to, new_name, element_get(from, name, ""));
    remove_attribute(from, name);
}

/* A peer was short for a zone with a host, its two links and a router, in any kind of routing. */
static void unfold_peer(const old_platform *old, element *peer)
{
    element *router = prepend_named(peer, "router", "router_", "");
    element *plug = prepend_named(peer, "host_link", "peer_", "");
    element *down = prepend_named(peer, "link", "link_", "_DOWN");
    element *up = prepend_named(peer, "link", "link_", "_UP");
    element *host = prepend_named(peer, "host", "peer_", "");

    move_attribute(peer, "speed", host, "speed");
    move_attribute(peer, "speed_file", host, "speed_file");
    move_attribute(peer, "state_file", host, "state_file");
    move_attribute(peer, "bw_out", up, "bandwidth");
    move_attribute(peer, "bw_in", down, "bandwidth");
    move_attribute(peer, "coordinates", router, "coordinates");
    element_set(up, "latency", element_get(peer, "lat", "0s"));
    element_set(down, "latency", element_get(peer, "lat", "0s"));
    element_set(plug, "up", element_get(up, "id", ""));
    element_set(plug, "down", element_get(down, "id", ""));
    remove_attribute(peer, "lat");
    xmlNodeSetName(peer, BAD_CAST "zone");
    element_set(peer, "routing", "Cluster");
    note_change(old->reading, CHANGE_FORMAT, "a <peer> outside Vivaldi routing to a <zone>");
}

/* SimGrid 3.32 connects traces only to hosts, but a link can name the same file itself. */
static void connect_to_link(const old_platform *old, element *connection)
{
    const char *kind = element_get(connection, "kind", "");
    const char *name = listed(kind, "BANDWIDTH") ? "bandwidth_file"
                       : listed(kind, "LATENCY") ? "latency_file"
                                                 : "state_file";
    element *link = g_hash_table_lookup(old->links, element_get(connection, "element", ""));
    element *trace = g_hash_table_lookup(old->traces, element_get(connection, "trace", ""));

    if (!link || !trace || !element_get(trace, "file", NULL) || element_get(link, name, NULL))
        return; /* for check_trace_connect to refuse */
    element_set(link, name, element_get(trace, "file", ""));
    element_drop(connection);
    element_drop(trace); /* SimGrid opens a file only once */
    note_change(old->reading, CHANGE_FORMAT, "a <trace_connect> to the link's %s", name);
}

static bool connects_link(const element *e)
{
    return element_is(e, "trace_connect") &&
           listed(element_get(e, "kind", ""), "BANDWIDTH LATENCY LINK_AVAIL");
}

static char *route_key(const element *route, const char *from, const char *to)
{
    return g_strjoin("\n", element_get(route, from, ""), element_get(route, to, ""), NULL);
}

/* A route and its reverse could both be listed, without a word about their symmetry. */
static void separate_directions(reading *r)
{
    g_autoptr(GHashTable) routes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (element *e = r->doc->root; e; e = element_after(e)) {
        if (!element_is(e, "route zoneRoute") || element_has(e, "symmetrical"))
            continue;
        g_hash_table_insert(routes, route_key(e, "src", "dst"), e);

        g_autofree char *back = route_key(e, "dst", "src");
        element *reverse = g_hash_table_lookup(routes, back);
        if (reverse && (reverse != e || !among(element_get(e->parent, "routing", ""), "Cluster"))) {
            element_set(e, "symmetrical", "NO");
            element_set(reverse, "symmetrical", "NO");
            note_change(r, CHANGE_FORMAT, "routes that are listed both ways to one-way routes");
        }
    }
}

static bool upgrade_old_element(const old_platform *old, element *e, GError **error)
{
    bool vivaldi = among(element_get(e->parent, "routing", ""), "Vivaldi");

    if (strstr(element_get(e, "speed", ""), "$rand("))
        return element_fault(e, "speed", error,
                             "SimGrid no longer draws speeds from a <random>; write a number");
    if (among(element_get(e, "routing", ""), "RuleBased"))
        return element_fault(e, "routing", error,
                             "SimGrid no longer has RuleBased routing; write the hosts as a "
                             "<cluster>, or list the routes under routing=\"Full\" or \"Floyd\"");
    if (element_is(e, "zone") && !element_has(e, "routing") && old->reading->version < 4)
        element_set(e, "routing", "None");
    if (element_is(e, "bypassRoute") && element_has(e, "gw_src")) {
        note_change(old->reading, CHANGE_FORMAT, "bypassRoute to bypassZoneRoute");
        xmlNodeSetName(e, BAD_CAST "bypassZoneRoute");
    }
    if (element_is(e, "peer") && old->reading->version < 4.1 && vivaldi)
        fold_peer_latency(old, e);
    else if (element_is(e, "peer") && old->reading->version < 4.1 && element_is(e->parent, "zone"))
        unfold_peer(old, e);
    if (connects_link(e))
        connect_to_link(old, e);

    return (!element_is(e, "cluster") || upgrade_cluster(old, e, error)) &&
           (!element_is(e, "host") || !element_has(e, "availability") ||
            fold_availability(old, e, error)) &&
           (!element_is(e, "host link") || !element_has(e, "state") || read_state(old, e, error));
}

static bool is_off(const old_platform *old, const element *e, const char *key)
{
    return g_hash_table_contains(old->off, element_get(e, key, ""));
}

/* The name may be that of one direction. */
static bool check_link_is_on(const old_platform *old, const element *e, const char *key,
                             GError **error)
{
    const char *name = element_get(e, key, ""), *end = strrchr(name, '_');
    g_autofree char *whole = g_strndup(name, end && listed(end, "_UP _DOWN") ? end - name : 0);
    const element *link = g_hash_table_lookup(old->off_links, name);

    link = link ? link : g_hash_table_lookup(old->off_links, whole);
    return !link || element_fault(link, NULL, error,
                                  "link '%s' is OFF, so messages that line %d sends over it would "
                                  "fail; remove its state, or route round it",
                                  element_get(link, "id", ""), element_line(e));
}

static bool check_what_is_off(const old_platform *old, element *e, GError **error)
{
    bool is_loopback =
        element_is(e, "route") && strcmp(element_get(e, "src", ""), element_get(e, "dst", "")) == 0;

    if ((element_is(e, "host_link") && is_off(old, e, "id")) ||
        (is_loopback && is_off(old, e, "src")))
        element_drop(e);
    else if (element_is(e, "host_link"))
        return check_link_is_on(old, e, "up", error) && check_link_is_on(old, e, "down", error);
    else if (element_is(e, "link_ctn"))
        return (element_is(e->parent, "route") &&
                among(element_get(e->parent->parent, "routing", ""), "Full") &&
                (is_off(old, e->parent, "src") || is_off(old, e->parent, "dst"))) ||
               check_link_is_on(old, e, "id", error);
    return true;
}

static GHashTable *table_new(void)
{
    return g_hash_table_new(g_str_hash, g_str_equal);
}

bool upgrade_version_3(reading *r, GError **error)
{
    g_autoptr(GHashTable) links = table_new();
    g_autoptr(GHashTable) traces = table_new();
    g_autoptr(GHashTable) connected = table_new();
    g_autoptr(GHashTable) off = table_new();
    g_autoptr(GHashTable) off_links = table_new();
    const old_platform old = {r, links, traces, connected, off, off_links};
    element *root = r->doc->root;

    for (element *e = root; e; e = element_after(e)) {
        if (element_is(e, "link trace"))
            g_hash_table_insert(element_is(e, "link") ? links : traces,
                                (char *)element_get(e, "id", ""), e);
        else if (element_is(e, "trace_connect") && !connects_link(e))
            g_hash_table_add(connected, (char *)element_get(e, "element", ""));
    }
    for (element *e = element_after(root); e; e = element_after(e))
        if (!upgrade_old_element(&old, e, error))
            return false;
    for (element *e = root; e && g_hash_table_size(off) + g_hash_table_size(off_links);
         e = element_after(e))
        if (!check_what_is_off(&old, e, error))
            return false;
    if (r->version < 4)
        separate_directions(r);
    return true;
}
