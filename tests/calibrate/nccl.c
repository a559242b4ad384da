/* The reader of nccl-tests' logs, on logs that are printed here in its formats. */
#include "calibrate/measurements.h"
#include "schedule/collective.h"

#include <criterion/criterion.h>
#include <glib/gstdio.h>
#include <string.h>

#define SETTINGS                                                                                   \
    "# nThread 1 nGpus 1 minBytes 8 maxBytes 1048576 step: 2(factor) warmup iters: 5 iters: 50 "   \
    "agg iters: 1 validation: 1 graph: 0\n#\n# Using devices\n"
#define HALF_HEADING "     time   algbw   busbw #wrong"
#define HEADING                                                                                    \
    "#\n#                  out-of-place             in-place\n"                                    \
    "#   size   count   type   redop   root" HALF_HEADING HALF_HEADING "\n"                        \
    "#    (B)  (elements)   (us)  (GB/s)  (GB/s)   (us)  (GB/s)  (GB/s)\n"
#define FOOTER "# Out of bounds values : 0 OK\n# Avg bus bandwidth    : 9.5\n#\n"
#define INFO "n0:71:83 [0] NCCL INFO "

/* 8 MB in 100 µs, on 8 GPUs. */
#define ALLREDUCE_START "     8000000   2000000   float   sum   -1"
#define ALLREDUCE_HALF "    100.0   80.00  140.00      0"
#define ALLREDUCE ALLREDUCE_START ALLREDUCE_HALF "    125.0   64.00  112.00      0\n"
#define ALLGATHER "8000000 250000 float none -1 100.0 80.00 70.00 0 125.0 64.00 56.00 0\n"
#define ALLTOALL "8000000 250000 float none -1 100.0 80.00 70.00 0 125.0 64.00 56.00 N/A\n"
#define REDUCE_SCATTER "8000000 125000 double sum -1 100.0 80.00 70.00 0 125.0 64.00 56.00 0\n"
#define BCAST "8000000 4000000 half none 0 100.0 80.00 80.00 0 125.0 64.00 64.00 0\n"
#define REDUCE "8000000 8000000 int8 max 3 100.0 80.00 80.00 0 125.0 64.00 64.00 0\n"
#define SENDRECV "8000000 2000000 float sum -1 100.0 80.00 80.00 0 125.0 64.00 64.00 N/A\n"

/* The lines that list GPUs, from a digit for each that tells its node. */
static string gpus(const char *nodes)
{
    GString *text = g_string_new(NULL);

    for (int rank = 0; nodes[rank]; rank++)
        g_string_append_printf(text,
                               "#  Rank %2d Group  0 Pid %6d on         n%c device %2d [0x%02x] "
                               "NVIDIA H100 PCIe\n",
                               rank, 71 + rank, nodes[rank], rank, rank);
    return keep_block(g_string_free(text, FALSE));
}

static string log_on(const char *nodes, const char *debug, const char *rows)
{
    return keep_printf(SETTINGS "%s%s" HEADING "%s" FOOTER, gpus(nodes), debug, rows);
}

static string log_of(const char *debug, const char *rows)
{
    return log_on("00001111", debug, rows);
}

static string named(const char *program, const char *rows)
{
    return keep_printf(
        "# Collective test starting: %s_perf\n%s# Collective test concluded: %s_perf\n", program,
        log_of("", rows), program);
}

static string joined(const char *first, const char *second)
{
    return keep_printf("%s%s", first, second);
}

static string replaced(const char *text, const char *pattern, const char *by)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);

    cr_assert(g_regex_match(regex, text, 0, NULL), "%s", pattern);
    return keep_block(g_regex_replace(regex, text, -1, 0, by, 0, NULL));
}

/* Reads the text as a file called a.log. Returns the error, or NULL. */
static string read_into(measurements *m, const char *text)
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(folder, "a.log", NULL);
    g_autoptr(GError) error = NULL;

    g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL);

    bool read = measurements_read(m, path, PROBE_NEAR, &error) && measurements_settle(m, &error);
    g_remove(path);
    g_rmdir(folder);
    return read ? NULL : keep_string(error->message);
}

