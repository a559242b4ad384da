#include "cli/measurement_options.h"

#include "cli/series.h"
#include "cli/values.h"

bool read_job_options(stated_job *job, const char *ranks, int64_t ranks_per_node, GError **error)
{
    int64_t count = 0;

    if (!option_integer(ranks, "--ranks", 2, MAX_RANKS, &count, error))
        return false;
    job->ranks = (int)count;
    job->ranks_per_node = (int)ranks_per_node;
    return !count || ranks_per_node <= count ||
           fault_set(error, FAULT_INPUT, "--ranks-per-node cannot be more than --ranks");
}
