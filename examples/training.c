/* Data-parallel training. Each layer's gradient is summed over the ranks while the next is being
 * computed. The model is a toy: every weight is drawn to its rank's number, so to their mean.
 *
 *   training [STEPS [WEIGHTS]]      the first layer has WEIGHTS, and each next one 4 times as many
 */
#include "work.h"

#include <stdio.h>

enum {
    LAYERS = 4,
    BATCH = 16 /* samples on each rank */
};

static void compute_gradient(const float *weights, float *gradient, int count, int rank)
{
    for (int i = 0; i < count; i++)
        gradient[i] = weights[i] - (float)rank;
    declare_flops(4.0 * BATCH * count);
}

int main(int argc, char **argv)
{
    int rank, size, starts[LAYERS + 1] = {0};

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    int steps = argument(argc, argv, 1, 5), smallest = argument(argc, argv, 2, 2048);
    for (int layer = 0; layer < LAYERS; layer++)
        starts[layer + 1] = starts[layer] + (smallest << 2 * layer);

    int count = starts[LAYERS];
    float *weights = calloc(2 * (size_t)count, sizeof *weights), *gradient = weights + count;
    MPI_Request requests[LAYERS];

    MPI_Bcast(weights, count, MPI_FLOAT, 0, MPI_COMM_WORLD);
    for (int step = 0; step < steps; step++) {
        declare_flops(2.0 * BATCH * count); /* the forward pass */
        for (int layer = LAYERS - 1; layer >= 0; layer--) {
            int first = starts[layer], length = starts[layer + 1] - first;

            compute_gradient(weights + first, gradient + first, length, rank);
            MPI_Iallreduce(MPI_IN_PLACE, gradient + first, length, MPI_FLOAT, MPI_SUM,
                           MPI_COMM_WORLD, &requests[layer]);
        }
        MPI_Waitall(LAYERS, requests, MPI_STATUSES_IGNORE);
        for (int i = 0; i < count; i++)
            weights[i] -= 0.9F * gradient[i] / (float)size;
        declare_flops(2.0 * count);
    }
    if (rank == 0)
        printf("last weight: %.3f\n", weights[count - 1]);
    free(weights);
    MPI_Finalize();
    return 0;
}
