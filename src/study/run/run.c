#include "study/run/run.h"

#include "base/children.h"
#include "base/format.h"
#include "base/install_paths.h"
#include "base/interrupts.h"
#include "mpi/pmpi/outcome.h"
#include "study/run/recording.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_WARNINGS_SHOWN = 3
};

/* A file in memory. Its path has nothing at which SimGrid would split an option, and no signal can
 * leave it behind. */
typedef struct {
    int descriptor;
    char path[48];
} memory_file;

typedef struct {
    memory_file platform, hosts, log, outcome;
    char *copies; /* the folder in which SimGrid copies the program for each rank */
} run_files;

static void run_files_clear(run_files *f)
{
    memory_file *all[] = {&f->platform, &f->hosts, &f->log, &f->outcome};

    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        if (*all[i]->path)
            close(all[i]->descriptor);
    if (f->copies)
        remove_flat_folder(f->copies);
    g_free(f->copies);
    interrupts_forget_folders();
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(run_files, run_files_clear)

static bool memory_file_new(memory_file *file, const char *text, GError **error)
{
    ssize_t length = (ssize_t)strlen(text);

    if ((file->descriptor = memfd_create("run", MFD_CLOEXEC)) >= 0)
        g_snprintf(file->path, sizeof file->path, "/proc/%d/fd/%d", getpid(), file->descriptor);
    return (*file->path && write(file->descriptor, text, length) == length) ||
           fault_set(error, FAULT_RUN, "cannot hold a file in memory: %s", g_strerror(errno));
}

static GStrv lines_of(const memory_file *file)
{
    g_autofree char *text = NULL;
    g_autofree char *valid =
        g_utf8_make_valid(g_file_get_contents(file->path, &text, NULL, NULL) ? text : "", -1);

    return g_strsplit(valid, "\n", -1);
}

/* SimGrid aborts without room for its copies, and leaves one behind if it ends while making them.
 * It would split the folder's name at a blank or a comma. */
static bool make_copies_folder(run_files *f, const char *path, int ranks, GError **error)
{
    const char *folder = strpbrk(g_get_tmp_dir(), " \t\n,") ? "/tmp" : g_get_tmp_dir();
    g_autofree char *copies = g_build_filename(folder, "collsim-XXXXXX", NULL);
    struct statvfs disk;
    struct stat file;

    if (statvfs(folder, &disk) != 0 || stat(path, &file) != 0 || !g_mkdtemp(copies))
        return fault_at(error, folder, 0, "cannot be written: %s; set TMPDIR to another folder",
                        g_strerror(errno));
    f->copies = g_steal_pointer(&copies);
    interrupts_remove_folder(f->copies);

    int64_t needed = file.st_size * ranks;
    return disk.f_blocks == 0 || (uint64_t)needed <= disk.f_bavail * disk.f_frsize ||
           fault_at(error, folder, 0,
                    "has no room for %s, a copy of the program for each rank; set TMPDIR to "
                    "another folder, or use fewer ranks",
                    format_bytes(needed).text);
}

static bool prepare_files(run_files *f, const platform *p, const placement *where, GError **error)
{
    g_autoptr(GString) hosts = g_string_new(NULL);

    for (int rank = 0; rank < where->ranks; rank++)
        g_string_append_printf(hosts, "%s\n", platform_host_at(p, where->host_of[rank])->name);
    return memory_file_new(&f->platform, p->xml, error) &&
           memory_file_new(&f->hosts, hosts->str, error) && memory_file_new(&f->log, "", error) &&
           memory_file_new(&f->outcome, "", error);
}

static void set_variable(const char *name, const char *value)
{
    if (value)
        g_setenv(name, value, TRUE);
    else
        g_unsetenv(name);
}

static bool hosts_are_steady(const platform *p, const placement *where)
{
    for (int rank = 0; rank < where->ranks; rank++)
        if (!platform_host_at(p, where->host_of[rank])->steady)
            return false;
    return true;
}

/* Only the command line decides, whatever our own environment holds. */
static void prepare_environment(const run_question *q, const setup *s, const run_files *f)
{
    g_autofree char *rules_file = q->rules ? g_canonicalize_filename(q->rules, NULL) : NULL;

    set_variable("COLLSIM_USE", q->use);
    set_variable("COLLSIM_RULES", rules_file);
    set_variable("COLLSIM_RECORD", NULL);
    set_variable("COLLSIM_LOCAL_COST", s->local_cost ? NULL : "0");
    set_variable("SMPI_PRETEND_CC", NULL);
    set_variable(OUTCOME_VARIABLE, f->outcome.path);
}

static GStrv command_line(const run_question *q, const executable *exe, const run_files *f,
                          const platform *p, const placement *where)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *launcher = helper_path("mpi/pmpi", "collsim-run");
    g_autoptr(GString) options =
        g_string_new("--cfg=smpi/privatization:dlopen "
                     "--log=no_loc --log=root.thres:warning --log=root.fmt:%m%n");

    g_string_append_printf(options,
                           " --log=root.app:file:%s --cfg=smpi/hostfile:%s --cfg=smpi/np:%d",
                           f->log.path, f->hosts.path, q->ranks);
    g_string_append_printf(options, " --cfg=smpi/tmpdir:%s", f->copies);

    g_auto(GStrv) each = g_strsplit(options->str, " ", -1);
    g_strv_builder_add_many(words, launcher, exe->path, NULL);
    g_strv_builder_addv(words, (const char **)each);
    computation_prepare(&q->computation, exe, p, where, words);
    g_strv_builder_add_many(words, f->platform.path, "--", NULL);
    g_strv_builder_addv(words, (const char **)q->words + 1);
    return g_strv_builder_end(words);
}

