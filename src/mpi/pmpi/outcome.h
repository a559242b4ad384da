/* How a simulation tells `collsim run` what happened: it appends lines to the file that this
 * variable names. Fields are separated by tabs.
 *
 *   time     total    SECONDS                              all ranks have reached MPI_Finalize
 *   time     busiest  SECONDS                              the longest that a rank has computed
 *   time     PART     SECONDS                              of all ranks; see time_split.h
 *   served   ROUTINE  COLLECTIVE  ALGORITHM  CALLS  REFUSAL
 *   failure  TEXT                                          a line of the reason
 */
#ifndef MPI_PMPI_OUTCOME_H
#define MPI_PMPI_OUTCOME_H

#define OUTCOME_VARIABLE "COLLSIM_INTERNAL_OUTCOME"

/* Set if no host in use has a profile. */
#define STEADY_VARIABLE "COLLSIM_INTERNAL_STEADY"

/* Which computation counts: none, declared or measured. And the cores that a rank asks for. */
#define COMPUTATION_VARIABLE "COLLSIM_INTERNAL_COMPUTATION"
#define THREADS_VARIABLE "COLLSIM_INTERNAL_THREADS"

/* This machine's speed in flop/s, if measured time is to be scaled by it. */
#define OWN_SPEED_VARIABLE "COLLSIM_INTERNAL_OWN_SPEED"

/* Set if SimGrid runs each rank on a thread of its own. */
#define OWN_THREADS_VARIABLE "COLLSIM_INTERNAL_OWN_THREADS"

/* In a trace that has measured computation. */
#define MEASURED_CPU_NOTE "the computation includes measured CPU time"

/* What a program from `collsim cc` is linked to, and what `collsim record` preloads. */
#define SMPI_INTERPOSER "libcollsim-pmpi-smpi.so"
#define MPI_INTERPOSER "libcollsim-pmpi-mpi.so"

#endif
