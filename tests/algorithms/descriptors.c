/* Every descriptor is complete and consistent. */
#include "algorithms/every.h"
#include "schedule/call.h"
#include "schedule/collective.h"
#include "schedule/cost.h"

extern const collsim_algorithm *const __start_collsim_algorithms[];
extern const collsim_algorithm *const __stop_collsim_algorithms[];

static void check_parameters(const collsim_algorithm *a, const char *owner)
{
    for (int i = 0; i < parameter_count(a); i++) {
        const collsim_parameter *p = &a->parameters[i];
        cr_expect(p->summary && *p->summary, "%s %s: %s has no summary", owner, a->name, p->name);
        cr_expect(p->min <= p->initial && p->initial <= p->max,
                  "%s %s: the default of %s is outside its range", owner, a->name, p->name);
        cr_expect_eq(parameter_index(a, p->name, strlen(p->name)), i, "%s %s has %s twice", owner,
                     a->name, p->name);
    }
}

static void check_descriptor(const collsim_algorithm *a)
{
    const char *owner = collective_name(a->collective);
    collsim_call call = call_uniform(a->collective, 0, 2, 0, 64, 1);
    choice defaults = choice_default(a), other;
    problem why;
    cost value;

    cr_expect_eq(strspn(a->name, "abcdefghijklmnopqrstuvwxyz0123456789_/"), strlen(a->name),
                 "%s %s: the name is not in lower snake case", owner, a->name);
    cr_expect(a->summary && *a->summary, "%s %s has no summary", owner, a->name);
    cr_expect(!a->build || (a->source && *a->source), "%s %s has no source", owner, a->name);
    cr_expect_eq(!!a->build + !!a->same_as + !!a->choose, 1,
                 "%s %s needs exactly one of build, same_as and choose", owner, a->name);
    if (a->build)
        cr_expect(cost_is_stated(defaults.algorithm), "%s %s", owner, defaults.algorithm->name);
    cr_expect(cost_evaluate(&defaults, &call, &value, &why), "%s %s", owner, why.text);
    if (a->same_as)
        cr_expect(choice_parse(a->collective, a->same_as, &other, &why), "%s: %s", a->name,
                  why.text);
    check_parameters(a, owner);
}

static void test_descriptors(collsim_collective collective)
{
    for (const collsim_algorithm *a = NULL; (a = next_tested(collective, a));)
        check_descriptor(a);
}

TEST_EVERY_COLLECTIVE(descriptors)

/* catalogue_next skips the second of two equal names, so this reads the linker section itself. */
Test(descriptors, names_are_unique)
{
    for (const collsim_algorithm *const *entry = __start_collsim_algorithms;
         entry != __stop_collsim_algorithms; entry++) {
        const collsim_algorithm *a = *entry;
        choice found;

        cr_assert(choice_parse(a->collective, a->name, &found, NULL));
        cr_expect_eq(found.algorithm, a, "%s has two algorithms named %s",
                     collective_name(a->collective), a->name);
    }
}
