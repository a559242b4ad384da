/* The counter, the builder's splitting of long messages, and cost formulas. */
#include "base/arith.h"
#include "schedule/call.h"
#include "schedule/topology.h"
#include "verify/lockstep.h"
#include "verify/proof.h"
#include "verify/test_case.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

/* Proves and counts. */
static tally count(void (*build)(collsim_schedule *, const collsim_call *), test_case t)
{
    collsim_algorithm a = {t.collective, "counted", .build = build};
    choice asked = choice_default(&a);
    test_case_calls all;
    tally counted;
    problem why;

    test_case_set_up(&t, &all);
    cr_assert(prove_call(&asked, all.calls, &why), "%s", why.text);
    cr_assert(lockstep_run(&asked, all.calls, NULL, &counted, &why), "%s", why.text);
    test_case_calls_clear(&all);
    return counted;
}

static void expect_cost(cost got, cost wanted)
{
    cr_expect_arr_eq(&got, &wanted, sizeof got,
                     "%g rounds, %g messages, %g bytes, %g reduced, %g at the busiest", got.rounds,
                     got.messages, got.bytes, got.reduced, got.busiest);
}

static void linear_scan(collsim_schedule *s, const collsim_call *call)
{
    collsim_include(s, call, "linear");
}

Test(counter, rounds_are_depth_not_waits)
{
    tally counted = count(linear_scan, test_case_plain(COLLSIM_SCAN, 6, 10, 8));

    expect_cost(counted.cost, (cost){5, 5, 400, 400, 80});
    cr_expect_eq(counted.scratch, 80);
    expect_cost(count(linear_scan, test_case_plain(COLLSIM_SCAN, 1, 10, 8)).cost, (cost){0});
}

static void two_at_a_time(collsim_schedule *s, const collsim_call *call)
{
    if (call->rank > 0)
        collsim_recv(s, 0, call->output);
    for (int rank = 1; call->rank == 0 && rank < call->size; rank++) {
        collsim_isend(s, rank, call->input);
        collsim_wait_any(s, 1);
    }
}

Test(counter, a_window_of_sends)
{
    expect_cost(count(two_at_a_time, test_case_plain(COLLSIM_BCAST, 6, 10, 1)).cost,
                (cost){3, 5, 50, 0, 50});
}

static void send_announced(collsim_schedule *s, const collsim_call *call, void *state)
{
    collsim_range data = collsim_part(call->output, 0, *(int64_t *)state);
    (call->rank ? collsim_recv : collsim_send)(s, 1 - call->rank, data);
}

static void announce(collsim_schedule *s, const collsim_call *call)
{
    int64_t *size = collsim_allocate(s, 1, sizeof *size);

    if (call->rank == 0) {
        *size = call->count;
        collsim_isend_sizes(s, 1, size, 1);
    } else {
        collsim_irecv_sizes(s, 0, size, 1);
    }
    collsim_then(s, send_announced, size);
}

Test(counter, sizes_are_delivered_but_have_no_bytes)
{
    expect_cost(count(announce, test_case_plain(COLLSIM_BCAST, 2, 10, 1)).cost,
                (cost){2, 2, 10, 0, 10});
}

/* The root sends one range; the other rank receives a list of three apart, and puts it together. */
static void through_a_list(collsim_schedule *s, const collsim_call *call)
{
    collsim_blocks thirds = collsim_split(call->count, 3);
    collsim_range list[3];

    if (call->rank == 0) {
        collsim_send(s, 1, call->input);
        return;
    }
    for (int i = 2; i >= 0; i--)
        list[i] = collsim_scratch(s, collsim_block(call->output, thirds, i).count);
    collsim_wait(s, collsim_irecv_list(s, 0, list, 3));
    for (int i = 0; i < 3; i++)
        collsim_copy(s, list[i], collsim_block(call->output, thirds, i));
}

Test(builder, long_ranges_and_lists_split_alike)
{
    const int64_t most = MAX_MESSAGE_BYTES;
    const int64_t counts[] = {most, most + 1, 2 * most, 3 * most, 3 * most + 1, 100 * GIB};

    for (int i = 0; i < LENGTH(counts); i++) {
        double bytes = (double)counts[i];
        expect_cost(count(through_a_list, test_case_plain(COLLSIM_BCAST, 2, counts[i], 1)).cost,
                    (cost){1, (double)ceil_div(counts[i], most), bytes, 0, bytes});
    }
    cr_expect_eq(
        count(linear_scan, test_case_plain(COLLSIM_SCAN, 2, most / 12 + 1, 12)).cost.messages, 2);
}

/* With 6 ranks on nodes of 4 and 2, 100 elements of 8 bytes, and segments of 100 bytes. */
static double value_of(const char *formula)
{
    collsim_algorithm a = {.name = "priced",
                           .cost = {.rounds = formula, .messages = "0", .bytes = "0"},
                           .parameters = {{"radix", .initial = 3}, {"segment", .initial = 100}}};
    choice chosen = choice_default(&a);
    collsim_call call = call_uniform(COLLSIM_ALLREDUCE, 0, 6, 0, 100, 8);
    collsim_topology *topology = topology_new(6, (const int[]){0, 0, 0, 0, 1, 1});
    cost result;

    call.topology = topology;
    bool valid = cost_evaluate(&chosen, &call, &result, NULL);
    free(topology);
    return valid ? result.rounds : NAN;
}

Test(formulas, have_their_values)
{
    const struct {
        const char *formula;
        double value;
    } cases[] = {
        {"p", 6},
        {"n", 800},
        {"lg", 3},
        {"q", 4},
        {"m", 2},
        {"c", 4},
        {"s", 9},
        {"radix", 3},
        {"1+2*3", 7},
        {"8-2-1", 5},
        {"8/2/2", 2},
        {"2^3^2", 512},
        {"2p^2", 72},
        {"3(p-1)n/p", 2000},
        {"lg n", 2400},
        {"2lg", 6},
        {"ceil(log(5, 125))", 3},
        {"floor(log(radix, 243))", 5},
        {"log2(q)", 2},
        {"min(p, q) + max(p, q)", 10},
    };

    for (int i = 0; i < LENGTH(cases); i++)
        cr_expect_eq(value_of(cases[i].formula), cases[i].value, "%s", cases[i].formula);
}

Test(formulas, faults_are_refused)
{
    const char *const faulty[] = {NULL,  "",       "p+",        "(p",  "p)",  "x",   "pn",
                                  "1/0", "min(p)", "min(x, 1)", "1.5", "x^0", "1^x", "min(1/0, 2"};

    for (int i = 0; i < LENGTH(faulty); i++)
        cr_expect(isnan(value_of(faulty[i])), "%s", faulty[i]);
}
