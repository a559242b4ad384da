#include "study/grid/hpl.h"

#include "grid/sample.h"

#include <math.h>

enum {
    MAX_COMBINATIONS = 100000
};

/* Q does not vary by itself: it goes with the P of the same position. */
static size_t choices_of(const hpl_dat *dat, dat_setting s)
{
    return s == DAT_Q ? 1 : dat->values[s].count;
}

/* Combinations are numbered with the file's last setting changing fastest. */
static hpl_run combination(const hpl_dat *dat, size_t number)
{
    hpl_run run;

    for (int s = DAT_SETTINGS - 1; s >= 0; number /= choices_of(dat, s--)) {
        size_t index = number % choices_of(dat, s);

        run.value[s] = (int)dat->values[s].at[index];
        if (s == DAT_P)
            run.q = (int)dat->values[DAT_Q].at[index];
    }
    return run;
}

/* Runs that differ only in what is ignored have one job, and so are simulated once. */
static grid_case case_of(const hpl_question *q, hpl_run run)
{
    double n = run.n;
    grid_row row = {.hpl = KEEP(hpl_run, run),
                    .flops = n * n * (2 * n / 3 + 1.5)}; /* HPL's count */
    hpl_job job = {grid_row_shape(&row), run.bcast, run.depth, run.swap,   run.swap_threshold,
                   run.equilibration,    run.nbmin, run.ndiv,  q->execute, q->full};
    lu_settings traffic = {.n = run.n, .nb = run.nb, .bcast = run.bcast, .swap = run.swap};

    return (grid_case){row,
                       {.hpl = KEEP(hpl_job, job)},
                       n * (n + 1) * sizeof(double),
                       lu_messages(&traffic, run.p, run.q)};
}

static void note_ignored(grid_result *result, const char *path)
{
    result->settings.file = keep_string(path);
    result->ignored = KEEP(string_list, {0});
    for (dat_setting s = 0; s < DAT_SETTINGS; s++)
        if (dat_settings[s].ignored)
            APPEND(*result->ignored, dat_settings[s].name);
    if (path)
        note_add(&result->header.notes, "the model ignores these settings of %s: %s", path,
                 join_strings(*result->ignored, ", "));
}

/* docs/hpl.md has the measurements. */
static void note_thin_samples(grid_result *result)
{
    FOR_EACH (row, result->results) {
        const panel_counts *lu = row->times ? row->times->lu : NULL;

        if (lu && is_ring(&(lu_settings){.bcast = row->hpl->bcast}) && row->hpl->depth > 0 &&
            row->hpl->q > 1 && lu->simulated_panels < MIN(DEFAULT_PANELS, lu->panels))
            note_add(&result->header.notes,
                     "a ring broadcast with look-ahead may be off by several percent "
                     "where fewer than %d panels are simulated, as here; confirm a close race "
                     "with --full",
                     DEFAULT_PANELS);
    }
}

grid_result *study_hpl(const hpl_question *question, const setup *s, GError **error)
{
    const hpl_dat *dat = &question->dat;
    grid_case_list cases = {0};
    double combinations = 1;

    for (dat_setting setting = 0; setting < DAT_SETTINGS; setting++)
        combinations *= (double)choices_of(dat, setting);
    if (combinations > MAX_COMBINATIONS) {
        fault_set(error, FAULT_INPUT, "the settings make %.0f runs; list fewer, for at most %d",
                  combinations, MAX_COMBINATIONS);
        return NULL;
    }
    for (size_t number = 0; number < (size_t)combinations; number++)
        APPEND(cases, case_of(question, combination(dat, number)));

    /* HPL skips its test for a threshold that is not positive. */
    grid_result *result = study_grids("hpl", cases, question->execute,
                                      dat->threshold > 0 ? dat->threshold : INFINITY, s, error);
    if (result) {
        note_ignored(result, question->path);
        note_thin_samples(result);
    }
    return result;
}
