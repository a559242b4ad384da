#include "calibrate/measurements.h"

#include <criterion/criterion.h>
#include <glib/gstdio.h>

static triad_list triads_in(const char *text)
{
    g_autofree char *path = NULL;
    measurements m = {0};

    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    g_file_set_contents(path, text, -1, NULL);

    bool read = measurements_read(&m, path, PROBE_NEAR, NULL);
    g_remove(path);
    cr_assert(read);
    return m.triads;
}

static void expect_triad(triad found, double rate, int threads, int64_t bytes)
{
    cr_expect_float_eq(found.rate, rate, 1);
    cr_expect_eq(found.threads, threads);
    cr_expect_eq(found.bytes, bytes);
}

Test(triad, each_run_of_stream_has_its_own_figures)
{
    triad_list runs = triads_in("This system uses 4 bytes per array element.\n"
                                "Array size = 800000000 (elements), Offset = 0 (elements)\n"
                                "Number of Threads requested = 64\n"
                                "Number of Threads counted = 32\n"
                                "Function    Best Rate MB/s  Avg time\n"
                                "Add:        90000.0     0.1\n"
                                "Triad:     120000.5     0.08\n"
                                " Array size =    2000000\n"
                                "Function     Rate (MB/s)  Avg time\n"
                                "Triad:      9000.2500      0.0053\n");

    cr_assert_eq(runs.count, 2);
    expect_triad(runs.at[0], 120000.5e6, 32, 9600000000);
    expect_triad(runs.at[1], 9000.25e6, 0, 48000000);
}

Test(triad, a_row_counts_all_its_ranks)
{
    triad_list runs =
        triads_in("experiment,ranks,ranks_per_node,bytes,seconds\ntriad,4,4,1000000,1e-4\n");

    cr_assert_eq(runs.count, 1);
    expect_triad(runs.at[0], 40e9, 4, 4000000);
}