static void add_time(run_row *row, const char *name, double seconds)
{
    if (strcmp(name, "total") == 0)
        row->seconds = seconds;
    else if (strcmp(name, "busiest") == 0)
        *row->computation_seconds = seconds;
    else
        APPEND(*row->split, {keep_string(name), seconds / row->ranks});
}

static void add_remainders(run_row *row)
{
    double finished = row->seconds;

    FOR_EACH (part, *row->split)
        finished -= part->value;
    APPEND(*row->split, {"finished", finished > 1e-9 * row->seconds ? finished : 0});
    *row->communication_seconds = MAX(row->seconds - *row->computation_seconds, 0);
}

/* Returns whether the program has reported its time. */
static bool read_outcome(const run_files *f, run_row *row, string_list *failures)
{
    g_auto(GStrv) lines = lines_of(&f->outcome);
    bool timed = false;

    for (char **line = lines; *line; line++) {
        g_auto(GStrv) field = g_strsplit(*line, "\t", 6);
        unsigned count = g_strv_length(field);

        if (g_str_has_prefix(*line, "failure\t")) {
            APPEND(*failures, keep_string(strchr(*line, '\t') + 1));
        } else if (count == 3 && strcmp(field[0], "time") == 0) {
            add_time(row, field[1], g_ascii_strtod(field[2], NULL));
            timed = true;
        } else if (count == 6) {
            APPEND(row->algorithms,
                   {keep_string(field[1]), keep_string(field[2]), keep_string(field[3]),
                    g_ascii_strtoll(field[4], NULL, 10), keep_string(*field[5] ? field[5] : NULL)});
        }
    }
    add_remainders(row);
    return timed;
}

/* Notes SimGrid's first warnings, except those for which we have a message of our own. */
static void note_warnings(const run_files *f, string_list *notes)
{
    g_auto(GStrv) lines = lines_of(&f->log);
    size_t limit = notes->count + MAX_WARNINGS_SHOWN;

    for (char **line = lines; *line && notes->count < limit; line++)
        if (**line && !strstr(*line, "did not return 0") && !strstr(*line, "Oops! Deadlock") &&
            !strstr(*line, "acktrace"))
            note_add(notes, "SimGrid says: %s", *line);
}

