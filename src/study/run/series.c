#include "study/run/series.h"

#include "base/diagnostics.h"
#include "base/format.h"
#include "base/interrupts.h"
#include "base/overwrite.h"
#include "mpi/pmpi/folder.h"
#include "study/run/repeated_input.h"
#include "study/run/replayed.h"
#include "study/run/scaling.h"
#include "study/run/trace_target.h"

PLAIN_LIST(question_list, run_question)

typedef struct {
    const setup *setup;
    repeated_input *input;
    run_result *all;
} series;

/* "cg.trace.gz" becomes "cg-64.trace.gz". */
static const char *name_with_ranks(const char *path, int ranks)
{
    size_t stem = strlen(path) - (g_str_has_suffix(path, ".gz") ? strlen(".gz") : 0);
    const char *dot = memrchr(path, '.', stem);

    if (dot && dot != path && dot[-1] != '/' && !strchr(dot, '/'))
        stem = dot - path;
    return keep_block(g_strdup_printf("%.*s-%d%s", (int)stem, path, ranks, path + stem));
}

static question_list plan(const run_question *q, int64_t_list ranks)
{
    question_list questions = {0};

    FOR_EACH (count, ranks) {
        run_question *one = APPEND(questions, *q);

        one->ranks = (int)*count;
        if (q->trace && ranks.count > 1 && *q->trace && !g_str_has_suffix(q->trace, "/"))
            one->trace = name_with_ranks(q->trace, one->ranks);
    }
    return questions;
}

/* Whether each run's ranks fit on each platform, and its trace can be written. */
static bool check_all(question_list questions, const setup *s, GError **error)
{
    FOR_EACH (q, questions) {
        for (unsigned i = 0; i < s->platforms->len; i++) {
            g_autoptr(placement) where = computation_place(&q->computation, s->platforms->pdata[i],
                                                           q->ranks, &s->placement, error);
            if (!where)
                return false;
        }
        if (q->trace && !(trace_target_check(q->trace, error) && protect_output(q->trace, error)))
            return false;
    }
    return true;
}

static string describe(int ranks, const char *platform_name)
{
    return keep_printf("%s of %s", format_plural(ranks, "rank").text, platform_name);
}

static void add_failure(const series *s, const run_question *q, const platform *p,
                        const char *cause)
{
    APPEND(*s->all->failed, {keep_string(p->name), q->ranks, keep_string(cause)});
}

/* Gives the run's row, or NULL after listing its failure. */
static run_row *try_run(const series *s, run_question q, const platform *p)
{
    g_autoptr(GError) failure = NULL;

    diagnose("running", "%s", describe(q.ranks, p->name));

    const run_result *one = repeated_input_next(s->input, &q.input, &failure)
                                ? study_run(&q, p, s->setup, &failure)
                                : NULL;
    if (!one || failure) {
        add_failure(s, &q, p, failure->message);
        return NULL;
    }
    s->all->settings = one->settings;
    FOR_EACH (note, one->header.notes)
        note_add(&s->all->header.notes, "%s", *note);
    one->results.at->trace = one->trace;
    return one->results.at;
}

/* A trace replays on any platform, so only the run on the first is recorded. */
static void run_on_each(const series *s, run_question q)
{
    for (unsigned i = 0; i < s->setup->platforms->len; i++) {
        const run_row *row = try_run(s, q, s->setup->platforms->pdata[i]);

        if (row)
            APPEND(s->all->results, *row);
        q.trace = NULL;
    }
}

/* The first platform's row is a replay too, so that all are timed alike. */
static bool replay_on_each(const series *s, const run_question *q, run_row ran, GError **error)
{
    g_auto(program) recorded = {.path = q->trace};
    string_list *notes = &s->all->header.notes, told_by_the_run = {0};

    if (!program_open(&recorded, &told_by_the_run, error))
        return false;
    note_add(notes, "the program was run once for each rank count and replayed on every platform, "
                    "so that all have the same computation");
    if (recorded.facts.frozen)
        note_add(notes, "choices that depend on timing (wildcard receives, MPI_Waitany, MPI_Test) "
                        "are those of the run on the first platform");
    for (unsigned i = 0; i < s->setup->platforms->len; i++) {
        const platform *p = s->setup->platforms->pdata[i];
        g_autoptr(GError) failure = NULL;
        run_row row = ran;

        if (run_replay(q, &recorded, p, s->setup, &row, &failure)) {
            APPEND(s->all->results, row);
            ran.trace = NULL;
        } else {
            add_failure(s, q, p, failure->message);
        }
    }
    return true;
}

/* Records one run and replays it on each platform, since two measurements of the same computation
 * can differ by more than two networks do. */
static bool run_once_for_all(const series *s, run_question q, GError **error)
{
    g_autofree char *folder = g_dir_make_tmp("collsim-XXXXXX", error);
    if (!folder)
        return false;

    g_autofree char *own = g_build_filename(folder, "trace", NULL);
    g_autofree char *draft = g_strconcat(own, PARTIAL_SUFFIX, NULL);
    if (!q.trace) {
        q.trace = own;
        q.trace_is_temporary = true;
    }
    interrupts_remove_folder(folder);

    run_row *row = try_run(s, q, s->setup->platforms->pdata[0]);
    interrupts_remove_folder(folder); /* again, since the run has cleared that list */
    if (row && q.trace_is_temporary)
        row->trace = NULL;

    bool done = !row || replay_on_each(s, &q, *row, error);
    remove_flat_folder(draft);
    remove_flat_folder(folder);
    interrupts_forget_folders();
    return done;
}

static void tell_failures(failed_run_list failed, GError **error)
{
    string_list lines = {0};

    FOR_EACH (run, failed)
        APPEND(lines, keep_printf("on %s: %s", describe(run->ranks, run->platform), run->reason));
    fault_set(error, FAULT_RUN, "%s failed\n%s", format_plural((int64_t)failed.count, "run").text,
              join_strings(lines, "\n"));
}

run_result *study_series(const run_question *q, int64_t_list ranks, scaling_kind stated,
                         const setup *s, GError **error)
{
    run_result *all =
        KEEP(run_result, {result_header_new("run", s), .failed = KEEP(failed_run_list, {0})});
    g_autoptr(repeated_input) input = repeated_input_new();
    const series state = {s, input, all};
    question_list questions = plan(q, ranks);
    executable exe;

    if (!executable_find(q->words[0], &exe, error) || !check_all(questions, s, error))
        return NULL;
    FOR_EACH (one, questions) {
        if (s->platforms->len == 1 ||
            strcmp(computation_kind(&q->computation, &exe), "measured") != 0)
            run_on_each(&state, *one);
        else if (!run_once_for_all(&state, *one, error))
            return NULL;
    }
    if (all->failed->count)
        tell_failures(*all->failed, error);
    if (!all->results.count)
        return NULL;
    scaling_add_shares(all);
    if (ranks.count > 1)
        scaling_add_efficiencies(all, stated);
    if (s->platforms->len > 1)
        scaling_add_differences(all);
    return all;
}
