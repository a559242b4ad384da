#include "verify/contents.h"

#include "base/arith.h"

#include <stdlib.h>
#include <string.h>

int contents_find(const contents *c, int64_t offset)
{
    int low = 0, high = c->length;

    while (low < high) {
        int middle = low + (high - low) / 2;
        if (c->pieces[middle].end > offset)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

piece piece_clip(piece whole, int64_t start, int64_t end)
{
    piece part = whole;

    part.start = max64(whole.start, start);
    part.end = min64(whole.end, end);
    part.origin += part.start - whole.start;
    return part;
}

bool contents_splice(contents *c, int first, int last, int n)
{
    int length = c->length - (last - first) + n;

    if (length > c->capacity) {
        piece *grown = reallocarray(c->pieces, 2 * (size_t)length + 6, sizeof *grown);
        if (!grown)
            return false;
        c->pieces = grown;
        c->capacity = 2 * length + 6;
    }
    if (last < c->length && length != c->length)
        memmove(c->pieces + first + n, c->pieces + last, (c->length - last) * sizeof(piece));
    c->length = length;
    return true;
}

/* Splits the piece that straddles `offset`, and advances `*index` to the first piece after it. */
static bool cut(contents *c, int64_t offset, int *index)
{
    while (*index < c->length && c->pieces[*index].end <= offset)
        ++*index;
    if (*index == c->length || c->pieces[*index].start >= offset)
        return true;

    piece whole = c->pieces[*index];
    if (!contents_splice(c, *index, *index + 1, 2))
        return false;
    c->pieces[*index] = piece_clip(whole, whole.start, offset);
    c->pieces[++*index] = piece_clip(whole, offset, whole.end);
    return true;
}

bool contents_isolate(contents *c, int64_t start, int64_t end, int *first, int *last)
{
    *first = *last = contents_find(c, start);
    if (!cut(c, start, first))
        return false;
    *last = *first;
    return cut(c, end, last);
}

bool contents_append(contents *c, piece added)
{
    if (c->length > 0) {
        piece *last = &c->pieces[c->length - 1];
        if (last->term == added.term && last->end == added.start &&
            last->origin - last->start == added.origin - added.start) {
            last->end = added.end;
            return true;
        }
    }
    if (!contents_splice(c, c->length, c->length, 1))
        return false;
    c->pieces[c->length - 1] = added;
    return true;
}
