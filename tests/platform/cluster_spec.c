#include "platform/cluster_spec.h"

#include "platform/samples.h"

static void start(cluster_spec *b, shape_kind topology, int nodes)
{
    cluster_spec_init(b);
    b->topology = topology;
    b->nodes = nodes;
    b->bandwidth = 1e9;
    b->latency = 1e-6;
}

static platform *built(const cluster_spec *b)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *xml = cluster_spec_xml(b, &error);

    cr_assert(xml, "%s", error ? error->message : "");
    return parsed(xml);
}

Test(cluster_spec, gives_a_clean_platform_for_any_node_count)
{
    for (shape_kind topology = SHAPE_SWITCH; topology <= SHAPE_DRAGONFLY; topology++)
        for (int nodes = 1; nodes <= 130; nodes++) {
            g_auto(cluster_spec) b = {0};
            start(&b, topology, nodes);
            b.oversubscription = 1 + nodes % 3;

            g_autoptr(platform) p = built(&b);
            cr_assert_eq((int)p->hosts->len, nodes);
            cr_assert(p->notices->len == 0 && p->warnings->len == 0, "%s", p->xml);
        }
}

Test(cluster_spec, chooses_balanced_shapes)
{
    static const struct {
        shape_kind topology;
        int nodes;
        const char *parameters;
    } cases[] = {{SHAPE_TORUS, 64, "4,4,4"},
                 {SHAPE_TORUS, 1024, "8,8,16"},
                 {SHAPE_TORUS, 7, "7"},
                 {SHAPE_FAT_TREE, 2, "2;2,1;1,2;1,1"},
                 {SHAPE_FAT_TREE, 100, "2;25,4;1,25;1,1"},
                 {SHAPE_FAT_TREE, 4096, "3;32,32,4;1,32,32;1,1,1"},
                 {SHAPE_DRAGONFLY, 64, "4,5;1,1;4,1;4"}};

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(cluster_spec) b = {0};
        wiring plan;

        start(&b, cases[i].topology, cases[i].nodes);
        cr_assert(cluster_spec_wire(&b, &plan, NULL));
        g_autofree char *parameters = shape_to_text(&plan.shape);
        cr_expect_str_eq(parameters, cases[i].parameters);
    }
}

Test(cluster_spec, carries_extra_settings_and_properties_as_text)
{
    const char *source = "\"a\" <b> & 'c' --> d";
    g_auto(cluster_spec) b = {0};

    start(&b, SHAPE_SWITCH, 2);
    cluster_spec_set(&b, "smpi/bw-factor", "0:0.5");
    cluster_spec_set(&b, SOURCE_PROPERTY, source);

    g_autoptr(platform) p = built(&b);
    cr_expect_str_eq(g_tree_lookup(p->settings, "smpi/bw-factor"), "0:0.5");
    cr_expect_str_eq(g_tree_lookup(p->settings, SOURCE_PROPERTY), source);
}
