/* When estimates are trusted, on made-up runs of a loop of 8,000 rounds. */
#include "sim/estimates.h"

#include <criterion/criterion.h>
#include <math.h>

enum {
    MIDDLE = 8000
};

typedef double timing(double rounds);

static collective_times run_of(timing *seconds, double rounds)
{
    double *mean = KEEP(double, seconds(rounds));

    return (collective_times){
        *mean, mean, mean, 2 + (int64_t)rounds, 0, .simulated = SIMULATED_FULL};
}

/* The rounds in the sample that settles, or 0. No part of a node is ever busy. */
static int settle(timing *seconds, estimates e, collective_times *result)
{
    e.middle = MIDDLE;
    e.ends = run_of(seconds, 0);
    for (int rounds = 8; rounds <= 256; rounds *= 2) {
        estimates_add(&e, run_of(seconds, rounds), 0, (double)rounds / MIDDLE);
        if (estimates_settle(&e, result))
            return rounds;
    }
    return 0;
}

static double steady(double rounds)
{
    return 1e-3 + 1e-6 * rounds;
}

static double hidden(double rounds)
{
    return fmax(1e-3, 1e-6 * rounds);
}

static double slowing(double rounds)
{
    return 1e-6 * pow(2 + rounds, 1.1);
}

Test(estimates, a_steady_pace_settles_at_the_second_sample)
{
    collective_times whole;

    cr_assert_eq(settle(steady, (estimates){0}, &whole), 16);
    cr_expect_float_eq(whole.seconds, steady(MIDDLE), 1e-12);
    cr_expect_eq(whole.messages, 2 + MIDDLE);
}

Test(estimates, rounds_that_add_no_time_or_ever_more_do_not)
{
    collective_times whole;

    cr_expect_eq(settle(hidden, (estimates){.costly = true}, &whole), 0);
    cr_expect_eq(settle(slowing, (estimates){.costly = true}, &whole), 0);
}

Test(estimates, ranks_in_step_are_trusted_only_if_they_keep_a_node_busy)
{
    collective_times whole;

    cr_expect_eq(settle(steady, (estimates){.needs_load = true}, &whole), 0);
}

/* Two of the 100 rounds in the sample hide behind the ends. */
Test(estimates, no_time_is_shorter_than_the_load_of_a_node)
{
    estimates e = {.middle = MIDDLE, .ends = run_of(steady, 0), .costly = true};
    collective_times whole;

    estimates_add(&e, run_of(steady, 98), 100e-6, 100.0 / MIDDLE);
    cr_assert(estimates_settle(&e, &whole));
    cr_assert_float_eq(whole.seconds, steady(MIDDLE), 1e-12);
}