static string describe(const timing *t)
{
    return keep_printf("%s %s %d/%d %" G_GINT64_FORMAT " %.4g%s",
                       t->pattern.kind ? "pattern" : collective_name(t->collective), t->label,
                       t->ranks, t->ranks_per_node, t->bytes, t->seconds * 1e6,
                       t->maybe_in_switch ? " switch?" : "");
}

static measurements expect_with(measurements m, const char *text, const char *expected)
{
    string error = read_into(&m, text);
    string_list found = {0};

    cr_expect_null(error, "%s, for\n%s", error, text);
    FOR_EACH (t, m.timings)
        APPEND(found, describe(t));
    cr_expect_str_eq(join_strings(found, "; "), expected, "got %s, not %s, for\n%s",
                     join_strings(found, "; "), expected, text);
    return m;
}

static measurements expect(const char *text, const char *expected)
{
    return expect_with((measurements){0}, text, expected);
}

static void refuse_with(measurements m, const char *text, const char *pattern)
{
    string error = read_into(&m, text);

    cr_expect(error && g_regex_match_simple(pattern, error, 0, 0), "got '%s', not '%s', for\n%s",
              error ? error : "no error", pattern, text);
}

static void refuse(const char *text, const char *pattern)
{
    refuse_with((measurements){0}, text, pattern);
}

static measurements with_algorithm(const char *option)
{
    measurements m = {0};

    stated_add(&m.job.algorithms, option);
    return m;
}

static measurements with_collective(const char *option)
{
    measurements m = {0};

    stated_add(&m.job.collectives, option);
    return m;
}

static bool has_note(measurements m, const char *part)
{
    return strstr(join_strings(m.notes, "\n"), part);
}

#define ALLREDUCE_BY(algorithm) "allreduce nccl/" algorithm " 8/4 8000000 100"
#define PLAIN ALLREDUCE_BY("default")

Test(nccl, a_row_is_the_mean_of_calls_out_of_place)
{
    measurements m = expect(log_of("", ALLREDUCE), PLAIN);

    cr_assert_eq(m.timings.count, 1);
    cr_expect(m.timings.at->mean);
    cr_expect_eq(m.timings.at->calls, 50);
    cr_expect_eq(m.timings.at->line, 16);
    cr_expect_eq(m.notes.count, 0);

    m = expect(log_of("# Blocking Enabled: wait for completion\n", ALLREDUCE), PLAIN);
    cr_expect_eq(m.timings.at->calls, 1);
}

Test(nccl, rows_tell_the_collective)
{
    expect(log_of("", REDUCE_SCATTER), "reduce_scatter nccl/default 8/4 1000000 100");
    expect(log_of("", BCAST), "bcast nccl/default 8/4 8000000 100");
    expect(log_of("", REDUCE), "reduce nccl/default 8/4 8000000 100");
    expect(log_of("", SENDRECV), "pattern sendrecv 8/4 8000000 100");
}

Test(nccl, on_two_gpus_only_the_check_tells_allreduce_from_sendrecv)
{
    expect(log_on("01", "", SENDRECV), "pattern sendrecv 2/1 8000000 100");
    expect(log_on("01", "", replaced(SENDRECV, "N/A", "0")),
           "allreduce nccl/default 2/1 8000000 100");
    refuse(log_on("01", "", replaced(SENDRECV, " 0 ", " N/A ")),
           "allreduce or sendrecv; give --collective");
}

