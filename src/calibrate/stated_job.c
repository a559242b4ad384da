/* Where a benchmark's ranks were and what they ran: as its output says, or else as the options do.
 *
 * The options describe one job. Files that tell their own ranks may be of other jobs, so one that
 * disagrees with the options is an error only if no file agrees with them. */
#include "base/format.h"
#include "calibrate/suites.h"
#include "schedule/collective.h"

#define DEFAULT_ALGORITHM "openmpi/default"

bool source_is_of_job(const source *s, int ranks, int ranks_per_node)
{
    stated_job *job = &s->into->job;
    int stated = job->ranks_per_node;
    bool agrees = (!job->ranks || job->ranks == ranks) &&
                  (ranks_per_node ? !stated || stated == ranks_per_node : stated <= ranks);

    job->matched |= agrees;
    if (!agrees && !job->mismatch)
        job->mismatch = keep_printf(
            "%s:%d: this ran on %s%s", s->path, s->line, format_plural(ranks, "rank").text,
            ranks_per_node ? keep_printf(", %d on a node", ranks_per_node) : "");
    return agrees;
}

static void note_placement(const source *s, const timing *t)
{
    int nodes = (t->ranks - 1) / t->ranks_per_node + 1;

    note_add(&s->into->notes, "%s is taken as %d ranks on %s", s->path, t->ranks,
             format_plural(nodes, "node").text);
}

/* IMB's PingPong is between ranks 0 and 1 of the job that ran its collectives. */
static void place_two_ranks(source *s, const benchmark *b)
{
    const stated_job *job = &s->into->job;
    bool of_job = b->of_imb && b->imb.has_collectives && !b->reordered;

    if (!s->placed)
        s->path_kind = s->asked;
    if (s->placed || s->asked != PROBE_NEAR || !job->ranks_per_node ||
        !(of_job || job->ranks == 2 || (b->kind == BENCHMARK_PAIRS && !job->ranks))) {
        if (!of_job)
            source_is_of_job(s, 2, s->path_kind == PROBE_INSIDE ? 2 : 1);
    } else if (of_job || source_is_of_job(s, 2, 0)) {
        s->path_kind = job->ranks_per_node > 1 ? PROBE_INSIDE : PROBE_NEAR;
        s->placed_by_option = true;
    }
}

/* The pairs are between two nodes, unless the user says otherwise. */
static void place_pairs(const source *s, timing *t)
{
    bool inside = s->asked == PROBE_INSIDE || s->one_node;
    int stated = s->into->job.ranks_per_node;

    if (source_is_of_job(s, t->ranks, inside ? t->ranks : 0) && stated)
        t->ranks_per_node = stated;
    else
        t->ranks_per_node = inside ? t->ranks : t->ranks / 2;
    if (s->asked != PROBE_INSIDE)
        note_placement(s, t);
}

static bool check_inside(const source *s, int ranks, GError **error)
{
    int stated = s->into->job.ranks_per_node;

    return s->asked != PROBE_INSIDE || !stated || stated >= ranks ||
           fault_at(error, s->path, s->line,
                    "--inside-node puts all its %d ranks on one node, but --ranks-per-node is %d",
                    ranks, stated);
}

static bool start_pairs(source *s, benchmark *b, GError **error)
{
    timing *t = &b->common;

    if (t->pattern.kind == PATTERN_PINGPONG) {
        t->ranks = s->into->job.ranks;
        if (t->ranks % 2)
            return fault_at(error, s->path, s->line,
                            "osu_multi_lat runs pairs of ranks, but --ranks is %d", t->ranks);
        if (!check_inside(s, t->ranks, error))
            return false;
        if (!t->ranks) {
            s->dispensable = true;
            benchmark_skip(s, b, "osu_multi_lat does not say how many ranks ran; give --ranks N");
            return true;
        }
    }
    if (!t->ranks || !t->pattern.window)
        return fault_at(error, s->path, s->line,
                        "the line with osu_mbw_mr's pairs and window size is missing; keep all of "
                        "its output");
    if (t->ranks == 2)
        place_two_ranks(s, b);
    else
        place_pairs(s, t);
    return true;
}

bool is_nccl_algorithm(const char *name)
{
    return matches("^nccl/", name);
}

/* An algorithm of NCCL's that is given for all files is meant for the logs of nccl-tests. */
static stated_value *stated_algorithm(const source *s)
{
    stated_value *stated = stated_for(&s->into->job.algorithms, s->path);

    return stated && (stated->file || !is_nccl_algorithm(stated->value)) ? stated : NULL;
}

