/* No algorithm may beat its lower bound, or tuning would skip a winner. */
#include "base/arith.h"
#include "base/codec.h"
#include "schedule/collective.h"
#include "study/tune/point.h"
#include "study/tune/space.h"

#include <criterion/criterion.h>
#include <criterion/parameterized.h>
#include <math.h>

typedef struct {
    const char *platform; /* its name, or its XML */
    int ranks, ranks_per_node;
    int64_t sizes[2];
    double tightness; /* that the bounds have to reach on average, so that they are of use */
} scene;

/* Every algorithm, with every third of its other parameters. */
static void add_candidates(point *p)
{
    choice_list all =
        space_candidates(&(target){0}, p->call.collective, p->machine->ranks, p->bytes);

    for (unsigned i = 0; i < all.count; i++) {
        const choice *c = &all.at[i];
        if (i % 3 == 0 || c[-1].algorithm != c->algorithm)
            point_add_candidate(p, c);
    }
}

static void add_cells(GPtrArray *times, GPtrArray *bounds, point *p)
{
    g_autofree choice *ran = g_new(choice, p->schedules.count);

    for (unsigned i = 0; i < p->schedules.count; i++) {
        ran[i] = p->schedules.at[i]->ran;
        cells_add_collective(times, p->machine, &p->call, &ran[i], 0);
    }
    cell *c = cells_add_bounds(bounds, p->machine, &p->call, ran, p->schedules.count, 0);
    c->job.bounds->sampled = true;
}

/* Returns the mean share of its time that an algorithm's bound reaches. */
static double hold_bounds(const GPtrArray *times, const GPtrArray *bounds)
{
    double shares = 0;
    unsigned next = 0;

    for (unsigned i = 0; i < bounds->len; i++) {
        FOR_EACH (bound, *((cell *)bounds->pdata[i])->result.bounds) {
            const cell *timed = times->pdata[next++];
            double seconds = timed->result.collective->seconds;
            g_autofree char *job = record_to_line(job_spec_type(), &timed->job);

            cr_expect(*bound <= seconds, "%s: %g s, but the bound is %g s", job, seconds, *bound);
            shares += *bound / seconds;
        }
    }
    cr_assert(next == times->len && next > 150);
    return shares / next;
}

static void hold_scene(scene where)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(platform) on = *where.platform == '<'
                                 ? platform_parse(where.platform, "p.xml", &error)
                                 : platform_load(where.platform, &error);
    cr_assert(on, "%s", error->message);

    setup s = {.placement = {.ranks_per_node = where.ranks_per_node, .oversubscribe = true},
               .scales = {1, 1, 1},
               .local_cost = true,
               .pool.jobs = 1};
    g_autoptr(machine) m = machine_new(&s, on, where.ranks, NULL);
    g_autoptr(GPtrArray) times = cells_new();
    g_autoptr(GPtrArray) bounds = cells_new();

    for (collsim_collective c = 0; c < COLLSIM_COLLECTIVES; c++) {
        for (int i = 0; i < LENGTH(where.sizes) && where.sizes[i]; i++) {
            point *p = point_new(m, c, true, c == COLLSIM_BARRIER ? 0 : where.sizes[i]);
            add_candidates(p);
            add_cells(times, bounds, p);
        }
    }
    cr_assert(pool_run(times, &s.pool, NULL) && pool_run(bounds, &s.pool, NULL));

    double tightness = hold_bounds(times, bounds);
    cr_expect(tightness > where.tightness, "the bounds reach only %g of the times", tightness);
}

Test(bounds, hold_with_overheads_and_every_protocol)
{
    hold_scene((scene){"tests/sim/calibrated.xml", 7, 1, {1400, 120000}, 0.7});
}

Test(bounds, hold_on_shared_and_oversubscribed_nodes)
{
    hold_scene((scene){"tests/sim/calibrated.xml", 8, 3, {20000}, 0.6});
}

Test(bounds, hold_with_the_default_factors_and_cross_traffic)
{
    hold_scene((scene){"tests/bench/cluster.xml", 6, 1, {70000}, 0.7});
}

Test(bounds, hold_where_a_message_is_a_few_ticks_of_the_clock)
{
    hold_scene((scene){"fat-tree", 12, 4, {4}, 0.9});
}

Test(bounds, hold_where_routes_share_links)
{
    hold_scene((scene){"torus", 16, 1, {40000}, 0.7});
}

Test(bounds, hold_on_full_nodes)
{
    hold_scene((scene){"ethernet-1g", 16, 8, {200000}, 0.8});
}

Test(bounds, hold_for_pipelines_that_are_bounded_from_three_segments)
{
    hold_scene((scene){"lumi", 30, 10, {1000000}, 0.7});
    hold_scene((scene){"textbook", 20, 1, {1000000}, 0.7});
}

static double between(GRand *dice, double least, double most)
{
    return exp(g_rand_double_range(dice, log(least), log(most)));
}

/* Any part of a node may be the slowest. */
static char *random_platform(GRand *dice)
{
    static const struct {
        const char *name;
        double least, most;
    } ranges[] = {
        {"memory-bandwidth", 1e9, 1e11}, {"cache-size", 1e4, 1e7},     {"message-rate", 2e5, 2e7},
        {"nic-rate", 5e8, 2e10},         {"duplex-rate", 1e9, 4e10},   {"flow-rate", 3e8, 1e10},
        {"node-eager-limit", 100, 1e5},  {"near-latency", 5e-7, 3e-6}, {"touch-rate", 1e9, 1e10}};
    GString *xml = g_string_new("<platform version='4.1'><config>");

    if (g_rand_boolean(dice))
        g_string_append(xml, "<prop id='smpi/ois' value='0:4e-7:1e-11'/>"
                             "<prop id='smpi/or' value='0:2e-7:1e-11'/>");
    g_string_append(xml, "</config><zone id='z' routing='Full'>");
    for (int i = 0; i < LENGTH(ranges); i++)
        if (g_rand_int_range(dice, 0, 3))
            g_string_append_printf(xml, "<prop id='collsim/%s' value='%g'/>", ranges[i].name,
                                   between(dice, ranges[i].least, ranges[i].most));
    g_string_append_printf(
        xml,
        "<cluster id='c' prefix='n' suffix='' radical='0-7' core='4' speed='1Gf' "
        "lat='1us' bw='%gBps'/></zone></platform>",
        between(dice, 1e9, 5e10));
    return g_string_free(xml, FALSE);
}

ParameterizedTestParameters(bounds, hold_on_detailed_nodes)
{
    static int seeds[] = {1, 2, 3, 4, 5, 6};

    return cr_make_param_array(int, seeds, LENGTH(seeds));
}

/* With five ranks, a node is oversubscribed. */
ParameterizedTest(int *seed, bounds, hold_on_detailed_nodes)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(*seed);
    g_autofree char *xml = random_platform(dice);
    int ranks = g_rand_int_range(dice, 6, 11);
    int64_t bytes = 4 * (int64_t)between(dice, 1, 30) << (*seed % 3 * 7);

    hold_scene((scene){xml, ranks, 2 + *seed % 4, {bytes}, 0.75});
}
