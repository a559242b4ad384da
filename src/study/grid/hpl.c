#include "study/grid/hpl.h"

#include "grid/sample.h"
#include "study/grid/grids.h"
#include "study/result/untyped.h"

#include <math.h>

enum {
    MAX_COMBINATIONS = 100000
};

/* Which value each setting has. Q's index is P's. */
typedef struct {
    unsigned index[DAT_SETTINGS];
} combination;

static int value_in(const hpl_dat *dat, const combination *c, dat_setting s)
{
    return (int)g_array_index(dat->values[s], int64_t, c->index[s == DAT_Q ? DAT_P : s]);
}

static unsigned choices_of(const hpl_dat *dat, dat_setting s)
{
    return s == DAT_Q ? 1 : dat->values[s]->len;
}

static bool next_combination(const hpl_dat *dat, combination *c)
{
    for (int s = DAT_SETTINGS - 1; s >= 0; s--) {
        if (++c->index[s] < choices_of(dat, s))
            return true;
        c->index[s] = 0;
    }
    return false;
}

/* Runs that differ only in what is ignored have one job, and so are simulated once. */
static grid_case case_of(const hpl_question *q, const combination *c)
{
    const hpl_dat *dat = &q->dat;
    double n = value_in(dat, c, DAT_N);
    hpl_job job = {
        .shape = {(int)n, value_in(dat, c, DAT_NB), value_in(dat, c, DAT_P),
                  value_in(dat, c, DAT_Q), value_in(dat, c, DAT_PMAP)},
        .bcast = value_in(dat, c, DAT_BCAST),
        .depth = value_in(dat, c, DAT_DEPTH),
        .swap = value_in(dat, c, DAT_SWAP),
        .swap_threshold = value_in(dat, c, DAT_SWAP_THRESHOLD),
        .equilibration = value_in(dat, c, DAT_EQUILIBRATION),
        .nbmin = value_in(dat, c, DAT_NBMIN),
        .ndiv = value_in(dat, c, DAT_NDIV),
        .execute = q->execute,
        .full = q->full,
    };
    lu_settings traffic = {.n = (int)n, .nb = job.shape.nb, .bcast = job.bcast, .swap = job.swap};
    grid_case result = {
        .row = json_object(),
        .job.hpl = KEEP(hpl_job, job),
        .flops = n * n * (2 * n / 3 + 1.5), /* as HPL counts them */
        .bytes = n * (n + 1) * sizeof(double),
        .messages = lu_messages(&traffic, job.shape.p, job.shape.q),
    };

    for (dat_setting s = 0; s < DAT_SETTINGS; s++)
        if (dat_settings[s].key)
            json_object_set_new(result.row, dat_settings[s].key, json_integer(value_in(dat, c, s)));
    return result;
}

static void note_ignored(json_t *result, const char *path)
{
    g_autoptr(GString) names = g_string_new(NULL);
    json_t *ignored = json_array();

    for (dat_setting s = 0; s < DAT_SETTINGS; s++) {
        if (!dat_settings[s].ignored)
            continue;
        json_array_append_new(ignored, json_string(dat_settings[s].name));
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", dat_settings[s].name);
    }
    json_object_set_new(result, "ignored", ignored);
    if (!path)
        return;
    result_set(result, "file", json_text(path));
    result_note(result, "the model ignores these settings of %s: %s", path, names->str);
}

/* docs/hpl.md has the measurements. */
static void note_thin_samples(json_t *result)
{
    const json_t *row;
    size_t i;

    json_array_foreach (json_object_get(result, "results"), i, row) {
        lu_settings set = {.bcast = (int)integer_field(row, "bcast")};
        int64_t kept = integer_field(row, "simulated_panels");

        if (is_ring(&set) && integer_field(row, "depth") > 0 && integer_field(row, "q") > 1 &&
            kept < DEFAULT_PANELS && kept < integer_field(row, "panels"))
            result_note(result,
                        "a ring broadcast with look-ahead may come out several percent too slow "
                        "where fewer than %d panels are simulated, as here; confirm a close race "
                        "with --full",
                        DEFAULT_PANELS);
    }
}

json_t *study_hpl(const hpl_question *question, const setup *s, GError **error)
{
    const hpl_dat *dat = &question->dat;
    double combinations = 1;

    for (dat_setting setting = 0; setting < DAT_SETTINGS; setting++)
        combinations *= choices_of(dat, setting);
    if (combinations > MAX_COMBINATIONS) {
        fault_set(error, FAULT_INPUT, "the settings make %.0f runs; list fewer, for at most %d",
                  combinations, MAX_COMBINATIONS);
        return NULL;
    }

    /* HPL skips its test for a threshold that is not positive. */
    grid_study *study =
        grid_study_new("hpl", s, question->execute, dat->threshold > 0 ? dat->threshold : INFINITY);
    combination c = {0};

    note_ignored(grid_study_result(study), question->path);
    do
        grid_study_add(study, case_of(question, &c));
    while (next_combination(dat, &c));

    json_t *result = grid_study_finish(study, error);
    note_thin_samples(result);
    return result;
}
