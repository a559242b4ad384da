#include "grid/moves.h"

#include "base/arith.h"

#include <stdlib.h>

/* An entry of a hash table: a position that pivoting has touched, and the original row now
 * there. */
typedef struct {
    int64_t place_after, holds; /* the place plus one: 0 is an empty entry */
} row_entry;

typedef struct {
    row_entry *entries;
    int64_t mask;
} row_table;

static int64_t *row_at(row_table t, int64_t place)
{
    int64_t i = place & t.mask;

    while (t.entries[i].place_after && t.entries[i].place_after != place + 1)
        i = (i + 1) & t.mask;
    if (!t.entries[i].place_after)
        t.entries[i] = (row_entry){place + 1, place};
    return &t.entries[i].holds;
}

static row_table apply_pivots(grid_process *p, const lu_system *s, const panel *f)
{
    int64_t room = INT64_C(8) << ceil_log2(f->width);
    row_table t = {process_allocate(p, room, sizeof(row_entry)), room - 1};

    for (int i = 0; i < f->width; i++) {
        int64_t *top = row_at(t, f->first + i), *pivot = row_at(t, panel_pivot(s, f, i));
        int64_t displaced = *top;

        *top = *pivot;
        *pivot = displaced;
    }
    return t;
}

int moves_group(int distance, int cube, int size)
{
    int corner = distance % cube;

    return corner + min_int(corner, size - cube) + (distance >= cube);
}

static moves plan(grid_process *p, const lu_system *s, const panel *f, int cube)
{
    collsim_cyclic map = process_map(p, ALONG_COLUMN, s->set.nb);
    row_table t = apply_pivots(p, s, f);
    int64_t *lists = process_allocate(p, 4 * (size_t)f->width, sizeof *lists);
    int64_t *bins = lists + 3 * f->width; /* [row of U]: 0 if it is settled, or its group + 1 */
    int *next = process_allocate(p, map.processes + 2, sizeof *next);

    /* A counting sort, which leaves each bin's `next` where the following one begins. */
    for (int i = 0; i < f->width; i++) {
        int64_t source = *row_at(t, f->first + i);
        int distance = process_after(p, ALONG_COLUMN, collsim_cyclic_owner(map, source),
                                     -f->owner[ALONG_COLUMN]);

        if (source >= f->first + f->width)
            bins[i] = moves_group(distance, cube, map.processes) + 1;
        next[bins[i] + 1]++;
    }
    for (int bin = 0; bin < map.processes; bin++)
        next[bin + 1] += next[bin];

    moves m = {lists, lists + f->width, lists + 2 * f->width, next, next[1]};
    for (int i = 0; i < f->width; i++) {
        int64_t source = *row_at(t, f->first + i);
        int slot = next[bins[i]]++;

        m.top[slot] = (bins[i] ? *row_at(t, source) : source) - f->first;
        m.local[slot] = collsim_cyclic_local(map, source);
        m.final[slot] = i;
    }
    m.first[0] = 0;
    free(t.entries);
    return m;
}

moves moves_plan(grid_process *p, const lu_system *s, const panel *f, int cube)
{
    if (!s->plans)
        return plan(p, s, f, cube);

    moves *shared = &s->plans[2 * (f->first / s->set.nb) + (cube == p->size[ALONG_COLUMN])];
    if (!shared->first)
        *shared = plan(p, s, f, cube);
    return *shared;
}

void moves_free(const lu_system *s, moves *m)
{
    if (s->plans)
        return;
    free(m->top);
    free(m->first);
}
