/* Cutting a range into the segments of a pipeline. */
#ifndef ALGORITHMS_COMMON_SEGMENTS_H
#define ALGORITHMS_COMMON_SEGMENTS_H

#include "base/arith.h"
#include "collsim/schedule.h"

/* The parameter `segment`, for descriptors. */
#define SEGMENT_PARAMETER(value)                                                                   \
    {                                                                                              \
        "segment", "bytes in one message; 0: all at once", (value), 0, GIB, true,                  \
    }

typedef struct {
    int64_t count; /* at least 1: an empty range is one empty segment */
    int64_t each;  /* elements in all but the last, which may have fewer */
} segments;

/* Cuts `elements` into segments of at most `bytes`, but at least one element; 0 bytes cuts none. */
static inline segments segments_of(const collsim_call *call, int64_t elements, int64_t bytes)
{
    int64_t each = bytes ? max64(1, bytes / max64(1, call->element_size)) : elements;

    if (each >= elements)
        return (segments){1, elements};
    return (segments){ceil_div(elements, each), each};
}

static inline bool has_segment(segments cut, int64_t index)
{
    return index >= 0 && index < cut.count;
}

/* The range may be an element shorter than what was cut; its last segment is then shorter too. */
static inline collsim_range segment_at(collsim_range range, segments cut, int64_t index)
{
    return collsim_part(range, index * cut.each, min64(cut.each, range.count - index * cut.each));
}

#endif
