/* The output of benchmarks, and CSV. */
#include "calibrate/measurements.h"
#include "fuzz.h"

bool fuzz(const fuzz_input *input, GError **error)
{
    /* As if another file fitted the options, so that this one need not. */
    measurements m = {.job = {.ranks = 8, .ranks_per_node = 4, .matched = true}};

    return measurements_read(&m, input->path, PROBE_NEAR, error) && measurements_settle(&m, error);
}