Test(nccl, allgather_and_alltoall_must_be_named)
{
    const char *allgather = "allgather nccl/default 8/4 1000000 100";
    const char *alltoall = "alltoall nccl/default 8/4 1000000 100";
    string unnamed = log_of("", ALLGATHER);

    refuse(unnamed, "a.log:1: .*allgather or alltoall .*suggests allgather.*--collective");
    expect(named("all_gather", ALLGATHER), allgather);
    expect(named("alltoall", ALLTOALL), alltoall);
    expect(joined("+ srun ./build/all_gather_perf -b 8\n", unnamed), allgather);
    expect(log_of(INFO "AllGather: opCount 0 sendbuff 0x7f\n", ALLGATHER), allgather);
    expect_with(with_collective("all_gather"), unnamed, allgather);
    expect_with(with_collective("a.log=alltoall"), log_of("", ALLTOALL), alltoall);
    refuse(joined("for t in all_gather_perf alltoall_perf\n", unnamed), "--collective");
    refuse_with(with_collective("b.log=allgather"), unnamed, "--collective");
    refuse_with(with_collective("bcast"), log_of("", ALLREDUCE), "--collective bcast fits no log");

    measurements m =
        expect_with(with_collective("allgather"), joined(unnamed, log_of("", ALLTOALL)), allgather);
    cr_expect(has_note(m, "is alltoall, not allgather"));
}

Test(nccl, each_test_of_a_file_has_its_own_job)
{
    string three =
        joined(joined(named("broadcast", BCAST), named("hypercube", ALLGATHER)),
               log_on("00000000", INFO "NCCL_ALGO set by environment to Tree\n", ALLREDUCE));
    measurements m =
        expect(three, "bcast nccl/default 8/4 8000000 100; allreduce nccl/tree 8/8 8000000 100");

    cr_expect(has_note(m, "hypercube is not modelled"));
    cr_expect_eq(m.gpus.per_node, 8);
}

Test(nccl, types_and_operators_count_as_repeats)
{
    expect(log_of("", "0 0 float sum -1 0.35 0.00 0.00 0 0.34 0.00 0.00 0\n"
                      "2 1 half sum -1 20.0 0.00 0.00 0 20.0 0.00 0.00 0\n" ALLREDUCE
                      "8000000 4000000 bfloat16 avg -1 80.0 100.00 175.00 0 80.0 100.00 175.00 0\n"
                      "8000000 8000000 f8e4m3 mulsum -1 200.0 40.00 70.00 0 200.0 40.00 70.00 0\n"),
           PLAIN);
}

Test(nccl, launchers_labels_change_nothing)
{
    const char *labels[] = {
        " 0: ",
        "[1,0]<stdout>:",
        "[prterun-n0-9@1,0]<stdout>: ",
        "[pod/nccl-launcher-x7/main] ",
        "2025-03-01T10:00:07.123Z ",
        "Mar  1 10:00:07 n0 job[12]: ",
        "\033[0m",
    };
    string cut =
        log_of("", ALLREDUCE_START INFO "Connected all rings\n" INFO
                                        "Connected all trees\n" ALLREDUCE_HALF ALLREDUCE_HALF "\n");

    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++) {
        expect(replaced(log_of("", ALLREDUCE), "^", labels[i]), PLAIN);
        expect(replaced(cut, "^", labels[i]), PLAIN);
    }
    expect(replaced(cut, "\n", "\r\n"), PLAIN);
    expect(log_of("", ALLREDUCE_START "[1,0]<stdout>:" ALLREDUCE_HALF ALLREDUCE_HALF "\n"), PLAIN);
}

