/* The Levenberg-Marquardt method: simulate, find how each time moves with each cost by simulating
 * again, take a few damped steps, and repeat. Few costs matter to any one time, which keeps this
 * quick. */
#include "study/calibrate/fitting.h"

#include "base/format.h"
#include "study/calibrate/prediction.h"

#include <math.h>

enum {
    MIN_TIMINGS = 4,
    MIN_GPU_TIMINGS = 2,
    MAX_ROUNDS = 8,
    STEPS_PER_ROUND = 3 /* and one more, if the last has failed */
};

#define REAL_NOISE 0.05 /* what is left when the model is fitted to a real machine */
#define MIN_NOISE 0.01
#define FIRST_DAMPING 2.0
#define SLOPE_STEP 0.2
#define SMALL_PART 0.05
#define MIN_GAIN 0.02       /* a round that gains less of the misfit is the last */
#define MAX_MESSAGES 4e5    /* in the timings that are fitted: about a second of simulation */
#define FREE_MESSAGES 5e3   /* a timing with no more is never left out */
#define CLEARLY_BETTER 0.75 /* of the misfit, for another eager limit to be believed */

typedef struct {
    const setup *setup;
    fitted_machine *machine;
    timing_list timings;      /* that are fitted, */
    activity_list activities; /* and what each does */
    regression regression;
    double misfit;
    bool has_slopes;
    double *found_slopes; /* as simulated; the regression's are corrected after each step */
} fitting;

static platform *parse_spec(const cluster_spec *spec, GError **error)
{
    g_autofree char *xml = cluster_spec_xml(spec, error);

    return xml ? platform_parse(xml, "the calibrated platform", error) : NULL;
}

static platform *platform_of(const model_params *params, const cluster_spec *given, GError **error)
{
    g_auto(cluster_spec) spec;

    cluster_spec_copy(&spec, given);
    return model_params_apply(params, &spec, error) ? parse_spec(&spec, error) : NULL;
}

static platform *gpu_platform_at(const fitted_machine *fitted, const unknowns *values,
                                 GError **error)
{
    g_auto(cluster_spec) spec;

    cluster_spec_copy(&spec, fitted->cluster_spec);
    return gpu_unknowns_apply(values, fitted->nccl, &spec, error) ? parse_spec(&spec, error) : NULL;
}

platform *platform_at(const fitted_machine *fitted, const unknowns *values, GError **error)
{
    if (fitted->cluster_spec->gpu)
        return gpu_platform_at(fitted, values, error);

    g_autofree model_params *params = g_memdup2(&fitted->known, sizeof *params);

    unknowns_apply(values, params);
    return platform_of(params, fitted->cluster_spec, error);
}

static const cell *add_row(const fitting *fit, prediction_set *all, const platform *p, int row,
                           GError **error)
{
    prediction expected = {0};

    prediction_set_add(all, p, &fit->timings.at[row], &expected, NULL, error);
    return expected.cell;
}

/* Brings the predictions and the misfit up to date. */
static bool predict(fitting *fit, GError **error)
{
    g_autoptr(platform) p = platform_at(fit->machine, &fit->machine->unknowns, error);
    g_auto(prediction_set) all = prediction_set_new(fit->setup);
    regression *r = &fit->regression;

    for (int row = 0; p && row < r->rows; row++)
        if (!add_row(fit, &all, p, row, error))
            return false;
    if (!p || !prediction_set_run(&all, error))
        return false;
    for (int row = 0; row < r->rows; row++)
        r->predicted[row] = predicted_seconds(all.cells->pdata[row], &fit->timings.at[row]);
    fit->misfit = regression_misfit(r);
    return true;
}

/* A cost that has all but vanished still needs a step that the simulator's clock can show. */
static double step_of(const unknown *u)
{
    double up = SLOPE_STEP * (u->follows ? u->value : fmax(u->value, u->prior / 4));

    return u->max > 0 && u->value + up > u->max && u->value - up >= u->min ? -up : up;
}

