#include "calibrate/measurements.h"

#include "base/files.h"
#include "calibrate/source.h"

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

measurements *measurements_new(void)
{
    measurements *m = g_new0(measurements, 1);

    for (probe kind = 0; kind < PROBES; kind++)
        m->probes[kind] = g_array_new(FALSE, FALSE, sizeof(sample));
    m->timings = g_array_new(FALSE, FALSE, sizeof(timing));
    return m;
}

void measurements_free(measurements *m)
{
    for (probe kind = 0; kind < PROBES; kind++)
        g_array_unref(m->probes[kind]);
    g_array_unref(m->timings);
    g_free(m);
}

static unsigned count_all(const measurements *m)
{
    unsigned count = m->timings->len;

    for (probe kind = 0; kind < PROBES; kind++)
        count += m->probes[kind]->len;
    return count;
}

static bool refuse_as_empty(const source *s, GError **error)
{
    if (s->skipped)
        return fault_at(error, s->path, 0,
                        "'%s' is not a ping-pong; give the output of osu_latency or IMB's "
                        "PingPong. Timings of collectives need their ranks and algorithm, in a CSV "
                        "of collective,algorithm,ranks,ranks_per_node,bytes,seconds",
                        s->skipped);
    return fault_at(error, s->path, 0,
                    "holds no measurement that can be used; give the output of osu_latency, IMB's "
                    "PingPong or 'collsim measure', NetPIPE's np.out, a table of bytes and "
                    "seconds, or a CSV of collective,algorithm,ranks,ranks_per_node,bytes,seconds");
}

bool measurements_read(measurements *m, const char *path, probe path_kind, GError **error)
{
    g_autofree char *text = read_text(path, MAX_FILE, error);
    if (!text)
        return false;

    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(source_line));
    source s = {m, g_intern_string(path), path_kind, .lines = lines};
    if (!source_split_lines(&s, text, error))
        return false;

    unsigned before = count_all(m);
    int header = find_csv_header(&s);
    if (!(header < 0 ? read_benchmark(&s, error) : read_csv(&s, header, error)))
        return false;
    return count_all(m) > before || refuse_as_empty(&s, error);
}

double quantile(GArray *values, double share)
{
    double *data = (double *)values->data;

    gsl_sort(data, 1, values->len);
    return gsl_stats_quantile_from_sorted_data(data, 1, values->len, share);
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
        compare_numbers(x->collective, y->collective),
        compare_numbers(x->block_form, y->block_form),
        compare_numbers(x->ranks, y->ranks),
        compare_numbers(x->ranks_per_node, y->ranks_per_node),
        strcmp(choice_spell(&x->choice).text, choice_spell(&y->choice).text),
    };

    for (size_t i = 0; i < G_N_ELEMENTS(order); i++)
        if (order[i])
            return order[i];
    return compare_numbers(x->bytes, y->bytes);
}

/* Sorts rows whose time is at `offset`, and leaves one of each run of equal rows. Returns whether
 * the times of most runs disagree. */
static bool merge_repeats(GArray *rows, GCompareFunc order, size_t offset)
{
    g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(double));
    size_t size = g_array_get_element_size(rows);
    unsigned kept = 0, scattered = 0;

    g_array_sort(rows, order);
    for (unsigned first = 0; first < rows->len; first += times->len, kept++) {
        const char *row = rows->data + first * size, *end = rows->data + rows->len * size;

        g_array_set_size(times, 0);
        for (const char *same = row; same < end && order(row, same) == 0; same += size)
            g_array_append_vals(times, same + offset, 1);

        double median = quantile(times, 0.5);
        scattered += quantile(times, 0.75) > MAX_QUARTILE_RATIO * quantile(times, 0.25);
        memmove(rows->data + kept * size, row, size);
        memcpy(rows->data + kept * size + offset, &median, sizeof median);
    }
    g_array_set_size(rows, kept);
    return 2 * scattered > kept;
}

void measurements_settle(measurements *m)
{
    for (probe kind = 0; kind < PROBES; kind++)
        if (merge_repeats(m->probes[kind], by_size, offsetof(sample, seconds)) &&
            kind == PROBE_NEAR)
            note_add(&m->notes, "the ping-pongs disagree at most sizes, and their median is "
                                "used; those inside a node or between far nodes need files of "
                                "their own, for calibrate's --inside-node and --far");
    merge_repeats(m->timings, by_case, offsetof(timing, seconds));
}
