/* Every descriptor's formulas are compared with the counted steps, by the rule at collsim_cost. */
#include "algorithms/every.h"
#include "base/arith.h"
#include "schedule/collective.h"
#include "verify/lockstep.h"
#include "verify/sweep.h"

#include <math.h>

static bool uses_nodes(const char *formula)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyz_";

    for (const char *at = formula; at && (at = strpbrk(at, letters)); at += strspn(at, letters))
        if (strspn(at, letters) == 1 && (*at == 'm' || *at == 'c'))
            return true;
    return false;
}

/* A size that the ranks and the segment divide; a vector has two segments for each rank. */
static int64_t even_bytes(const choice *chosen, int ranks, int64_t element_size)
{
    const collective_info *info = collective_of(chosen->algorithm->collective);
    int64_t segment = choice_segment(chosen);
    int64_t unit = segment && segment <= 4 * MIB ? max64(1, segment / element_size) : 192;

    if (has_blocks(info->input) || has_blocks(info->output))
        return (unit % ranks ? ranks : 4) * unit * element_size;
    return 2 * unit * ranks * element_size;
}

static bool depends_on_nodes(const collsim_cost *c)
{
    return uses_nodes(c->rounds) || uses_nodes(c->messages) || uses_nodes(c->bytes) ||
           uses_nodes(c->reduced) || uses_nodes(c->busiest);
}

static test_case even_case(const choice *chosen, int ranks)
{
    const collsim_algorithm *a = chosen->algorithm;
    int64_t element_size = collective_of(a->collective)->reduces ? 8 : 1;
    test_case t = test_case_plain(
        a->collective, ranks, even_bytes(chosen, ranks, element_size) / element_size, element_size);

    t.in_place = a->needs & COLLSIM_NEEDS_IN_PLACE;
    t.integers = choice_needs_integers(chosen);
    if (depends_on_nodes(&a->cost)) {
        t.nodes = NODES_BLOCK;
        t.per_node = 4;
    }
    return t;
}

static bool at_most(double a, double b)
{
    return a <= b + 1e-9 * fabs(b);
}

static bool within(double a, double b, double factor, double slack)
{
    return at_most(a, factor * b + slack) && at_most(b, factor * a + slack);
}

/* Such an entry's phases depend on its library's choices or on the placement, which no formula can
 * follow. Its summary says which case the formulas are for, but `busiest` must be a bound for any.
 */
static bool assumes_its_phases(const collsim_algorithm *a)
{
    return strstr(a->summary, "; the cost is");
}

/* Makes the libraries choose as those summaries say, by adding entries that hide the built-in
 * ones. */
static void fix_assumed_phases(void)
{
    static const collsim_algorithm assumed[] = {
        {COLLSIM_BARRIER, "openmpi/default", .same_as = "dissemination"},
        {COLLSIM_ALLGATHER, "openmpi/default", .same_as = "bruck"},
        {COLLSIM_BCAST, "openmpi/default", .same_as = "binomial"},
        {COLLSIM_REDUCE, "openmpi/default", .same_as = "binomial"},
        {COLLSIM_GATHER, "openmpi/default", .same_as = "binomial"},
        {COLLSIM_SCATTER, "openmpi/default", .same_as = "binomial"},
        {COLLSIM_BCAST, "openmpi5/default", .same_as = "binomial"},
        {COLLSIM_REDUCE, "openmpi5/default", .same_as = "binomial"},
        {COLLSIM_SCATTER, "openmpi5/default", .same_as = "binomial"},
        {COLLSIM_BCAST, "mpich/default", .same_as = "mpich/binomial"},
        {COLLSIM_REDUCE, "mpich/default", .same_as = "mpich/binomial"},
        {COLLSIM_ALLREDUCE, "mpich/default", .same_as = "mpich/recursive_doubling"},
    };

    for (int i = 0; i < LENGTH(assumed); i++)
        cr_assert(catalogue_add(&assumed[i], NULL));
}

