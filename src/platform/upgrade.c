/* Versions 3 and 4 of SimGrid's format, brought to 4.1. */
#include "platform/names.h"
#include "platform/reading.h"
#include "platform/units.h"

#include <string.h>

static const struct rename {
    const char *old, *new;
} elements[] = {{"AS", "zone"},
                {"ASroute", "zoneRoute"},
                {"bypassASroute", "bypassZoneRoute"},
                {"process", "actor"},
                {"platform_description", "platform"},
                {NULL, NULL}},
  attributes[] = {{"power", "speed"}, {"availability_file", "speed_file"}, {NULL, NULL}},
  keywords[] = {{"FULLDUPLEX", "SPLITDUPLEX"}, {"POWER", "SPEED"}, {NULL, NULL}};

/* Today's spelling of a name. */
static const char *renamed(reading *r, const struct rename *table, const char *name)
{
    while (table->old && strcmp(name, table->old) != 0)
        table++;
    if (table->old)
        note_change(r, CHANGE_FORMAT, "%s to %s", table->old, table->new);
    return table->old ? table->new : name;
}

static bool upgrade_version(reading *r, GError **error)
{
    element *root = r->doc->root;
    const char *text = element_get(root, "version", NULL);
    double version;

    if (!element_is(root, "platform platform_description"))
        return element_fault(root, NULL, error,
                             "<%s> does not start a SimGrid platform; that is "
                             "<platform version=\"4.1\">",
                             element_name(root));
    if (!text)
        return element_fault(root, NULL, error,
                             "the version is missing, so the units are unknown; write "
                             "<platform version=\"4.1\">, or run simgrid_update_xml on a file "
                             "from before SimGrid 3.1");
    if (!number_parse(text, &version) || version > 4.1)
        return element_fault(root, "version", error,
                             "version '%s' of the format is unknown; the newest is 4.1", text);
    if (version < 3)
        return element_fault(root, "version", error,
                             "version %s of the format is too old, as it has no zones; convert the "
                             "file with simgrid_update_xml",
                             text);
    if (version < 4.1)
        note_change(r, CHANGE_FORMAT, "version %s to 4.1", text);
    r->version = version;
    element_set(root, "version", "4.1");
    return true;
}

static bool upgrade_attribute(reading *r, element *e, xmlAttr *a, GError **error)
{
    attribute old = attribute_of(a);
    const char *name = renamed(r, attributes, old.name);
    const char *value =
        listed(name, "sharing_policy kind") ? renamed(r, keywords, old.value) : old.value;

    if (name != old.name && element_has(e, name))
        return element_fault(e, NULL, error,
                             "%s is the old name of %s, and <%s> has both; remove one", old.name,
                             name, element_name(e));
    if (name != old.name)
        xmlNodeSetName((xmlNode *)a, BAD_CAST name);
    if (value != old.value)
        element_set(e, name, value);
    return true;
}

static bool upgrade_element(reading *r, element *e, GError **error)
{
    const char *name = renamed(r, elements, element_name(e));

    if (name != element_name(e))
        xmlNodeSetName(e, BAD_CAST name);
    if (element_is(e, "storage storage_type mount mstorage random gpu")) {
        note_change(r, CHANGE_RETIRED, "<%s>", element_name(e));
        element_drop(e);
    } else if (element_is(e, "actor") && !r->for_saving) {
        note_change(r, CHANGE_UNUSED, "<actor>");
        element_drop(e);
    }

    /* SimGrid 3.32's parser does not apply the DTD's default. */
    if (element_is(e, "link") && !element_has(e, "latency")) {
        note_change(r, CHANGE_FORMAT, "missing latencies to 0s");
        element_set(e, "latency", "0s");
    }

    for (xmlAttr *a = e->properties; a && !layout_of(e)->dropped; a = a->next)
        if (!upgrade_attribute(r, e, a, error))
            return false;
    return true;
}

bool upgrade_format(reading *r, GError **error)
{
    if (!upgrade_version(r, error) || !paste_includes(r, error))
        return false;

    const xmlDtd *doctype = r->doc->xml->intSubset;
    if (!doctype)
        note_change(r, CHANGE_FORMAT, "a missing DOCTYPE");
    else if (!xmlStrEqual(doctype->SystemID, BAD_CAST SIMGRID_DTD))
        note_change(r, CHANGE_FORMAT, "an old DOCTYPE");

    for (element *e = r->doc->root; e; e = element_after(e))
        if (!upgrade_element(r, e, error))
            return false;
    return upgrade_version_3(r, error);
}
