/* Each mistake is refused with its line, its cause and the way out. */
#include "platform/samples.h"

#define TWO_HOSTS HOST("a") HOST("b")
#define TWO_CLUSTERS CLUSTER("0-3", "") CLUSTER_OF("m", "0-3", "bw='1GBps' lat='1us'") LINK("l", "")
#define ZONE_ROUTE(gateway)                                                                        \
    "\n<zoneRoute src='n' dst='m' gw_src='" gateway "' gw_dst='mm_router'><link_ctn id='l'/>"      \
    "</zoneRoute>"
#define BYPASS "<bypassRoute src='a' dst='b'><link_ctn id='l'/></bypassRoute>"
#define VIA(link)                                                                                  \
    "<zoneRoute src='n' dst='m' gw_src='n0' gw_dst='m0'><link_ctn id='" link "'/></zoneRoute>"
#define BEHIND_GATEWAY(routing, body)                                                              \
    IN_ZONE(CLUSTER("0", "") LINK("l", "")                                                         \
                ZONE("y", routing, body) "\n<zoneRoute src='n' dst='y' gw_src='n0' "               \
                                         "gw_dst='g'><link_ctn id='l'/></zoneRoute>")
#define ROUTER "<router id='g'/>"
#define CABINET                                                                                    \
    "<cabinet id='k' prefix='n' suffix='' radical='0' speed='1f' bw='1Bps' lat='0'/>" LINK("l", "")
#define SHAPED(radical, topology, parameters)                                                      \
    WITH_BODY(CLUSTER(radical, "topology='" topology "' topo_parameters='" parameters "'"))

