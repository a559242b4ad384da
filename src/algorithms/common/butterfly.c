#include "algorithms/common/butterfly.h"

#include "base/arith.h"

/* 1 - 2 + 4 - ... + (-2)^step */
static int64_t swing_distance(int step)
{
    int64_t power = INT64_C(2) << step;
    return (1 + (step % 2 ? -power : power)) / 3;
}

int butterfly_peer(butterfly b, int place, int step)
{
    if (b.kind == BUTTERFLY_DOUBLING)
        return place ^ (1 << step);
    if (b.kind == BUTTERFLY_HALVING)
        return place ^ (b.places >> (step + 1));
    return (int)((place + (place % 2 ? -1 : 1) * swing_distance(step)) & (b.places - 1));
}

bool butterfly_keeps_upper(butterfly b, int place, int step)
{
    if (b.kind != BUTTERFLY_SWING)
        return place > butterfly_peer(b, place, step);
    if (2 << step == b.places)
        return place % 2;

    /* The later steps join even places that agree in their lowest step + 2 bits, and the odd places
     * that meet them next. The highest of those bits tells a place's group from its peer's. */
    int even = place % 2 ? butterfly_peer(b, place, step + 1) : place;
    return even & (2 << step);
}

int butterfly_piece(butterfly b, int place)
{
    int piece = 0;

    for (int step = 0; step < floor_log2(b.places); step++)
        piece = 2 * piece + butterfly_keeps_upper(b, place, step);
    return piece;
}

int butterfly_holder(butterfly b, int piece)
{
    int place = 0;

    for (int step = 0, bit = b.places / 2; bit > 0; step++, bit /= 2)
        if (butterfly_keeps_upper(b, place, step) != ((piece & bit) != 0))
            place = butterfly_peer(b, place, step);
    return place;
}
