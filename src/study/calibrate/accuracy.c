#include "study/calibrate/accuracy.h"

#include "calibrate/measurements.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* The sizes from which latency, the protocol, bandwidth, and also memory decide a time. */
static const int64_t band_starts[] = {0, 1 << 10, 64 << 10, 4 << 20};

typedef struct {
    const char *collective; /* or NULL for all */
    int64_t from, below;
} scope;

static bool is_within(scope s, string collective, int64_t bytes)
{
    return bytes >= s.from && bytes < s.below &&
           (!s.collective || strcmp(s.collective, collective) == 0);
}

/* It has no cells if there is no prediction in the scope. */
static error_summary summarise(const accuracy_result *result, scope within)
{
    double_list errors = {0}, regrets = {0};

    FOR_EACH (row, result->results)
        if (row->time && is_within(within, row->collective, row->bytes))
            APPEND(errors, fabs(row->time->error));
    FOR_EACH (c, result->choices)
        if (is_within(within, c->collective, c->bytes))
            APPEND(regrets, fabs(c->regret));

    error_summary s = {within.collective, (int)errors.count, .choices = (int)regrets.count};
    s.mean_error = gsl_stats_mean(errors.at, 1, errors.count);
    s.median_error = quantile(errors, 0.5);
    s.p90_error = quantile(errors, 0.9);
    s.max_error = quantile(errors, 1);
    s.mean_regret = s.choices ? KEEP(double, gsl_stats_mean(regrets.at, 1, regrets.count)) : NULL;
    s.max_regret = s.choices ? KEEP(double, quantile(regrets, 1)) : NULL;
    return s;
}

static size_band_list by_size(const accuracy_result *result, string collective)
{
    size_band_list bands = {0};

    for (size_t i = 0; i < G_N_ELEMENTS(band_starts); i++) {
        bool last = i + 1 == G_N_ELEMENTS(band_starts);
        scope band = {collective, band_starts[i], last ? G_MAXINT64 : band_starts[i + 1]};
        error_summary errors = summarise(result, band);

        if (errors.cells)
            APPEND(bands, {errors, band.from, last ? NULL : KEEP(int64_t, band.below)});
    }
    return bands;
}

/* The fastest rows of one case. Of equals the first stays, so that a predicted tie is not settled
 * by the measurements. */
typedef struct {
    const accuracy_row *picked, *best;
    int rivals;
} fastest_rows;
PLAIN_LIST(fastest_rows_list, fastest_rows)

static bool is_faster(double seconds, double other)
{
    return seconds < other * (1 - 1e-9);
}

static accuracy_choice_list choices_of(accuracy_row_list rows)
{
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal); /* in cases, plus 1 */
    fastest_rows_list cases = {0};
    accuracy_choice_list choices = {0};

    FOR_EACH (row, rows) {
        if (!row->time || strcmp(row->collective, "probe") == 0)
            continue;

        string key = keep_printf("%s %d %d %d %" G_GINT64_FORMAT, row->collective, row->ranks,
                                 row->ranks_per_node, row->over_ranks != NULL, row->bytes);
        size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(places, key));
        fastest_rows *c = place ? &cases.at[place - 1] : APPEND(cases, {row, row, 0});

        g_hash_table_insert(places, (char *)key, GSIZE_TO_POINTER(c - cases.at + 1));
        if (is_faster(row->time->predicted_seconds, c->picked->time->predicted_seconds))
            c->picked = row;
        if (is_faster(row->measured_seconds, c->best->measured_seconds))
            c->best = row;
        c->rivals++;
    }
    FOR_EACH (c, cases)
        if (c->rivals > 1)
            APPEND(choices, {c->best->collective, c->best->ranks, c->best->ranks_per_node,
                             c->best->bytes, c->picked->algorithm, c->best->algorithm,
                             c->picked->measured_seconds / c->best->measured_seconds - 1});
    return choices;
}

bool assess_accuracy(accuracy_result *result)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

    result->choices = choices_of(result->results);
    result->summary = summarise(result, (scope){NULL, 0, G_MAXINT64});
    result->by_size = by_size(result, NULL);
    FOR_EACH (row, result->results)
        if (row->time && g_hash_table_add(seen, (char *)row->collective))
            APPEND(result->by_collective,
                   {summarise(result, (scope){row->collective, 0, G_MAXINT64}),
                    by_size(result, row->collective)});
    return result->summary.cells > 0;
}
