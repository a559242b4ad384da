#include "study/run/scaling.h"

#include "base/format.h"

#include <math.h>

/* Computation below this share of the time may be only the program's start-up, and does not show
 * how the problem grows. */
#define TELLING_SHARE 0.1

/* In strong scaling, work is repeated on the ranks' borders: the total may grow as this power of
 * their number. */
#define STRONG_GROWTH (1.0 / 3)

/* In weak scaling, the limits of one rank's computation, over that on the fewest ranks. Measured
 * computation tends to grow, as more ranks share this machine's caches. */
#define WEAK_LOWEST 0.8
#define WEAK_HIGHEST 1.5

/* The simulated clock rounds each stretch to a nanosecond, so equal computation may differ by this.
 */
#define CLOCK_ROUNDING 1e-5

static double seconds_in(const run_row *row, string part)
{
    const double *seconds = MAP_FIND(*row->split, part);
    return seconds ? *seconds : 0;
}

static double share_of(const run_row *row, string part)
{
    return row->seconds > 0 ? seconds_in(row, part) / row->seconds : 0;
}

void scaling_add_shares(run_result *runs)
{
    double_map parts = {0};

    FOR_EACH (row, runs->results)
        FOR_EACH (part, *row->split)
            if (strcmp(part->key, "finished") != 0 && !MAP_FIND(parts, part->key))
                APPEND(parts, *part);
    APPEND(parts, {"finished", 0});
    FOR_EACH (row, runs->results) {
        row->shares = KEEP(double_map, {0});
        FOR_EACH (part, parts)
            APPEND(*row->shares, {part->key, share_of(row, part->key)});
    }
}

static const run_row *base_of(const run_result *runs, const run_row *row)
{
    const run_row *base = runs->results.at;

    while (strcmp(base->platform, row->platform) != 0)
        base++;
    return base;
}

static scaling_figures *figures_of(const run_row *row, const run_row *base)
{
    double speedup = base->seconds / row->seconds, more_ranks = (double)row->ranks / base->ranks;
    double computed = seconds_in(base, "compute");

    return KEEP(scaling_figures, {base->ranks, speedup / more_ranks, speedup,
                                  .work = computed > 0 ? KEEP(double, seconds_in(row, "compute") /
                                                                          computed * more_ranks)
                                                       : NULL});
}

static scaling_kind kind_of(const scaling_figures *f, int ranks)
{
    double more_ranks = (double)ranks / f->base_ranks, per_rank = *f->work / more_ranks;

    if (*f->work <= pow(more_ranks, STRONG_GROWTH))
        return SCALING_STRONG;
    return *f->work >= pow(more_ranks, 1 - STRONG_GROWTH) && per_rank >= WEAK_LOWEST &&
                   per_rank <= WEAK_HIGHEST
               ? SCALING_WEAK
               : SCALING_UNKNOWN;
}

/* The row that shows best how the work grows: that with the most ranks for its base's, on a
 * platform where the computation matters. NULL if there is none. */
static const run_row *find_witness(const run_result *runs)
{
    const run_row *witness = NULL;
    double widest = 1;

    FOR_EACH (row, runs->results) {
        const run_row *base = base_of(runs, row);

        if (row->scaling && share_of(base, "compute") >= TELLING_SHARE &&
            row->ranks > widest * base->ranks) {
            widest = (double)row->ranks / base->ranks;
            witness = row;
        }
    }
    return witness;
}

static scaling_kind find_kind(run_result *runs, scaling_kind stated)
{
    static const char *const verdicts[] = {
        [SCALING_UNKNOWN] = "which is neither strong nor weak scaling, so either efficiency may "
                            "mislead; see the computation's share of the time",
        [SCALING_STRONG] = "so this looks like strong scaling: one problem, shared by more ranks",
        [SCALING_WEAK] = "so this looks like weak scaling: a problem that grows with the ranks; if "
                         "it stays the same, add --scaling strong",
    };
    const run_row *witness = find_witness(runs);
    scaling_kind found = witness ? kind_of(witness->scaling, witness->ranks) : SCALING_UNKNOWN;
    string_list *notes = &runs->header.notes;

    if (witness && (found != stated || stated == SCALING_UNKNOWN))
        note_add(notes, "%s ranks together compute %s as much as %s, %s",
                 format_count(witness->ranks).text, format_ratio(*witness->scaling->work).text,
                 format_count(witness->scaling->base_ranks).text,
                 stated == SCALING_UNKNOWN
                     ? verdicts[found]
                     : keep_printf("which %s scaling does not explain", scaling_kind_name(stated)));
    else if (stated == SCALING_UNKNOWN)
        note_add(notes, "too little computation was counted to tell whether the problem stays the "
                        "same (strong scaling) or grows with the ranks (weak); say which with "
                        "--scaling");
    return stated == SCALING_UNKNOWN ? found : stated;
}

void scaling_add_efficiencies(run_result *runs, scaling_kind stated)
{
    FOR_EACH (row, runs->results)
        if (row->seconds > 0 && base_of(runs, row)->seconds > 0)
            row->scaling = figures_of(row, base_of(runs, row));

    scaling_kind kind = find_kind(runs, stated);
    runs->scaling = KEEP(scaling_kind, kind);
    FOR_EACH (row, runs->results)
        if (row->scaling && kind != SCALING_UNKNOWN)
            row->scaling->efficiency = kind == SCALING_STRONG ? &row->scaling->strong_efficiency
                                                              : &row->scaling->weak_efficiency;
}

void scaling_add_differences(run_result *runs)
{
    FOR_EACH (row, runs->results) {
        const run_row *first = runs->results.at;

        while (first->ranks != row->ranks)
            first++;

        double computation = *row->computation_seconds - *first->computation_seconds;
        if (fabs(computation) <= CLOCK_ROUNDING * *first->computation_seconds)
            computation = 0;
        row->difference =
            KEEP(time_difference, {computation, row->seconds - first->seconds - computation});
    }
}
