/* A cluster in the parameters that people know, and the platform XML for it. */
#ifndef PLATFORM_CLUSTER_SPEC_H
#define PLATFORM_CLUSTER_SPEC_H

#include "base/error.h"
#include "platform/gpus.h"
#include "platform/shape.h"
#include "platform/switch_tree.h"

/* Bandwidths are bytes per second each way; latencies are seconds from end to end. A member marked
 * "or 0" is worked out or left out if it is 0. */
typedef struct {
    shape_kind topology;
    int nodes; /* or 0, with `dimensions` */
    int cores;
    double speed;        /* of a core, in flop/s */
    int64_t memory_size; /* of a node, or 0 */

    const gpu_preset *gpu; /* or NULL; with one, each core is such a GPU */
    bool nvlink, rail_optimized;
    double port_rate; /* of a NIC by its name, where `bandwidth` is what it reaches; or 0 */

    int nics;
    double bandwidth;   /* of each of a node's NICs, which its ranks share */
    double latency;     /* between near nodes */
    double mpi_latency; /* where MPI adds to that what NCCL does not; or 0 */
    double hop_latency; /* that each further link adds, or 0 */

    double overhead;    /* of a sender: see cluster_spec_set_protocol() */
    int overhead_bytes; /* the longest message that pays it */

    double node_bandwidth, node_latency; /* between two ranks of a node */
    double memory_bandwidth;             /* of a node, as STREAM counts it, or 0 */

    double backbone;          /* or 0 */
    double oversubscription;  /* of a backbone, of a fat tree's leaves or of a dragonfly's groups */
    int nodes_per_switch;     /* in a fat tree or a dragonfly, or 0 */
    double far_latency;       /* between the leaves of a fat tree, or 0 */
    int groups;               /* of a dragonfly, or 0 */
    network_shape dimensions; /* of a torus, or zeroed */

    const GPtrArray *hosts;  /* the nodes' names, or NULL for node-0, node-1 and so on */
    const switch_tree *tree; /* a site's own fat tree, with its own names; or NULL */
    /* Of all the uplinks of one of that tree's switches, by its level; or 0. Without either, they
     * carry all that the links below can bring. */
    double uplink_bandwidth[MAX_LEVELS], uplink_oversubscription[MAX_LEVELS];

    GPtrArray *names, *values; /* of settings and properties: see cluster_spec_set() */
} cluster_spec;

/* Starts with one switch and the nodes of a current server, and with settings under which SimGrid
 * does not scale latencies or bandwidths. The network's own are left to the caller. */
void cluster_spec_init(cluster_spec *spec);
void cluster_spec_clear(cluster_spec *spec);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cluster_spec, cluster_spec_clear)

/* `to` must be cleared in its turn. */
void cluster_spec_copy(cluster_spec *to, const cluster_spec *from);

/* Adds or replaces a setting of <config> or, if the name starts with collsim/, a property. */
void cluster_spec_set(cluster_spec *spec, const char *name, const char *value);

/* Moves `overhead` seconds, which must be less than the latency, from the links to the senders: a
 * lone message between near nodes takes as long as before, but a rank's messages set out in turn.
 * In SMPI's settings, messages that take longer than that to leave the NIC are left alone. The NIC
 * paces them anyway, and flows that start one by one cost SimGrid's solver hundreds of times more.
 *
 * With an eager limit, the latency also grows with the size, as MPI's protocols make it. The
 * overhead must then be at most two thirds of the latency. */
void cluster_spec_set_protocol(cluster_spec *spec, double overhead, int eager_limit);

/* Gives each node so many GPUs, and its other members the values that follow. */
void cluster_spec_set_gpus(cluster_spec *spec, const gpu_preset *gpu, int count, bool nvlink);

/* Sets a parameter of the model that is no curve, or a constant one, to its value in `m`. */
void cluster_spec_set_parameter(cluster_spec *spec, const machine_parameter *p, machine_model *m);

/* Makes small messages inside a node slower than its bandwidth says, as they usually are. */
void cluster_spec_set_typical_inside(cluster_spec *spec);

/* Sets the parameters of the machine model that follow from the members above. */
bool cluster_spec_describe_nodes(cluster_spec *spec, GError **error);

/* The memory bandwidth as given; or else a typical one, enough for the NICs and a pair of ranks. */
double cluster_spec_memory(const cluster_spec *spec);

/* Of all a node's NICs. */
static inline double cluster_spec_injection(const cluster_spec *spec)
{
    return spec->nics * spec->bandwidth;
}

/* A switch adds far less latency than the two NICs and MPI itself. */
#define TYPICAL_HOP_SHARE 0.15
double cluster_spec_hop(const cluster_spec *spec);

/* The links between near nodes. */
int near_links(const network_shape *shape);

/* How the cluster is wired. */
typedef struct {
    network_shape shape;
    int nodes;
    /* Not 0 if a fat tree is written leaf by leaf, with so many nodes on each, as SimGrid's own
     * cannot have a far latency, shared memory, names or a leaf that is partly filled. */
    int leaf;
} wiring;

/* Whether the uplinks of a site's tree are only taken to be non-blocking. */
bool cluster_spec_assumes_uplinks(const cluster_spec *spec);

bool cluster_spec_wire(const cluster_spec *spec, wiring *result, GError **error);

/* "256 nodes of 32 cores in a 2:1 fat tree". The caller frees it. */
char *cluster_spec_summary(const cluster_spec *spec, const wiring *w);

/* XML that plain smpirun accepts. */
char *cluster_spec_xml(const cluster_spec *spec, GError **error);

#endif
