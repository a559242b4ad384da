/* What a log of nccl-tests says, test by test. Strings are interned, and NULL if it says nothing.
 */
#ifndef CALIBRATE_NCCL_LOG_H
#define CALIBRATE_NCCL_LOG_H

#include "calibrate/nccl_debug.h"
#include "calibrate/source.h"

#define NCCL_SETTINGS "nThreads?:? \\d+ nGpus"

typedef struct {
    int rank, group;
    const char *host, *device, *model;
} nccl_gpu;
PLAIN_LIST(nccl_gpu_list, nccl_gpu)

/* A printed number, and how far it may be from the true one. */
typedef struct {
    double value, error;
} rounded;

/* The out-of-place half of a row. */
typedef struct {
    int line;
    int64_t size;   /* of the larger buffer, in bytes */
    int64_t blocks; /* that the size is made of; 0 if the count does not tell */
    bool reduces, rooted;
    double seconds;
    rounded algbw, busbw;
    nccl_choice choice; /* by the tuning columns */
} nccl_row;
PLAIN_LIST(nccl_row_list, nccl_row)

typedef struct {
    int line;
    const char *program;  /* as "all_reduce", by its own word */
    const char *command;  /* the same, by a command line above it */
    nccl_request echoed;  /* by the job's script */
    int gpus_per_process; /* 0 if unknown */
    int iterations, aggregated;
    bool blocking;
    bool has_root_column;
    nccl_gpu_list gpus;
    bool abridged;                  /* someone has put dots for some of them */
    nccl_row_list rows;             /* those of some size whose time can be read */
    bool checked, checked_in_place; /* whether results were compared with the right ones */
    bool unchecked_in_place;        /* they were, but only out of place */
    int failed;                     /* the first line that reports wrong results, or 0 */
    nccl_debug debug;
} nccl_test;
PLAIN_LIST(nccl_test_list, nccl_test)

/* Tells the user of the rows that it leaves out. */
nccl_test_list nccl_tests(source *s);

#endif
