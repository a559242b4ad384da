/* What was timed on a real machine, from the files that benchmarks and people write. */
#ifndef CALIBRATE_MEASUREMENTS_H
#define CALIBRATE_MEASUREMENTS_H

#include "base/error.h"
#include "base/record.h"
#include "calibrate/stated_value.h"
#include "model/kernel_cost.h"
#include "schedule/pattern.h"

/* Timings of one or two ranks, by size. */
typedef enum {
    PROBE_NEAR,      /* one way, between neighbouring nodes */
    PROBE_FAR,       /* one way, between the farthest nodes */
    PROBE_INSIDE,    /* one way, inside a node */
    PROBE_STREAM,    /* per message, with STREAM_WINDOW of them under way */
    PROBE_SEND,      /* in MPI_Send */
    PROBE_ISEND,     /* in MPI_Isend */
    PROBE_RECV,      /* in MPI_Recv, long after the send began */
    PROBE_LATE_SEND, /* in MPI_Send, to a receiver that is several round trips late */
    PROBE_REDUCE,
    PROBE_COPY,
    PROBES
} probe;

enum {
    SMALL_MESSAGE = 4 << 10,    /* up to which the latency decides a time */
    SHOWS_BANDWIDTH = 32 << 10, /* below which a message may reach a third of the bandwidth */
    LARGE_MESSAGE = 256 << 10,  /* from which the bandwidth decides a time */
    STREAM_WINDOW = 64,         /* as in osu_bw */
    MEASURED_ELEMENT = 4        /* bytes: benchmarks reduce floats or 32-bit integers */
};

typedef struct {
    int64_t bytes;
    double seconds;
} sample;
PLAIN_LIST(sample_list, sample)

/* What the simulator can run: one call of a collective, or else a pattern of traffic. */
typedef struct {
    traffic_pattern pattern; /* PATTERN_NONE for a collective */
    collsim_collective collective;
    bool block_form;   /* MPI_Reduce_scatter_block */
    const char *label; /* the algorithm as the file spells it, or the pattern's name */
    choice choice;
    int ranks, ranks_per_node;
    int64_t bytes;
    double seconds;       /* of the whole call, window or round trip, */
    bool mean;            /* as the mean over the ranks, rather than the slowest rank's */
    int calls;            /* that nccl-tests queued back to back, and took the mean of; or 0 */
    bool maybe_in_switch; /* NVLS or CollNet was available to the call */
    const char *file;
    int line;
} timing;
PLAIN_LIST(timing_list, timing)

/* One run of STREAM's Triad, a[i] = b[i] + q * c[i], on one node. */
typedef struct {
    double rate;   /* bytes per second, counting two reads and a write as STREAM does */
    int threads;   /* or ranks, that ran at once; 0 if the file does not say */
    int64_t bytes; /* in the arrays of all of them; 0 if the file does not say */
    const char *file;
} triad;
PLAIN_LIST(triad_list, triad)

/* One call of dgemm, by each of so many ranks of a node at once. */
typedef struct {
    dgemm_shape shape;
    int ranks;
    double seconds;
} dgemm_timing;
PLAIN_LIST(dgemm_timing_list, dgemm_timing)

/* What the user says of the benchmarks whose output does not say it; 0 or NULL where nothing. */
typedef struct {
    int ranks, ranks_per_node;
    stated_value_list algorithms, collectives;
    bool matched;    /* some file agrees with those counts */
    string mismatch; /* the first that does not, or NULL */
} stated_job;

/* What logs of nccl-tests tell of the machine; 0 or NULL where nothing. Each count is the largest
 * in any log. */
typedef struct {
    const char *model; /* as printed, such as "NVIDIA H100 80GB HBM3" */
    int per_node;
    int version;  /* NCCL's: 22005 for 2.20.5, and 20804 for 2.8.4 */
    int channels; /* of collectives on several nodes */
    int nics;     /* of one node, that channels use */
    enum {
        NVLINK_UNKNOWN,
        NVLINK_NO,
        NVLINK_YES
    } nvlink;
} gpu_evidence;

/* Start with a zeroed one. */
typedef struct {
    char *columns;          /* from the user: a heading for tables without a clear one, or NULL */
    gboolean between_nodes; /* from the user: even the quickest ping-pongs crossed the network */
    gboolean allow_wrong;   /* from the user: use tests of NCCL that failed their data check */
    bool on_gpus;           /* the machine has GPUs, so MPI's benchmarks on their memory are read */
    stated_job job;
    string left_out; /* why a file gave nothing, though that was no error; or NULL */
    sample_list probes[PROBES];
    timing_list timings;
    triad_list triads;
    dgemm_timing_list dgemms;
    gpu_evidence gpus;
    string_list notes; /* for the user: how the files were understood */
} measurements;

/* Adds a file of any known kind. A ping-pong that does not say where it ran counts as `path_kind`:
 * PROBE_NEAR, PROBE_FAR or PROBE_INSIDE. */
bool measurements_read(measurements *m, const char *path, probe path_kind, GError **error);

/* Once all files are read: sorts the samples by size, and replaces repeated samples and timings by
 * their median. Fails if the ping-pongs cannot be of one route, or the options fit no file. */
bool measurements_settle(measurements *m, GError **error);

/* A large size that takes hardly less time than the last, which is many times larger; or NULL.
 * Rates level off like that, and times cannot. */
const sample *level_from(sample_list samples);

bool is_of_nccl(const timing *t);

/* Broadcasts and reductions that are queued back to back overlap, and so seem faster than one. */
bool overlaps_next_call(const timing *t);

/* Whether some timing is of a collective, rather than a pattern. */
bool has_collectives(const measurements *m);

const char *probe_name(probe kind);

/* Of values in any order, which it sorts; interpolated. 0 if there are none. */
double quantile(double_list values, double share);

static inline const sample *last_sample(sample_list samples)
{
    return &samples.at[samples.count - 1];
}

#endif
