/* Our choice of gather. Every block crosses the root's link whatever we do: a tree saves messages
 * there, but moves most blocks several times. */
#include "base/arith.h"
#include "schedule/call.h"

static const char *choose(const collsim_call *call)
{
    return call->size > 256 && call_bytes(call) <= KIB ? "knomial" : "concurrent";
}

/* Only the root knows the sizes, so the choice cannot depend on them. The tree has stages, which a
 * subcall may not have. */
static const char *choose_v(const collsim_call *call)
{
    return call->size > 256 && !call->parent ? "binomial" : "concurrent";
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
    .summary = "a tree for very many ranks, otherwise all at once",
    .choose = choose_v,
};
