#include "study/export/layout.h"

#include "base/arith.h"

#include <limits.h>

static bool holds(interval i, int64_t value)
{
    return i.least <= value && value <= i.most;
}

/* The last value, up to `most`, that lies on the same side of the interval's ends as `value`. */
static int64_t alike_until(interval i, int64_t value, int64_t most)
{
    if (value > i.most)
        return most;
    return min64(most, value < i.least ? i.least - 1 : i.most);
}

static bool same_choice(const choice *a, const choice *b)
{
    return a && b ? choice_equal(a, b) : a == b;
}

static GArray *bands_at(const GPtrArray *own, int64_t ranks, size_measure measure)
{
    GArray *bands = g_array_new(FALSE, FALSE, sizeof(size_band));
    int64_t scale = measure == MEASURES_TOTAL ? ranks : 1;

    for (int64_t bytes = 0, last = 0; last < INT64_MAX / scale; bytes = last + (last < INT64_MAX)) {
        size_band band = {bytes * scale, NULL};

        last = INT64_MAX;
        for (unsigned i = 0; i < own->len && !band.choice; i++) {
            const rule *r = own->pdata[i];
            if (!holds(r->ranks, ranks))
                continue;
            last = alike_until(r->bytes, bytes, last);
            band.choice = holds(r->bytes, bytes) ? &r->choice : NULL;
        }
        if (bytes == 0 ||
            !same_choice(g_array_index(bands, size_band, bands->len - 1).choice, band.choice))
            g_array_append_val(bands, band);
    }
    return bands;
}

static bool same_bands(const GArray *a, const GArray *b)
{
    bool same = a->len == b->len;

    for (unsigned i = 0; same && i < a->len; i++) {
        const size_band *x = &g_array_index(a, size_band, i), *y = &g_array_index(b, size_band, i);
        same = x->from == y->from && same_choice(x->choice, y->choice);
    }
    return same;
}

static void block_clear(void *block)
{
    g_array_unref(((rank_block *)block)->bands);
}

static void add_block(GArray *blocks, rank_block added)
{
    rank_block *last = blocks->len ? &g_array_index(blocks, rank_block, blocks->len - 1) : NULL;

    if (last && same_bands(last->bands, added.bands)) {
        last->ranks.most = added.ranks.most;
        block_clear(&added);
    } else {
        g_array_append_val(blocks, added);
    }
}

GArray *layout_new(const rules *all, collsim_collective collective, size_measure measure)
{
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    GArray *blocks = g_array_new(FALSE, FALSE, sizeof(rank_block));

    g_array_set_clear_func(blocks, block_clear);
    for (rule *r = all->list; r < all->list + all->count; r++)
        if (r->choice.algorithm->collective == collective &&
            (measure != MEASURES_NOTHING || (r->bytes.least == 0 && r->bytes.most == INT64_MAX)))
            g_ptr_array_add(own, r);

    for (int64_t ranks = 1, last = 0; own->len && last < INT_MAX; ranks = last + 1) {
        GArray *bands = bands_at(own, ranks, measure);

        last = measure == MEASURES_TOTAL && bands->len > 1 ? ranks + ranks / 8 : INT_MAX;
        for (unsigned i = 0; i < own->len; i++)
            last = alike_until(((const rule *)own->pdata[i])->ranks, ranks, last);
        add_block(blocks, (rank_block){{ranks, last}, bands});
    }
    return blocks;
}
