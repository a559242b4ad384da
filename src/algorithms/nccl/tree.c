/* NCCL's tree allreduce. Chunks are reduced up a tree and broadcast down it, both at once. A node's
 * GPUs form a chain. The nodes form two binary trees, each with half of the channels, and a node
 * that is inner in one is a leaf in the other.
 *
 *   8 nodes:     0                       7
 *                 `--- 4           3 ---'
 *                    /   \       /   \
 *                   2     6     1     5
 *                  / \   / \   / \   / \
 *                 1   3 5   7 0   2 4   6
 *
 * The first GPU of a chain talks to the parent and to one child, and the second to the other child.
 */
#include "algorithms/nccl/fifo.h"
#include "algorithms/nccl/paths.h"
#include "algorithms/nccl/tuning.h"
#include "schedule/folding.h"
#include "schedule/topology.h"

enum {
    NO_NODE = -1,
    TREES = 2
};

/* Between a node and its place in a tree: the second is the first mirrored, or else shifted. */
static int place_in_tree(int tree, int node, int nodes)
{
    return !tree ? node : nodes % 2 ? (node + nodes - 1) % nodes : nodes - 1 - node;
}

static int node_in_tree(int tree, int place, int nodes)
{
    return !tree || place == NO_NODE ? place : nodes % 2 ? (place + 1) % nodes : nodes - 1 - place;
}

static int parent_of(int place, int nodes)
{
    int bit = place & -place, above = (place ^ bit) | bit << 1;

    return place == 0 ? NO_NODE : above < nodes ? above : place ^ bit;
}

static int lower_child_of(int place)
{
    return (place & -place) > 1 ? place - (place & -place) / 2 : NO_NODE;
}

static int upper_child_of(int place, int nodes)
{
    int offset = place ? (place & -place) / 2 : floor_power_of_two(nodes);

    while (offset > 0 && place + offset >= nodes)
        offset /= 2;
    return offset ? place + offset : NO_NODE;
}

/* The place in a node's chain of the GPU that talks to its lower child. */
static int second_gpu(const collsim_call *call, int node)
{
    return nccl_ranks_on(call, node) > 1;
}

static void add_child(nccl_peers *children, nccl_path *path, int node)
{
    if (node != NO_NODE)
        nccl_add_peer(children, nccl_rank_in_node(path, node, 0));
}

static void find_peers(nccl_path *path, int tree, nccl_peers *parent, nccl_peers *children)
{
    const collsim_call *call = path->call;
    int nodes = nccl_nodes(call), node = collsim_node(call, call->rank);
    int place = place_in_tree(tree, node, nodes), above = parent_of(place, nodes);
    int link = nccl_place_in_node(path, call->rank), upper = node_in_tree(tree, above, nodes);

    if (link > 0)
        nccl_add_peer(parent, nccl_rank_in_node(path, node, link - 1));
    else if (above != NO_NODE)
        nccl_add_peer(parent,
                      nccl_rank_in_node(path, upper, place < above ? second_gpu(call, upper) : 0));
    if (link + 1 < nccl_ranks_on(call, node))
        nccl_add_peer(children, nccl_rank_in_node(path, node, link + 1));
    if (link == second_gpu(call, node))
        add_child(children, path, node_in_tree(tree, lower_child_of(place), nodes));
    if (link == 0)
        add_child(children, path, node_in_tree(tree, upper_child_of(place, nodes), nodes));
}

/* Counts the channels on each path of each tree, and returns how many of those have any. The first
 * half of all NCCL's channels has the first tree, so a small call uses only that. */
static int deal_channels(const collsim_call *call, int64_t channels,
                         int on[TREES * COLLSIM_MAX_RAILS])
{
    int half = max_int(nccl_all_channels(call) / 2, 1), rails = topology_rails(call->topology);
    int trees = nccl_nodes(call) > 1 ? TREES : 1, used = 0;

    for (int c = 0; c < channels; c++)
        used += on[c / half % trees * COLLSIM_MAX_RAILS + c % half % rails]++ == 0;
    return used;
}

