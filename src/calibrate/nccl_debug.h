/* What the NCCL library prints during one test, with NCCL_DEBUG=INFO. */
#ifndef CALIBRATE_NCCL_DEBUG_H
#define CALIBRATE_NCCL_DEBUG_H

#include "calibrate/measurements.h"

/* The algorithm and the protocol that NCCL says it chose, as "RING" and "LL128". */
typedef struct {
    const char *algorithm, *protocol; /* interned, or NULL */
} nccl_choice;

typedef struct {
    int64_t bytes;
    nccl_choice choice;
} tuned_size;
PLAIN_LIST(tuned_size_list, tuned_size)

/* Values of the environment, interned; NULL if not shown. */
typedef struct {
    const char *algorithm, *protocol; /* NCCL_ALGO and NCCL_PROTO */
} nccl_request;

/* A number is 0, and a string NULL, if no line tells it. Strings are interned. */
typedef struct {
    int version;
    const char *fork; /* "RCCL" or "MSCCL", which have algorithms of their own */
    int ranks, nodes;
    const char *called; /* the function, as "AllGather" */
    nccl_request request;
    tuned_size_list tuned;
    bool tuned_by_block; /* their bytes are one rank's block, rather than all blocks */
    int channels;
    bool channels_forced;
    const char *nic_host; /* the first to name a NIC, */
    uint64_t nics;        /* and a bit for each that it names */
    bool uses_nvlink, uses_host_memory, nvlink_joins_nodes;
    bool nvls_available, nvls_off, collnet_available;
} nccl_debug;

/* Takes a line without its start, which ends in "NCCL INFO ". */
void nccl_debug_read(nccl_debug *d, const char *host, const char *message);

/* Takes any line that may name the library and its version. */
void nccl_debug_read_version(nccl_debug *d, const char *line);

#endif
