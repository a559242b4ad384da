/* The traffic of point-to-point benchmarks, as schedules. They are in no catalogue. */
#ifndef SCHEDULE_PATTERN_H
#define SCHEDULE_PATTERN_H

#include "schedule/schedule.h"

/* In those of pairs, rank i of the lower half has rank i of the upper half as its peer. */
typedef enum {
    PATTERN_NONE,
    PATTERN_PINGPONG,      /* each pair makes one round trip */
    PATTERN_STREAM,        /* in each pair, a window of messages and then an empty answer */
    PATTERN_BIDIRECTIONAL, /* in each pair, a window of messages each way at once */
    PATTERN_FAN_OUT,       /* rank 0 sends a window to every other rank, and each answers */
    PATTERN_SENDRECV,      /* each rank sends to the next, and receives from the one before */
    PATTERNS
} pattern_kind;

const char *pattern_name(pattern_kind kind);

typedef struct {
    pattern_kind kind;
    int window; /* messages to one peer that are under way at once; 1 in a ping-pong or sendrecv */
} traffic_pattern;

/* The messages that follow one another: benchmarks divide a pattern's time by this. */
double pattern_length(traffic_pattern p, int ranks);

/* The messages of all ranks, with the answers. */
double pattern_messages(traffic_pattern p, int ranks);

/* One rank's part. As in OSU's benchmarks, all its messages use the same two buffers. */
collsim_schedule *pattern_schedule(traffic_pattern p, int64_t bytes, int rank, int ranks,
                                   const collsim_topology *topology, problem *why);

#endif
