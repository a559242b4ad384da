/* Sizes, collectives and choices as users type them; and the grouping of ranks into nodes. */
#include "base/arith.h"
#include "base/words.h"
#include "schedule/catalogue.h"
#include "schedule/collective.h"
#include "schedule/topology.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static int64_t size_of(const char *text)
{
    int64_t bytes;
    return size_parse(text, strlen(text), &bytes) ? bytes : -1;
}

Test(words, sizes)
{
    const char *const bad[] = {"",        "K",  "-1",  "1.5", "1..5K",
                               "4KiBs",   "4X", "1e3", "4i",  "9223372036854775808",
                               "8388608T"};

    cr_expect_eq(size_of("0"), 0);
    cr_expect_eq(size_of("12B"), 12);
    cr_expect_eq(size_of("4kib"), 4096);
    cr_expect_eq(size_of("1.5M"), 1572864);
    cr_expect_eq(size_of("2 MB"), 2000000);
    cr_expect_eq(size_of("3T"), 3 * (INT64_C(1) << 40));
    for (int i = 0; i < LENGTH(bad); i++)
        cr_expect_eq(size_of(bad[i]), -1, "%s", bad[i]);
}

Test(words, sizes_read_back)
{
    cr_expect(!strcmp(size_to_text(8192).text, "8KiB"));
    for (int shift = 0; shift < 60; shift++)
        for (int64_t factor = 0; factor < 8; factor++)
            cr_expect_eq(size_of(size_to_text(factor << shift).text), factor << shift);
}

static int collective_named(const char *text, problem *why)
{
    collsim_collective collective;
    return collective_parse(text, strlen(text), &collective, why) ? (int)collective : -1;
}

Test(collectives, names)
{
    problem why;

    for (int i = 0; i < COLLSIM_COLLECTIVES; i++)
        cr_expect_eq(collective_named(collective_name(i), NULL), i);
    cr_expect_eq(collective_named("MPI_Allreduce", NULL), COLLSIM_ALLREDUCE);
    cr_expect_eq(collective_named("all-to-all", NULL), COLLSIM_ALLTOALL);
    cr_expect_eq(collective_named("Broadcast", NULL), COLLSIM_BCAST);
    cr_expect_eq(collective_named("MPI_Reduce_scatter_block", NULL), COLLSIM_REDUCE_SCATTER);
    cr_expect_eq(collective_named("", NULL), -1);
    cr_expect_eq(collective_named("alreduce", &why), -1);
    cr_expect_str_eq(why.text, "there is no collective 'alreduce'; did you mean allreduce?");
}

/* The one spelling of a scan, or what is wrong with it. */
static void expect_choice(const char *typed, const char *wanted)
{
    choice chosen;
    problem why;

    if (choice_parse(COLLSIM_SCAN, typed, &chosen, &why))
        cr_expect(!strcmp(choice_to_text(&chosen).text, wanted), "%s", typed);
    else
        cr_expect(why.kind == PROBLEM_INPUT && !strcmp(why.text, wanted), "%s", why.text);
}

Test(choices, are_read_and_spelled)
{
    expect_choice("Recursive-Doubling", "recursive_doubling");
    expect_choice("pipeline:SEGMENT=8192", "pipeline:segment=8KiB");
    expect_choice("pipeline:segment=64K", "pipeline");
    expect_choice("pipelin", "scan has no algorithm 'pipelin'; did you mean pipeline?");
    expect_choice("pipeline:radix=2", "scan pipeline has no parameter 'radix'; it has segment");
    expect_choice("linear:", "scan linear has no parameter ''; it has none");
    expect_choice("pipeline:segment",
                  "'segment': scan pipeline takes segment=N, with N from 0 to 1GiB");
    expect_choice("pipeline:segment=2G",
                  "'segment=2G': scan pipeline takes segment=N, with N from 0 to 1GiB");
}

Test(choices, an_alias_hands_on_its_parameters)
{
    collsim_algorithm alias = {
        COLLSIM_SCAN, "alias", .same_as = "pipeline",
        .parameters = {{"unused", .initial = 5}, {"segment", .initial = 512}}};
    collsim_call call = {COLLSIM_SCAN, .size = 4};
    choice asked = choice_default(&alias), resolved;

    cr_assert(choice_resolve(&asked, &call, &resolved, NULL));
    cr_expect(!strcmp(choice_to_text(&resolved).text, "pipeline:segment=512"));
}

Test(topology, nodes_follow_their_lowest_ranks)
{
    const int node_of[] = {0, 1, 0, 2, 1, 0}, leaders[] = {0, 1, 3};
    const int members[] = {0, 2, 5, 1, 4, 3}, first[] = {0, 3, 5, 6};
    collsim_topology *dealt = topology_new(6, (const int[]){9, -4, 9, 7, -4, 9});
    collsim_topology *filled = topology_new(3, (const int[]){5, 5, 2});

    cr_expect_eq(dealt->nodes, 3);
    cr_expect_eq(dealt->fullest, 3);
    cr_expect_arr_eq(dealt->node_of, node_of, sizeof node_of);
    cr_expect_arr_eq(dealt->leaders, leaders, sizeof leaders);
    cr_expect_arr_eq(dealt->members, members, sizeof members);
    cr_expect_arr_eq(dealt->first, first, sizeof first);
    cr_expect_not(topology_is_consecutive(dealt));
    cr_expect(topology_is_consecutive(filled));
    free(dealt);
    free(filled);
}

/* nccl-tests multiply the whole buffer's rate by a factor. Here a vector or block takes 1 s. */
Test(collectives, bus_bandwidth)
{
    cr_expect_eq(bus_bandwidth(COLLSIM_ALLREDUCE, 8, 1000, 1), 1000 * 2 * 7 / 8.0);
    cr_expect_eq(bus_bandwidth(COLLSIM_ALLGATHER, 8, 1000, 1), 8000 * 7 / 8.0);
    cr_expect_eq(bus_bandwidth(COLLSIM_REDUCE_SCATTER, 8, 1000, 1), 8000 * 7 / 8.0);
    cr_expect_eq(bus_bandwidth(COLLSIM_ALLTOALL, 8, 1000, 1), 8000 * 7 / 8.0);
    cr_expect_eq(bus_bandwidth(COLLSIM_BCAST, 8, 1000, 1), 1000);
    cr_expect_eq(bus_bandwidth(COLLSIM_REDUCE, 8, 1000, 1), 1000);
    cr_expect_eq(bus_bandwidth(COLLSIM_SCAN, 8, 1000, 1), 0);
    cr_expect_eq(bus_bandwidth(COLLSIM_ALLREDUCE, 8, 0, 0), 0);
}
