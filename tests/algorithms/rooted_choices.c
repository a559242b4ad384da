/* What the libraries choose for the rooted collectives, on both sides of their thresholds. */
#include "base/arith.h"
#include "schedule/call.h"
#include "schedule/catalogue.h"

#include <criterion/criterion.h>

typedef struct {
    collsim_collective collective;
    int ranks;
    int64_t bytes;
    bool commutative, builtin_op;
    const char *expected;
} decision;

static choice_text resolve(const char *name, const collsim_call *call)
{
    choice asked, chosen;
    problem why;

    cr_assert(choice_parse(call->collective, name, &asked, &why), "%s", why.text);
    cr_assert(choice_resolve(&asked, call, &chosen, &why), "%s", why.text);
    return choice_to_text(&chosen);
}

static void expect_decisions(const char *chooser, const decision *decisions, int n)
{
    for (const decision *d = decisions; d < decisions + n; d++) {
        collsim_call call = call_uniform(d->collective, 0, d->ranks, 0, d->bytes, 1);

        call.commutative = d->commutative;
        call.builtin_op = d->builtin_op;
        choice_text chosen = resolve(chooser, &call), expected = resolve(d->expected, &call);
        cr_expect_str_eq(chosen.text, expected.text, "%d ranks, %lld bytes: %s, not %s", d->ranks,
                         (long long)d->bytes, chosen.text, expected.text);
    }
}

Test(rooted_choices, of_open_mpi)
{
    static const decision decisions[] = {
        {COLLSIM_BCAST, 7, MIB - 1, true, true, "openmpi/basic_linear"},
        {COLLSIM_BCAST, 7, MIB, true, true, "openmpi/chain:fanout=1"},
        {COLLSIM_BCAST, 15, MIB, true, true, "openmpi/basic_linear"},
        {COLLSIM_BCAST, 16, MIB, true, true, "openmpi/scatter_allgather"},
        {COLLSIM_BCAST, 64, GIB, true, true, "openmpi/knomial"},
        {COLLSIM_BCAST, 256, 16 * KIB, true, true, "openmpi/split_binary_tree"},
        {COLLSIM_BCAST, 1 << 20, 256 * KIB, true, true, "openmpi/basic_linear"},
        {COLLSIM_REDUCE, 2, 1, true, true, "openmpi/linear"},
        {COLLSIM_REDUCE, 2, 2, true, true, "openmpi/rabenseifner"},
        {COLLSIM_REDUCE, 16, 4 * KIB - 1, true, true, "openmpi/binary"},
        {COLLSIM_REDUCE, 16, 4 * KIB, true, true, "openmpi/binomial"},
        {COLLSIM_REDUCE, 16, 4 * KIB, false, false, "openmpi/in-order_binary"},
        {COLLSIM_GATHER, 4, 256 * KIB, true, true, "openmpi/linear_sync"},
        {COLLSIM_GATHER, 256, 2 * KIB, true, true, "openmpi/basic_linear"},
        {COLLSIM_SCATTER, 64, 511, true, true, "openmpi/binomial"},
        {COLLSIM_SCATTER, 64, 512, true, true, "openmpi/linear_nb"},
    };
    expect_decisions("openmpi/default", decisions, LENGTH(decisions));
}

Test(rooted_choices, of_mpich)
{
    static const decision decisions[] = {
        {COLLSIM_BCAST, 7, GIB, true, true, "mpich/binomial"},
        {COLLSIM_BCAST, 8, 12288, true, true, "mpich/binomial"},
        {COLLSIM_BCAST, 8, 12289, true, true, "mpich/scatter_recursive_doubling_allgather"},
        {COLLSIM_BCAST, 8, 524288, true, true, "mpich/scatter_recursive_doubling_allgather"},
        {COLLSIM_BCAST, 8, 524289, true, true, "mpich/scatter_ring_allgather"},
        {COLLSIM_BCAST, 9, 12289, true, true, "mpich/scatter_ring_allgather"},
        {COLLSIM_REDUCE, 8, 2048, true, true, "mpich/binomial"},
        {COLLSIM_REDUCE, 8, 2049, true, true, "mpich/reduce_scatter_gather"},
        {COLLSIM_REDUCE, 8, 2049, true, false, "mpich/binomial"},
        {COLLSIM_REDUCE, 4096, 4095, true, true, "mpich/binomial"},
    };
    expect_decisions("mpich/default", decisions, LENGTH(decisions));
}