static const struct {
    const char *xml;
    int line;
    const char *words;
} mistakes[] = {
    {"", 0, "is not XML"},
    {"node-0\nnode-1\n", 0, "is not XML"},
    {"<platform version='4.1'>\n<zone>\n</platform>", 3, "not well-formed"},
    {"<platform version='4.1'>\n<zone id='a", 2, "not well-formed"},
    {WITH_BODY(HOST("&secret;")), 3, "'secret' not defined"},
    {"<!DOCTYPE platform [<!ENTITY e SYSTEM 'other.txt'>]><platform/>", 1, "declarations"},
    {"<platform version='4.1' xmlns='urn:x'/>", 1, "namespaces"},
    {IN_ZONE("<host xml:id='a' speed='1f'/>"), 3, "namespaces"},
    {IN_ZONE("<x:host id='a' speed='1f'/>"), 3, "not well-formed"},
    {IN_ZONE(HOST("a") "<!-- \xe9 -->\n" LINK("l", "latency='5\xb5s'")), 4,
     "save the file as UTF-8"},
    {IN_ZONE(HOST("a") TRACE("-1", "0 1<!-- then -->\n<![CDATA[1 0,5]]>")), 4, "is not an event"},
    {"<html/>", 1, "does not start a SimGrid platform"},
    {"<platform/>", 1, "version is missing"},
    {"<platform version='2'/>", 1, "simgrid_update_xml"},
    {"<platform version='5'/>", 1, "the newest is 4.1"},
    {WITH_BODY(""), 1, "no hosts"},
    {IN_ZONE(""), 3, "no hosts"},

    {IN_ZONE("\n<hots id='a'/>"), 4, "did you mean 'host'"},
    {WITH_BODY(HOST("a")), 3, "<host> is not allowed in <platform>"},
    {WITH_BODY(CLUSTER("0-3", "\n\ncores='4'")), 5, "did you mean 'core'"},
    {IN_ZONE("<host id='a'/>"), 3, "lacks its speed"},
    {IN_ZONE("<host id='a' speed='1f' power='2f'/>"), 3, "has both"},
    {IN_ZONE(HOST("a") "\n\n  oops\n"), 5, "stray text"},
    {IN_ZONE(HOST("a") "\n" PROP("x", "y")), 4, "move it above the <host> on line 3"},
    {WITH_BODY(CLUSTER("0-3", "") "\n<config/>"), 4, "comes too late"},
    {IN_ZONE(HOST("a") CLUSTER("0-3", "")), 3, "cannot hold both"},
    {WITH_BODY(CLUSTER("0-3", "") "\n" ZONE("z", "Full", "")), 4, "one outermost zone"},
    {IN_ZONE("<include file='more.xml'/>"), 3, "'more.xml' is missing"},
    {WITH_BODY(ZONE("z", "Floid", HOST("a"))), 3, "did you mean 'Floyd'"},
    {IN_ZONE("<backbone id='b' bandwidth='1Bps' latency='0'/>"), 3, "routing=\"Cluster\""},
    {WITH_BODY(ZONE("z", "Vivaldi", HOST("a"))), 3, "three coordinates"},

    {WITH_BODY(CLUSTER_OF("n", "0-3", "bw='0' lat='1us'")), 3, "bw=\"0\" is zero"},
    {WITH_BODY(CLUSTER_OF("n", "0-3", "bw='1GB/s' lat='1us'")), 3, "12.5GBps"},
    {WITH_BODY(CLUSTER_OF("n", "0-3", "bw='1,5GBps' lat='1us'")), 3, "unknown unit"},
    {WITH_BODY(CLUSTER_OF("n", "0-3", "bw='infBps' lat='1us'")), 3, "unknown unit"},
    {WITH_BODY(CLUSTER_OF("n", "0-3", "bw='1GBps' lat='-1us'")), 3, "is negative"},
    {IN_ZONE("<host id='a' speed='0f'/>"), 3, "is zero"},
    {IN_ZONE("<host id='a' speed=''/>"), 3, "no number"},
    {IN_ZONE("<host id='a' speed='1f,2f' pstate='2'/>"), 3, "from 0 to 1"},
    {WITH_BODY(CLUSTER("0-3", "core='0'")), 3, "from 1 to"},
    {WITH_BODY(CLUSTER("0-3", "bb_lat='1us'")), 3, "no bb_bw"},
    {WITH_BODY(CLUSTER("15-0", "")), 3, "write 0-15"},
    {WITH_BODY(CLUSTER("0..15", "")), 3, "not a number or a range"},
    {WITH_BODY(CLUSTER("0-3,", "")), 3, "not a number or a range"},
    {WITH_BODY(CLUSTER("", "")), 3, "not a number or a range"},
    {WITH_BODY(CLUSTER("0-3,2", "")), 3, "'n2' twice"},
    {WITH_BODY(CLUSTER("0-2000000000", "")), 3, "limit of 1,048,576 hosts"},
    {SHAPED("0-15", "TORUS", "4,5"), 3, "describes 20 hosts"},
    {SHAPED("0-3", "TORUS", "4,1,1"), 3, "two dimensions of length 1"},
    {WITH_BODY(
         CLUSTER("0-3", "topology='FAT_TREE' topo_parameters='2;2,2;1,4;1,1' limiter_link='1Bps'")),
     3, "more switches (6)"},
    {WITH_BODY(CLUSTER("0-3", "bb_bw='0' bb_lat='1us'")), 3, "no bb_bw"},
    {PLATFORM(PROP("cpu/optim", "TI"), CLUSTER("0-3", "core='2'")), 3, "a host has one core"},
    {SHAPED("0-15", "TORUS", "4x4"), 3, "as in 4,4,8"},
    {SHAPED("0-15", "FAT_TREE", "2;4,4;1;1,1"), 3, "LEVELS;CHILDREN"},
    {SHAPED("0-15", "FAT_TREE", "2;4,4;99999,99999;1,1"), 3, "limit of"},
    {SHAPED("0-15", "DRAGONFLY", "4,1;1,1;2,1;2"), 3, "4 groups need"},

    {IN_ZONE(HOST("a") "\n" HOST("a")), 4, "taken by the <host> on line 3"},
    {IN_ZONE(HOST("z")), 3, "taken by the <zone>"},
    {IN_ZONE(HOST("a") LINK("l", "") "\n" LINK("l", "")), 4, "taken by the <link>"},
    {IN_ZONE(TWO_HOSTS LINK("wire", "") "\n" ROUTE("a", "b", "wirr")), 4, "did you mean 'wire'"},
    {IN_ZONE(TWO_HOSTS LINK("l", "") ROUTE("a", "c", "l")), 3, "dst=\"c\" names no host"},
    {IN_ZONE(TWO_HOSTS LINK("l", "") ROUTE("a", "b", "l") "\n" ROUTE("b", "a", "l")), 4,
     "line 3 already has a route"},
    {IN_ZONE(TWO_HOSTS "<route src='a' dst='b'/>"), 3, "no link"},
    {IN_ZONE(TWO_HOSTS LINK("l", "sharing_policy='SPLITDUPLEX'") ROUTE("a", "b", "l")), 3,
     "add direction"},
    {IN_ZONE(TWO_CLUSTERS ZONE_ROUTE("n_router")), 4, "did you mean 'nn_router'"},
    {IN_ZONE(TWO_CLUSTERS ZONE_ROUTE("m0")), 4, "not a host or a router of 'n'"},
    {WITH_BODY(ZONE("z", "Floyd", HOST("a") LINK("l", "") ROUTE("a", "a", "l"))), 3,
     "symmetrical=\"NO\""},
    {WITH_BODY(ZONE("z", "Dijkstra", HOST("a") LINK("l", "") ROUTE("a", "a", "l"))), 3,
     "there twice"},
    {IN_ZONE(TWO_HOSTS LINK("l", "") BYPASS "\n" BYPASS), 4, "line 3 already has a route"},
    {IN_ZONE(TWO_CLUSTERS
             "<zoneRoute src='m' dst='m' gw_src='m0' gw_dst='m0'><link_ctn id='l'/></zoneRoute>"),
     3, "'m0' to itself"},
    {IN_ZONE(HOST("a") LINK("l", "")
                 TRACE("9", "0 1") "<trace_connect kind='LATENCY' trace='t' element='l'/>"),
     3, "the link's latency_file"},
    {IN_ZONE(HOST("a") HOST("b") TRACE("-1", "0 1") "<trace_connect trace='t' element='a'/>"
                                                    "<trace_connect trace='t' element='b'/>"),
     3, "give 'b' a trace of its own"},
    {IN_ZONE(HOST("a") TRACE("-1", "0 1") "<trace id='t' periodicity='1' file='f'/>"), 3,
     "already taken"},
    {WITH_BODY(ZONE("z", "Cluster",
                    HOST("a") "<backbone id='b' bandwidth='1Bps' latency='0'/>"
                              "<backbone id='c' bandwidth='1Bps' latency='0'/>")),
     3, "only one <backbone>"},
    {WITH_BODY(CLUSTER("0-3", "sharing_policy='FATPIPE'")), 3, "for SHARED"},
    {IN_ZONE(HOST("a") TRACE("2", "0 1\n5 1")), 3, "before its last event"},
    {IN_ZONE(HOST("a") TRACE("9", "0 1\nLOOPAFTER 2")), 3, "remove the periodicity"},
    {IN_ZONE(HOST("a") TRACE("-1", "0 1\nLOOPAFTER 0")), 3, "a period of 0"},
    {IN_ZONE(HOST("a") TRACE("-1", "0 1\n1 0,5")), 4, "'1 0,5' is not an event"},
    {IN_ZONE(HOST("a") TRACE("-1", "STOCHASTIC\n0 1")), 4, "DET 1.5 UNIF"},
    {IN_ZONE(HOST("a") TRACE("-1", "DET 0 NORM 1")), 3, "is not an event"},
    {IN_ZONE(TWO_CLUSTERS VIA("n_link_7_UP")), 3, "names no link"},
    {IN_ZONE(PROP("collsim/node-overhead", "fast") HOST("a")), 3, "in collsim/node-overhead"},
    {IN_ZONE(PROP("collsim/node-overhead", "0") PROP("collsim/node-time", "1e-6") HOST("a")), 3,
     "has both"},
    {IN_ZONE(TWO_CLUSTERS VIA("n_link_3_loopback")), 3, "names no link"},
    {IN_ZONE(TWO_CLUSTERS VIA("n_link_3")), 3, "add direction"},
    {WITH_BODY(
         ZONE("z", "Cluster",
              HOST("a") "<backbone id='b' bandwidth='1Bps' latency='0'/>" ROUTE("a", "a", "b"))),
     3, "write a <link> instead"},
    {WITH_BODY(ZONE("z", "Cluster", CABINET ROUTE("n0", "n0", "l"))), 3, "write a <host> instead"},
    {WITH_BODY(ZONE("z", "Cluster", CABINET "<host_link id='n0' up='l' down='l'/>")), 3,
     "<cabinet>"},
    {WITH_BODY(ZONE("z", "Cluster",
                    HOST("a") "\n" HOST("b") LINK("l", "") "<host_link id='a' up='l' down='l'/>")),
     4, "'b' has no <host_link>"},
    {WITH_BODY(ZONE("z", "Cluster", HOST("a") CABINET)), 3, "'a' has no <host_link>"},
    {BEHIND_GATEWAY("Full", HOST("a") ROUTER), 4, "'a' has no route to 'g'"},
    {BEHIND_GATEWAY("Floyd", HOST("a") ROUTER), 4, "'a' has no route to 'g'"},
    {BEHIND_GATEWAY("Full", TWO_HOSTS HOST("g") ROUTE("a", "g", "l")), 4,
     "'b' has no route to 'g'"},
    {BEHIND_GATEWAY("Full", ZONE("v", "Full", HOST("a")) ZONE("w", "Full", HOST("g"))), 4,
     "'v' has no route to 'w'"},
    {IN_ZONE(HOST("a") "<trace_connect trace='t' element='a'/>"), 3, "names no trace"},
    {IN_ZONE(HOST("a") "<trace id='t' periodicity='9'>\n2 1\n1 1\n</trace>"), 5, "sort the events"},
    {IN_ZONE("<host id='a' speed='1f' speed_file='absent.txt'/>"), 3, "is missing"},

    {WITH_SETTINGS(PROP("smpi/lat-facter", "0:1")), 2, "did you mean 'smpi/lat-factor'"},
    {WITH_SETTINGS(PROP("network/crosstraffic", "maybe")), 2, "one of yes, no"},
    {WITH_SETTINGS(PROP("smpi/send-is-detached-thresh", "64KiB")), 2, "without a unit"},
    {WITH_SETTINGS(PROP("maxmin/concurrency-limit", "0")), 2, "-1 for no limit"},
    {IN_ZONE(PROP("collsim/copy-rate", "0:1e9:2") HOST("a")), 3, "more than one value"},
    {WITH_SETTINGS(PROP("smpi/async-small-thresh", "70000")), 2, "(70000) is above"},
    {WITH_SETTINGS(PROP("smpi/bw-factor", "0:1;100")), 2, "'100' in smpi/bw-factor has no value"},
    {WITH_SETTINGS(PROP("smpi/bw-factor", "0:0")), 2, "not above 0"},
    {WITH_SETTINGS(PROP("smpi/bw-factor", "0:0,9")), 2, "not a number"},
    {WITH_SETTINGS(PROP("smpi/lat-factor", "0:1;64K:2")), 2, "no size"},
    {WITH_SETTINGS(PROP("smpi/lat-factor", "0:1;0:2")), 2, "two ranges"},
    {WITH_SETTINGS(PROP("smpi/os", "")), 2, "is empty"},
    {WITH_SETTINGS(PROP("collsim/copy-rate", "1e9")), 2, "outermost <zone>"},
    {IN_ZONE(PROP("collsim/reduce_rate", "1") HOST("a")), 3, "did you mean 'collsim/reduce-rate'"},
    {IN_ZONE(PROP("collsim/reduce-rate", "5GBps") HOST("a")), 3, "bytes per second"},
    {IN_ZONE(PROP("collsim/reduce-rate", "-1") HOST("a")), 3, "not 0 or more"},
    {IN_ZONE(PROP("collsim/torus", "2,2") HOST("a")), 3, "describes 4 hosts"},
    {IN_ZONE(ZONE("y", "Full", PROP("collsim/copy-rate", "1") HOST("a"))), 3, "whole platform"},
};

