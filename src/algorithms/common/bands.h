/* A choice of algorithm by ranks and then by bytes, as a table. */
#ifndef ALGORITHMS_COMMON_BANDS_H
#define ALGORITHMS_COMMON_BANDS_H

#include <stdint.h>

enum {
    UNLIMITED = 0, /* ends a table, and each of its bands */
    MAX_SIZE_BANDS = 10
};

typedef struct {
    int64_t below; /* bytes */
    const char *algorithm;
} size_band;

typedef struct {
    int below; /* ranks */
    size_band sizes[MAX_SIZE_BANDS];
} rank_band;

static inline const char *look_up_bands(const rank_band *band, int ranks, int64_t bytes)
{
    while (band->below != UNLIMITED && ranks >= band->below)
        band++;

    const size_band *size = band->sizes;
    while (size->below != UNLIMITED && bytes >= size->below)
        size++;
    return size->algorithm;
}

#endif
