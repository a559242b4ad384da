#include "study/grid/matmul.h"

#include "base/arith.h"
#include "base/format.h"
#include "grid/lu.h"
#include "schedule/call.h"
#include "schedule/cost.h"
#include "study/grid/grids.h"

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

/* Adds the messages along all the lines of one direction, unless the broadcast cannot serve them.
 */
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
    if (!choice_resolve(broadcast, &shortest, &ran, why) ||
        !choice_resolve(broadcast, &longest, &ran, why) ||
        !cost_evaluate(&ran, &longest, &each, why))
        return false;
    *messages += each.messages * lines * (double)blocks;
    return true;
}

static grid_case case_of(matmul_job job, const char *algorithm, int matrices)
{
    double n = job.shape.n;
    grid_case c = {
        .row = json_pack("{ss}", "algorithm", algorithm),
        .job.matmul = KEEP(matmul_job, job),
        .flops = 2 * n * n * n,
        .bytes = matrices * n * n * sizeof(double),
    };

    json_object_update_new(c.row, record_encode(grid_shape_type(), &job.shape));
    return c;
}

static void add_summa(grid_study *study, matmul_job job, const candidate *broadcast)
{
    grid_case c = case_of(job, "summa", 3);
    g_autofree char *excess = NULL;
    problem why;

    json_object_set_new(c.row, "bcast", json_text(broadcast->label));
    c.job.matmul->bcast = keep_string(choice_spell(&broadcast->choice).text);
    if (!count_messages(job.shape, true, &broadcast->choice, &c.messages, &why) ||
        !count_messages(job.shape, false, &broadcast->choice, &c.messages, &why))
        c.refusal = why.text;
    else if (ceil_div(job.shape.n, job.shape.nb) > MAX_BLOCKS)
        excess = g_strdup_printf(
            "SUMMA is simulated for at most %s blocks, N over NB; use a larger --nb",
            format_count(MAX_BLOCKS).text);
    else if (c.messages > MAX_MESSAGES)
        excess = g_strdup_printf(
            "it would take over %s messages; use a larger --nb, or a broadcast with fewer",
            format_count(MAX_MESSAGES).text);
    c.excess = excess;
    grid_study_add(study, c);
}

static void add_cannon(grid_study *study, matmul_job job)
{
    grid_case c = case_of(job, "cannon", 7);
    double side = job.shape.p;

    c.messages = 2 * side * side * side;
    grid_study_add(study, c);
}

static void add_grids(grid_study *study, const matmul_question *q, int64_t n, int64_t nb)
{
    for (unsigned i = 0; i < q->rows->len * q->pmaps->len; i++) {
        int64_t rows = g_array_index(q->rows, int64_t, i / q->pmaps->len);
        int64_t columns = g_array_index(q->columns, int64_t, i / q->pmaps->len);
        int64_t pmap = g_array_index(q->pmaps, int64_t, i % q->pmaps->len);
        matmul_job job = {{(int)n, (int)nb, (int)rows, (int)columns, (int)pmap}, NULL, q->execute};

        for (unsigned j = 0; j < q->broadcasts->len; j++)
            add_summa(study, job, &g_array_index(q->broadcasts, candidate, j));
        if (rows == columns)
            add_cannon(study, job);
    }
}

json_t *study_matmul(const matmul_question *question, const setup *s, GError **error)
{
    grid_study *study = grid_study_new("matmul", s, question->execute, DEFAULT_RESIDUAL_THRESHOLD);

    for (unsigned i = 0; i < question->orders->len; i++)
        for (unsigned j = 0; j < question->blocks->len; j++)
            add_grids(study, question, g_array_index(question->orders, int64_t, i),
                      g_array_index(question->blocks, int64_t, j));
    return grid_study_finish(study, error);
}
