/* Every algorithm is proved on the calls that `collsim check` uses. */
#include "algorithms/every.h"
#include "base/arith.h"
#include "schedule/collective.h"
#include "schedule/topology.h"
#include "verify/sweep.h"

static void prove_algorithm(verify_sweep *v, const collsim_algorithm *a)
{
    const char *collective = collective_name(a->collective);
    choice asked = choice_default(a);
    int64_t before = v->proved;
    problem why;

    for (int ranks = 0; (ranks = sweep_next_ranks(ranks));) {
        if (!sweep_run(v, &asked, true, ranks, &why)) {
            cr_expect_fail("%s %s (%s): %s", collective, v->algorithm.text, v->call.text, why.text);
            return;
        }
    }
    cr_expect_gt(v->proved, before, "%s %s refuses every call", collective, a->name);
}

static void test_proof(collsim_collective collective)
{
    verify_sweep v = {0};

    for (const collsim_algorithm *a = NULL; (a = next_tested(collective, a));)
        prove_algorithm(&v, a);
    sweep_clear(&v);
}

TEST_EVERY_COLLECTIVE(proof)

static void expect_served(const choice *asked, const test_case *t)
{
    test_case_calls all;
    choice resolved;
    problem why;

    test_case_set_up(t, &all);
    if (!choice_resolve(asked, &all.calls[t->ranks - 1], &resolved, &why))
        cr_assert_fail("%s (%s): %s", collective_name(t->collective), test_case_to_text(t).text,
                       why.text);
    test_case_calls_clear(&all);
}

/* The libraries' rules have branches for far more ranks than a proof can afford. */
static void test_defaults(collsim_collective collective)
{
    static const char *const names[] = {"auto", "openmpi/default", "openmpi5/default",
                                        "mpich/default"};
    static const int ranks[] = {128, 255, 256, 511, 512, 1023, 1024, 2047, 2048, 4095, 4096, 8191};
    bool reduces = collective_of(collective)->reduces;
    uint64_t state = collective;
    choice asked;
    problem why;

    for (int i = 0; i < LENGTH(names); i++) {
        cr_assert(choice_parse(collective, names[i], &asked, &why), "%s", why.text);
        for (int j = 0; j < LENGTH(ranks); j++) {
            for (int64_t count = 0; count <= 4 * GIB; count = 2 * count + 1) {
                test_case t = test_case_plain(collective, ranks[j], count, 1);
                t.commutative = !reduces || draw(&state, 2);
                t.builtin_op = !reduces || (t.commutative && draw(&state, 2));
                t.in_place = collective > COLLSIM_BCAST && draw(&state, 2);
                t.nodes = (node_layout)draw(&state, NODES_RANDOM + 1);
                t.per_node = 1 + (int)draw(&state, 64);
                if (draw(&state, 4) == 0)
                    t.gpus = typical_gpus(t.per_node, 1);
                expect_served(&asked, &t);
            }
        }
    }
}

TEST_EVERY_COLLECTIVE(defaults)
