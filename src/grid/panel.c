#include "grid/panel.h"

#include "base/arith.h"
#include "grid/collective.h"
#include "grid/random.h"
#include "grid/sample.h"

panel panel_locate(grid_process *p, const lu_system *s, int64_t turn)
{
    int nb = s->set.nb, columns = p->size[ALONG_ROW], own = p->place[ALONG_ROW];
    int64_t number = sample_panel(s, turn), first = number * nb,
            width = min64(nb, s->set.n - first);

    /* Block 0 is in process column 0, unless a sample has left panels out. */
    collsim_cyclic map = {nb, columns, (int)((columns - (number - turn) % columns) % columns)};
    int64_t surplus = s->a.columns - collsim_cyclic_count(map, own, s->set.n + 1);

    return (panel){
        .first = first,
        .width = (int)width,
        .owner = {collsim_cyclic_owner(map, first), (int)(number % p->size[ALONG_COLUMN])},
        .row = process_local_count(p, ALONG_COLUMN, nb, first),
        .below = process_local_count(p, ALONG_COLUMN, nb, first + width),
        .column = collsim_cyclic_count(map, own, first) + surplus,
        .updated = collsim_cyclic_count(map, own, first + width) + surplus,
    };
}

void panel_allocate(grid_process *p, const lu_system *s, panel *f)
{
    int64_t rows = s->a.rows - f->below, count = (rows + f->width + 1) * f->width;
    double *data = process_doubles(p, count);

    f->broadcast =
        (line_call){.along = ALONG_ROW, .root = f->owner[ALONG_ROW], .data = data, .count = count};
    f->lower = matrix_by_columns(data, rows, f->width);
    f->diagonal = matrix_by_rows(data ? data + rows * f->width : NULL, f->width, f->width);
    f->pivots = data ? data + count - f->width : NULL;
}

int64_t panel_pivot(const lu_system *s, const panel *f, int column)
{
    return f->pivots ? (int64_t)f->pivots[column] : random_pivot(s->set.n, f->first + column);
}

void panel_start_bcast(grid_process *p, const lu_system *s, panel *f, const choice *algorithm)
{
    f->broadcast.algorithm = algorithm;
    f->pending = p->size[ALONG_ROW] > 1;
    f->polled = s->set.depth > 0 && is_ring(&s->set);
    f->source = f->pending && f->polled ? collective_source(p, &f->broadcast) : -1;
}

void panel_wait_bcast(grid_process *p, panel *f)
{
    task interrupted = p->busy_with;

    if (!f->pending)
        return;
    p->busy_with = TASK_BROADCAST;
    (f->polled ? collective_run : p->backend->collective)(p, &f->broadcast);
    p->busy_with = interrupted;
    f->pending = false;
}

bool panel_poll_bcast(grid_process *p, panel *f)
{
    if (!f || !f->pending)
        return true;
    if (f->source < 0 || p->backend->probe(p, ALONG_ROW, f->source))
        panel_wait_bcast(p, f);
    return !f->pending;
}