Test(nccl, a_message_may_land_anywhere_in_a_row_or_the_heading)
{
    const char *messages[] = {
        "n1:75:90 [0] NCCL INFO Connected all rings\n",
        "[2025-03-01 10:00:07] n1:75:90 [0] NCCL INFO Connected all rings\n",
    };
    string whole = log_of("", ALLREDUCE), row = strstr(whole, ALLREDUCE);
    string heading = strstr(whole, "#   size");

    for (size_t i = 0; i < G_N_ELEMENTS(messages); i++)
        for (string at = heading + 2; at < row + strlen(ALLREDUCE); at++)
            if (at >= row || at < strchr(heading, '\n'))
                expect(keep_printf("%.*s%s%s", (int)(at - whole), whole, messages[i], at), PLAIN);
    expect(log_of("", ALLREDUCE_START
                  "\nn0:71:83 [0] misc/ibvwrap.cc:94 NCCL WARN no device\n"
                  "[n1:00075] 7 more processes have sent help\n" ALLREDUCE_HALF ALLREDUCE_HALF
                  "\n"),
           PLAIN);
    expect(log_of("", INFO "Connected a" ALLREDUCE "ll rings\n"), PLAIN);

    /* A container's name may start with digits, which are no count of wrong results. */
    expect(replaced(log_of("", ALLREDUCE_START ALLREDUCE_HALF INFO "x\n" ALLREDUCE_HALF "\n"), "n0",
                    "31f0c2"),
           PLAIN);
}

static string with_columns(const char *names, const char *row)
{
    return keep_printf(SETTINGS "%s# size count type %s\n%s\n", gpus("00001111"), names, row);
}

Test(nccl, old_columns)
{
#define OLD "time algbw busbw error time algbw busbw error"
    expect(with_columns("redop " OLD, "8000000 2000000 float sum 100.0 80.00 140.00 5e-07 125.0 "
                                      "64.00 112.00 5e-07"),
           PLAIN);
    expect(with_columns("root " OLD, "8000000 2000000 float 0 10000 0.80 0.80 0e+00 10000 0.80 "
                                     "0.80 0e+00"),
           "bcast nccl/default 8/4 8000000 1e+04");
    expect(with_columns(OLD, "8000000 2000000 float 100.0 80.00 80.00 0e+00 125.0 64.00 64.00 N/A"),
           "pattern sendrecv 8/4 8000000 100");
    expect_with(with_collective("alltoall"), /* its redop is blank */
                with_columns("redop " OLD, "8000000 250000 float 100.0 80.00 70.00 0e+00 125.0 "
                                           "64.00 56.00 N/A"),
                "alltoall nccl/default 8/4 1000000 100");
    expect_with(with_collective("allgather"), /* its algbw lacked one block */
                with_columns(OLD, "8000000 250000 float 100.0 70.00 70.00 0e+00 12"),
                "allgather nccl/default 8/4 1000000 100");
}

Test(nccl, new_columns)
{
#define PER_ITERATION HALF_HEADING " #bitdiff i_min i_max i_p99 i_cv%"
#define SPREAD " 7 98.00 104.00 104.00 1.20"
    string timed = with_columns("redop root" PER_ITERATION PER_ITERATION " timestamp",
                                ALLREDUCE_START ALLREDUCE_HALF SPREAD ALLREDUCE_HALF SPREAD
                                " 2026-01-05 10:00:07");
    string tuned = with_columns("redop root" HALF_HEADING HALF_HEADING " algo proto nchannels",
                                ALLREDUCE_START ALLREDUCE_HALF ALLREDUCE_HALF " TREE LL128 16");

    expect(timed, PLAIN);
    refuse(replaced(timed, "0( 7 \\S+ \\S+ \\S+ \\S+ 2026)", "5\\1"), "data check");
    expect(tuned, ALLREDUCE_BY("tree:protocol=ll128"));
    refuse(replaced(tuned, "TREE LL128", "NVLS_TREE SIMPLE"), "NCCL_NVLS_ENABLE=0");
}

Test(nccl, algbw_gives_the_time_where_its_column_does_not)
{
    string queueing =
        replaced(replaced(log_of("", ALLREDUCE), " time", " cputime"), "100.0", "4.1");

    expect(queueing, PLAIN);
    refuse(replaced(queueing, "80.00  140.00", "0.08 0.14"), "without -C 1");
    expect(
        log_of("", "16000000000 4000000000 float sum -1 1.2e+07 1.28 2.24 0 1.2e+07 1.28 2.24 0\n"),
        "allreduce nccl/default 8/4 16000000000 1.25e+07");
}