/* Once known, the slope of a cost that is a small part of a time need not be found again. */
static bool needs_slope(const fitting *fit, int row, int i)
{
    const regression *r = &fit->regression;
    double part = r->slopes[row * r->count + i] * r->unknowns[i].value;

    return unknown_matters(&fit->machine->unknowns, i, &fit->activities.at[row]) &&
           !r->unknowns[i].pinned && (!fit->has_slopes || part > SMALL_PART * r->predicted[row]);
}

static bool find_slopes(fitting *fit, GError **error)
{
    g_autoptr(GPtrArray) platforms = g_ptr_array_new_with_free_func((GDestroyNotify)platform_free);
    g_auto(prediction_set) all = prediction_set_new(fit->setup);
    regression *r = &fit->regression;
    g_autofree const cell **cells = g_new0(const cell *, (size_t)r->rows * r->count);

    for (int i = 0; i < r->count; i++) {
        unknowns stepped = fit->machine->unknowns;
        bool needed = false;

        for (int row = 0; row < r->rows; row++)
            needed |= needs_slope(fit, row, i);
        if (!needed)
            continue;
        stepped.values[i].value += step_of(&stepped.values[i]);

        platform *p = platform_at(fit->machine, &stepped, error);
        if (!p)
            return false;
        g_ptr_array_add(platforms, p);
        for (int row = 0; row < r->rows; row++)
            if (needs_slope(fit, row, i) &&
                !(cells[row * r->count + i] = add_row(fit, &all, p, row, error)))
                return false;
    }
    if (!prediction_set_run(&all, error))
        return false;
    for (int at = 0; at < r->rows * r->count; at++)
        if (cells[at])
            r->slopes[at] = fit->found_slopes[at] =
                (predicted_seconds(cells[at], &fit->timings.at[at / r->count]) -
                 r->predicted[at / r->count]) /
                step_of(&r->unknowns[at % r->count]);
    return true;
}

/* Corrects the slopes by the least that explains where a step has led (Broyden's method). */
static void learn_from_step(fitting *fit, const unknowns *before, const double *predicted_before)
{
    regression *r = &fit->regression;

    for (int row = 0; row < r->rows; row++) {
        double *slopes = &r->slopes[row * r->count], norm = 1e-6;
        double surprise = r->predicted[row] - predicted_before[row], weight[MAX_UNKNOWNS];

        for (int i = 0; i < r->count; i++) {
            double old = before->values[i].value, change = r->unknowns[i].value - old;
            double scale = fmax(old, r->unknowns[i].value);
            bool matters = unknown_matters(before, i, &fit->activities.at[row]) && scale > 0;

            surprise -= slopes[i] * change;
            weight[i] = matters ? change / (scale * scale) : 0;
            norm += weight[i] * change;
        }
        for (int i = 0; i < r->count; i++)
            slopes[i] += surprise * weight[i] / norm;
    }
}

/* Takes the regression's step, unless other paths or limits take over on the way and make the fit
 * worse. The next step is then a shorter one. */
static bool try_step(fitting *fit, bool *better, GError **error)
{
    regression *r = &fit->regression;
    unknowns before = fit->machine->unknowns;
    g_autofree double *predicted = g_memdup2(r->predicted, r->rows * sizeof *predicted);
    double misfit = fit->misfit;

    regression_solve(r);
    if (!predict(fit, error))
        return false;
    learn_from_step(fit, &before, predicted);
    *better = fit->misfit < misfit;
    r->damping *= *better ? 0.6 : 2.5;
    if (!*better) {
        for (int i = 0; i < r->count; i++)
            r->unknowns[i].value = before.values[i].value;
        memcpy(r->predicted, predicted, r->rows * sizeof *predicted);
        fit->misfit = misfit;
    }
    return true;
}

static bool converge(fitting *fit, GError **error)
{
    double last = INFINITY;

    fit->regression.damping = FIRST_DAMPING;
    for (int round = 0; round < MAX_ROUNDS && last - fit->misfit > MIN_GAIN * (fit->misfit + 10);
         round++) {
        bool better = false;

        last = fit->misfit;
        fit->has_slopes = round % 2;
        if (!find_slopes(fit, error))
            return false;
        for (int tries = 0; tries < STEPS_PER_ROUND + !better; tries++)
            if (!try_step(fit, &better, error))
                return false;
    }
    return true;
}

