#include "study/why/why.h"

#include "base/format.h"
#include "study/why/cause.h"
#include "study/why/chrome_trace.h"

#include <math.h>

enum {
    SPANS_IN_RESULT = 8000,
    SPANS_IN_FILE = 500000
};

/* A sample serves for the changed machines if its estimate was this near to the time. */
#define ADEQUATE 0.01

static const char *const change_names[CHANGES] = {"no_latency", "double_bandwidth", "no_contention",
                                                  "free_local_work"};

static string title_with(string what, const why_run *run)
{
    bool sized = run->bytes && *run->bytes;

    return keep_printf("%s%s%s, %s of %s%s%s", what, sized ? ", " : "",
                       sized ? format_bytes(*run->bytes).text : "",
                       format_plural(run->ranks, "rank").text, run->platform,
                       run->conditions ? " " : "", run->conditions ? run->conditions : "");
}

string run_title(const why_run *run)
{
    return title_with(run->algorithm ? keep_printf("%s by %s", run->collective, run->algorithm)
                                     : run->label,
                      run);
}

string case_title(const why_run *run)
{
    return title_with(
        run->algorithm ? run->collective : keep_printf("the program (%s)", run->label), run);
}

static machine *changed_machine(const machine *m, machine_change c)
{
    machine_spec spec = m->spec;

    if (c == CHANGE_NO_LATENCY)
        spec.scales.latency = 0;
    else if (c == CHANGE_DOUBLE_BANDWIDTH)
        spec.scales.bandwidth *= 2;
    else if (c == CHANGE_NO_CONTENTION)
        spec.uncontended = true;
    else
        spec.free_work = true;
    return machine_with(m, spec);
}

/* The cell's job, kept to that one of its samples; or, for NULL, kept from sampling. */
static job_spec job_on(const cell *c, sample_run *sample)
{
    job_spec job = c->job;

    if (!job.collective)
        return job;
    job.collective = KEEP(collective_job, *job.collective);
    if (c->result.collective->simulated == SIMULATED_SAMPLED)
        job.collective->shortcuts = sample ? SHORTCUTS_SAMPLE_ONLY : SHORTCUTS_LINKS_ONLY;
    else
        job.collective->shortcuts = SHORTCUTS_NONE;
    job.sample = sample;
    return job;
}

static sample_run *last_sample(const cell *c)
{
    const sample_run_list *samples = c->result.samples;

    return samples ? &samples->at[samples->count - 1] : NULL;
}

/* The smallest from which on all were adequate. */
static sample_run *adequate_sample(const cell *c)
{
    sample_run *sample = last_sample(c);

    while (sample && sample > c->result.samples->at &&
           fabs(sample[-1].estimate / c->result.collective->seconds - 1) <= ADEQUATE)
        sample--;
    return sample;
}

static void add_observed(GPtrArray *cells, const subject *of, int max_spans)
{
    job_spec job = job_on(of->cell, last_sample(of->cell));

    job.observe = KEEP(observation_spec,
                       {of->run.seconds, max_spans, !of->cell->machine->platform->lacks_routes});
    cells_add(cells, of->cell->machine, job, of->cell->effort);
}

/* The changed machines together may be a large job where the cell is not. */
static void add_changed(GPtrArray *cells, const subject *of, const machine *m)
{
    const cell *own = of->cell;
    cell *c = cells_add(cells, m, job_on(own, adequate_sample(own)), CHANGES * own->effort);

    if (of->shortcuts && !c->job.sample)
        cell_allow_shortcuts(c);
    c->effort = own->effort;
}

static double *ratio_of(double seconds, double base)
{
    return base > 0 ? KEEP(double, seconds / base) : NULL;
}

/* One sample errs alike on both machines, so the ratio of its estimates is better than either. */
static double changed_seconds(const cell *changed, double unchanged)
{
    const job_result *r = &changed->result;
    const sample_run *shared = r->samples ? NULL : changed->job.sample;

    if (r->replay)
        return r->replay->seconds;
    return r->collective->seconds * (shared ? unchanged / shared->estimate : 1);
}

