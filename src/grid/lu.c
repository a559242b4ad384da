#include "grid/lu.h"

#include "base/arith.h"
#include "grid/sample.h"
#include "grid/swap.h"

#include <stdlib.h>

static const char *const broadcasts[LU_BROADCASTS] = {
    "hpl_1ring", "hpl_1ringm", "hpl_2ring", "hpl_2ringm", "hpl_long", "hpl_longm",
};

/* Applies a panel to this process's next columns, at most `most` of them. While the panel `ahead`
 * is on its way, the work is done a block at a time, with a poll after each. */
static void update(grid_process *p, const lu_system *s, panel *f, int64_t most, panel *ahead)
{
    int64_t n = min64(most, s->a.columns - f->updated);

    if (n == 0)
        return;
    panel_poll_bcast(p, ahead);

    matrix columns = matrix_columns(s->a, f->updated, f->updated + n);
    matrix top = swap_rows(p, s, f, columns, ahead);

    p->busy_with = TASK_UPDATE;
    for (int64_t first = 0, end; first < n; first = end) {
        end = panel_poll_bcast(p, ahead) ? n : min64(n, first + s->set.nb);

        matrix upper = matrix_columns(top, first, end), some = matrix_columns(columns, first, end);
        kernel_solve_lower(p, f->diagonal, upper);
        kernel_multiply(p, -1, f->lower, upper, matrix_rows(some, f->below, some.rows));
        kernel_copy(p, upper, matrix_rows(some, f->row, f->below));
    }
    f->updated += n;
    free(top.at);
}

static void finish_panel(grid_process *p, const lu_system *s, panel *f, panel *ahead)
{
    update(p, s, f, INT64_MAX, ahead);
    free(f->broadcast.data);
}

/* With look-ahead, `depth` panels have been shared but not yet applied. The next panel's columns
 * are brought up to date first, so that it travels while the oldest is applied to the rest. */
static void factor(grid_process *p, const lu_system *s)
{
    choice broadcast = process_algorithm(p, COLLSIM_BCAST, broadcasts[s->set.bcast]);
    int64_t panels = sample_length(s);
    /* As in HPL, a single column has no broadcast to hide and does not look ahead. */
    int64_t depth = p->size[ALONG_ROW] > 1 ? min64(s->set.depth, panels) : 0, kept = depth + 1;
    panel *recent = process_allocate(p, kept, sizeof *recent);

    for (int64_t i = 0; i < panels; i++) {
        panel *f = &recent[i % kept];

        *f = panel_locate(p, s, i);
        panel_allocate(p, s, f);
        if (f->owner[ALONG_ROW] == p->place[ALONG_ROW]) {
            for (int64_t earlier = max64(0, i - depth); earlier < i; earlier++)
                update(p, s, &recent[earlier % kept], f->width, NULL);
            panel_factor(p, s, f);
        }
        panel_start_bcast(p, s, f, &broadcast);
        if (depth > 0 && i >= depth)
            finish_panel(p, s, &recent[(i - depth) % kept], f);
        panel_wait_bcast(p, f);
        if (depth == 0)
            finish_panel(p, s, f, NULL);
    }
    for (int64_t i = panels - depth; i < panels; i++)
        finish_panel(p, s, &recent[i % kept], NULL);
    free(recent);
}

/* ---- Back substitution ------------------------------------------------------------------------
 *
 * Each process keeps its own contributions to what is left of b. Those to the next Q - 1 blocks are
 * needed before its column's turn comes again, so they are made first and passed to the left.
 */

typedef struct {
    grid_process *process;
    const lu_system *system;
    matrix sums, arrived; /* for each of this process's rows */
    choice tree;
} substitution;

/* The first of this process's rows whose sums are passed on after a panel's block is solved. */
static int64_t first_urgent(const substitution *u, const panel *f)
{
    int nb = u->system->set.nb;
    int64_t reach = (int64_t)(u->process->size[ALONG_ROW] - 1) * nb;

    return process_local_count(u->process, ALONG_COLUMN, nb, max64(0, f->first - reach));
}

static void pass_sums(const substitution *u, int from, int to, int64_t first, int64_t end)
{
    grid_process *p = u->process;
    matrix sums = matrix_rows(u->sums, first, end), arrived = matrix_rows(u->arrived, first, end);

    p->busy_with = TASK_BROADCAST;
    if (from == to || first == end)
        return;
    if (p->place[ALONG_ROW] == from) {
        process_send(p, matrix_message(sums, ALONG_ROW, to));
        for (int64_t i = 0; sums.at && i < sums.rows; i++)
            sums.at[i] = 0;
    } else if (p->place[ALONG_ROW] == to) {
        process_recv(p, matrix_message(arrived, ALONG_ROW, from));
        kernel_add(p, arrived, sums);
    }
}

static void subtract_block(const substitution *u, const panel *f, int64_t first, int64_t end)
{
    matrix columns = matrix_columns(u->system->a, f->column, f->column + f->width);

    u->process->busy_with = TASK_UPDATE;
    kernel_multiply(u->process, -1, matrix_rows(columns, first, end),
                    matrix_rows(u->system->x, f->column, f->column + f->width),
                    matrix_rows(u->sums, first, end));
}

static void solve_block(const substitution *u, const panel *f)
{
    grid_process *p = u->process;
    matrix x = matrix_rows(u->system->x, f->column, f->column + f->width);
    matrix columns = matrix_columns(u->system->a, f->column, f->column + f->width);

    p->busy_with = TASK_UPDATE;
    if (p->place[ALONG_COLUMN] == f->owner[ALONG_COLUMN]) {
        kernel_copy(p, matrix_rows(u->sums, f->row, f->below), x);
        kernel_solve_upper(p, matrix_rows(columns, f->row, f->below), x);
    }
    p->busy_with = TASK_BROADCAST;
    if (p->size[ALONG_COLUMN] > 1)
        p->backend->collective(
            p, &(line_call){&u->tree, ALONG_COLUMN, f->owner[ALONG_COLUMN], x.at, f->width, NULL});
}

static void substitute(grid_process *p, const lu_system *s)
{
    int64_t rows = s->a.rows, last = sample_length(s) - 1;
    int has_b = collsim_cyclic_owner(process_map(p, ALONG_ROW, s->set.nb), s->set.n);
    substitution u = {p, s, matrix_by_columns(process_doubles(p, rows), rows, 1),
                      matrix_by_columns(process_doubles(p, rows), rows, 1),
                      process_algorithm(p, COLLSIM_BCAST, "binomial")};

    if (p->place[ALONG_ROW] == has_b)
        kernel_copy(p, matrix_columns(s->a, s->a.columns - 1, s->a.columns), u.sums);
    pass_sums(&u, has_b, (int)(last % p->size[ALONG_ROW]), 0, rows);
    for (int64_t i = last; i >= 0; i--) {
        panel f = panel_locate(p, s, i);
        int column = f.owner[ALONG_ROW];
        int64_t urgent = first_urgent(&u, &f);

        if (p->place[ALONG_ROW] == column) {
            solve_block(&u, &f);
            subtract_block(&u, &f, urgent, f.row);
        }
        pass_sums(&u, column, process_after(p, ALONG_ROW, column, -1), urgent, f.row);
        if (p->place[ALONG_ROW] == column)
            subtract_block(&u, &f, 0, urgent);
    }
    free(u.sums.at);
    free(u.arrived.at);
}

void lu_solve(grid_process *p, lu_system *s)
{
    factor(p, s);
    substitute(p, s);
}
