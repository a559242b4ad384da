#include "platform/names.h"
#include "platform/samples.h"
#include "platform/units.h"

static bool told(const GPtrArray *messages, const char *words)
{
    for (guint i = 0; i < messages->len; i++)
        if (strstr(messages->pdata[i], words))
            return true;
    return false;
}

static const char *setting(const platform *p, const char *name)
{
    const char *value = g_tree_lookup(p->settings, name);
    return value ? value : "unset";
}

Test(loading, lists_hosts_in_natural_order)
{
    g_autoptr(platform) p = parsed(WITH_BODY(CLUSTER("10-11, 2,100", "core='4'")));
    const char *names[] = {"n2", "n10", "n11", "n100"};

    cr_assert_eq(p->hosts->len, 4);
    for (int i = 0; i < 4; i++)
        cr_expect_str_eq(host_at(p, i)->name, names[i]);
    cr_expect(host_at(p, 3)->cores == 4 && host_at(p, 3)->speed == 1e9 && host_at(p, 3)->steady);
    cr_expect_lt(natural_compare("r2n10", "r10n2"), 0);
    cr_expect_lt(natural_compare("n009", "n10"), 0);
    cr_expect_neq(natural_compare("n01", "n1"), 0);
}

Test(loading, takes_the_speed_of_the_power_state_and_notes_profiles)
{
    g_autoptr(platform) p =
        parsed(IN_ZONE("<host id='a' speed='1Gf, 2megaflops,0f' pstate='1'/>" HOST(
            "b") "<trace id='t' periodicity='9'>0 0.5</trace>"
                 "<trace_connect kind='SPEED' trace='t' element='b'/>"));

    cr_expect_eq(host_at(p, 0)->speed, 2e6);
    cr_expect(host_at(p, 0)->steady && !host_at(p, 1)->steady);
}

Test(loading, upgrades_an_old_file_line_for_line)
{
    g_autoptr(platform) p = parsed("<platform version='3'>\n"
                                   "<config><prop id='contexts/stack_size'\n value='9999999'/>\n"
                                   "<prop id='network/TCP_gamma' value='0'/></config>\n"
                                   "<AS id='a&amp;b' routing='Full'> <!-- ours -->\n"
                                   "  <host id='é'\n        power='1E9'/>\n"
                                   "</AS></platform>");

    cr_expect_str_eq(p->xml, "<?xml version='1.0'?><!DOCTYPE platform SYSTEM "
                             "\"https://simgrid.org/simgrid.dtd\"><platform version=\"4.1\">\n"
                             "<config>\n\n"
                             "<prop id=\"network/TCP-gamma\" value=\"0\"/></config>\n"
                             "<zone id=\"a&amp;b\" routing=\"Full\">"
                             "<prop id=\"collsim/fixed-links\" value=\"yes\"/> <!-- ours -->\n"
                             "  <host id=\"é\"\n        speed=\"1E9f\"/>\n"
                             "</zone></platform>");
    cr_expect(told(p->notices, "version 3 to 4.1") && told(p->notices, "contexts/stack-size"));
    cr_expect_str_eq(setting(p, "contexts/stack-size"), "unset");
}

Test(loading, keeps_lines_past_65535_and_after_folded_values)
{
    g_autofree char *gap = g_strnfill(70000, '\n');
    g_autofree char *xml =
        g_strconcat("\n<?xml version='1.0'?>\n<!-- a\nb -->\n<platform version='4.1'><zone id='z'\n"
                    "routing='Full'><host id='a' speed='1f,\n2f'/>",
                    gap, "<host id='b'\n speed='1f'/></zone></platform>", NULL);
    g_autoptr(platform) p = parsed(xml);
    g_autoptr(GError) error = NULL;

    memcpy(strstr(p->xml, " speed=\"1f\""), " spead", 6);
    cr_assert_null(platform_parse(p->xml, "p.xml", &error));
    cr_expect(g_str_has_prefix(error->message, "p.xml:70008: "), "%s", error->message);
}

Test(loading, takes_the_declared_encoding_only_if_the_text_is_not_utf8)
{
    static const char *const cases[] = {
        "<?xml version='1.0' encoding='ISO-8859-1'?>" IN_ZONE(HOST("caf\xe9")),
        "<?xml version='1.0' encoding='ISO-8859-1'?>" IN_ZONE(HOST("café")),
        "<?xml version='1.0' encoding='UTF-16'?>" IN_ZONE(HOST("café")),
        "<?xml version='1.0' encoding='US-ASCII'?><!-- \xe9 -->" IN_ZONE(HOST("café")),
        IN_ZONE("<!-- \xe9 -->" HOST("caf&#233;")),
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(platform) p = parsed(cases[i]);
        cr_expect_str_eq(host_at(p, 0)->name, "café");
        cr_expect(strstr(p->xml, "id=\"café\""), "%s", p->xml);
    }
}