/* The eager limit has no slope, so the other likely ones are tried in turn. */
static bool try_eager_limits(fitting *fit, GError **error)
{
    static const int64_t limits[] = {4 << 10, 16 << 10, 64 << 10, 256 << 10};
    const unknowns start = fit->machine->unknowns;
    unknowns best = start;
    int64_t best_limit = fit->machine->known.model.detached_below;
    double least = CLEARLY_BETTER * fit->misfit - 2;

    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++) {
        fit->machine->unknowns = start;
        fit->machine->known.model.detached_below = limits[i];
        fit->regression.damping = FIRST_DAMPING;
        if (!predict(fit, error))
            return false;
        regression_solve(&fit->regression);
        if (!predict(fit, error))
            return false;
        if (fit->misfit < least) {
            least = fit->misfit;
            best = fit->machine->unknowns;
            best_limit = limits[i];
            fit->machine->known.basis[FIT_EAGER_LIMIT] = BASIS_FITTED;
        }
    }
    fit->machine->unknowns = best;
    fit->machine->known.model.detached_below = best_limit;
    return fit->machine->known.basis[FIT_EAGER_LIMIT] != BASIS_FITTED ||
           (predict(fit, error) && converge(fit, error));
}

/* Timings that the model explains far better than a real machine's can decide more. */
static bool sharpen(fitting *fit, GError **error)
{
    regression *r = &fit->regression;
    double mean = 0;

    for (int row = 0; row < r->rows; row++)
        mean += fabs(log(r->predicted[row] / r->measured[row])) / r->rows;
    if (mean > 0.6 * REAL_NOISE || 2 * r->rows < r->count)
        return true;
    r->noise = fmax(MIN_NOISE, mean);
    fit->misfit = regression_misfit(r);
    return converge(fit, error);
}

/* Puts what the timings do not decide back at its default, and lets the rest make up for that. */
static bool settle(fitting *fit, GError **error)
{
    bool better;

    regression judged = fit->regression;
    judged.slopes = fit->found_slopes;
    regression_pin_undecided(&judged);
    fit->regression.damping = FIRST_DAMPING / 2;
    if (!predict(fit, error))
        return false;
    for (int tries = 0; tries < STEPS_PER_ROUND; tries++)
        if (!try_step(fit, &better, error))
            return false;
    return true;
}

/* The share of the costly timings that fits the budget. */
static double affordable_share(activity_list all)
{
    double costly = 0, count = 0;

    FOR_EACH (a, all) {
        costly += a->messages > FREE_MESSAGES ? a->messages : 0;
        count += a->messages > FREE_MESSAGES;
    }
    return fmin(1, fmax(MAX_MESSAGES / costly, 2 * MIN_TIMINGS / count));
}

/* Thins the costly timings evenly. Those that are kept move to the end of the lists. */
static void thin_rows(fitting *fit, measurements *m)
{
    double share = affordable_share(fit->activities), credit = 0.5;
    size_t all = fit->timings.count, first = all;

    for (size_t row = all; row-- > 0;) {
        if (fit->activities.at[row].messages > FREE_MESSAGES) {
            credit += share;
            if (credit < 1)
                continue;
            credit--;
        }
        fit->timings.at[--first] = fit->timings.at[row];
        fit->activities.at[first] = fit->activities.at[row];
    }
    if (first == 0)
        return;
    fit->timings = (timing_list){.at = fit->timings.at + first, .count = all - first};
    fit->activities = (activity_list){.at = fit->activities.at + first, .count = all - first};
    note_add(&m->notes, "to save time, the fit used only some of the largest timings; the errors "
                        "are those of all");
}

