/* Our choice of gather. Every block crosses the root's link whatever we do: a tree saves messages
 * there, but moves most blocks several times, so it is wide. */
#include "algorithms/common/auto.h"

static const char *choose(const collsim_call *call)
{
    bool subtrees_fill_nodes = is_crowded(call) && !is_scattered(call);

    if (call->size <= 16 || call_bytes(call) > (subtrees_fill_nodes ? 32 : 8) * KIB)
        return "concurrent";
    return is_crowded(call) ? "knomial:radix=8" : "knomial:radix=16";
}

/* Only the root knows the sizes, so the choice cannot depend on them. The tree is built in stages
 * (collsim_then), which is not allowed in a subcall. */
static const char *choose_v(const collsim_call *call)
{
    return call->size > (is_crowded(call) ? 64 : 256) && !call->parent ? "binomial" : "concurrent";
}

COLLSIM_ALGORITHM(gather_auto) = {
    .collective = COLLSIM_GATHER,
    .name = "auto",
    .summary = "a tree for many small blocks, otherwise all at once",
    .choose = choose,
};

COLLSIM_ALGORITHM(gatherv_auto) = {
    .collective = COLLSIM_GATHERV,
    .name = "auto",
    .summary = "a tree for many ranks, otherwise all at once",
    .choose = choose_v,
};
