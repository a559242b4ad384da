/* Only newer logs name their collective. The rows of the others tell it, on n GPUs:
 *
 *                     redop  root  size / count  busbw / algbw
 *   allreduce         yes          1             2(n-1)/n
 *   sendrecv          any          1             1              in place is never checked
 *   bcast                    yes   1             1
 *   reduce            yes    yes   1             1
 *   reduce_scatter    yes          n             (n-1)/n
 *   allgather                      n             (n-1)/n
 *   alltoall                       n             (n-1)/n        in place is never checked
 *   gather, scatter          yes   n             (n-1)/n
 */
#include "calibrate/nccl_job.h"

#include "base/format.h"
#include "schedule/collective.h"

#include <math.h>
#include <string.h>

/* Sets of tests have a bit for each collective, and one for sendrecv. */
enum {
    SENDRECV = COLLSIM_COLLECTIVES,
    KNOWN = 1 << COLLSIM_ALLREDUCE | 1 << COLLSIM_BCAST | 1 << COLLSIM_REDUCE |
            1 << COLLSIM_REDUCE_SCATTER | 1 << COLLSIM_ALLGATHER | 1 << COLLSIM_ALLTOALL |
            1 << SENDRECV,
    NEVER_IN_PLACE = 1 << COLLSIM_ALLTOALL | 1 << SENDRECV
};

/* The set of the one test of that name, or the empty one. */
static unsigned named(const char *name)
{
    collsim_collective collective;

    if (name && matches("^send[-_]?recv$", name))
        return 1 << SENDRECV;
    return name && collective_parse(name, strlen(name), &collective, NULL) ? KNOWN & 1 << collective
                                                                           : 0;
}

static const char *name_of(unsigned set)
{
    int first = g_bit_nth_lsf(set, -1);

    return first == SENDRECV ? "sendrecv" : collective_name(first);
}

/* The row whose bandwidths have the most digits. */
static const nccl_row *fastest_row(const nccl_test *test)
{
    const nccl_row *fastest = test->rows.at;

    FOR_EACH (row, test->rows)
        fastest = row->algbw.value >= fastest->algbw.value ? row : fastest;
    return fastest;
}

static bool has_bus_factor(const nccl_row *row, double factor)
{
    return fabs(row->busbw.value - factor * row->algbw.value) <=
           1.01 * (row->busbw.error + factor * row->algbw.error);
}

static unsigned tests_that_fit(const nccl_test *test)
{
    const nccl_row *row = fastest_row(test);

    if (row->blocks != 1)
        return row->rooted    ? 0
               : row->reduces ? 1 << COLLSIM_REDUCE_SCATTER
                              : 1 << COLLSIM_ALLGATHER | 1 << COLLSIM_ALLTOALL;
    if (row->rooted)
        return 1 << (row->reduces ? COLLSIM_REDUCE : COLLSIM_BCAST);
    if (!row->reduces)
        return 1 << SENDRECV;

    /* sendrecv has had a redop only since all tests have had a root. */
    if (!has_bus_factor(row, 1) || !test->has_root_column || test->checked_in_place)
        return 1 << COLLSIM_ALLREDUCE;
    return 1 << SENDRECV | (test->unchecked_in_place ? 0 : 1 << COLLSIM_ALLREDUCE);
}

static const char *not_modelled(const char *what)
{
    return keep_printf("NCCL's %s is not modelled; give logs of all_reduce, all_gather, "
                       "reduce_scatter, broadcast, reduce, alltoall or sendrecv",
                       what);
}

/* Where two tests fit, the user says which. */
static const char *ask_user(const source *s, const nccl_test *test, bool marks_in_place,
                            unsigned *fitting)
{
    stated_value *stated = stated_for(&s->into->job.collectives, s->path);
    unsigned given = stated ? named(stated->value) & *fitting : 0;
    unsigned likely = *fitting & (test->unchecked_in_place ? NEVER_IN_PLACE
                                  : test->checked_in_place ? ~NEVER_IN_PLACE
                                                           : 0);

    if (!given)
        return keep_printf(
            "the log does not name its test, which may be %s or %s%s; give --collective NAME, or "
            "--collective FILE=NAME for one file",
            name_of(*fitting), name_of(*fitting & (*fitting - 1)),
            likely ? keep_printf(" (its in-place check suggests %s)", name_of(likely)) : "");
    if (marks_in_place && likely && likely != given)
        return keep_printf("by its in-place check, the test at line %d is %s, not %s; give each "
                           "test a file and a --collective FILE=NAME of its own",
                           test->line, name_of(likely), name_of(given));
    *fitting = given;
    return NULL;
}