static bool choose_algorithm(const source *s, timing *t, GError **error)
{
    stated_value *stated = stated_algorithm(s);
    problem why;

    t->label = stated ? stated_use(stated) : DEFAULT_ALGORITHM;
    if (!stated)
        note_add(&s->into->notes,
                 "benchmarks of collectives are taken to have run " DEFAULT_ALGORITHM
                 "; if not, give --algorithm");
    return choice_parse(t->collective, t->label, &t->choice, &why) ||
           fault_at(error, s->path, s->line, "--algorithm: %s", why.text);
}

/* Why a collective's ranks are not known, or NULL. */
static const char *missing_options(const source *s, const benchmark *b)
{
    const stated_job *job = &s->into->job;
    bool lacks_ranks = !b->common.ranks && !job->ranks;
    bool lacks_nodes = !job->ranks_per_node && (b->of_imb || s->asked != PROBE_INSIDE);

    if (lacks_ranks)
        return lacks_nodes ? "the collectives do not say where they ran; give --ranks N and "
                             "--ranks-per-node K"
                           : "the collectives do not say how many ranks ran; give --ranks N";
    return lacks_nodes
               ? "the collectives do not say how many ranks shared a node; give --ranks-per-node K"
               : NULL;
}

/* Without a barrier, a rank that is done starts the next call while others are still in this one.
 * It cannot where it needs all their data, or where two ranks take turns as the root. */
static bool calls_overlap(const benchmark *b)
{
    collsim_collective c = b->common.collective;

    if (!b->of_imb || !b->imb.unsynchronised)
        return false;
    return collective_of(c)->rooted ? b->common.ranks > 2 || !b->imb.shifts_root
                                    : c == COLLSIM_SCAN || c == COLLSIM_EXSCAN;
}

/* Why a collective's times cannot be used, or NULL. */
static const char *obstacle(const source *s, const benchmark *b)
{
    const char *missing = missing_options(s, b);

    if (b->reordered)
        return "a node's ranks must be consecutive; run IMB without -map";
    if (missing)
        return missing;
    if (calls_overlap(b))
        return "with no barrier between them, calls that have a root overlap and read low; run "
               "IMB with '-sync on -root_shift off'";
    if (s->other_mpi && !stated_algorithm(s))
        return keep_printf("by line %d the MPI was not Open MPI; say what it ran with --algorithm, "
                           "such as mpich/default",
                           s->other_mpi);
    return NULL;
}

static bool start_collective(source *s, benchmark *b, GError **error)
{
    stated_job *job = &s->into->job;
    timing *t = &b->common;
    const char *cause = obstacle(s, b);

    if (cause) {
        benchmark_skip(s, b, cause);
        return true;
    }
    if (t->ranks)
        b->imb.job_ranks = MAX(b->imb.job_ranks, t->ranks + b->waiting);
    else
        t->ranks = job->ranks;
    t->ranks_per_node = s->asked == PROBE_INSIDE ? t->ranks : MIN(job->ranks_per_node, t->ranks);
    job->matched = true;
    return check_inside(s, t->ranks, error) && choose_algorithm(s, t, error);
}

bool benchmark_start(source *s, benchmark *b, GError **error)
{
    const timing *t = &b->common;

    b->started = true;
    if (b->on_gpu && !s->into->on_gpus)
        benchmark_skip(s, b,
                       "the buffers were on a GPU, and the platform has none; run the benchmark on "
                       "host memory, or calibrate with --gpus");
    else if (b->of_perftest && s->asked == PROBE_INSIDE)
        benchmark_skip(s, b,
                       "perftest goes through the NIC, where MPI shares a node's memory; run "
                       "osu_latency there");
    else if (b->kind == BENCHMARK_TWO_RANKS)
        place_two_ranks(s, b);
    else if (s->asked == PROBE_FAR)
        benchmark_skip(s, b, "--far takes only a ping-pong of two ranks");
    else if (!(b->kind == BENCHMARK_PAIRS ? start_pairs : start_collective)(s, b, error))
        return false;
    if (b->kind != BENCHMARK_SKIPPED && t->ranks_per_node && s->hosts_known &&
        (s->path_kind == PROBE_INSIDE) != (t->ranks_per_node > 1))
        benchmark_skip(s, b,
                       keep_printf("the hosts of ranks 0 and 1 do not fit %s on each node; check "
                                   "--ranks-per-node, and place a node's ranks consecutively",
                                   format_plural(t->ranks_per_node, "rank").text));
    return true;
}

bool benchmark_finish(const source *s, const benchmark *b, GError **error)
{
    int stated = s->into->job.ranks, ran = b->imb.job_ranks;

    return !stated || !ran || stated == ran ||
           fault_at(error, s->path, 0, "IMB ran on %s, but --ranks is %d; leave that out",
                    format_plural(ran, "rank").text, stated);
}
