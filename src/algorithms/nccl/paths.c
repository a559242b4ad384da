#include "algorithms/nccl/paths.h"

#include "schedule/topology.h"

nccl_path nccl_path_new(collsim_schedule *s, const collsim_call *call, int number, bool ring)
{
    int fullest = call->topology ? call->topology->fullest : 1;

    return (nccl_path){call, number, ring, -1, collsim_allocate(s, fullest, sizeof(int))};
}

int nccl_nodes(const collsim_call *call)
{
    return call->topology ? call->topology->nodes : call->size;
}

static int first_position(const collsim_call *call, int node)
{
    return call->topology ? call->topology->first[node] : node;
}

int nccl_ranks_on(const collsim_call *call, int node)
{
    return first_position(call, node + 1) - first_position(call, node);
}

static int rail_of_path(const nccl_path *path, const int *members, int count)
{
    unsigned rails = 0;

    for (int i = 0; i < count; i++)
        rails |= 1U << collsim_rail(path->call, members[i]);
    for (int skipped = path->number % __builtin_popcount(rails); skipped > 0; skipped--)
        rails &= rails - 1;
    return __builtin_ctz(rails);
}

/* Starts at the first GPU on the path's rail, and goes round the node. A ring visits that rail's
 * other GPUs last, so that it leaves by the NIC at which it entered.
 */
static void order_node(nccl_path *path, int node)
{
    const collsim_call *call = path->call;
    const int *members =
        call->topology ? call->topology->members + first_position(call, node) : &node;
    int count = nccl_ranks_on(call, node), rail = rail_of_path(path, members, count);
    int entry = 0, placed = 0;

    while (collsim_rail(call, members[entry]) != rail)
        entry++;
    for (int last = 0; last < 2; last++) {
        for (int i = 0; i < count; i++) {
            int rank = members[(entry + i) % count];

            if ((path->ring && i > 0 && collsim_rail(call, rank) == rail) == last)
                path->order[placed++] = rank;
        }
    }
    path->node = node;
}

int nccl_rank_in_node(nccl_path *path, int node, int place)
{
    if (path->node != node)
        order_node(path, node);
    return path->order[place];
}

int nccl_place_in_node(nccl_path *path, int rank)
{
    int place = 0;

    while (nccl_rank_in_node(path, collsim_node(path->call, rank), place) != rank)
        place++;
    return place;
}

int nccl_rank_at(nccl_path *path, int64_t position)
{
    const collsim_call *call = path->call;
    int at = collsim_wrap(call, position);
    int node = call->topology ? call->topology->node_of[call->topology->members[at]] : at;

    return nccl_rank_in_node(path, node, at - first_position(call, node));
}

int nccl_position_of(nccl_path *path, int rank)
{
    return first_position(path->call, collsim_node(path->call, rank)) +
           nccl_place_in_node(path, rank);
}

int nccl_ring_streams(const collsim_call *call, int64_t channels)
{
    return (int)min64(channels, topology_rails(call->topology));
}

nccl_share nccl_fork_ring(collsim_schedule *s, const collsim_call *call, int path)
{
    int all = (int)call->parameters[NCCL_CHANNELS];
    collsim_range channels = nccl_parts((collsim_range){COLLSIM_SCRATCH, 0, all}, path, path + 1,
                                        nccl_ring_streams(call, all));
    nccl_share share = {(int)channels.offset, (int)channels.count, all};

    collsim_fork(
        s, (collsim_stream){path, (collsim_protocol)call->parameters[NCCL_PROTOCOL], share.count});
    return share;
}
