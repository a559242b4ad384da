#include "model/message.h"

#include <criterion/criterion.h>

static const machine_model machine = {
    .latency_factor = {2, {{0, 2, 0}, {1016, 0.5, 0}}},
    .bandwidth_factor = {3, {{0, 0.25, 0}, {100, 0.75, 0}, {1016, 0.5, 0}}},
    .send = {1, {{0, 1, 0}}},
    .isend = {1, {{0, 2, 0}}},
    .recv = {1, {{0, 3, 0}}},
    .eager_below = 10,
    .detached_below = 100,
    .loaded_rates = {1000, 3000},
};
static const node_model a = {.model = &machine, .cores = 5}, b = {.model = &machine, .cores = 5};

Test(message, protocols_and_overheads_are_those_of_smpi)
{
    const struct {
        int64_t bytes;
        send_mode mode;
        bool blocking, eager, detached;
        double send, recv;
    } cases[] = {
        {9, SEND_STANDARD, true, true, true, 1, 3},
        {10, SEND_STANDARD, false, false, true, 2, 3},
        {100, SEND_STANDARD, true, false, false, 0, 0},
        {100, SEND_STANDARD, false, false, false, 2, 0},
        {9, SEND_SYNCHRONOUS, true, false, false, 1, 0},
        {100, SEND_BUFFERED, true, false, true, 1, 3},
    };

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        message_cost c =
            message_price(&a, &b, lone_message(cases[i].bytes, cases[i].mode, cases[i].blocking));

        cr_expect(c.eager == cases[i].eager && c.detached == cases[i].detached, "case %zu", i);
        cr_expect(c.send_overhead == cases[i].send && c.recv_overhead == cases[i].recv, "case %zu",
                  i);
    }
}

Test(message, factors_count_the_envelope)
{
    message_cost below = message_price(&a, &b, lone_message(1000, SEND_STANDARD, true));
    message_cost above = message_price(&a, &b, lone_message(1001, SEND_STANDARD, true));

    cr_expect(below.latency_factor == 2 && above.latency_factor == 0.5);
    cr_expect_eq(message_load(&above), 2034);
}

Test(message, hosts_that_are_not_detailed_share_only_links)
{
    message_cost c = message_price(&a, &a, lone_message(984, SEND_STANDARD, true));

    cr_expect(c.way == WAY_LINKS && work_alone(work_sum(c.send_work, c.recv_work)) == 0);
    cr_expect_float_eq(message_alone(&c, 10, 100), 2 * 10 + 1000 / 0.75 / 100, 1e-9);
}

Test(message, busy_cores_limit_the_rate)
{
    node_model half = a, full = a;

    half.busy_cores = 3;
    full.busy_cores = 5;
    cr_expect_eq(message_price(&a, &b, lone_message(0, SEND_STANDARD, true)).max_rate, 0);
    cr_expect_eq(message_price(&half, &b, lone_message(0, SEND_STANDARD, true)).max_rate, 2000);
    cr_expect_eq(message_price(&full, &full, lone_message(0, SEND_STANDARD, true)).max_rate, 3000);
}
