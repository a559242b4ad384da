/* Conversions between the sizes of blocks, their offsets, and the gaps between them. A negative
 * size, or a result that an int cannot hold, is MPI_ERR_COUNT. */
#ifndef COLLSIM_OFFSETS_H
#define COLLSIM_OFFSETS_H

#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* Writes the n + 1 offsets of `n` blocks that lie back to back: first 0, and last their total. */
int collsim_sizes_to_offsets(int n, const int sizes[], int offsets[]);

/* Writes, for each of `n` blocks, how many slots are skipped between the end of the block before
 * it, or 0, and its offset. Blocks out of order give negative numbers. */
int collsim_offsets_to_skipped(int n, const int sizes[], const int offsets[], int skipped[]);

/* A root that stands for all ranks. */
#define COLLSIM_EVERY_RANK (-1)

/* Not collective. On the root, and only if `displacements` is NULL, makes the offsets of one block
 * for each rank, for free(). Otherwise gives NULL, and does not read `sizes`. */
int collsim_make_offsets(MPI_Comm comm, const int sizes[], const int displacements[], int root,
                         int **offsets);

/* Likewise makes the skipped slots, but only if `displacements` is given. */
int collsim_make_skipped(MPI_Comm comm, const int sizes[], const int displacements[], int root,
                         int **skipped);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
