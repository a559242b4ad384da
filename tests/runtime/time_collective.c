/* Times one collective of the library on real data, under plain smpirun:
 *
 *   smpirun ... time-collective.so COLLECTIVE ALGORITHM BYTES [ROOT]
 *
 * Prints the seconds from a common start to the last rank's finish.
 */
#include <collsim/collsim.h>

#include "base/words.h"
#include "measure/workload.h"
#include "schedule/collective.h"

#include <math.h>
#include <simgrid/actor.h>
#include <simgrid/engine.h>
#include <stdio.h>
#include <string.h>

/* In simulated seconds, from the start until ranks may compare their times. */
#define QUIET_PERIOD 1e5

static bool job_read(workload *j, int argc, char **argv)
{
    collsim_collective collective;
    int64_t bytes, root = 0;

    return argc >= 4 && argc <= 5 &&
           collective_parse(argv[1], strlen(argv[1]), &collective, NULL) &&
           size_parse(argv[3], strlen(argv[3]), &bytes) &&
           (argc == 4 || size_parse(argv[4], strlen(argv[4]), &root)) &&
           workload_open(j, collective, bytes, (int)root);
}

/* Returns an error's description, or NULL. */
static const char *measure(const workload *j, const char *algorithm, double *seconds)
{
    char list[300];
    snprintf(list, sizeof list, "%s=%s", collective_name(j->collective), algorithm);
    if (collsim_use(MPI_COMM_WORLD, list) != MPI_SUCCESS)
        return collsim_last_error()->description;

    double start = ceil(simgrid_get_clock()) + 1;
    MPI_Allreduce(MPI_IN_PLACE, &start, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    if (simgrid_get_clock() > start)
        return "the ranks missed their common start";
    sg_actor_sleep_until(start);
    if (workload_run(j) != MPI_SUCCESS)
        return collsim_last_error()->description;

    double own = simgrid_get_clock() - start;
    sg_actor_sleep_until(start + QUIET_PERIOD);
    MPI_Allreduce(&own, seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return *seconds < QUIET_PERIOD ? NULL : "the collective outlasted the quiet period";
}

int main(int argc, char **argv)
{
    const char *fault = "usage: time-collective.so COLLECTIVE ALGORITHM BYTES [ROOT]";
    workload j = {0};
    double seconds = 0;
    int rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (job_read(&j, argc, argv))
        fault = measure(&j, argv[2], &seconds);
    if (rank == 0 && fault)
        fprintf(stderr, "%s\n", fault);
    else if (rank == 0)
        printf("%.12e\n", seconds);
    workload_close(&j);
    MPI_Finalize();
    return fault != NULL;
}
