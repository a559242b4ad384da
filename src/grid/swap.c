#include "grid/swap.h"

#include "algorithms/bcast/hpl.h"
#include "base/arith.h"
#include "grid/moves.h"

#include <stdlib.h>

/* Processes are numbered by their distance after the root, which has the top rows. */
typedef struct {
    grid_process *process;
    panel *ahead;
    int root, size, self;
    int cube; /* see moves_group */
    moves moves;
    matrix columns, slots;
} swapping;

/* Slots from `first` up to `end`. */
typedef struct {
    int first, end;
} span;

static span whole(const swapping *w)
{
    return (span){0, (int)w->slots.rows};
}

static span slots_of(const swapping *w, int distance)
{
    int group = moves_group(distance, w->cube, w->size);

    return (span){w->moves.first[group], w->moves.first[group + 1]};
}

/* The slots of `n` corners of the hypercube from `corner`, with those of their partners outside
 * it. */
static span slots_under(const swapping *w, int corner, int n)
{
    return (span){slots_of(w, corner).first,
                  corner + n < w->cube ? slots_of(w, corner + n).first : whole(w).end};
}

static matrix part(matrix slots, span s)
{
    return matrix_rows(slots, s.first, s.end);
}

static grid_message rows_message(const swapping *w, int distance, matrix rows)
{
    return matrix_message(rows, ALONG_COLUMN,
                          process_after(w->process, ALONG_COLUMN, w->root, distance));
}

static void exchange_rows(const swapping *w, int partner, matrix out, matrix in)
{
    process_exchange(w->process, rows_message(w, partner, out), rows_message(w, partner, in));
}

/* Applies a kernel to this process's slots, and the rows of the matrix that belong with them. */
static void move_own(const swapping *w, void (*kernel)(grid_process *, row_set, row_set, int),
                     matrix slots, bool into_slots)
{
    span own = slots_of(w, w->self);

    own.first += w->self == 0 ? w->moves.settled : 0;

    row_set rows = {w->columns, w->moves.local + own.first}, its = {part(slots, own), NULL};
    kernel(w->process, into_slots ? rows : its, into_slots ? its : rows, own.end - own.first);
}

/* Sends down a binomial tree over the processes from `top` to the last: each gets all the slots, or
 * else those of its subtree. */
static void send_down_tree(const swapping *w, int top, bool all)
{
    int size = w->size - top, place = w->self - top;

    for (int reach = floor_power_of_two(size); reach > 0; reach /= 2) {
        int child = place | reach;

        if (place % reach == 0 && child < size) {
            matrix rows = all ? w->slots : part(w->slots, slots_under(w, child, reach));

            if (child == place)
                process_recv(w->process, rows_message(w, w->self - reach, rows));
            else
                process_send(w->process, rows_message(w, w->self + reach, rows));
        }
        panel_poll_bcast(w->process, w->ahead);
    }
}

/* ---- Binary exchange -------------------------------------------------------------------------
 *
 * In log2 P rounds the slots spread from the root, and gather the rows that are to fill them. */

static void fill(const swapping *w, matrix gathered, span s)
{
    kernel_copy(w->process, part(gathered, s), part(w->slots, s));
}

/* A process beyond the cube leaves the work to its corner, but needs the displaced top rows. */
static void exchange_outside_cube(const swapping *w, matrix gathered)
{
    int corner = w->self - w->cube;
    matrix own = part(gathered, slots_of(w, w->self));

    if (corner == 0)
        exchange_rows(w, corner, own, w->slots);
    else
        process_send(w->process, rows_message(w, corner, own));
    panel_poll_bcast(w->process, w->ahead);
    send_down_tree(w, w->cube, true);
    move_own(w, kernel_copy_rows, w->slots, false);
    process_recv(w->process, rows_message(w, corner, w->slots));
}

static void exchange_round(const swapping *w, matrix gathered, int reach)
{
    int partner = w->self ^ reach;
    span ours = slots_under(w, w->self & -reach, reach);
    span theirs = slots_under(w, partner & -reach, reach);

    exchange_rows(w, partner, w->self < reach ? w->slots : part(gathered, ours),
                  partner < reach ? w->slots : part(gathered, theirs));
    if (w->self < reach) {
        fill(w, gathered, theirs);
    } else if (partner < reach) {
        move_own(w, kernel_copy_rows, w->slots, false);
        fill(w, gathered, ours);
    }
}