Test(loading, respells_settings_and_curves)
{
    static const char *const cases[][3] = {
        {WITH_SETTINGS(PROP("smpi/bw_factor", "0:1; 4e+05 : 0.5;")), "smpi/bw-factor",
         "0:1;400000:0.5"},
        {WITH_SETTINGS(PROP("network/latency-factor", "2")), "smpi/lat-factor", "0:2"},
        {WITH_SETTINGS(PROP("network/latency-factor", "2") PROP("smpi/lat-factor", "0:3")),
         "smpi/lat-factor", "0:3"},
        {WITH_SETTINGS(PROP("smpi/lat-factor", "100:3")), "smpi/lat-factor", "0:1;100:3"},
        {WITH_SETTINGS(PROP("smpi/os", "0:2ms")), "smpi/os", "0:0.002:0"},
        {WITH_SETTINGS(PROP("smpi/or", "0:0:0:0:0")), "smpi/or", "0:0:0"},
        {WITH_SETTINGS(PROP("smpi/send_is_detached_thres", "1e5")), "smpi/send-is-detached-thresh",
         "100000"},
        {WITH_SETTINGS(PROP("network/crosstraffic", "OFF")), "network/crosstraffic", "off"},
        {WITH_SETTINGS(PROP("precision/work-amount", "1e-4")), "maxmin/precision", "1e-4"},
        {WITH_SETTINGS(PROP("network/sender_gap", "0")), "network/sender-gap", "unset"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(platform) p = parsed(cases[i][0]);
        cr_expect_str_eq(setting(p, cases[i][1]), cases[i][2]);
    }

    g_autoptr(platform) p =
        parsed(IN_ZONE("<host id='a' speed='1f'>" PROP("smpi/ois", "1e3:1ms") "</host>"));
    cr_expect(strstr(p->xml, "\"1000:0.001:0\""), "%s", p->xml);
}

Test(loading, warns_of_what_would_mislead)
{
    static const char *const cases[][2] = {
        {WITH_SETTINGS(""), "old Ethernet"},
        {WITH_SETTINGS(PROP("smpi/lat-factor", "0:1")), "they multiply bandwidth"},
        {WITH_SETTINGS(PROP("network/model", "CM02")), "p.xml:2: network/model is ignored"},
        {WITH_SETTINGS(PROP("smpi/test", "1") PROP("smpi/test", "2")), "smpi/test is ignored here"},
        {WITH_SETTINGS(PROP("host/model", "default")), "uses compound"},
        {WITH_BODY(CLUSTER("0-3", "core='2'")), "inside a node get 500 ns and 5.00 GB/s"},
        {IN_ZONE(PROP("collsim/node-overhead", "1e-6") HOST("a")), "only for hosts with several"},
        {IN_ZONE(PROP("collsim/node-overhead", "1e-6") CLUSTER("0", "core='2' loopback_bw='1GBps'")
                     CLUSTER_OF("m", "0", "core='2' bw='1GBps' lat='1us'")),
         "holds for all nodes"},
        {WITH_BODY(CLUSTER("0-3", "topo_parameters='2,2'")), "add a topology"},
        {IN_ZONE(PROP("smpi/bw-factor", "0:1") HOST("a")), "move it to <config>"},
        {IN_ZONE(HOST("a") HOST("b") HOST("c") LINK("l", "") ROUTE("a", "b", "l")
                     ROUTE("a", "c", "l")),
         "no route from 'b' to 'c'"},
        {WITH_BODY(ZONE("z", "Floyd", HOST("a") HOST("b"))), "no route from 'a' to 'b'"},
        {WITH_BODY(ZONE(
             "z", "Floyd",
             HOST("a") HOST("b") LINK(
                 "l", "") "<route src='a' dst='b' symmetrical='NO'><link_ctn id='l'/></route>")),
         "no route from 'b' to 'a'"},
        {WITH_BODY(ZONE("z", "Vivaldi", CLUSTER("0", "") ZONE("y", "Full", HOST("a")))),
         "no route from 'n' to 'y'"},
        {WITH_BODY(CLUSTER("0-5", "topology='TORUS' topo_parameters='2,2'")),
         "other 2 are left out"},
        {IN_ZONE(HOST("a") LINK("l", "sharing_policy='WIFI'")), "cannot attach hosts"},
        {WITH_BODY(ZONE(
             "z", "Vivaldi",
             "<peer id='a' speed='1f' bw_in='1Bps' bw_out='1Bps' lat='1ms' coordinates='0 0 0'/>")),
         "ignores a peer's lat"},
        {IN_ZONE(HOST("a") TRACE("-1", "0 0") "<trace_connect trace='t' element='a'/>"),
         "does not model failures"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(platform) p = parsed(cases[i][0]);
        cr_expect(told(p->warnings, cases[i][1]), "no warning: %s", cases[i][1]);
    }
}

Test(loading, announces_a_torus_that_the_hosts_fill_in_order)
{
    g_autoptr(platform) p =
        parsed(WITH_BODY(CLUSTER("1-6", "topology='TORUS' topo_parameters='3,2'")));
    g_autoptr(platform) shuffled =
        parsed(WITH_BODY(CLUSTER("4-6,1-3", "topology='TORUS' topo_parameters='3,2'")));

    cr_expect(p->dimensions == 2 && p->extent[0] == 3 && p->extent[1] == 2);
    cr_expect(strstr(p->xml, "<prop id=\"collsim/torus\" value=\"3,2\"/>"));
    cr_expect_eq(shuffled->dimensions, 0);
}

Test(loading, reads_units)
{
    double value;

    cr_expect(unit_parse(UNIT_BANDWIDTH, "8Gbps", &value) && value == 1e9);
    cr_expect(unit_parse(UNIT_BANDWIDTH, "2MiBps", &value) && value == 2 << 20);
    cr_expect(unit_parse(UNIT_TIME, "2m", &value) && value == 120);
    cr_expect(!unit_parse(UNIT_TIME, "2Gf", &value));
    cr_expect(unit_parse_typed(UNIT_BANDWIDTH, "100 Gbit/s", &value) && value == 12.5e9);
    cr_expect(unit_parse_typed(UNIT_SPEED, "20 GFLOPS", &value) && value == 20e9);
    cr_expect(!unit_parse_typed(UNIT_BANDWIDTH, "100", &value));
    cr_expect_str_eq(unit_to_text(UNIT_TIME, 1.1e-6 / 2).text, "550ns");
    cr_expect_str_eq(unit_to_text(UNIT_TIME, 1e-6).text, "1us");
}
