#include "job/slurm_job.h"

#include "base/children.h"
#include "base/diagnostics.h"

enum {
    MAX_FAILED_QUERIES = 40
};

static bool add_options(GStrvBuilder *words, char **options, GError **error)
{
    for (; options && *options; options++) {
        g_auto(GStrv) split = NULL;
        if (!g_shell_parse_argv(*options, NULL, &split, NULL) || split[0][0] != '-')
            return fault_set(error, FAULT_INPUT,
                             "--sbatch takes options of sbatch, such as '-p short --mem=4G', not "
                             "'%s'",
                             *options);
        g_strv_builder_addv(words, (const char **)split);
    }
    return true;
}

bool slurm_job_check(char **options, GError **error)
{
    static const char *const commands[] = {"sbatch", "squeue", "scancel"};
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();

    if (!add_options(words, options, error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autofree char *path = g_find_program_in_path(commands[i]);
        if (!path)
            return fault_set(error, FAULT_INPUT,
                             "--slurm needs %s, which is not in PATH; run this where jobs are "
                             "submitted",
                             commands[i]);
    }
    return true;
}

/* sbatch prints "ID" or "ID;CLUSTER", perhaps among a site's own lines. */
static bool read_job_id(slurm_job *job, const child_result *done, GError **error)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("^(\\d+)(?:;(\\S+))?$", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *output = child_output_text(done);
    g_autoptr(GMatchInfo) match = NULL;

    if (done->status != 0)
        return fault_set(error, FAULT_INPUT, "Slurm did not take the job: %s",
                         g_strdelimit(*done->messages ? done->messages : output, "\n", ' '));
    if (!g_regex_match(pattern, output, 0, &match))
        return fault_set(error, FAULT_INPUT,
                         "sbatch printed no job id; leave --quiet and --test-only out of --sbatch");

    g_autofree char *cluster = g_match_info_fetch(match, 2);
    job->id = g_match_info_fetch(match, 1);
    job->cluster = cluster && *cluster ? g_strconcat("--clusters=", cluster, NULL) : NULL;
    job->queued = true;
    return true;
}

bool slurm_job_submit(slurm_job *job, char **options, int tasks, const char *const *command,
                      GError **error)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *array = g_strdup_printf("--array=0-%d", tasks - 1);
    g_auto(child_result) done = {0};

    /* sbatch takes the last of a repeated option. So the user's come after our defaults, and before
     * those that we depend on. */
    g_strv_builder_add_many(words, "sbatch", "--job-name=collsim", "--output=/dev/null", NULL);
    if (!add_options(words, options, error))
        return false;
    g_strv_builder_add_many(words, "--parsable", "--no-requeue", array, NULL);
    g_strv_builder_addv(words, (const char **)command);

    g_auto(GStrv) argv = g_strv_builder_end(words);
    return child_run((const char *const *)argv, "", &done, error) && read_job_id(job, &done, error);
}

/* Filters that the user has set for these commands would hide our job. */
static void drop_filters(void)
{
    g_auto(GStrv) names = g_listenv();

    for (char **name = names; *name; name++)
        if (g_str_has_prefix(*name, "SQUEUE_") || g_str_has_prefix(*name, "SCANCEL_"))
            g_unsetenv(*name);
}

bool slurm_reason_lasts(const char *reason)
{
    static const char lasting[] =
        /* The job asks for what it may never have. */
        "^Partition|^Invalid|NotAllowed$|^QOSMin|Per(Job|Node)|^MaxMemPerLimit|^BadConstraints|"
        "^(QOS|Association)TimeLimit|^DependencyNeverSatisfied|^DeadLine|"
        /* A budget is used up. "RunMinutes" count only the jobs that run now. */
        "Grp.*(?<!Run)Minutes|GrpWall|^QOSUsageThreshold|"
        /* Somebody has to release the job, or repair something. */
        "^JobHeld|^JobHold|\\bheld\\b|^Reservation(Deleted|Invalid)|^BurstBufferOperation|"
        "^FrontEndDown";

    return g_regex_match_simple(lasting, reason, G_REGEX_RAW, 0);
}

/* Slurm may give a vague reason at first, and the exact one once it has tried to schedule the job.
 */
static void warn_once(slurm_job *job)
{
    FOR_EACH (told, job->warned)
        if (strcmp(*told, job->reason) == 0)
            return;
    APPEND(job->warned, keep_string(job->reason));
    diagnose("warning",
             "Slurm job %s may never start: %s; interrupt to cancel it, and change --sbatch",
             job->id, job->reason);
}

/* Each line of `listed` is a job id and a reason. By default, Slurm queues even a job that asks for
 * more than it may ever have. */
static void read_reasons(slurm_job *job, const char *listed)
{
    g_auto(GStrv) lines = g_strsplit(listed, "\n", -1);

    g_clear_pointer(&job->reason, g_free);
    for (char **line = lines; *line; line++) {
        const char *blank = strchr(g_strstrip(*line), ' ');
        if (!g_str_has_prefix(*line, job->id) || !blank || strcmp(blank + 1, "None") == 0)
            continue;

        g_free(job->reason);
        job->reason = g_strdup(blank + 1);
        if (slurm_reason_lasts(job->reason))
            warn_once(job);
    }
}

bool slurm_job_query(slurm_job *job, GError **error)
{
    g_autofree char *which = g_strconcat("--jobs=", job->id, NULL);
    const char *const argv[] = {"squeue", "--noheader", "--format=%i %r",
                                which,    job->cluster, NULL};
    g_auto(child_result) done = {0};

    drop_filters();
    if (!child_run(argv, "", &done, error))
        return false;
    /* Some minutes after its end, a job is forgotten. */
    if (done.status != 0 && !strstr(done.messages, "Invalid job id"))
        return ++job->failed_queries < MAX_FAILED_QUERIES ||
               fault_set(error, FAULT_RUN, "Slurm does not answer: %s", done.messages);

    g_autofree char *listed = child_output_text(&done);
    job->failed_queries = 0;
    job->queued = strstr(listed, job->id) != NULL;
    read_reasons(job, listed);
    return true;
}

void slurm_job_cancel(const slurm_job *job)
{
    const char *const argv[] = {"scancel", "--quiet", job->id, job->cluster, NULL};
    g_auto(child_result) done = {0};

    drop_filters();
    if (!child_run(argv, "", &done, NULL) || done.status != 0)
        diagnose("warning", "the job may still run; end it with 'scancel %s'", job->id);
}

void slurm_job_clear(slurm_job *job)
{
    g_clear_pointer(&job->id, g_free);
    g_clear_pointer(&job->cluster, g_free);
    g_clear_pointer(&job->reason, g_free);
}
