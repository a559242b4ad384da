/* MPICH has one gather and one gatherv. From 32 ranks on, the sends of its gatherv are synchronous,
 * which a schedule cannot express, so here short ones may finish sooner. */
#include "collsim/schedule.h"

COLLSIM_ALGORITHM(gather_mpich_default) = {
    .collective = COLLSIM_GATHER,
    .name = "mpich/default",
    .summary = "MPICH's own choice",
    .source = "MPICH 4.0, generic.json",
    .same_as = "mpich/binomial",
};

COLLSIM_ALGORITHM(gatherv_mpich_linear) = {
    .collective = COLLSIM_GATHERV,
    .name = "mpich/linear",
    .summary = "the root receives from all ranks at once",
    .source = "MPICH 4.0, gatherv_allcomm_linear.c",
    .same_as = "concurrent",
};

COLLSIM_ALGORITHM(gatherv_mpich_default) = {
    .collective = COLLSIM_GATHERV,
    .name = "mpich/default",
    .summary = "MPICH's own choice",
    .source = "MPICH 4.0, generic.json",
    .same_as = "mpich/linear",
};
