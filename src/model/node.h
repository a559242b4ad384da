/* A node: its cores, and the memory that they share. */
#ifndef MODEL_NODE_H
#define MODEL_NODE_H

#include "model/parameters.h"

/* How often each byte is read or written. A message inside a node is copied twice, or once through
 * the kernel at about the same cost. */
enum {
    COPY_PASSES = 2,
    REDUCE_PASSES = 3,
    MESSAGE_PASSES = 4
};

/* A host's route to itself. Bandwidths are infinite if there is no such link. */
typedef struct {
    double latency, bandwidth;
    double shared_bandwidth; /* of the narrowest link that messages share */
    double small;            /* as in node_time_of; 0 for a link that the platform states */
} loopback;

/* There is one for each host, which all its ranks share. */
typedef struct {
    const machine_model *model;
    double speed; /* of one core, in flop/s */
    int cores;
    int ranks;      /* that run on it */
    int busy_cores; /* that run dgemm while a message is sent; 0 outside grid algorithms */

    /* Whether its memory, cores and NICs are modelled. If not, it is a host as SMPI has them, and
     * the rest is unset. */
    bool detailed;
    loopback loopback;
    double memory_bandwidth, cache_bandwidth, cache_size;
    int gpus, rails; /* 0 and 1 if its ranks run on cores */
} node_model;

/* Makes a node detailed if it has several cores, or if the platform describes its memory or GPUs.
 */
void node_add_detail(node_model *node, loopback inside);

/* Whether a message costs the same on both. */
bool nodes_alike(const node_model *a, const node_model *b);

/* The memory of a typical server with so many cores: STREAM's bytes per second, and the bytes in
 * all its caches. */
double typical_memory_bandwidth(int cores);
double typical_cache_size(int cores);

/* A lone message inside a node. Up to the typical eager limit each byte takes `small` seconds more,
 * as it is copied twice and moves between the two cores' caches line by line. */
curve node_time_of(double latency, double bandwidth, double small);

#define TYPICAL_NODE_SMALL 4e-10
#define TYPICAL_NODE_EAGER_LIMIT 4096 /* as in Open MPI */

/* The seconds for which one message occupies the node's NICs, or one of its rails. */
double nic_seconds(const node_model *node, double bytes);

/* What a core is to do. It is done when both have had their time, the memory in turn with all else
 * that the node moves. */
typedef struct {
    double seconds; /* of the core */
    double memory;  /* seconds of the node's memory */
} core_work;

static inline core_work work_sum(core_work a, core_work b)
{
    return (core_work){a.seconds + b.seconds, a.memory + b.memory};
}

/* The time that it takes on an idle node. */
static inline double work_alone(core_work w)
{
    return w.seconds > w.memory ? w.seconds : w.memory;
}

/* The share of its reads and writes that miss the caches, if a node goes over so many bytes. */
double cache_misses(const node_model *node, double working_set);

/* The seconds of its memory that `traffic` bytes of reads and writes take. */
double memory_seconds(const node_model *node, double traffic, double working_set);

#endif