static const char *find_collective(const source *s, const nccl_test *test, bool marks_in_place,
                                   timing *t)
{
    stated_value *stated = stated_for(&s->into->job.collectives, s->path);
    unsigned fitting = test->program ? named(test->program) : tests_that_fit(test);
    const char *hints[] = {test->command, test->debug.called};
    const nccl_row *row = fastest_row(test);

    if (!fitting)
        return not_modelled(test->program ? test->program : "gather or scatter");
    if (!test->program && row->blocks > 1 && !row->reduces) {
        if (test->command && matches("^(hypercube|alltoallv)", test->command))
            return not_modelled(test->command);
        if (test->has_root_column && !has_bus_factor(row, 1 - 1.0 / (double)row->blocks))
            return not_modelled("hypercube");
    }
    for (size_t i = 0; i < G_N_ELEMENTS(hints); i++)
        if (fitting & named(hints[i]))
            fitting = named(hints[i]);

    const char *cause =
        fitting & (fitting - 1) ? ask_user(s, test, marks_in_place, &fitting) : NULL;
    if (cause)
        return cause;
    if (stated)
        stated->used |= named(stated->value) == fitting;
    if (fitting == 1 << SENDRECV)
        t->pattern = (traffic_pattern){PATTERN_SENDRECV, 1};
    else
        t->collective = g_bit_nth_lsf(fitting, -1);
    return NULL;
}

/* ---- Ranks and nodes ------------------------------------------------------------------------- */

static bool is_allreduce(const timing *t)
{
    return !t->pattern.kind && t->collective == COLLSIM_ALLREDUCE;
}

static bool rows_allow(const nccl_test *test, const timing *t, int64_t ranks)
{
    const nccl_row *row = fastest_row(test);

    if (is_allreduce(t))
        return has_bus_factor(row, 2 - 2.0 / (double)ranks);
    return row->blocks < 2 || row->blocks == ranks;
}

/* The only number of ranks that the rows allow, or 0. */
static int ranks_by_rows(const nccl_test *test, const timing *t)
{
    const nccl_row *row = fastest_row(test);
    double ranks = is_allreduce(t) ? round(2 / (2 - row->busbw.value / row->algbw.value))
                                   : (double)row->blocks;

    if (!(ranks >= 2 && ranks <= MAX_MEASURED_RANKS))
        return 0;

    int n = (int)ranks;
    return rows_allow(test, t, n) && !rows_allow(test, t, n - 1) && !rows_allow(test, t, n + 1) ? n
                                                                                                : 0;
}

static bool lists_all_gpus(const nccl_test *test, const timing *t)
{
    if (test->abridged || test->debug.ranks > (int)test->gpus.count)
        return false;
    for (size_t i = 0; i < test->gpus.count; i++)
        if (test->gpus.at[i].rank != (int)i)
            return false;
    return test->gpus.count && rows_allow(test, t, (int64_t)test->gpus.count);
}

static int by_host(const void *a, const void *b)
{
    const nccl_gpu *x = a, *y = b;

    return x->host == y->host ? strcmp(x->device, y->device) : strcmp(x->host, y->host);
}

/* Leaves `ranks_per_node` at 0 if a GPU seems to be listed twice, as where containers on several
 * nodes have one name. NCCL finds a node's ranks in any order, but sendrecv goes by their numbers.
 */