static void add_notes(run_result *result)
{
    string_list *notes = &result->header.notes;

    if (strcmp(result->settings.computation, "measured") == 0)
        note_add(notes, "the time includes measured CPU time, so it varies from run to run");
    else if (strcmp(result->settings.computation, "none") == 0)
        note_add(notes, "only communication is counted, so the time is repeatable");
    else
        note_add(notes, "only the computation that the program declares is counted, so the time is "
                        "repeatable; --measure-cpu adds its CPU time on this computer");
    FOR_EACH (use, result->results.at->algorithms)
        if (use->refusal)
            note_add(notes, "auto chose %s for some calls of %s, because %s", use->algorithm,
                     use->routine, use->refusal);
}

/* Returns whether the row is complete, which it may be even if the program has failed. */
static bool finish_row(int status, const run_files *f, run_row *row, string_list *notes,
                       GError **error)
{
    string_list failures = {0}, report = {0};
    bool timed = read_outcome(f, row, &failures);
    int code = row->exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;

    if (!failures.count && WIFEXITED(status) && timed) {
        note_warnings(f, notes);
        if (code)
            fault_set(error, code, "the program ended with status %d", code);
        return true;
    }
    if (failures.count)
        APPEND(report, join_strings(failures, "\n"));
    else if (WIFSIGNALED(status))
        APPEND(report, keep_printf("the simulation was killed: %s", g_strsignal(WTERMSIG(status))));
    else
        APPEND(report,
               keep_printf("the program ended with status %d, and never called MPI_Init", code));
    note_warnings(f, &report);
    return fault_set(error, code ? code : FAULT_RUN, "%s", join_strings(report, "\n  "));
}

static run_result *new_result(const run_question *q, const platform *p, const setup *s,
                              const placement *where)
{
    run_result *result =
        KEEP(run_result, {result_header_new("run", s),
                          .settings = {q->computation.measure_cpu, .use = keep_string(q->use),
                                       .rules = keep_string(q->rules)}});
    run_row *row =
        APPEND(result->results, {keep_string(q->words[0]), .platform = keep_string(p->name),
                                 .ranks = where->ranks, .ranks_per_node = where->ranks_per_node});

    row->computation_seconds = KEEP(double, 0);
    row->communication_seconds = KEEP(double, 0);
    row->split = KEEP(double_map, {0});
    for (char **word = q->words + 1; *word; word++)
        APPEND(row->arguments, keep_string(*word));
    return result;
}

/* add_notes tells of measured CPU time, with or without a trace. */
static void finish_trace(const run_question *q, run_result *result, GError **error)
{
    string_list notes = {0};

    recording_finish(q->trace, &result->trace, &notes, error);
    FOR_EACH (note, notes)
        if (!strstr(*note, MEASURED_CPU_NOTE))
            note_add(&result->header.notes, "%s", *note);
}

run_result *study_run(const run_question *q, const platform *p, const setup *s, GError **error)
{
    executable exe;
    if (!executable_find(q->words[0], &exe, error))
        return NULL;

    g_autoptr(placement) where =
        computation_place(&q->computation, p, q->ranks, &s->placement, error);
    g_auto(run_files) files = {0};

    if (!where || !make_copies_folder(&files, exe.path, q->ranks, error) ||
        !prepare_files(&files, p, where, error))
        return NULL;
    prepare_environment(q, s, &files);
    set_variable(STEADY_VARIABLE, hosts_are_steady(p, where) ? "1" : NULL);
    if (q->trace && !recording_begin(q->trace, error))
        return NULL;

    g_auto(GStrv) words = command_line(q, &exe, &files, p, where);
    GPid child = child_start((const char *const *)words, (int[]){q->input, q->output, -1}, error);
    if (!child)
        return NULL;

    run_result *result = new_result(q, p, s, where);
    result->settings.computation = result->results.at->computation =
        computation_kind(&q->computation, &exe);
    result->settings.threads = KEEP(int, MAX(q->computation.threads, 1));
    computation_add_notes(&q->computation, &exe, p, where, &result->header.notes);
    bool complete =
        finish_row(child_wait(child), &files, result->results.at, &result->header.notes, error);
    if (q->trace && !*error)
        finish_trace(q, result, error);
    else if (q->trace && !q->trace_is_temporary)
        recording_abandon(q->trace, error);
    add_notes(result);
    return complete ? result : NULL;
}
