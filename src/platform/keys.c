#include "platform/keys.h"

#include "model/parameters.h"
#include "platform/names.h"

#include <glib.h>
#include <string.h>

const setting_key machine_keys[] = {
    {"network/crosstraffic", KEY_FLAG, "1", .aliases = "network/fullduplex",
     .meaning = "a flow also loads the way back by 5%"},
    {"network/TCP-gamma", KEY_NUMBER, "4194304", .aliases = "TCP-gamma",
     .meaning = "TCP window in bytes; 0 for none"},
    {"network/weight-S", KEY_NUMBER, .standard = "8775"},
    {"network/loopback-bw", KEY_POSITIVE, .standard = "1e10"},
    {"network/loopback-lat", KEY_NUMBER, .standard = "0"},
    {"network/model", KEY_OVERRULED, .standard = "SMPI"},
    {"network/optim", KEY_CHOICE, "Lazy", .choices = "Lazy Full TI"},
    {"network/solver", KEY_CHOICE, "maxmin", .choices = "maxmin fairbottleneck bmf"},
    {"cpu/model", KEY_CHOICE, "Cas01", .choices = "Cas01"},
    {"cpu/optim", KEY_CHOICE, "Lazy", .choices = "Lazy Full TI"},
    {"cpu/solver", KEY_CHOICE, "maxmin", .choices = "maxmin fairbottleneck bmf"},
    {"surf/precision", KEY_OVERRULED, "1e-9", .aliases = "precision/timing"},
    {"maxmin/precision", KEY_POSITIVE, "1e-5", .aliases = "precision/work-amount"},
    {"maxmin/concurrency-limit", KEY_WHOLE, .standard = "-1"},
    {"bmf/precision", KEY_POSITIVE, "1e-12", .aliases = "precision/bmf"},
    {"bmf/max-iterations", KEY_WHOLE, .standard = "1000"},
    {"smpi/host-speed", KEY_SPEED, "20000f", .aliases = "smpi/running-power"},
    {"smpi/simulate-computation", KEY_FLAG, .standard = "1"},
    {"smpi/cpu-threshold", KEY_SIGNED, .standard = "1e-6"},
    {"smpi/init", KEY_NUMBER, .standard = "0"},
    {"smpi/wtime", KEY_NUMBER, .standard = "1e-8"},
    {"smpi/test", KEY_NUMBER, .standard = "1e-4"},
    {"smpi/iprobe", KEY_NUMBER, .standard = "1e-4"},
    {"smpi/iprobe-cpu-usage", KEY_NUMBER, .standard = "1"},
    {"smpi/grow-injected-times", KEY_FLAG, .standard = "1"},
    {"smpi/finalization-barrier", KEY_FLAG, "0", .aliases = "smpi/barrier-finalization"},
    {0}};

static const setting_key other_keys[] = {
    /* No single value selects SMPI's own model in both 3.32 and 4, so it is never saved. */
    {"host/model", KEY_OVERRULED, "compound", .aliases = "workstation/model"},
    {"smpi/privatization", KEY_HOST_SIDE, .aliases = "smpi/privatize-global-variables"},
    {"smpi/shared-malloc", KEY_HOST_SIDE, .aliases = "smpi/use-shared-malloc"},
    {"debug/clean-atexit", KEY_HOST_SIDE, .aliases = "clean-atexit"},
    {"debug/verbose-exit", KEY_HOST_SIDE, .aliases = "verbose-exit"},
    {"debug/breakpoint", KEY_HOST_SIDE, .aliases = "simix/breakpoint"},
    {"tracing/actor", KEY_HOST_SIDE, .aliases = "tracing/msg/process"},
    {"tracing/vm", KEY_HOST_SIDE, .aliases = "tracing/msg/vm"},
};

/* Settings that do not describe the simulated machine. They include those that choose among SMPI's
 * own collectives, or tune models that smpirun does not use. */
