/* What NCCL's algorithms share.
 *
 * NCCL divides a call's data among channels, each a thread block with a ring and a tree of its own.
 * Channels that take the same path work in step, so they are one stream here, and a message carries
 * a piece for each of them.
 */
#ifndef ALGORITHMS_NCCL_NCCL_H
#define ALGORITHMS_NCCL_NCCL_H

#include "base/arith.h"
#include "collsim/schedule.h"

enum { /* the parameters */
    NCCL_PROTOCOL,
    NCCL_CHANNELS,
    NCCL_SEGMENT
};

enum {
    NCCL_MAX_CHANNELS = 64
};

extern const char *const nccl_protocol_words[COLLSIM_PROTOCOLS];

#define NCCL_CHOICES                                                                               \
    {"protocol", "how the GPUs signal; auto is NCCL's choice", 0, 0, COLLSIM_SIMPLE, false},       \
    {                                                                                              \
        "channels", "that share the data; 0 is NCCL's choice", 0, 0, NCCL_MAX_CHANNELS, false      \
    }

#define NCCL_PIPELINE_PARAMETERS                                                                   \
    {                                                                                              \
        NCCL_CHOICES,                                                                              \
        {                                                                                          \
            "segment", "bytes in a message, for all channels on one path; 0 is NCCL's choice", 0,  \
                0, GIB, true                                                                       \
        }                                                                                          \
    }

#define NCCL_ALGORITHM(id, ...)                                                                    \
    COLLSIM_ALGORITHM(id) = {                                                                      \
        .source = "NCCL 2.30", .words = {nccl_protocol_words}, .for_gpus = true, __VA_ARGS__}

/* Parts `first` to `end - 1` of so many nearly equal ones. */
static inline collsim_range nccl_parts(collsim_range range, int64_t first, int64_t end,
                                       int64_t parts)
{
    int64_t each = range.count / parts, extra = range.count % parts;
    int64_t from = first * each + min64(first, extra), to = end * each + min64(end, extra);

    return collsim_part(range, from, to - from);
}

/* The messages that each of so many streams needs for its share of `count` elements. */
static inline int64_t nccl_pieces(const collsim_call *call, int64_t count, int streams)
{
    int64_t segment = max64(1, call->parameters[NCCL_SEGMENT] / call->element_size);

    return max64(1, ceil_div(ceil_div(count, streams), segment));
}

/* Unless the user has set it, sets the segment that cuts a stream's share into so many messages. */
static inline void nccl_settle_segment(const collsim_call *call, int64_t *parameters, int64_t count,
                                       int streams, int64_t pieces)
{
    int64_t elements = ceil_div(ceil_div(max64(count, 1), max64(streams, 1)), max64(pieces, 1));

    if (parameters[NCCL_SEGMENT] == 0)
        parameters[NCCL_SEGMENT] = min64(elements * call->element_size, GIB);
}

#endif
