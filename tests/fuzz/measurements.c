/* The output of benchmarks, and CSV. */
#include "calibrate/measurements.h"
#include "fuzz.h"

bool fuzz(const fuzz_input *input, GError **error)
{
    measurements m = {0};

    return measurements_read(&m, input->path, PROBE_NEAR, error) && measurements_settle(&m, error);
}
