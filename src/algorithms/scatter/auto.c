/* Our choice of scatter. Every block crosses the root's link whatever we do: a tree saves messages
 * there, but moves most blocks several times, so it is wide. */
#include "algorithms/common/auto.h"

static const char *choose(const collsim_call *call)
{
    if (call->size <= 16 || call_bytes(call) > 4 * KIB)
        return "concurrent";
    return is_crowded(call) ? "knomial:radix=8" : "knomial:radix=16";
}

/* Only the root knows the sizes, so the choice cannot depend on them. The tree is built in stages
 * (collsim_then), which is not allowed in a subcall. */
static const char *choose_v(const collsim_call *call)
{
    return call->size > 256 && !call->parent ? "binomial" : "concurrent";
}

COLLSIM_ALGORITHM(scatter_auto) = {
    .collective = COLLSIM_SCATTER,
    .name = "auto",
    .summary = "a tree for many small blocks, otherwise all at once",
    .choose = choose,
};

COLLSIM_ALGORITHM(scatterv_auto) = {
    .collective = COLLSIM_SCATTERV,
    .name = "auto",
    .summary = "a tree for very many ranks, otherwise all at once",
    .choose = choose_v,
};
