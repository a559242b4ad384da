#include "verify/contents.h"

#include "base/arith.h"

#include <glib.h>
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

void contents_splice(contents *c, int first, int last, int n)
{
    int length = c->length - (last - first) + n;

    if (length > c->capacity) {
        c->capacity = 2 * length + 6;
        c->pieces = g_renew(piece, c->pieces, c->capacity);
    }
    if (last < c->length && length != c->length)
        memmove(c->pieces + first + n, c->pieces + last, (c->length - last) * sizeof(piece));
    c->length = length;
}

/* Splits the piece that straddles `offset`, and returns the first piece after it. The search starts
 * at `index`. */
static int cut(contents *c, int64_t offset, int index)
{
    while (index < c->length && c->pieces[index].end <= offset)
        index++;
    if (index == c->length || c->pieces[index].start >= offset)
        return index;

    piece whole = c->pieces[index];
    contents_splice(c, index, index + 1, 2);
    c->pieces[index] = piece_clip(whole, whole.start, offset);
    c->pieces[index + 1] = piece_clip(whole, offset, whole.end);
    return index + 1;
}

void contents_isolate(contents *c, int64_t start, int64_t end, int *first, int *last)
{
    *first = cut(c, start, contents_find(c, start));
    *last = cut(c, end, *first);
}

void contents_append(contents *c, piece added)
{
    if (c->length > 0) {
        piece *last = &c->pieces[c->length - 1];
        if (last->term == added.term && last->end == added.start &&
            last->origin - last->start == added.origin - added.start) {
            last->end = added.end;
            return;
        }
    }
    contents_splice(c, c->length, c->length, 1);
    c->pieces[c->length - 1] = added;
}