static why_entry entry_of(why_run run, observation seen, cell *const *changed)
{
    why_entry entry = {.run = run, seen};

    entry.seen.lower_bound.ratio = ratio_of(run.seconds, seen.lower_bound.seconds);
    entry.seen.timeline.first_spans = NULL;
    for (int c = 0; c < CHANGES; c++) {
        const job_result *r = &changed[c]->result;
        why_change *row = APPEND(entry.sensitivity, {change_names[c], .reason = r->reason});

        if (r->status == JOB_OK) {
            row->seconds = KEEP(double, changed_seconds(changed[c], run.seconds));
            row->ratio = ratio_of(*row->seconds, run.seconds);
            if (r->collective && r->collective->simulated == SIMULATED_SAMPLED)
                row->simulated = &r->collective->simulated;
        }
    }
    entry.cause = cause_of_time(&entry);
    return entry;
}

static bool same_call(const subject *a, const subject *b)
{
    return a->run.algorithm && a->cell->machine == b->cell->machine &&
           strcmp(a->run.collective, b->run.collective) == 0 && *a->run.bytes == *b->run.bytes;
}

/* Each subject has the entry of the same index. */
static void number_cases(subject_list subjects, why_entry *entries)
{
    int cases = 0;

    for (size_t i = 0; i < subjects.count; i++) {
        for (size_t k = 0; k < i; k++)
            if (same_call(&subjects.at[i], &subjects.at[k]))
                entries[i].case_ = entries[k].case_;
        if (!entries[i].case_)
            entries[i].case_ = KEEP(int, cases++);
    }
}

static void compare_with_fastest(why_entry_list entries)
{
    FOR_EACH (entry, entries) {
        const why_entry *fastest = NULL;

        FOR_EACH (rival, entries)
            if (*rival->case_ == *entry->case_ &&
                (!fastest || rival->run.seconds < fastest->run.seconds))
                fastest = rival;
        if (fastest && fastest != entry && fastest->run.seconds > 0)
            entry->against_fastest = cause_of_gap(entry, fastest);
    }
}

static bool analyse(subject_list subjects, const setup *s, why_entry_list *entries, GError **error)
{
    g_autoptr(GPtrArray) machines = g_ptr_array_new_with_free_func((GDestroyNotify)machine_free);
    g_autoptr(GPtrArray) cells = cells_new();

    FOR_EACH (of, subjects) {
        add_observed(cells, of, SPANS_IN_RESULT);
        for (int c = 0; c < CHANGES; c++) {
            machine *m = changed_machine(of->cell->machine, c);
            g_ptr_array_add(machines, m);
            add_changed(cells, of, m);
        }
    }
    if (!pool_run(cells, &s->pool, error))
        return false;
    for (size_t i = 0; i < subjects.count; i++) {
        cell *const *own = (cell **)cells->pdata + i * (1 + CHANGES);
        if (!cell_succeeded(own[0], error))
            return false;
        APPEND(*entries, entry_of(subjects.at[i].run, *own[0]->result.observed, own + 1));
    }
    number_cases(subjects, entries->at);
    compare_with_fastest(*entries);
    return true;
}

static bool write_timeline(subject_list subjects, const setup *s, GError **error)
{
    g_autoptr(GPtrArray) cells = cells_new();
    why_entry_list entries = {0};
    pool_options uncached = s->pool;

    uncached.cache = false; /* the spans would fill it */
    FOR_EACH (of, subjects)
        add_observed(cells, of, SPANS_IN_FILE / (int)subjects.count);
    if (!pool_run(cells, &uncached, error))
        return false;
    for (size_t i = 0; i < subjects.count; i++) {
        const cell *c = cells->pdata[i];
        if (!cell_succeeded(c, error))
            return false;
        APPEND(entries, {.run = subjects.at[i].run, *c->result.observed});
    }
    return chrome_trace_write(entries, s->timeline, error);
}

bool why_explain(subject_list subjects, const setup *s, why_entry_list **entries, GError **error)
{
    if (s->why) {
        *entries = KEEP(why_entry_list, {0});
        if (!analyse(subjects, s, *entries, error))
            return false;
    }
    return !s->timeline || write_timeline(subjects, s, error);
}