static void build_channels(collsim_schedule *s, const collsim_call *call, int tag, nccl_share share,
                           int64_t pieces)
{
    collsim_stream kind = {tag, (collsim_protocol)call->parameters[NCCL_PROTOCOL], share.count};
    collsim_range input = nccl_share_of(call->input, share),
                  output = nccl_share_of(call->output, share);
    nccl_path path = nccl_path_new(s, call, tag % COLLSIM_MAX_RAILS, false);
    nccl_peers parent = {0}, children = {0};
    int nodes = nccl_nodes(call);
    int warm_up = 2 * ceil_log2(nodes) + (nodes > 1 ? 4 : 2 * call->size);

    find_peers(&path, tag / COLLSIM_MAX_RAILS, &parent, &children);
    collsim_fork(s, kind);
    if (parent.count == 0) {
        nccl_run_stage(s, (nccl_stage){children, children, &input, &output}, pieces, warm_up);
        return;
    }
    nccl_run_stage(s, (nccl_stage){children, parent, &input, NULL}, pieces, warm_up);
    collsim_fork(s, kind);
    nccl_run_stage(s, (nccl_stage){parent, children, NULL, &output}, pieces, warm_up);
}

static bool is_even_over_rails(const collsim_call *call, const int *on)
{
    for (int tag = 0; tag < TREES * COLLSIM_MAX_RAILS; tag++)
        if (tag % COLLSIM_MAX_RAILS < topology_rails(call->topology) &&
            on[tag] != on[tag - tag % COLLSIM_MAX_RAILS])
            return false;
    return true;
}

static void build(collsim_schedule *s, const collsim_call *call)
{
    int on[TREES * COLLSIM_MAX_RAILS] = {0};
    nccl_share share = {.all = (int)call->parameters[NCCL_CHANNELS]};
    int64_t pieces = nccl_pieces(call, call->count, deal_channels(call, share.all, on));
    bool folded = is_even_over_rails(call, on) && schedule_fold_rails(s, call);

    if (call->size == 1)
        collsim_copy(s, call->input, call->output);
    for (int tag = 0; call->size > 1 && tag < LENGTH(on); tag++, share.first += share.count)
        if ((share.count = on[tag]) && !(folded && tag % COLLSIM_MAX_RAILS))
            build_channels(s, call, tag, share, pieces);
}

/* Under LL128, a call with few chunks gets smaller ones, so that the pipeline fills sooner. */
static int64_t chunk_bytes(const collsim_call *call, collsim_protocol protocol, int64_t bytes)
{
    int64_t chunk = nccl_slot_bytes(protocol);
    double per_node = (double)call->size / nccl_nodes(call);
    double depth = (1 + floor_log2(nccl_nodes(call)) + 0.1 * per_node) / per_node;

    while (protocol == COLLSIM_LL128 && chunk > 32 * KIB &&
           (double)bytes < (double)chunk * depth * (chunk > 128 * KIB ? 64 : 16))
        chunk /= 2;
    return chunk;
}

static void settle(const collsim_call *call, int64_t *parameters)
{
    int on[TREES * COLLSIM_MAX_RAILS] = {0};

    nccl_settle_choices(call, NCCL_TREE, parameters);

    int64_t bytes = ceil_div(call->count * call->element_size, parameters[NCCL_CHANNELS]);
    collsim_protocol protocol = (collsim_protocol)parameters[NCCL_PROTOCOL];
    nccl_settle_segment(call, parameters, call->count,
                        deal_channels(call, parameters[NCCL_CHANNELS], on),
                        nccl_pipeline_pieces(protocol, bytes, chunk_bytes(call, protocol, bytes)));
}

NCCL_ALGORITHM(allreduce_nccl_tree, .collective = COLLSIM_ALLREDUCE, .name = "nccl/tree",
               .summary = "chunks go up and down two binary trees of nodes, with a chain in each "
                          "node; the cost is an estimate",
               .parameters = NCCL_PIPELINE_PARAMETERS, .needs = COLLSIM_NEEDS_COMMUTATIVE,
               .in_place = true,
               .cost = {.rounds = "2(c-1+min(c,2)ceil(log2(m)))+floor(s/(16r))",
                        .messages = "2(p-1)s",
                        .bytes = "2n+2(c-1+min(c,2)ceil(log2(m)))min(n,8n/s)",
                        .reduced = "n+(c-1+min(c,2)ceil(log2(m)))min(n,8n/s)",
                        .busiest = "n"},
               .build = build, .settle = settle);
