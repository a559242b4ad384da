#include "calibrate/measurements.h"

#include "base/files.h"
#include "calibrate/location.h"
#include "calibrate/nccl.h"
#include "calibrate/suites.h"
#include "schedule/collective.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <string.h>

enum {
    MAX_FILE = 64 << 20
};

#define MAX_QUARTILE_RATIO 1.3 /* of repeats that agree */

const char *probe_name(probe kind)
{
    static const char *const names[PROBES] = {
        "pingpong", "far_pingpong", "node_pingpong", "stream", "send",
        "isend",    "recv",         "late_send",     "reduce", "copy",
    };
    return names[kind];
}

bool has_collectives(const measurements *m)
{
    FOR_EACH (t, m->timings)
        if (t->pattern.kind == PATTERN_NONE)
            return true;
    return false;
}

const sample *level_from(sample_list samples)
{
    const sample *smaller = NULL;

    FOR_EACH (s, samples)
        if (s->bytes >= LARGE_MESSAGE / 4 && s->bytes <= last_sample(samples)->bytes / 16)
            smaller = s;
    return smaller && last_sample(samples)->seconds <= 1.5 * smaller->seconds ? smaller : NULL;
}

static size_t count_all(const measurements *m)
{
    size_t count = m->timings.count + m->triads.count + m->dgemms.count;

    for (probe kind = 0; kind < PROBES; kind++)
        count += m->probes[kind].count;
    return count;
}

#define KNOWN_FILES                                                                                \
    "the output of OSU's benchmarks, IMB, nccl-tests, STREAM, ib_send_lat or 'collsim measure', "  \
    "NetPIPE's np.out, a table of bytes and seconds, or a CSV of "                                 \
    "collective,algorithm,ranks,ranks_per_node,bytes,seconds"

static bool refuse_as_empty(const source *s, GError **error)
{
    if (s->dispensable) {
        s->into->left_out = s->left_out;
        return true;
    }
    if (s->left_out)
        return fault_set(error, FAULT_INPUT, "%s", s->left_out);
    if (s->unknown)
        return fault_at(
            error, s->path, 0,
            "%s is not a ping-pong or another benchmark that can be used; give " KNOWN_FILES,
            s->unknown);
    return fault_at(error, s->path, 0, "holds no measurement that can be used; give " KNOWN_FILES);
}

static bool is_other_banner(const char *line)
{
    return matches(BANNER "|STREAM version", line);
}

static bool has_line(const source *s, bool (*wanted)(const char *))
{
    for (unsigned i = 0; i < s->lines->len; i++)
        if (wanted(g_array_index(s->lines, source_line, i).text))
            return true;
    return false;
}

/* One job may have run nccl-tests and other benchmarks. Its other tables, such as nvidia-smi's, are
 * no measurements. */
static bool read_source(source *s, GError **error)
{
    int header = find_csv_header(s);

    if (header >= 0)
        return read_csv(s, header, error);
    if (!has_line(s, is_nccl_banner))
        return read_benchmark(s, error);
    return read_nccl(s, error) && (!has_line(s, is_other_banner) || read_benchmark(s, error));
}

bool measurements_read(measurements *m, const char *path, probe path_kind, GError **error)
{
    g_autofree char *text = read_text(path, MAX_FILE, error);
    if (!text)
        return false;

    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(source_line));
    source s = {m, g_intern_string(path), path_kind, path_kind, .lines = lines};
    if (!source_split_lines(&s, text, error))
        return false;

    const measurements before = *m;
    if (!read_source(&s, error))
        return false;
    return count_all(m) > count_all(&before) ? check_between_nodes(&s, &before, error)
                                             : refuse_as_empty(&s, error);
}

double quantile(double_list values, double share)
{
    gsl_sort(values.at, 1, values.count);
    return gsl_stats_quantile_from_sorted_data(values.at, 1, values.count, share);
}

