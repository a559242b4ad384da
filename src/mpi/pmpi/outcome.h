/* How a simulation tells `collsim run` what happened: it appends lines to the file that this
 * variable names. Fields are separated by tabs.
 *
 *   seconds  TIME                                          all ranks have reached MPI_Finalize
 *   served   ROUTINE  COLLECTIVE  ALGORITHM  CALLS  REFUSAL
 *   failure  TEXT                                          a line of the reason
 */
#ifndef MPI_PMPI_OUTCOME_H
#define MPI_PMPI_OUTCOME_H

#define OUTCOME_VARIABLE "COLLSIM_INTERNAL_OUTCOME"

/* Set if no host in use has a profile. */
#define STEADY_VARIABLE "COLLSIM_INTERNAL_STEADY"

/* What a program from `collsim cc` is linked to, and what `collsim record` preloads. */
#define SMPI_INTERPOSER "libcollsim-pmpi-smpi.so"
#define MPI_INTERPOSER "libcollsim-pmpi-mpi.so"

#endif