static const char host_keys[] =
    "cmonkey/host cmonkey/link cmonkey/tell cmonkey/time contexts/factory contexts/guard-size "
    "contexts/nthreads contexts/stack-size contexts/synchro cpu/maxmin-selective-update disk/model "
    "disk/solver exception/cutpath help-nostop host/solver model-check/replay model-check/timeout "
    "network/maxmin-selective-update ns3/TcpModel ns3/seed path plugin plugin/dvfs/governor "
    "plugin/dvfs/max-pstate plugin/dvfs/min-pstate plugin/dvfs/sampling-rate "
    "smpi/IB-penalty-factors smpi/allgather smpi/allgatherv smpi/allreduce smpi/alltoall "
    "smpi/alltoallv smpi/auto-shared-malloc-thresh smpi/barrier smpi/bcast smpi/coll-selector "
    "smpi/comp-adjustment-file smpi/display-allocs smpi/display-timing smpi/errors-are-fatal "
    "smpi/gather smpi/hostfile smpi/keep-temps smpi/list-leaks smpi/map smpi/np smpi/pedantic "
    "smpi/privatize-libs smpi/reduce smpi/reduce_scatter smpi/replay smpi/scatter "
    "smpi/shared-malloc-blocksize smpi/shared-malloc-hugepage smpi/tmpdir smpi/trace-call-location "
    "smpi/trace-call-use-absolute-path tracing tracing/basic tracing/categorized tracing/comment "
    "tracing/comment-file tracing/disable-destroy tracing/disable_link tracing/disable_power "
    "tracing/filename tracing/platform tracing/platform/topology tracing/precision tracing/smpi "
    "tracing/smpi/computing tracing/smpi/display-sizes tracing/smpi/format "
    "tracing/smpi/format/ti-one-file tracing/smpi/group tracing/smpi/internals "
    "tracing/smpi/sleeping tracing/uncategorized";

/* Gone before 3.32, or added after it. */
static const char retired_keys[] =
    "network/sender-gap network/coordinates network/mtu storage/model storage/max_file_descriptors "
    "vm/model vm_workstation/model surf/nthreads smpi/barrier-collectives smpi/buffering "
    "smpi/papi-events msg/debug-multiple-use";

/* Any other name in these families is another version's, and says nothing about the machine. */
static const char host_families[] = "contexts tracing viva triva model-check debug ns3 gtnets";

static void add_key(GArray *keys, setting_key key)
{
    g_array_append_val(keys, key);
}

const setting_key *all_keys(void)
{
    static GArray *keys;

    if (keys)
        return (const setting_key *)keys->data;

    g_auto(GStrv) names = g_strsplit(host_keys, " ", -1);
    keys = g_array_new(TRUE, FALSE, sizeof(setting_key));
    for (const machine_parameter *p = machine_parameters; p->name; p++)
        if (!parameter_is_property(p))
            add_key(keys, (setting_key){p->name, p->form == FORM_BYTES ? KEY_WHOLE : KEY_CURVE,
                                        p->standard, .aliases = p->aliases});
    g_array_append_vals(keys, machine_keys, G_N_ELEMENTS(machine_keys) - 1);
    g_array_append_vals(keys, other_keys, G_N_ELEMENTS(other_keys));
    for (char **name = names; *name; name++)
        add_key(keys, (setting_key){g_intern_string(*name), .kind = KEY_HOST_SIDE});
    return (const setting_key *)keys->data;
}

const setting_key *key_find(const char *name)
{
    static const setting_key retired = {.kind = KEY_RETIRED};
    g_autofree char *family = g_strndup(name, strcspn(name, "/"));

    for (const setting_key *key = all_keys(); key->name; key++)
        if (among(name, key->name) || (key->aliases && among(name, key->aliases)))
            return key;
    return among(name, retired_keys) || among(family, host_families) ? &retired : NULL;
}