/* Keeps the timings that our algorithms can serve, and that send something. */
static bool choose_rows(fitting *fit, measurements *m, GError **error)
{
    g_autofree model_params *any = g_memdup2(&fit->machine->known, sizeof *any);
    any->flight = any->wire = constant_curve(any->injection = 1e-9);

    g_autoptr(platform) p = fit->machine->cluster_spec->gpu
                                ? gpu_platform_at(fit->machine, &(unknowns){0}, error)
                                : platform_of(any, fit->machine->cluster_spec, error);
    g_auto(prediction_set) all = prediction_set_new(fit->setup);

    if (!p)
        return false;
    FOR_EACH (t, m->timings) {
        prediction expected;
        activity doing;

        if (!prediction_set_add(&all, p, t, &expected, &doing, error))
            return false;
        if (expected.cell && doing.work & (WORK_INSIDE_NODE | WORK_BETWEEN_NODES)) {
            APPEND(fit->timings, *t);
            APPEND(fit->activities, doing);
        }
    }
    thin_rows(fit, m);
    return true;
}

static bool check_enough(const fitting *fit, GError **error)
{
    int64_t smallest = G_MAXINT64, largest = 0;
    int count = 0;

    FOR_EACH (a, fit->activities) {
        if (a->work & WORK_BETWEEN_NODES) {
            count++;
            smallest = MIN(smallest, a->largest);
            largest = MAX(largest, a->largest);
        }
    }
    return (count >= MIN_TIMINGS && smallest <= SMALL_MESSAGE && largest >= SHOWS_BANDWIDTH) ||
           fault_set(error, FAULT_INPUT,
                     "too little data: %s between nodes cannot tell latency from "
                     "bandwidth; measure at least %d, with messages from under %s to over %s, or "
                     "add a ping-pong between two nodes, as from 'mpirun -np 2 --map-by node "
                     "collsim measure -o FILE'",
                     format_plural(count, "timing").text, MIN_TIMINGS,
                     format_bytes(SMALL_MESSAGE).text, format_bytes(SHOWS_BANDWIDTH).text);
}

static bool solve(fitting *fit, GError **error)
{
    int rows = (int)fit->timings.count, count = fit->machine->unknowns.count;
    g_autofree double *measured = g_new(double, rows);
    g_autofree double *predicted = g_new(double, rows);
    g_autofree double *slopes = g_new0(double, (size_t)rows *count);
    g_autofree double *found = g_new0(double, (size_t)rows *count);

    fit->found_slopes = found;
    for (int row = 0; row < rows; row++)
        measured[row] = fit->activities.at[row].seconds;
    fit->regression = (regression){
        count, rows, fit->machine->unknowns.values, measured, predicted, slopes, REAL_NOISE, 0};
    return predict(fit, error) && converge(fit, error) && sharpen(fit, error) &&
           (fit->machine->cluster_spec->gpu || fit->machine->known.flight.length ||
            try_eager_limits(fit, error)) &&
           settle(fit, error);
}

bool fit_timings(measurements *m, const setup *s, fitted_machine *fitted, GError **error)
{
    fitting fit = {s, .machine = fitted};
    timed_kinds timed = {.collectives = has_collectives(m)};

    if (!choose_rows(&fit, m, error) ||
        (!fitted->known.flight.length && !check_enough(&fit, error)))
        return false;
    FOR_EACH (t, fit.timings)
        timed.many_peers |= t->pattern.kind == PATTERN_FAN_OUT;
    unknowns_choose(&fitted->unknowns, &fitted->known, fitted->cluster_spec, fit.activities, timed);
    if (fit.timings.count)
        return solve(&fit, error);
    for (int i = 0; i < fitted->unknowns.count; i++)
        fitted->unknowns.values[i].pinned = true;
    return true;
}

bool fit_gpu_timings(measurements *m, const setup *s, fitted_machine *fitted, double *misfit,
                     GError **error)
{
    fitting fit = {s, .machine = fitted};

    if (!choose_rows(&fit, m, error))
        return false;
    if (fit.timings.count < MIN_GPU_TIMINGS)
        return fault_set(error, FAULT_INPUT,
                         "too little data: %s on several GPUs; measure more sizes, as with "
                         "'all_reduce_perf -b 8 -e 1G -f 2'",
                         format_plural((int64_t)fit.timings.count, "timing").text);
    gpu_unknowns_choose(&fitted->unknowns, fitted->cluster_spec, fitted->shown, fit.activities);
    if (!solve(&fit, error))
        return false;
    *misfit = fit.misfit * pow(fit.regression.noise / REAL_NOISE, 2);
    return true;
}
