/* Which elements and attributes may stand where. SimGrid's parser is as strict about order. */
#include "base/lookalikes.h"
#include "platform/names.h"
#include "platform/reading.h"

#include <string.h>

#define PROFILES "trace trace_connect"
#define AMONG_ZONES "zone cluster peer zoneRoute bypassZoneRoute"
#define AMONG_HOSTS "host router cabinet host_link route bypassRoute"
#define ROUTES "route bypassRoute zoneRoute bypassZoneRoute"

static const struct rule {
    const char *name, *required, *optional, *children;
} rules[] = {
    {"platform", "version", "", "config zone cluster actor " PROFILES},
    {"config", "", "id", "prop"},
    {"prop", "id value", "", ""},
    {"zone", "id routing", "", "prop link backbone " AMONG_ZONES " " AMONG_HOSTS " " PROFILES},
    {"cluster", "id prefix suffix radical speed bw lat",
     "core sharing_policy topology topo_parameters bb_bw bb_lat bb_sharing_policy router_id "
     "limiter_link loopback_bw loopback_lat",
     "prop"},
    {"cabinet", "id prefix suffix radical speed bw lat", "", ""},
    {"host", "id speed", "core speed_file state_file coordinates pstate", "prop disk"},
    {"peer", "id speed bw_in bw_out", "lat coordinates speed_file state_file", ""},
    {"disk", "read_bw write_bw", "id", "prop"},
    {"router", "id", "coordinates", ""},
    {"link", "id bandwidth", "latency sharing_policy bandwidth_file latency_file state_file",
     "prop"},
    {"backbone", "id bandwidth latency", "", ""},
    {"host_link", "id up down", "", ""},
    {"route", "src dst", "symmetrical", "link_ctn"},
    {"bypassRoute", "src dst", "", "link_ctn"},
    {"zoneRoute", "src dst gw_src gw_dst", "symmetrical", "link_ctn"},
    {"bypassZoneRoute", "src dst gw_src gw_dst", "", "link_ctn"},
    {"link_ctn", "id", "direction", ""},
    {"trace", "id periodicity", "file", ""},
    {"trace_connect", "trace element", "kind", ""},
    {"actor", "host function", "start_time kill_time on_failure", "argument prop"},
    {"argument", "value", "", ""},
};

static const struct rule *rule_for(const element *e)
{
    for (const struct rule *rule = rules; rule < rules + G_N_ELEMENTS(rules); rule++)
        if (element_is(e, rule->name))
            return rule;
    return NULL;
}

static bool check_attributes(const element *e, const struct rule *rule, GError **error)
{
    for (const xmlAttr *a = e->properties; a; a = a->next) {
        const char *name = attribute_of(a).name;
        if (listed(name, rule->required) || listed(name, rule->optional))
            continue;

        g_autofree char *all = g_strstrip(g_strjoin(" ", rule->required, rule->optional, NULL));
        g_autofree char *hint = suggestion_from(name, all);
        g_autofree char *names = with_commas(all);
        return element_fault(e, name, error, "<%s> has no attribute '%s'%s; it takes %s",
                             element_name(e), name, hint, names);
    }

    g_auto(GStrv) required = g_strsplit(rule->required, " ", -1);
    for (char **name = required; *name; name++)
        if (!element_has(e, *name))
            return element_fault(e, NULL, error, "<%s> lacks its %s; add %s=\"%s\"",
                                 element_name(e), *name, *name,
                                 listed(*name, "prefix suffix") ? "" : "...");
    return true;
}

static bool misplaced(const element *child, const struct rule *rule, GError **error)
{
    g_autofree char *names = with_commas(*rule->children ? rule->children : "nothing");

    if (rule_for(child))
        return element_fault(child, NULL, error,
                             "<%s> is not allowed in <%s>, which holds %s; move it",
                             element_name(child), rule->name, names);

    g_autofree char *hint = suggestion_from(element_name(child), rule->children);
    return element_fault(child, NULL, error, "<%s> is unknown%s; <%s> holds %s",
                         element_name(child), hint, rule->name, names);
}

/* In a <platform> or a <zone>, settings come first, then members, then routes and actors. */
static int stage_of(const element *e)
{
    return element_is(e, "config prop") ? 0 : element_is(e, "actor " ROUTES) ? 2 : 1;
}

static bool check_order(const element *parent, GError **error)
{
    const element *latest = NULL, *of_zones = NULL, *of_hosts = NULL;

    for (const element *e = element_first(parent); e; e = element_next(e)) {
        bool among_routes = element_is(e, PROFILES) && element_is(parent, "zone");
        if (latest && stage_of(e) < stage_of(latest) && !among_routes)
            return element_fault(e, NULL, error,
                                 "<%s> comes too late for SimGrid; move it above the <%s> on "
                                 "line %d",
                                 element_name(e), element_name(latest), element_line(latest));
        if (!latest || stage_of(e) > stage_of(latest))
            latest = e;

        of_zones = element_is(e, AMONG_ZONES) ? e : of_zones;
        of_hosts = element_is(e, AMONG_HOSTS) ? e : of_hosts;
        if (of_zones && of_hosts)
            return element_fault(e, NULL, error,
                                 "a zone cannot hold both <%s> and <%s>; put hosts and routers "
                                 "in a zone of their own, and join zones with <zoneRoute>",
                                 element_name(of_zones), element_name(of_hosts));
    }
    return true;
}

static bool stray_text(const element *e, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (const xmlNode *child = e->children; child; child = child->next)
        if (child->type == XML_TEXT_NODE)
            g_string_append(text, (const char *)child->content);

    g_autofree char *hint = lookalike_hint(text->str);
    return fault_at(error, element_path(e), layout_of(e)->text_line,
                    "stray text in <%s>; remove it, or put it between <!-- and -->%s",
                    element_name(e), hint);
}

static bool check_element(const element *e, GError **error)
{
    const struct rule *rule = rule_for(e);

    if (!check_attributes(e, rule, error))
        return false;
    if (layout_of(e)->text_line && !element_is(e, "trace"))
        return stray_text(e, error);
    for (const element *child = element_first(e); child; child = element_next(child))
        if (!element_is(child, rule->children))
            return misplaced(child, rule, error);
    return !element_is(e, "platform zone") || check_order(e, error);
}

static bool find_world(reading *r, const element *root, GError **error)
{
    for (element *e = element_first(root); e; e = element_next(e)) {
        if (!element_is(e, "zone cluster"))
            continue;
        if (r->world)
            return element_fault(e, NULL, error,
                                 "a platform has one outermost zone; put this <%s> and the <%s> "
                                 "on line %d in a <zone>, and join them with a <zoneRoute>",
                                 element_name(e), element_name(r->world), element_line(r->world));
        r->world = e;
    }
    return r->world || element_fault(root, NULL, error,
                                     "the platform has no hosts; add a <zone> or a <cluster>");
}

bool check_grammar(reading *r, GError **error)
{
    const element *e = r->doc->root;

    do {
        if (!check_element(e, error))
            return false;
    } while ((e = element_after(e)));
    return find_world(r, r->doc->root, error);
}