Test(nccl, a_log_cut_short_keeps_its_whole_rows)
{
    string whole = log_of("", ALLREDUCE);
    string start = replaced(whole, "# Out of(.|\n)*", "");

    cr_expect(has_note(expect(joined(start, "16000000 4000000 float sum -1 19"), PLAIN),
                       "line 17 is cut short"));
    expect(joined(start, "16000000 4000000 float sum -1n0: Test NCCL failure common.cu:9\n"),
           PLAIN);
    refuse(log_of("", ""), "a.log:1: .*no row");
    refuse(joined(SETTINGS, ALLREDUCE), "a.log:4: the heading");
}

Test(nccl, ranks_without_their_list)
{
    string bare = log_on("", "", ALLREDUCE), bcast = log_on("", "", BCAST);
    measurements four = {.job.ranks_per_node = 4};

    refuse(bare, "its 8 GPUs shared a node; give --ranks-per-node");
    expect_with(four, bare, PLAIN);
    expect_with(four, log_on("000", "# ...\n", ALLREDUCE), PLAIN);
    expect(replaced(bare, "nGpus 1", "nGpus 8"), "allreduce nccl/default 8/8 8000000 100");
    expect(log_on("", INFO "comm 0x1 rank 0 nRanks 8 nNodes 2 localRanks 4\n", ALLREDUCE), PLAIN);
    refuse_with((measurements){.job.ranks_per_node = 3}, bare, "evenly");
    refuse(bcast, "give --ranks N and --ranks-per-node K");
    refuse(log_on("0000", "# ...\n", BCAST), "give --ranks N and --ranks-per-node K");
    expect_with((measurements){.job = {.ranks = 6, .ranks_per_node = 2}}, bcast,
                "bcast nccl/default 6/2 8000000 100");
    refuse_with((measurements){.job = {.ranks = 16, .ranks_per_node = 4}}, bare, "ran on 8 ranks");
}

Test(nccl, placements)
{
    string one_name =
        replaced(log_of("", ALLREDUCE), "n. device +\\d \\[\\w+]", "n device 0 [0x1]");

    refuse(log_on("00000111", "", ALLREDUCE), "unevenly over 2 nodes");
    expect(log_on("01010101", "", ALLREDUCE), PLAIN);
    refuse(log_on("01010101", "", SENDRECV), "consecutive");
    refuse(one_name, "--ranks-per-node");
    expect_with((measurements){.job.ranks_per_node = 4}, one_name, PLAIN);
    refuse(replaced(log_of("", ALLREDUCE), "Group  0(.*n1)", "Group  1\\1"), "NCCL_TESTS_SPLIT");
    refuse(log_on("0", "", replaced(ALLREDUCE, "140.00", "0.00")), "one GPU");
    refuse(log_on("0", "", BCAST), "one GPU");
}

Test(nccl, what_is_not_modelled_is_named)
{
    refuse(named("scatter", ALLGATHER), "scatter is not modelled");
    refuse(log_of("", replaced(ALLGATHER, "-1", "0")), "gather or scatter");
    refuse(log_of("", "8000000 250000 float -1 100.0 70.00 70.00 0 100.0 70.00 70.00 0\n"),
           "hypercube");
    refuse(replaced(log_of("", ALLREDUCE), "agg iters: 1", "agg iters: 4"), "without -m");
    refuse(log_of(INFO "Channel 00/0 : 3[3] -> 4[0] via P2P/MNNVL\n", ALLREDUCE), "between nodes");
    refuse(log_of(INFO "Connected 1 MSCCL algorithms\n", ALLREDUCE), "MSCCL.*--algorithm");
    refuse(log_of("RCCL version : 2.22.3-HEAD\n", ALLREDUCE), "RCCL");

    string amd = replaced(log_of("", ALLREDUCE), "NVIDIA H100 PCIe", "AMD Instinct MI250X");
    refuse(amd, "RCCL");
    expect_with(with_algorithm("nccl/ring"), amd, ALLREDUCE_BY("ring"));
}

