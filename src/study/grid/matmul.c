#include "study/grid/matmul.h"

#include "base/arith.h"
#include "base/format.h"
#include "base/interrupts.h"
#include "grid/collective.h"
#include "grid/lu.h"
#include "schedule/call.h"
#include "schedule/cost.h"
#include "schedule/topology.h"

/* Of one run of SUMMA, which is never sampled. */
enum {
    MAX_BLOCKS = 100000,
    MAX_MESSAGES = 1000000000
};

/* A broadcast among `ranks`, of so many rows and columns. */
static collsim_call slab_call(int64_t ranks, int64_t rows, int64_t columns)
{
    return call_uniform(COLLSIM_BCAST, 0, (int)ranks, 0, rows * columns * (int64_t)sizeof(double),
                        1);
}

/* A short call shows that, and costs little to build. */
static bool runs_on_a_grid(const choice *broadcast, int64_t ranks, problem *why)
{
    collsim_call call = slab_call(ranks, ranks, 1);
    collsim_schedule *s = schedule_build(broadcast, &call, why);
    bool runs = s && grid_can_run(s, why);

    schedule_free(s);
    return runs;
}

/* Adds the messages along all rows, or all columns. Fails if the broadcast cannot serve them. */
static bool count_messages(grid_shape shape, bool along_rows, const choice *broadcast,
                           double *messages, problem *why)
{
    int64_t n = shape.n, nb = shape.nb, blocks = ceil_div(n, nb);
    int64_t ranks = along_rows ? shape.q : shape.p;
    int lines = (int)min64(along_rows ? shape.p : shape.q, blocks); /* with data */
    collsim_cyclic map = {nb, lines, 0};
    collsim_call shortest =
        slab_call(ranks, collsim_cyclic_count(map, lines - 1, n), n - (blocks - 1) * nb);
    collsim_call longest = slab_call(ranks, collsim_cyclic_count(map, 0, n), min64(nb, n));
    choice ran;
    cost each;

    if (ranks == 1)
        return true;
    if (!runs_on_a_grid(broadcast, ranks, why) ||
        !choice_resolve(broadcast, &shortest, &ran, why) ||
        !choice_resolve(broadcast, &longest, &ran, why) ||
        !cost_evaluate(&ran, &longest, &each, why))
        return false;
    *messages += each.messages * lines * (double)blocks;
    return true;
}

/* Whether the broadcast serves each of the grid's lines of `size` ranks, on their nodes. The ranks
 * of such a line are either consecutive, or else as far apart as there are lines. */
static bool serves_lines(const choice *broadcast, const machine *m, int size, bool consecutive,
                         problem *why)
{
    g_autofree int *nodes = g_new(int, size);
    collsim_call call = slab_call(size, size, 1);
    int lines = m->ranks / size;
    choice ran;

    for (int k = 0; size > 1 && k < lines; k++) {
        for (int i = 0; i < size; i++)
            nodes[i] = m->topology->node_of[consecutive ? k * size + i : i * lines + k];

        g_autofree collsim_topology *topology = topology_new(size, nodes);
        if (!(call.topology = topology))
            out_of_memory();
        if (!choice_resolve(broadcast, &call, &ran, why))
            return false;
    }
    return true;
}

static string refusal_of_placement(const grid_case *c, const machine *m)
{
    grid_shape shape = c->row.matmul->shape;
    choice broadcast;
    problem why;

    return choice_parse(COLLSIM_BCAST, c->job.matmul->bcast, &broadcast, &why) &&
                   serves_lines(&broadcast, m, shape.q, shape.pmap == 0, &why) &&
                   serves_lines(&broadcast, m, shape.p, shape.pmap == 1, &why)
               ? NULL
               : keep_string(why.text);
}

static grid_case case_of(matmul_run run, bool execute, int matrices)
{
    double n = run.shape.n;

    return (grid_case){
        .row = {.matmul = KEEP(matmul_run, run), .flops = 2 * n * n * n},
        .job.matmul = KEEP(matmul_job, {run.shape, NULL, execute}),
        .bytes = matrices * n * n * sizeof(double),
    };
}

static grid_case summa_case(grid_shape shape, const candidate *broadcast, bool execute)
{
    grid_case c = case_of((matmul_run){"summa", shape, broadcast->label}, execute, 3);
    problem why;

    c.job.matmul->bcast = keep_string(choice_to_text(&broadcast->choice).text);
    c.refusal = refusal_of_placement;
    if (!count_messages(shape, true, &broadcast->choice, &c.messages, &why) ||
        !count_messages(shape, false, &broadcast->choice, &c.messages, &why)) {
        c.row.status = ROW_NOT_APPLICABLE;
        c.row.reason = keep_string(why.text);
    } else if (ceil_div(shape.n, shape.nb) > MAX_BLOCKS) {
        c.row.status = ROW_SKIPPED;
        c.row.reason =
            keep_printf("SUMMA is simulated for at most %s blocks (N / NB); use a larger --nb",
                        format_count(MAX_BLOCKS).text);
    } else if (c.messages > MAX_MESSAGES) {
        c.row.status = ROW_SKIPPED;
        c.row.reason = keep_printf(
            "it would take over %s messages; use a larger --nb, or a broadcast with fewer",
            format_count(MAX_MESSAGES).text);
    }
    return c;
}

static void add_cases(grid_case_list *cases, const matmul_question *q, grid_shape shape)
{
    FOR_EACH (broadcast, q->broadcasts)
        APPEND(*cases, summa_case(shape, broadcast, q->execute));
    if (shape.p == shape.q)
        APPEND(*cases, case_of((matmul_run){"cannon", shape, NULL}, q->execute, 7))->messages =
            2.0 * shape.p * shape.p * shape.p;
}

grid_result *study_matmul(const matmul_question *q, const setup *s, GError **error)
{
    const int64_t_list *values = q->sizes.values;
    grid_case_list cases = {0};

    FOR_EACH (n, values[DAT_N])
        FOR_EACH (nb, values[DAT_NB])
            for (size_t i = 0; i < values[DAT_P].count; i++)
                FOR_EACH (pmap, values[DAT_PMAP])
                    add_cases(&cases, q,
                              (grid_shape){(int)*n, (int)*nb, (int)values[DAT_P].at[i],
                                           (int)values[DAT_Q].at[i], (int)*pmap});
    return study_grids("matmul", cases, q->execute, DEFAULT_RESIDUAL_THRESHOLD, s, error);
}