static bool compare(const choice *chosen, const test_case *t, cost said, cost counted, bool exact)
{
    double factor = exact ? 1 : 2, slack = exact ? 0 : 1;
    double n = (double)(t->count * t->element_size);
    const struct {
        const char *name;
        double said, counted, unit;
        bool holds;
    } terms[] = {
        {"rounds", said.rounds, counted.rounds, 1,
         within(said.rounds, counted.rounds, factor, slack)},
        {"messages", said.messages, counted.messages, 1,
         within(said.messages, counted.messages, factor, slack)},
        {"bytes/n", said.bytes, counted.bytes, n, within(said.bytes, counted.bytes, factor, 0)},
        {"reduced/n", said.reduced, counted.reduced, n,
         within(said.reduced, counted.reduced, factor, 0)},
        {"busiest/n", said.busiest, counted.busiest, n,
         at_most(said.busiest, counted.busiest) &&
             (!exact || assumes_its_phases(chosen->algorithm) ||
              at_most(counted.busiest, said.busiest))},
    };
    bool all = true;

    for (int i = 0; i < LENGTH(terms); i++) {
        cr_expect(terms[i].holds, "%s %s (%s): %s is %.10g by the formula, but %.10g counted",
                  collective_name(t->collective), choice_to_text(chosen).text,
                  test_case_to_text(t).text, terms[i].name, terms[i].said / terms[i].unit,
                  terms[i].counted / terms[i].unit);
        all = all && terms[i].holds;
    }
    return all;
}

static bool holds(const choice *chosen, int ranks, bool exact)
{
    test_case t = even_case(chosen, ranks);
    test_case_calls all;
    tally counted;
    cost said;
    choice settled;
    problem why;
    bool result;

    test_case_set_up(&t, &all);
    if (lockstep_run(chosen, all.calls, NULL, &counted, &why) &&
        choice_resolve(chosen, all.calls, &settled, &why) &&
        cost_evaluate(&settled, all.calls, &said, &why)) {
        result = compare(chosen, &t, said, counted.cost, exact);
    } else {
        result = why.kind == PROBLEM_REFUSED;
        cr_expect(result, "%s %s (%s): %s", collective_name(t.collective),
                  choice_to_text(chosen).text, test_case_to_text(&t).text, why.text);
    }
    test_case_calls_clear(&all);
    return result;
}

/* Stops at the first call that fails, since the rest would fail alike. */
static void check_formulas(const collsim_algorithm *a)
{
    static const int others[] = {2, 3, 4, 5, 6, 7, 8, 9, 12, 15, 16, 17, 24, 31, 32, 33};
    choice defaults = choice_default(a), exact = defaults;
    bool good = !(a->needs & COLLSIM_NEEDS_TWO_RANKS) || holds(&defaults, 2, true);

    /* How far the stages of such a pipeline overlap has no closed form. */
    if (strstr(a->summary, "exact for one segment"))
        exact.parameters[parameter_index(a, "segment", strlen("segment"))] = 0;
    for (int ranks = 4; ranks <= 64; ranks *= 4)
        good = holds(&exact, ranks, true) && good;
    for (int i = 0; good && i < LENGTH(others); i++)
        good = holds(&defaults, others[i], false);
    for (int i = 0; good && parameter_count(a) > 0 && i < 2 * LENGTH(others); i++) {
        uint64_t state = i;
        choice varied = choice_vary(a, others[i / 2], &state);
        good = holds(&varied, others[i / 2], false);
    }
}

/* The bound must hold in place or not, and however full the nodes are. */
static void check_bound(const collsim_algorithm *a)
{
    choice defaults = choice_default(a);
    bool sound = true;

    for (uint64_t i = 0, state = 0; sound && i < 200; i++) {
        test_case t = even_case(&defaults, 2 + (int)draw(&state, 39));
        test_case_calls all;
        tally counted;
        cost said;

        t.in_place = a->collective > COLLSIM_BCAST && draw(&state, 2);
        t.nodes = draw(&state, 2) ? NODES_BLOCK : NODES_CYCLIC;
        t.per_node = 1 + (int)draw(&state, 20);
        test_case_set_up(&t, &all);
        if (lockstep_run(&defaults, all.calls, NULL, &counted, NULL) &&
            cost_evaluate(&defaults, all.calls, &said, NULL)) {
            sound = at_most(said.busiest, counted.cost.busiest);
            cr_expect(sound, "%s %s (%s): busiest is %.10g by the formula, but %.10g counted",
                      collective_name(t.collective), a->name, test_case_to_text(&t).text,
                      said.busiest, counted.cost.busiest);
        }
        test_case_calls_clear(&all);
    }
}

static void test_cost(collsim_collective collective)
{
    for (const collsim_algorithm *a = NULL; (a = next_tested(collective, a));) {
        if (a->build)
            check_bound(a);
        if (a->build && !assumes_its_phases(a))
            check_formulas(a);
    }
    fix_assumed_phases();
    for (const collsim_algorithm *a = NULL; (a = next_tested(collective, a));)
        if (a->build && assumes_its_phases(a) && !strstr(a->summary, "is an estimate"))
            check_formulas(a);
}

TEST_EVERY_COLLECTIVE(cost)