Test(nccl, wrong_results_are_refused)
{
    string good = log_of("", ALLREDUCE), wrong = replaced(good, "112.00      0", "112.00 1.2e+06");

    refuse(wrong, "a.log:16: .*--allow-wrong");
    refuse(replaced(good, "0 OK", "2 FAILED"), "a.log:17: .*--allow-wrong");
    expect_with((measurements){.allow_wrong = true}, wrong, PLAIN);
    expect(replaced(good, "      0\\b", " N/A"), PLAIN);
}

#define ASKED(name, value) INFO "NCCL_" name " set by environment to " value "\n"

Test(nccl, the_environment_asks_for_an_algorithm)
{
    expect(log_of(ASKED("ALGO", "TREE") ASKED("PROTO", "Simple"), ALLREDUCE),
           ALLREDUCE_BY("tree:protocol=simple"));
    expect(log_of(ASKED("PROTO", "^LL,Simple"), ALLREDUCE), ALLREDUCE_BY("default:protocol=ll128"));
    expect(log_of("NCCL INFO NCCL_ALGO set by environment to Ring\n", ALLREDUCE),
           ALLREDUCE_BY("ring"));
    expect(log_of(ASKED("ALGO", "Ring,Tree"), ALLREDUCE), PLAIN);
    expect(log_of(ASKED("ALGO", "tree;allreduce:ring;broadcast:tree"), ALLREDUCE),
           ALLREDUCE_BY("ring"));
    expect(log_of(ASKED("ALGO", "Tree"), BCAST), "bcast nccl/default 8/4 8000000 100");
    expect(log_of(ASKED("MAX_NCHANNELS", "2.") INFO "2 coll channels, 2 p2p channels\n", ALLREDUCE),
           ALLREDUCE_BY("default:channels=2"));
    refuse(log_of(ASKED("ALGO", "PAT"), REDUCE_SCATTER), "PAT, which is not modelled");
}

Test(nccl, a_script_may_show_the_environment)
{
    string twice = joined(log_of("", ALLREDUCE), log_of("", ALLREDUCE));

    expect(joined("+ export NCCL_ALGO=Ring\n", twice), ALLREDUCE_BY("ring"));
    expect(joined("mpirun -x NCCL_ALGO=Ring all_reduce_perf\n", twice),
           PLAIN "; " ALLREDUCE_BY("ring"));
    expect(joined("#export NCCL_ALGO=Ring\nexport NCCL_PROTO=$p\n", twice), PLAIN);
}

Test(nccl, a_report_outweighs_a_request)
{
    expect(
        log_of(ASKED("ALGO", "Tree") INFO "8000000 Bytes -> Algo 1 proto 2 time 91.5\n", ALLREDUCE),
        ALLREDUCE_BY("ring:protocol=simple"));
    expect(
        log_of(
            INFO
            "ReduceScatter: 8000000 Bytes -> Algo RING proto SIMPLE channel{Lo..Hi}={0..7}\n" INFO
            "ReduceScatter: 1000000 Bytes -> Algo RING proto LL channel{Lo..Hi}={0..7}\n",
            REDUCE_SCATTER),
        "reduce_scatter nccl/ring:protocol=ll 8/4 1000000 100");
}

Test(nccl, the_option_is_for_all_files_or_for_one)
{
    string silent = log_of("", ALLREDUCE), tree = log_of(ASKED("ALGO", "Tree"), ALLREDUCE);

    expect_with(with_algorithm("nccl/ring:protocol=ll"), silent, ALLREDUCE_BY("ring:protocol=ll"));
    expect_with(with_algorithm("a.log=nccl/ring:protocol=ll"), tree,
                ALLREDUCE_BY("ring:protocol=ll"));
    expect_with(with_algorithm("nccl/tree"), joined(log_of("", BCAST), silent),
                "bcast nccl/default 8/4 8000000 100; " ALLREDUCE_BY("tree"));
    refuse_with(with_algorithm("nccl/ring"), tree, "FILE=NAME overrides");
    refuse_with(with_algorithm("ring"), silent, "start with nccl/");
    refuse_with(with_algorithm("b.log=nccl/ring"), silent, "b.log=nccl/ring fits no");
    refuse_with(with_algorithm("nccl/rign"), silent, "did you mean nccl/ring");
}

