#include "model/local_cost.h"

#include <criterion/criterion.h>
#include <string.h>

static const char *reduce_rate_only(const void *text, const char *name)
{
    return strcmp(name, "collsim/reduce-rate") == 0 ? text : NULL;
}

Test(parameters, come_from_the_platform_or_the_defaults)
{
    machine_model m;

    cr_assert(machine_model_read(reduce_rate_only, "0:0;100:2000", 0, &m, NULL));
    cr_expect_eq(reduce_seconds(&m, 100), 0);
    cr_expect_eq(reduce_seconds(&m, 1000), 0.5);
    cr_expect_eq(copy_seconds(&m, 10000000000), 1);
    cr_expect_eq(m.detached_below, 65536);
}

Test(parameters, local_costs_can_be_left_out)
{
    machine_model m;

    cr_assert(machine_model_read(reduce_rate_only, "2000", PARAMETER_LOCAL_COST, &m, NULL));
    cr_expect_eq(reduce_seconds(&m, 1000), 0);
    cr_expect_eq(copy_seconds(&m, 1000), 0);
    cr_expect_eq(m.detached_below, 65536);
}

Test(parameters, a_bad_value_is_refused_by_name)
{
    const char *bad[][2] = {
        {"collsim/reduce-rate", "-5"},
        {"collsim/reduce-rate", "0:5e9:1"},
        {"collsim/copy-rate", ""},
        {"collsim/copy-rate", "5e9s"},
        {"collsim/call-overhead", "0:1"},
        {"collsim/call-overhead", "-1e-6"},
        {"collsim/blas-spread", "0.4,1"},
        {"collsim/blas-spread", "1,0.9"},
        {"collsim/loaded-rates", "1e9"},
        {"collsim/loaded-rates", "1,2,3"},
        {"smpi/bw-factor", "0:1;4096:0"},
        {"smpi/async-small-thresh", "3e9"},
        {"collsim/node-time", "-1e-6"},
        {"collsim/node-time", "0:1e-6:-1e-12"},
        {"collsim/node-eager-limit", "4KiB"},
        {"collsim/memory-bandwidth", "100GBps"},
        {"collsim/cache-size", "-1"},
        {"collsim/message-rate", "0:1e6"},
        {"collsim/nic-rate", "inf"},
        {"collsim/flow-rate", "0:1e9:1"},
        {"collsim/flow-rate", "-1e9"},
        {"collsim/hop-factor", "-1"},
        {"collsim/memory-bandwidth", "200"},
        {"collsim/cache-size", "32"},
        {"collsim/cache-speedup", "0.5"},
        {"collsim/message-rate", "15"},
        {"collsim/nic-rate", "25"},
        {"collsim/duplex-rate", "40"},
        {"collsim/flow-rate", "12.5"},
    };
    machine_model m;
    problem why;

    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        cr_assert_not(parameter_parse(parameter_named(bad[i][0]), bad[i][1], &m, &why), "%s",
                      bad[i][1]);
        cr_expect(strstr(why.text, bad[i][0]) && strstr(why.text, "; write "), "%s", why.text);
    }
}

Test(parameters, a_line_may_be_negative_at_sizes_for_which_it_does_not_hold)
{
    machine_model m;

    cr_expect(parameter_parse(PARAMETER(node_time), "0:1e-6:0;4096:-1e-6:1e-9", &m, NULL));
}

/* A member without a row would silently be 0 on every platform. */
Test(parameters, the_rows_cover_the_model_exactly)
{
    size_t end = 0;

    for (const machine_parameter *p = machine_parameters; p->name; p++) {
        cr_expect_eq(p->offset, end, "%s is out of order, or a member has no row", p->name);
        end = p->offset + parameter_size(p);
    }
    cr_expect_eq(end, sizeof(machine_model));
}