static void exchange_inside_cube(const swapping *w, matrix gathered)
{
    int beyond = w->self + w->cube;

    if (beyond < w->size && w->self == 0) {
        exchange_rows(w, beyond, w->slots, part(gathered, slots_of(w, beyond)));
        fill(w, gathered, slots_of(w, beyond));
    } else if (beyond < w->size) {
        process_recv(w->process, rows_message(w, beyond, part(gathered, slots_of(w, beyond))));
    }
    panel_poll_bcast(w->process, w->ahead);
    for (int reach = 1; reach < w->cube; reach *= 2) {
        exchange_round(w, gathered, reach);
        panel_poll_bcast(w->process, w->ahead);
    }
    if (beyond < w->size)
        process_send(w->process, rows_message(w, beyond, w->slots));
}

static void binary_exchange(const swapping *w)
{
    matrix gathered = w->slots;

    gathered.at = process_doubles(w->process, gathered.rows * gathered.columns);
    if (w->self != 0)
        move_own(w, kernel_copy_rows, gathered, true);
    panel_poll_bcast(w->process, w->ahead);
    (w->self < w->cube ? exchange_inside_cube : exchange_outside_cube)(w, gathered);
    free(gathered.at);
}

/* ---- Spread and roll: a scatter, the local exchange, and an allgather ------------------------ */

static span even_share(const swapping *w, int distance)
{
    return (span){(int)(w->slots.rows * distance / w->size),
                  (int)(w->slots.rows * (distance + 1) / w->size)};
}

static matrix common_part(const swapping *w, span a, span b)
{
    int first = max_int(a.first, b.first);

    return part(w->slots, (span){first, max_int(first, min_int(a.end, b.end))});
}

/* Evens out the pieces, since a round of the roll lasts as long as its largest piece. */
static void equilibrate(const swapping *w)
{
    grid_process *p = w->process;
    int open = 0;

    p->backend->reserve(p, min_int(w->size, whole(w).end));
    for (int other = 0; other < w->size; other++) {
        matrix in = common_part(w, slots_of(w, other), even_share(w, w->self));
        matrix out = common_part(w, slots_of(w, w->self), even_share(w, other));

        if (other != w->self && in.rows)
            p->backend->recv(p, rows_message(w, other, in), open++);
        if (other != w->self && out.rows)
            p->backend->send(p, rows_message(w, other, out), open++);
    }
    p->backend->wait(p, 0, open, 0);
}

static void spread_and_roll(const swapping *w, bool evenly)
{
    span (*piece)(const swapping *, int) = evenly ? even_share : slots_of;

    send_down_tree(w, 0, false);
    if (w->self != 0)
        move_own(w, kernel_swap_rows, w->slots, true);
    if (evenly)
        equilibrate(w);
    for (int round = 0; round < w->size - 1; round++) {
        roll_step roll = roll_round(w->self, w->size, round);

        exchange_rows(w, roll.partner, part(w->slots, piece(w, roll.out)),
                      part(w->slots, piece(w, roll.in)));
        panel_poll_bcast(w->process, w->ahead);
    }
}

matrix swap_rows(grid_process *p, const lu_system *s, const panel *f, matrix columns, panel *ahead)
{
    bool rolls = s->set.swap == SWAP_SPREAD_ROLL ||
                 (s->set.swap == SWAP_MIX && columns.columns > s->set.swap_threshold);
    int size = p->size[ALONG_COLUMN], root = f->owner[ALONG_COLUMN];
    int64_t numbers = f->width * columns.columns;
    swapping w = {
        .process = p,
        .ahead = ahead,
        .root = root,
        .size = size,
        .self = process_after(p, ALONG_COLUMN, p->place[ALONG_COLUMN], -root),
        .cube = rolls ? size : floor_power_of_two(size),
        .columns = columns,
        .slots = matrix_by_rows(process_doubles(p, numbers), f->width, columns.columns),
    };
    matrix top = matrix_by_rows(process_doubles(p, numbers), f->width, columns.columns);

    p->busy_with = TASK_SWAP;
    w.moves = moves_plan(p, s, f, w.cube);
    if (w.self == 0) {
        kernel_copy_rows(p, (row_set){matrix_rows(columns, f->row, f->below), w.moves.top},
                         (row_set){w.slots, NULL}, f->width);
        move_own(&w, kernel_swap_rows, w.slots, true);
    }
    if (rolls)
        spread_and_roll(&w, s->set.equilibration);
    else
        binary_exchange(&w);
    kernel_copy_rows(p, (row_set){w.slots, NULL}, (row_set){top, w.moves.final}, f->width);
    moves_free(s, &w.moves);
    free(w.slots.at);
    return top;
}