Test(nccl, a_file_is_not_confused_with_a_parameter)
{
    const char *cases[][3] = {
        {"chain:fanout=2:segment=8KiB", NULL, "chain:fanout=2:segment=8KiB"},
        {"runs/a.log=chain:fanout=2", "runs/a.log", "chain:fanout=2"},
        {"algo=ring.log=nccl/ring", "algo=ring.log", "nccl/ring"},
        {"10:30.log=nccl/ring:protocol=ll", "10:30.log", "nccl/ring:protocol=ll"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        stated_value found = *with_algorithm(cases[i][0]).job.algorithms.at;

        cr_expect_eq(g_strcmp0(found.file, cases[i][1]), 0, "%s", cases[i][0]);
        cr_expect_str_eq(found.value, cases[i][2]);
    }
}

Test(nccl, reduction_in_the_switch)
{
#define AVAILABLE INFO "NVLS multicast support is available on dev 0\n"
    cr_expect(
        has_note(expect(log_of(AVAILABLE, ALLREDUCE), PLAIN " switch?"), "NCCL_NVLS_ENABLE=0"));
    expect(log_of(AVAILABLE, BCAST), "bcast nccl/default 8/4 8000000 100");
    expect(log_of(AVAILABLE ASKED("ALGO", "^NVLS,NVLSTree"), ALLREDUCE), PLAIN);
    expect(
        log_of(AVAILABLE INFO "8 coll channels, 8 collnet channels, 0 nvls channels\n", ALLREDUCE),
        PLAIN);
    refuse(log_of(ASKED("ALGO", "NVLSTree"), ALLREDUCE), "in the switch.*NCCL_NVLS_ENABLE=0");
    refuse(log_of(ASKED("ALGO", "CollnetDirect"), ALLREDUCE), "NCCL_COLLNET_ENABLE=0");

    measurements m = expect(
        log_of(AVAILABLE INFO
               "AllReduce: 8000000 Bytes -> Algo TREE proto LL128 channel{Lo..Hi}={0..7}\n" INFO
               "AllReduce: 16000000 Bytes -> Algo NVLS proto SIMPLE channel{Lo..Hi}={0..7}\n",
               ALLREDUCE
               "16000000 4000000 float sum -1 100.0 160.00 280.00 0 100.0 160.00 280.00 0\n"),
        ALLREDUCE_BY("tree:protocol=ll128"));
    cr_expect(has_note(m, "NCCL ran NVLS"));
}

Test(nccl, what_logs_tell_of_the_machine)
{
    const char *debug =
        "NCCL version 2.8.4+cuda11.2\n" INFO "Channel 00/04 :    0   1   2\n" INFO
        "Channel 00/0 : 7[3] -> 0[0] [receive] via NET/AWS Libfabric/0/GDRDMA\n" INFO
        "Channel 01/0 : 3[3] -> 4[0] [send] via NET/AWS Libfabric/2(1)/GDRDMA\n" INFO
        "Channel 02/0 : 3[3] -> 4[0] [send] via NET/AWS Libfabric/2\n" INFO
        "Channel 00/0 : 0[0] -> 1[1] via P2P/IPC/read\n";
    measurements m = expect(log_of(debug, ALLREDUCE), PLAIN);

    cr_expect_str_eq(m.gpus.model, "NVIDIA H100 PCIe");
    cr_expect_eq(m.gpus.per_node, 4);
    cr_expect_eq(m.gpus.version, 20804);
    cr_expect_eq(m.gpus.channels, 4);
    cr_expect_eq(m.gpus.nics, 2);
    cr_expect_eq(m.gpus.nvlink, NVLINK_YES);
    refuse_with(m, replaced(log_of("", ALLREDUCE), "H100", "A100"), "A100 PCIe.*H100 PCIe");

    m = expect(log_on("00000000", replaced(debug, "P2P/IPC/read", "SHM/direct/direct"), ALLREDUCE),
               "allreduce nccl/default 8/8 8000000 100");
    cr_expect_eq(m.gpus.channels, 0);
    cr_expect_eq(m.gpus.nvlink, NVLINK_NO);
    cr_expect_eq(expect(log_of("", ALLREDUCE), PLAIN).gpus.nvlink, NVLINK_UNKNOWN);
}

Test(nccl, other_output_of_the_same_job)
{
    const char *osu = "# OSU MPI-CUDA Latency Test v7.0\n"
                      "# Send Buffer on DEVICE (D) and Receive Buffer on DEVICE (D)\n"
                      "# Size  Latency (us)\n8  4.0\n4096  6.0\n";
    string both = joined(osu, log_of("", ALLREDUCE));

    cr_expect_eq(expect(both, PLAIN).probes[PROBE_NEAR].count, 0);
    cr_expect_eq(expect_with((measurements){.on_gpus = true}, both, PLAIN).probes[PROBE_NEAR].count,
                 2);
    expect(joined("|  0  NVIDIA H100  On |\n0 1 2 3\n 8 41.5\n", log_of("", ALLREDUCE "12 34\n")),
           PLAIN);
}

static measurements read_outside(const char *name)
{
    const char *folder = g_getenv("COLLSIM_TEST_DATA");
    g_autoptr(GError) error = NULL;
    measurements m = {0};

    if (!folder)
        cr_skip_test("no outside data; set COLLSIM_TEST_DATA");
    cr_assert(
        measurements_read(&m, keep_printf("%s/nccl/%s.log", folder, name), PROBE_NEAR, &error),
        "%s", error->message);
    return m;
}

Test(nccl, real_logs)
{
    measurements m = read_outside("abci-a100/allreduce-02-nodes");

    cr_assert_eq(m.timings.count, 24);
    cr_expect_str_eq(describe(m.timings.at), "allreduce nccl/default 16/8 4 33.5");
    cr_expect_eq(m.gpus.nvlink, NVLINK_YES);

    m = read_outside("abci-a100/bcast-02-nodes");
    cr_expect_str_eq(describe(m.timings.at), "bcast nccl/default 16/8 4 7.79");
    cr_expect_eq(m.timings.at->calls, 100);

    m = read_outside("frontera/tree-4-nodes");
    cr_assert_eq(m.timings.count, 13);
    cr_expect_str_eq(describe(m.timings.at),
                     "allreduce nccl/tree:protocol=simple 16/4 65536 184.8");
    cr_expect(m.gpus.version == 22005 && m.gpus.channels == 2 && m.gpus.nics == 1 &&
              m.gpus.nvlink == NVLINK_NO);

    m = read_outside("h100/nccl_N10_G1");
    string_list firsts = {0};
    FOR_EACH (t, m.timings)
        if (t == m.timings.at || t->bytes < t[-1].bytes)
            APPEND(firsts, describe(t));
    cr_expect_str_eq(join_strings(firsts, "; "), "allreduce nccl/default 10/1 33554432 1405; "
                                                 "allgather nccl/default 10/1 3355440 721.9; "
                                                 "reduce_scatter nccl/default 10/1 3355440 710.7; "
                                                 "alltoall nccl/default 10/1 3355440 792.6; "
                                                 "pattern sendrecv 10/1 33554432 1401");
    cr_expect_eq(m.gpus.version, 22902);
    cr_expect_eq(m.notes.count, 0);
}
