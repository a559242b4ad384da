/* collsim platform new */
#include "cli/options.h"
#include "cli/platform_commands.h"
#include "cli/platform_options.h"
#include "cli/terminal.h"
#include "platform/hostfile.h"
#include "platform/units.h"

static bool check_required(const machine_options *m, GError **error)
{
    char *const *typed = m->typed;

    if (!machine_options_check_nodes(m, error))
        return false;
    return m->preset || (typed[MACHINE_BANDWIDTH] && typed[MACHINE_LATENCY]) ||
           fault_set(error, FAULT_INPUT,
                     "the network is missing; give --network, such as 10gbe or edr, or both "
                     "--bandwidth and --latency");
}

/* Sets the sender's CPU overhead. Without one, a rank could send any number of messages at once. */
static bool add_overhead(cluster_spec *spec, const machine_options *m, const char *typed,
                         GError **error)
{
    double overhead = m->preset ? MIN(m->preset->overhead, spec->latency / 2) : 0;

    if (typed && (!unit_parse_typed(UNIT_TIME, typed, &overhead) || overhead < 0 ||
                  (overhead > 0 && overhead >= spec->latency)))
        return fault_set(error, FAULT_INPUT,
                         "--overhead takes a time below the latency, such as 200ns, not '%s'",
                         typed);
    if (overhead > 0)
        cluster_spec_set_protocol(
            spec, overhead,
            m->preset && 3 * overhead <= 2 * spec->latency ? m->preset->eager_limit : 0);
    if (!m->typed[MACHINE_NODE_BANDWIDTH] && !spec->gpu)
        cluster_spec_set_typical_inside(spec);
    return true;
}

static void record_origin(cluster_spec *spec, const machine_options *m, const wiring *plan,
                          bool overhead_typed)
{
    const network_preset *preset = m->preset;
    g_autofree char *start =
        g_strconcat("collsim platform new", overhead_typed ? " --overhead " : NULL,
                    unit_to_text(UNIT_TIME, spec->overhead).text, NULL);
    g_autofree char *typed = machine_options_to_text(m, start);
    g_autofree char *summary = cluster_spec_summary(spec, plan);
    g_autofree char *description =
        g_strconcat(summary, preset ? ", " : NULL, preset ? preset->title : NULL, NULL);
    g_autoptr(GString) source = g_string_new("Not measured. ");

    if (preset && !m->typed[MACHINE_BANDWIDTH])
        g_string_append_printf(source, "The bandwidth is the data rate of %s. ",
                               preset->rate_source);
    if (preset && !m->typed[MACHINE_LATENCY])
        g_string_append(source, "The latency is an estimate for such networks. ");
    g_string_append(source, "Other figures are those in the command, or else defaults.");

    cluster_spec_set(spec, DESCRIPTION_PROPERTY, description);
    cluster_spec_set(spec, BASIS_PROPERTY, "nominal");
    cluster_spec_set(spec, SOURCE_PROPERTY, source->str);
    cluster_spec_set(spec, COMMAND_PROPERTY, typed);
}

static void print_tree_notes(const cluster_spec *spec)
{
    for (guint i = 0; spec->tree && i < spec->tree->notes->len; i++)
        diagnose("note", "%s", (const char *)spec->tree->notes->pdata[i]);
    if (cluster_spec_assumes_uplinks(spec))
        diagnose("note", "topology.conf does not give the bandwidth between switches, so the tree "
                         "is assumed to be non-blocking; if it is not, add --oversubscription or "
                         "--uplink-bandwidth");
}

bool write_platform(const cluster_spec *spec, const char *output, const char *hostfile,
                    GError **error)
{
    g_autofree char *xml = cluster_spec_xml(spec, error);
    g_autoptr(platform) p = xml ? platform_parse(xml, "the new platform", error) : NULL;
    if (!p)
        return false;

    g_autofree char *hosts = hostfile_text(p);
    if (!write_output(output, xml, error) || (hostfile && !write_output(hostfile, hosts, error)))
        return false;
    print_tree_notes(spec);
    if (strcmp(output, "-") != 0)
        diagnose("note", "wrote %s: %s", output,
                 (const char *)g_tree_lookup(p->settings, DESCRIPTION_PROPERTY));
    return true;
}

bool platform_command_new(char **words, GError **error)
{
    static const usage help = {
        "{--nodes N | topology.conf} --network NAME",
        "Writes a platform, the SimGrid XML file that describes a machine. Give the number of "
        "nodes and the kind of network; all else has a default. Instead of --nodes you can give "
        "Slurm's topology.conf, for your own switches and host names. The file also works with "
        "plain smpirun.",
        "collsim platform new --topology fat-tree --nodes 256 --cores 64 --network hdr -o ours.xml",
        .max_arguments = 1};
    char *output = NULL, *overhead = NULL;
    const GOptionEntry own[] = {
        {"overhead", 0, 0, G_OPTION_ARG_FILENAME, &overhead,
         "The part of the latency that is the sender's CPU time (default: from --network)", "TIME"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
         "Where to write (default: standard output)", "FILE"},
        {0}};
    g_auto(machine_options) m = {0};
    g_auto(options) o = {0};
    g_auto(cluster_spec) spec = {0};
    wiring plan;

    cluster_spec_init(&spec);
    if (!options_parse(&o, &help, machine_options_entries(&m, own), words, error) ||
        (o.count && !machine_options_take_topology(&m, o.arguments[0], error)) ||
        !machine_options_read(&m, &spec, error) || !check_required(&m, error) ||
        !cluster_spec_wire(&spec, &plan, error) || !add_overhead(&spec, &m, overhead, error) ||
        !cluster_spec_describe_nodes(&spec, error))
        return false;
    record_origin(&spec, &m, &plan, overhead != NULL);

    const char *target = output ? output : "-";
    return machine_options_check_outputs(&m, target, error) &&
           write_platform(&spec, target, m.hostfile, error);
}
