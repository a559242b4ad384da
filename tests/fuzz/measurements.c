/* The output of benchmarks, and CSV. */
#include "calibrate/measurements.h"
#include "fuzz.h"

bool fuzz(const fuzz_input *input, GError **error)
{
    measurements m = {0};

    if (!measurements_read(&m, input->path, PROBE_NEAR, error))
        return false;
    measurements_settle(&m);
    return true;
}
