/* What a buffer holds, symbolically: an interval map, so that its cost does not grow with counts.
 */
#ifndef VERIFY_CONTENTS_H
#define VERIFY_CONTENTS_H

#include <stdbool.h>
#include <stdint.h>

/* Elements `start` to `end - 1` come from consecutive elements of some ranks' inputs. */
typedef struct {
    int64_t start, end;
    int64_t origin; /* where the first of them lies in those inputs */
    int term;       /* which ranks: see terms.h */
    int writer;     /* the step that put them here, or -1 */
    int senders;    /* open sends that read them */
    bool arriving;  /* an open receive writes them */
} piece;

/* Pieces in order. What lies between them has never been written. */
typedef struct {
    piece *pieces;
    int length, capacity;
} contents;

/* The index of the first piece that ends after `offset`; or the length. */
int contents_find(const contents *c, int64_t offset);

/* The part of a piece that lies from `start` to `end`. */
piece piece_clip(piece whole, int64_t start, int64_t end);

/* Splits the pieces that straddle `start` or `end`. Those between are `*first` to `*last - 1`. */
void contents_isolate(contents *c, int64_t start, int64_t end, int *first, int *last);

/* Replaces pieces `first` to `last - 1` by `n` pieces for the caller to fill in. */
void contents_splice(contents *c, int first, int last, int n);

/* Adds a piece after the last, or lengthens the last if the new one continues it. */
void contents_append(contents *c, piece added);

#endif
