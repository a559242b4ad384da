/* Rules as both MPI libraries want them: by ascending ranks, and within those by ascending size,
 * with no gap and no overlap. */
#ifndef STUDY_EXPORT_LAYOUT_H
#define STUDY_EXPORT_LAYOUT_H

#include "study/export/export.h"

typedef struct {
    int64_t from;         /* a size as the library measures it; the first band's is 0 */
    const choice *choice; /* NULL: the library decides */
} size_band;

PLAIN_LIST(size_band_list, size_band)

typedef struct {
    interval ranks; /* the first block begins at 1, and the last never ends */
    size_band_list bands;
} rank_block;

PLAIN_LIST(rank_block_list, rank_block)

typedef enum {
    MEASURES_NOTHING, /* rules that depend on the size are left out */
    MEASURES_BYTES,   /* as collsim does */
    MEASURES_TOTAL    /* that times the ranks */
} size_measure;

/* Empty if no rule is about the collective.
 *
 * With MEASURES_TOTAL, a threshold is exact for a block's first rank count. A new block starts each
 * time the rank count grows by 12.5%, so a threshold may be up to 11% too low. */
rank_block_list layout_new(rule_list all, collsim_collective collective, size_measure measure);

#endif
