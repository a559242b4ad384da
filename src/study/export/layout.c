#include "study/export/layout.h"

#include "base/arith.h"

#include <limits.h>

static bool holds(interval i, int64_t value)
{
    return i.min <= value && value <= i.max;
}

/* The last value, up to `limit`, that lies on the same side of the interval's ends as `value`. */
static int64_t alike_until(interval i, int64_t value, int64_t limit)
{
    if (value > i.max)
        return limit;
    return min64(limit, value < i.min ? i.min - 1 : i.max);
}

static bool same_choice(const choice *a, const choice *b)
{
    return a && b ? choice_equal(a, b) : a == b;
}

static size_band_list bands_at(rule_list own, int64_t ranks, size_measure measure)
{
    size_band_list bands = {0};
    int64_t scale = measure == MEASURES_TOTAL ? ranks : 1;

    for (int64_t bytes = 0, last = 0; last < INT64_MAX / scale; bytes = last + (last < INT64_MAX)) {
        size_band band = {bytes * scale, NULL};

        last = INT64_MAX;
        FOR_EACH (r, own) {
            if (band.choice || !holds(r->ranks, ranks))
                continue;
            last = alike_until(r->bytes, bytes, last);
            band.choice = holds(r->bytes, bytes) ? &r->choice : NULL;
        }
        if (!bands.count || !same_choice(bands.at[bands.count - 1].choice, band.choice))
            APPEND(bands, band);
    }
    return bands;
}

static bool same_bands(size_band_list a, size_band_list b)
{
    bool same = a.count == b.count;

    for (size_t i = 0; same && i < a.count; i++)
        same = a.at[i].from == b.at[i].from && same_choice(a.at[i].choice, b.at[i].choice);
    return same;
}

rank_block_list layout_new(rule_list all, collsim_collective collective, size_measure measure)
{
    rule_list own = {0};
    rank_block_list blocks = {0};
    rank_block *open = NULL;

    FOR_EACH (r, all)
        if (r->choice.algorithm->collective == collective &&
            (measure != MEASURES_NOTHING || (r->bytes.min == 0 && r->bytes.max == INT64_MAX)))
            APPEND(own, *r);
    for (int64_t ranks = 1, last = 0; own.count && last < INT_MAX; ranks = last + 1) {
        size_band_list bands = bands_at(own, ranks, measure);

        last = measure == MEASURES_TOTAL && bands.count > 1 ? ranks + ranks / 8 : INT_MAX;
        FOR_EACH (r, own)
            last = alike_until(r->ranks, ranks, last);
        if (open && same_bands(open->bands, bands))
            open->ranks.max = last;
        else
            open = APPEND(blocks, {{ranks, last}, bands});
    }
    return blocks;
}