Test(mistakes, name_their_line_and_cause)
{
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(platform) p = platform_parse(mistakes[i].xml, "p.xml", &error);
        g_autofree char *place = mistakes[i].line ? g_strdup_printf("p.xml:%d: ", mistakes[i].line)
                                                  : g_strdup("p.xml: ");

        cr_assert(!p && error, "accepted: %s", mistakes[i].xml);
        cr_expect(error->code == FAULT_INPUT && g_str_has_prefix(error->message, place) &&
                      strstr(error->message, mistakes[i].words),
                  "wanted %s...%s, got %s", place, mistakes[i].words, error->message);
    }
}

Test(mistakes, in_a_damaged_file_never_crash)
{
    const char *whole = PLATFORM(PROP("smpi/os", "0:1us:0"),
                                 ZONE("z", "Full", TWO_CLUSTERS ZONE_ROUTE("nn_router")));
    const char noise[] = "<>/'\"=&;:,-0 \na![?";
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int length = (int)strlen(whole);

    for (int trial = 0; trial < 4 * length; trial++) {
        g_autofree char *text = g_strndup(whole, trial);
        g_autoptr(GError) error = NULL;

        if (trial >= length)
            text[trial % length] = noise[g_rand_int_range(random, 0, sizeof noise - 1)];
        g_autoptr(platform) p = platform_parse(text, "p.xml", &error);
        cr_assert_neq(p != NULL, error != NULL, "%s", text);
    }
}
