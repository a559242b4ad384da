/* Detailed nodes. */
#include "model/local_cost.h"
#include "model/message.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

static machine_model machine;
static node_model a, b;

/* `values` are names and their values, up to NULL. The factors are 1. */
static const char *value_among(const void *values, const char *name)
{
    for (const char *const *pair = values; *pair; pair += 2)
        if (strcmp(*pair, name) == 0)
            return pair[1];
    return parameter_named(name)->flags & PARAMETER_FACTOR ? "1" : NULL;
}

static void make_nodes(int cores, const char *const *values)
{
    cr_assert(machine_model_read(value_among, values, 0, &machine, NULL));
    a = (node_model){.model = &machine, .cores = cores, .ranks = 2};
    node_add_detail(&a, (loopback){400e-9, 2e9, INFINITY, 0});
    b = a;
}
#define NODES(cores, ...) make_nodes(cores, (const char *[]){__VA_ARGS__, NULL})

/* On a route of 2 µs and 10 GB/s. */
static double alone(const node_model *to, int64_t bytes)
{
    message_cost cost = message_price(&a, to, lone_message(bytes, SEND_STANDARD, true));

    return to == &a ? message_alone(&cost, 0, INFINITY) : message_alone(&cost, 2e-6, 10e9);
}

static bool near(double value, double expected)
{
    return fabs(value / expected - 1) < 0.01;
}

Test(node, is_detailed_with_several_cores_or_a_stated_memory)
{
    NODES(1, NULL);
    cr_expect(!a.detailed && memory_seconds(&a, 1e9, 1e9) == 0);
    NODES(2, NULL);
    cr_expect(a.detailed && a.memory_bandwidth == typical_memory_bandwidth(2));
    NODES(1, "collsim/memory-bandwidth", "5e9");
    cr_expect(a.detailed && a.memory_bandwidth == 5e9);
}

Test(node, memory_is_faster_while_the_data_fit_the_caches)
{
    NODES(8, "collsim/memory-bandwidth", "1e9", "collsim/cache-size", "1e6",
          "collsim/cache-speedup", "4");
    cr_expect(near(memory_seconds(&a, 1e9, 1e4), 0.25));
    cr_expect(near(memory_seconds(&a, 1e9, 1e12), 1));
    for (int k = 10; k < 40; k++)
        cr_expect_leq(memory_seconds(&a, 1, exp2(k)), memory_seconds(&a, 1, exp2(k + 1)));
}

/* Two ranks with two buffers of 1 MB each: a cache of 1 MB misses three quarters of them. */
Test(node, copying_loads_memory_with_what_misses_the_caches)
{
    NODES(8, "collsim/memory-bandwidth", "1e9", "collsim/cache-size", "1e6");
    cr_expect(near(copy_work(&a, 1000000).memory, 0.75 * 2e-3));
    cr_expect(near(reduce_work(&a, 1000000).memory, 0.75 * 3e-3));
    cr_expect(copy_work(&a, 250000).memory == 0 && reduce_work(&a, 250000).memory == 0);
}

Test(node, a_message_inside_takes_the_loopbacks_time_but_loads_no_link)
{
    NODES(32, "smpi/lat-factor", "9", "smpi/bw-factor", "0.1", "smpi/os", "1e-3");
    for (int64_t bytes = 1; bytes < 1 << 30; bytes *= 4) {
        message_cost cost = message_price(&a, &a, lone_message(bytes, SEND_STANDARD, true));

        cr_expect(cost.way == WAY_MEMORY && message_load(&cost) == 0);
        cr_expect(near(alone(&a, bytes), 400e-9 + (double)cost.wire_bytes / 2e9));
    }
}

Test(node, a_stated_time_inside_replaces_the_loopback)
{
    NODES(32, "collsim/node-time", "0:1e-6:1e-9;4096:9e-6:2e-10", "collsim/node-eager-limit", "99");
    cr_expect(near(alone(&a, 50), 1.05e-6) && near(alone(&a, 1000), 2e-6));
    cr_expect(near(alone(&a, 100000), 29e-6));
    cr_expect(message_price(&a, &a, lone_message(98, SEND_STANDARD, true)).eager);
    cr_expect(!message_price(&a, &a, lone_message(99, SEND_STANDARD, true)).eager);
    cr_expect(message_price(&a, &b, lone_message(99, SEND_STANDARD, true)).eager);
}

Test(node, cores_and_nics_do_not_slow_a_lone_message)
{
    NODES(32, NULL);
    cr_expect(near(alone(&b, 0), 2e-6));
    cr_expect(near(alone(&b, 100000000), 1e-2));
}

Test(node, the_narrowest_part_sets_a_messages_rate)
{
    static const char *const limits[] = {"collsim/flow-rate", "collsim/nic-rate",
                                         "collsim/duplex-rate", "collsim/memory-bandwidth"};

    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
        NODES(32, limits[i], "1e9", "collsim/cache-speedup", "1");
        cr_expect(near(alone(&b, 100000000), 0.1), "%s", limits[i]);
    }
}

Test(node, only_a_rendezvous_has_a_handshake)
{
    NODES(32, NULL);
    for (send_mode mode = SEND_STANDARD; mode <= SEND_SYNCHRONOUS; mode++) {
        message_cost cost = message_price(&a, &b, lone_message(8, mode, true));
        message_times times = message_on_route(&cost, 2e-6, 10e9);

        cr_expect((times.handshake > 0) == (mode == SEND_SYNCHRONOUS));
        cr_expect_lt(times.handshake, times.latency);
    }
}