static const char *place_by_hosts(const nccl_test *test, timing *t)
{
    nccl_gpu_list sorted = {0};
    int nodes = 1, changes = 0, here = 1, most = 1;

    FOR_EACH (gpu, test->gpus)
        APPEND(sorted, *gpu);
    SORT(sorted, by_host);
    for (size_t i = 1; i < sorted.count; i++) {
        bool same_host = sorted.at[i].host == sorted.at[i - 1].host;

        if (by_host(&sorted.at[i], &sorted.at[i - 1]) == 0)
            return NULL;
        nodes += !same_host;
        here = same_host ? here + 1 : 1;
        most = MAX(most, here);
        changes += test->gpus.at[i].host != test->gpus.at[i - 1].host;
    }
    if ((int64_t)most * nodes != t->ranks)
        return keep_printf("the %d GPUs are spread unevenly over %d nodes, with up to %d on one; "
                           "run with the same number on each node",
                           t->ranks, nodes, most);
    if (t->pattern.kind && changes >= nodes)
        return "sendrecv is predicted only if a node's ranks are consecutive; place them so";
    t->ranks_per_node = most;
    return NULL;
}

/* Without the lines that list the GPUs. */
static const char *find_ranks(const source *s, const nccl_test *test, timing *t)
{
    int stated = s->into->job.ranks;

    t->ranks = test->debug.ranks ? test->debug.ranks : ranks_by_rows(test, t);
    if (t->ranks)
        return NULL;
    t->ranks = stated;
    if (!stated)
        return "the log does not list all its GPUs; give --ranks N and --ranks-per-node K";
    return rows_allow(test, t, stated)
               ? NULL
               : keep_printf("the sizes and bandwidths are not those of %d GPUs; correct --ranks",
                             stated);
}

static const char *find_nodes(const source *s, const nccl_test *test, timing *t)
{
    int nodes = test->debug.ranks == t->ranks ? test->debug.nodes : 0;

    if (t->ranks == test->gpus_per_process || s->asked == PROBE_INSIDE)
        nodes = 1;
    t->ranks_per_node = nodes ? t->ranks / nodes : MIN(s->into->job.ranks_per_node, t->ranks);
    if (!t->ranks_per_node)
        return keep_printf("the log does not tell how many of its %d GPUs shared a node; give "
                           "--ranks-per-node K",
                           t->ranks);
    return t->ranks % (nodes ? nodes : t->ranks_per_node) == 0
               ? NULL
               : keep_printf("the %d GPUs do not fill their nodes evenly; check --ranks-per-node, "
                             "or run with the same number on each node",
                             t->ranks);
}

static const char *place(const source *s, const nccl_test *test, timing *t)
{
    bool listed = lists_all_gpus(test, t);

    t->ranks = (int)test->gpus.count;

    const char *cause = listed ? place_by_hosts(test, t) : find_ranks(s, test, t);
    if (!cause && !t->ranks_per_node)
        cause = find_nodes(s, test, t);
    if (cause)
        return cause;
    if (t->ranks_per_node < t->ranks && test->debug.nvlink_joins_nodes)
        return "NVLink between nodes is not modelled; run with NCCL_MNNVL_ENABLE=0";
    if (!listed)
        note_add(&s->into->notes, "%s is taken as %d GPUs on %s", s->path, t->ranks,
                 format_plural(t->ranks / t->ranks_per_node, "node").text);
    source_is_of_job(s, t->ranks, t->ranks_per_node);
    return NULL;
}

const char *nccl_find_job(const source *s, const nccl_test *test, bool marks_in_place, timing *t)
{
    FOR_EACH (gpu, test->gpus)
        if (gpu->group != test->gpus.at->group)
            return "several groups of GPUs ran at once; run without NCCL_TESTS_SPLIT and "
                   "NCCL_TESTS_SPLIT_MASK";

    /* One GPU has a bus factor of 0, or else is the only one listed. */
    const nccl_row *row = fastest_row(test);
    if (test->debug.ranks == 1 || (row->busbw.value == 0 && !has_bus_factor(row, 0.5)) ||
        (test->gpus.count == 1 && !test->abridged && row->blocks == 1 && has_bus_factor(row, 1)))
        return "the test ran on one GPU, which sends nothing; use -g N, or build nccl-tests with "
               "MPI=1";

    const char *cause = find_collective(s, test, marks_in_place, t);
    return cause ? cause : place(s, test, t);
}
