#include "base/text.h"
#include "schedule/call.h"
#include "schedule/selection.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#define SAMPLE "tests/algorithms/version-1.rules"

static const char *ruled(const rules *all, collsim_call call)
{
    const choice *chosen = rules_choose(all, &call);
    return chosen ? chosen->algorithm->name : "none";
}

static collsim_call allreduce(int size, int64_t bytes)
{
    return call_uniform(COLLSIM_ALLREDUCE, 0, size, 0, bytes, 1);
}

Test(rules, the_first_that_covers_and_can_serve_decides)
{
    rules all = {0};
    collsim_call ordered = allreduce(8, 9000);

    ordered.commutative = false;
    cr_assert(rules_load(&all, SAMPLE, NULL));
    cr_expect_str_eq(ruled(&all, allreduce(8, 8192)), "recursive_doubling");
    cr_expect_str_eq(ruled(&all, allreduce(64, 8193)), "ring");
    cr_expect_str_eq(ruled(&all, allreduce(65, 8193)), "openmpi/nonoverlapping");
    cr_expect_str_eq(ruled(&all, ordered), "openmpi/nonoverlapping");
    cr_expect_str_eq(ruled(&all, call_uniform(COLLSIM_BCAST, 0, 16, 0, 2 << 20, 1)), "chain");
    cr_expect_str_eq(ruled(&all, call_uniform(COLLSIM_BCAST, 0, 17, 0, 2 << 20, 1)), "none");
    rules_clear(&all);
}

Test(rules, a_named_algorithm_goes_before_them)
{
    rules all = {0};
    selection use = selection_auto();
    collsim_call call = allreduce(8, 9000);

    cr_assert(rules_load(&all, SAMPLE, NULL));
    cr_expect_str_eq(selection_choose(&use, &all, &call)->algorithm->name, "ring");
    cr_assert(selection_parse(&use, "allreduce=rabenseifner", NULL));
    cr_expect_str_eq(selection_choose(&use, &all, &call)->algorithm->name, "rabenseifner");
    rules_clear(&all);
}

Test(rules, a_librarys_algorithm_alone_serves_the_collectives_that_have_it)
{
    selection use = selection_auto();

    cr_assert(selection_parse(&use, "nccl/default:channels=2, bcast=binomial", NULL));
    cr_expect_str_eq(choice_to_text(&use.choices[COLLSIM_ALLTOALL]).text,
                     "nccl/default:channels=2");
    cr_expect_str_eq(use.choices[COLLSIM_BCAST].algorithm->name, "binomial");
    cr_expect_not(selection_names(&use, COLLSIM_SCAN));
    cr_expect_not(selection_parse(&use, "nccl/defaults", NULL));
    cr_expect_not(selection_parse(&use, "nccl/default:radix=2", NULL));
}

Test(rules, are_written_as_they_were_read)
{
    rules all = {0};
    char *original = text_load(SAMPLE, 4096, NULL);

    cr_assert(rules_load(&all, SAMPLE, NULL));
    char *written = rules_to_text(&all, "A sample of version 1, which every release must read.");
    cr_expect_str_eq(written, original);
    free(written);
    free(original);
    rules_clear(&all);
}

Test(rules, faults_name_their_line)
{
    const char *cases[][2] = {
        {"\n# nothing\n", "r: is empty"},
        {"bcast * * linear", "r:1: collsim's rules begin"},
        {"collsim-rules 2", "r:1: these rules are of version 2"},
        {"collsim-rules 1\n\nbcast * 8 KiB linear", "r:3: a rule is"},
        {"collsim-rules 1\nbcast 8..4 * linear", "r:2: '8..4' is no range of ranks"},
        {"collsim-rules 1\nbcast * * liner", "did you mean linear"},
        {"collsim-rules 1\nbcast * * linear\ngatherv * 8.. linear", "r:3: the ranks of a gatherv"},
    };

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        rules all = {0};
        problem why;
        cr_assert_not(rules_parse(&all, cases[i][0], "r", &why));
        cr_expect(strstr(why.text, cases[i][1]), "%s", why.text);
        cr_expect_eq(all.count, 0);
    }
}