static int compare_numbers(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int by_size(const void *a, const void *b)
{
    return compare_numbers(((const sample *)a)->bytes, ((const sample *)b)->bytes);
}

static int by_case(const void *a, const void *b)
{
    const timing *x = a, *y = b;
    const int order[] = {
        compare_numbers(x->pattern.kind, y->pattern.kind),
        compare_numbers(x->pattern.window, y->pattern.window),
        compare_numbers(x->mean, y->mean),
        compare_numbers(x->calls, y->calls),
        compare_numbers(x->maybe_in_switch, y->maybe_in_switch),
        compare_numbers(x->collective, y->collective),
        compare_numbers(x->block_form, y->block_form),
        compare_numbers(x->ranks, y->ranks),
        compare_numbers(x->ranks_per_node, y->ranks_per_node),
        x->pattern.kind || y->pattern.kind
            ? 0
            : strcmp(choice_to_text(&x->choice).text, choice_to_text(&y->choice).text),
    };

    for (size_t i = 0; i < G_N_ELEMENTS(order); i++)
        if (order[i])
            return order[i];
    return compare_numbers(x->bytes, y->bytes);
}

/* Sorts rows whose time is at `offset`, and leaves one of each run of equal rows. Returns whether
 * the times of most runs disagree. */
static bool merge_repeats(void *items, size_t *count, size_t size, GCompareFunc order,
                          size_t offset)
{
    char *rows = items;
    double_list times = {0};
    size_t kept = 0, scattered = 0;

    list_sort(rows, *count, size, order);
    for (size_t first = 0; first < *count; first += times.count, kept++) {
        const char *row = rows + first * size, *end = rows + *count * size;

        times.count = 0;
        for (const char *same = row; same < end && order(row, same) == 0; same += size)
            APPEND(times, *(const double *)(same + offset));

        double median = quantile(times, 0.5);
        scattered += quantile(times, 0.75) > MAX_QUARTILE_RATIO * quantile(times, 0.25);
        memmove(rows + kept * size, row, size);
        memcpy(rows + kept * size + offset, &median, sizeof median);
    }
    *count = kept;
    return 2 * scattered > kept;
}

/* A CSV that names the same algorithm agrees with the option too. */
static bool is_used(const measurements *m, const stated_value *algorithm)
{
    FOR_EACH (t, m->timings)
        if (!algorithm->file && g_strcmp0(t->label, algorithm->value) == 0)
            return true;
    return algorithm->used;
}

static bool refuse_algorithm(const measurements *m, const stated_value *stated, GError **error)
{
    if (stated->file)
        return fault_set(error, FAULT_INPUT,
                         "--algorithm %s fits no benchmark that was read; name the file as among "
                         "the arguments, and an algorithm that it may have run",
                         stated_to_text(stated));
    if (m->gpus.per_node)
        return fault_set(error, FAULT_INPUT,
                         "--algorithm %s fits no log; NCCL's algorithms start with nccl/, and only "
                         "--algorithm FILE=NAME overrides a log's NCCL_ALGO",
                         stated->value);
    return fault_set(error, FAULT_INPUT,
                     "--algorithm is for the collectives of OSU, IMB and nccl-tests, and none were "
                     "read that it fits; leave it out, or give their --ranks and --ranks-per-node");
}

static bool check_job(const measurements *m, GError **error)
{
    const stated_job *job = &m->job;

    if (m->left_out && !m->timings.count && !m->probes[PROBE_NEAR].count &&
        !m->probes[PROBE_STREAM].count)
        return fault_set(error, FAULT_INPUT, "%s", m->left_out);
    if (job->mismatch && !job->matched)
        return fault_set(error, FAULT_INPUT,
                         "%s, and no file fits --ranks and --ranks-per-node; leave them out",
                         job->mismatch);
    FOR_EACH (stated, job->collectives)
        if (!stated->used)
            return fault_set(error, FAULT_INPUT,
                             "--collective %s fits no log of nccl-tests that was read; correct it "
                             "or leave it out",
                             stated_to_text(stated));
    FOR_EACH (stated, job->algorithms)
        if (!is_used(m, stated))
            return refuse_algorithm(m, stated, error);
    return true;
}

bool measurements_settle(measurements *m, GError **error)
{
    if (!check_job(m, error))
        return false;
    for (probe kind = 0; kind < PROBES; kind++)
        if (merge_repeats(m->probes[kind].at, &m->probes[kind].count, sizeof(sample), by_size,
                          offsetof(sample, seconds)) &&
            kind == PROBE_NEAR && m->probes[kind].count > 1)
            return fault_set(
                error, FAULT_INPUT,
                "the ping-pongs disagree at most sizes, so they are not repeats of one "
                "measurement; keep those of two ranks, one pair of nodes and one MPI, and give "
                "those inside a node or between far nodes to calibrate's --inside-node and "
                "--far");
    merge_repeats(m->timings.at, &m->timings.count, sizeof(timing), by_case,
                  offsetof(timing, seconds));
    return true;
}

bool is_of_nccl(const timing *t)
{
    return t->pattern.kind ? t->pattern.kind == PATTERN_SENDRECV : t->choice.algorithm->for_gpus;
}

bool overlaps_next_call(const timing *t)
{
    return t->calls > 1 && is_of_nccl(t) && !t->pattern.kind &&
           collective_of(t->collective)->rooted;
}
