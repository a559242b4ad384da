#include "model/pages.h"

#include "base/arith.h"

#include <string.h>

enum {
    TOP_PAD = 128 << 10 /* M_TOP_PAD */
};

int64_t scratch_kept(const collsim_schedule *s)
{
    /* The MPI libraries allocate each buffer on its own; ours takes one block for all. */
    bool in_pieces = strchr(s->ran.algorithm->name, '/');
    int64_t all = s->scratch * s->call.element_size;
    int64_t largest = in_pieces ? s->largest_scratch * s->call.element_size : all;

    if (largest >= ALWAYS_MAPPED)
        return 0;
    return all >= 2 * largest ? min64(all, TOP_PAD) : all;
}

static int64_t touch_range(page_map *map, const collsim_schedule *s, collsim_range range)
{
    if (range.buffer != COLLSIM_SCRATCH || range.count == 0)
        return 0;

    int64_t size = s->call.element_size, kept = scratch_kept(s), fresh = 0;
    int64_t each = (s->scratch - 1) / SCRATCH_PARTS + 1; /* elements in a part */

    for (int64_t part = range.offset / each; part * each < range.offset + range.count; part++) {
        uint64_t *word = &map->written[part / 64], bit = UINT64_C(1) << part % 64;
        int64_t start = part * each * size, end = min64((part + 1) * each, s->scratch) * size;

        if (!(*word & bit))
            fresh += max64(0, end - max64(start, kept));
        *word |= bit;
    }
    return fresh;
}

int64_t pages_touch(page_map *map, const collsim_schedule *s, const step *t)
{
    int64_t fresh = 0;

    if (t->kind == STEP_SEND || t->payload == PAYLOAD_SIZES)
        return 0;
    if (t->payload == PAYLOAD_RANGE)
        return touch_range(map, s, step_target(t));
    for (int i = 0; i < t->items; i++)
        fresh += touch_range(map, s, t->list[i]);
    return fresh;
}
