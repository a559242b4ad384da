/* The options that describe a machine, for every command that writes a platform. */
#ifndef CLI_PLATFORM_OPTIONS_H
#define CLI_PLATFORM_OPTIONS_H

#include "platform/cluster_spec.h"
#include "platform/networks.h"

typedef enum {
    MACHINE_TOPOLOGY,
    MACHINE_NODES,
    MACHINE_CORES,
    MACHINE_GPUS,
    MACHINE_GPU,
    MACHINE_GPU_LINK,
    MACHINE_SPEED,
    MACHINE_MEMORY,
    MACHINE_NETWORK,
    MACHINE_BANDWIDTH,
    MACHINE_NICS,
    MACHINE_LATENCY,
    MACHINE_HOP_LATENCY,
    MACHINE_FAR_LATENCY,
    MACHINE_OVERSUBSCRIPTION,
    MACHINE_UPLINK_BANDWIDTH,
    MACHINE_NODES_PER_SWITCH,
    MACHINE_BACKBONE,
    MACHINE_DIMENSIONS,
    MACHINE_GROUPS,
    MACHINE_NODE_BANDWIDTH,
    MACHINE_NODE_LATENCY,
    MACHINE_MEMORY_BANDWIDTH,
    MACHINE_OPTIONS
} machine_option;

/* What is known of the GPUs from elsewhere, where an option does not say it. */
typedef struct {
    int count;              /* or 0 */
    const gpu_preset *kind; /* or NULL */
    bool lack_nvlink;
} gpu_hints;

typedef struct {
    char *typed[MACHINE_OPTIONS]; /* NULL where not given */
    const network_preset *preset; /* once read, if there is one */
    char *hostfile;               /* to write, or NULL */
    const char *topology_file;    /* once read: if --topology names a file, */
    switch_tree *tree;            /* and what is in it */
    GPtrArray *hosts;             /* once read: if --nodes is a list, without such a file */
    gpu_hints gpus;               /* to be set before reading */
    GArray *entries;
} machine_options;

/* These options followed by a command's `own`, for options_parse. They belong to `m`. */
const GOptionEntry *machine_options_entries(machine_options *m, const GOptionEntry *own);

/* Takes an argument as --topology. It must outlive `m`. */
bool machine_options_take_topology(machine_options *m, char *argument, GError **error);

/* Does so with any of the files that is a topology.conf. */
bool machine_options_find_topology(machine_options *m, char **files, GError **error);

/* Sets those fields of `spec` for which the user gave an option. `m` must outlive `spec`. */
bool machine_options_read(machine_options *m, cluster_spec *spec, GError **error);

/* Fails unless some option says how many nodes there are. */
bool machine_options_check_nodes(const machine_options *m, GError **error);

/* Checks, before any work, that `output` and the hostfile can be written. */
bool machine_options_check_outputs(const machine_options *m, const char *output, GError **error);

/* `command`, followed by the options that were given, quoted for a shell. */
char *machine_options_to_text(const machine_options *m, const char *command);

void machine_options_clear(machine_options *m);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(machine_options, machine_options_clear)

#endif
