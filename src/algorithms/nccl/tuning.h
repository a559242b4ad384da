/* NCCL's tuning model. Its figures serve to choose, as they do in NCCL; the platform's then give
 * the time. */
#ifndef ALGORITHMS_NCCL_TUNING_H
#define ALGORITHMS_NCCL_TUNING_H

#include "algorithms/nccl/nccl.h"

typedef enum {
    NCCL_RING,
    NCCL_TREE
} nccl_pattern;

/* All the channels that NCCL sets up for these ranks. */
int nccl_all_channels(const collsim_call *call);

/* Whether NCCL may choose a protocol by itself. */
bool nccl_allows(const collsim_call *call, collsim_protocol protocol);

/* The bytes of data in one of the 8 slots of a connection. */
int64_t nccl_slot_bytes(collsim_protocol protocol);

/* The pattern for an allreduce, under the call's parameter `protocol`. */
nccl_pattern nccl_choose_pattern(const collsim_call *call);

/* Sets the protocol and the channels, where they are 0. */
void nccl_settle_choices(const collsim_call *call, nccl_pattern pattern, int64_t *parameters);

#endif
