/* The order in which a channel passes through the GPUs. Paths are numbered from 0, and path k takes
 * the kth rail that a node's ranks have, so that all NICs are at work. */
#ifndef ALGORITHMS_NCCL_PATHS_H
#define ALGORITHMS_NCCL_PATHS_H

#include "algorithms/nccl/nccl.h"

typedef struct {
    const collsim_call *call;
    int number;
    bool ring; /* it leaves a node by a GPU beside the one at which it entered, if there is one */
    int node;  /* whose ranks are in `order` */
    int *order;
} nccl_path;

nccl_path nccl_path_new(collsim_schedule *s, const collsim_call *call, int number, bool ring);

int nccl_nodes(const collsim_call *call);
int nccl_ranks_on(const collsim_call *call, int node);

/* The rank at a place in one node, and the place of a rank in its node. */
int nccl_rank_in_node(nccl_path *path, int node, int place);
int nccl_place_in_node(nccl_path *path, int rank);

/* The same along the ring through all nodes. A position is taken modulo the call's size. */
int nccl_rank_at(nccl_path *path, int64_t position);
int nccl_position_of(nccl_path *path, int rank);

/* The streams of a ring with so many channels: one for each path. */
int nccl_ring_streams(const collsim_call *call, int64_t channels);

/* A stream's channels, as consecutive ones. They get that share of the data. */
typedef struct {
    int first, count, all;
} nccl_share;

static inline collsim_range nccl_share_of(collsim_range range, nccl_share share)
{
    return nccl_parts(range, share.first, share.first + share.count, share.all);
}

/* Starts the stream for one of those paths. */
nccl_share nccl_fork_ring(collsim_schedule *s, const collsim_call *call, int path);

#endif
