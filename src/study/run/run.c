#include "study/run/run.h"

#include "base/children.h"
#include "base/format.h"
#include "base/install_paths.h"
#include "base/interrupts.h"
#include "mpi/pmpi/outcome.h"
#include "study/result/untyped.h"
#include "study/run/recording.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_WARNINGS_TOLD = 3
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
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(run_files, run_files_clear)

static bool hold(memory_file *file, const char *text, GError **error)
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

/* A bare name is looked for in the current folder and then on the PATH. */
static char *find_program(const char *name, GError **error)
{
    bool bare = !strchr(name, '/');
    g_autofree char *path = bare && !g_file_test(name, G_FILE_TEST_IS_REGULAR)
                                ? g_find_program_in_path(name)
                                : g_strconcat(bare ? "./" : "", name, NULL);
    g_autoptr(GMappedFile) file = path && g_file_test(path, G_FILE_TEST_IS_REGULAR)
                                      ? g_mapped_file_new(path, FALSE, NULL)
                                      : NULL;
    size_t length = file ? g_mapped_file_get_length(file) : 0;
    const char *bytes = length ? g_mapped_file_get_contents(file) : "";

    if (!file)
        fault_at(error, name, 0, "there is no such program, or it cannot be read");
    else if (!g_str_has_prefix(bytes, "\177ELF") ||
             !memmem(bytes, length, SMPI_INTERPOSER, sizeof SMPI_INTERPOSER))
        fault_at(error, name, 0,
                 "was not linked by 'collsim cc'; build it with that, as in 'collsim cc -o "
                 "program program.c', or record a real run of it with 'collsim record'");
    else
        return g_steal_pointer(&path);
    return NULL;
}

/* SimGrid aborts without room for its copies, and leaves one behind if it ends while making them.
 * It would split the folder's name at a blank or a comma. */
static bool make_room(run_files *f, const char *program, int ranks, GError **error)
{
    const char *folder = strpbrk(g_get_tmp_dir(), " \t\n,") ? "/tmp" : g_get_tmp_dir();
    g_autofree char *copies = g_build_filename(folder, "collsim-XXXXXX", NULL);
    struct statvfs disk;
    struct stat file;

    if (statvfs(folder, &disk) != 0 || stat(program, &file) != 0 || !g_mkdtemp(copies))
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
        g_string_append_printf(hosts, "%s\n",
                               g_array_index(p->hosts, platform_host, where->host_of[rank]).name);
    return hold(&f->platform, p->xml, error) && hold(&f->hosts, hosts->str, error) &&
           hold(&f->log, "", error) && hold(&f->outcome, "", error);
}

static void set_variable(const char *name, const char *value)
{
    if (value)
        g_setenv(name, value, TRUE);
    else
        g_unsetenv(name);
}

/* Only the command line decides, whatever our own environment holds. */
static void prepare_environment(const run_question *q, const setup *s, const run_files *f)
{
    g_autofree char *rules = q->rules ? g_canonicalize_filename(q->rules, NULL) : NULL;

    set_variable("COLLSIM_USE", q->use);
    set_variable("COLLSIM_RULES", rules);
    set_variable("COLLSIM_RECORD", NULL);
    set_variable("COLLSIM_LOCAL_COST", s->local_cost ? NULL : "0");
    set_variable("SMPI_PRETEND_CC", NULL);
    set_variable(OUTCOME_VARIABLE, f->outcome.path);
}

static GStrv command_line(const run_question *q, const char *program, const run_files *f,
                          double host_speed)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *launcher = helper_path("mpi/pmpi", "collsim-run");
    g_autoptr(GString) options =
        g_string_new("--cfg=smpi/privatization:dlopen "
                     "--log=no_loc --log=root.thres:warning --log=root.fmt:%m%n");

    g_string_append_printf(options,
                           " --log=root.app:file:%s --cfg=smpi/hostfile:%s --cfg=smpi/np:%d"
                           " --cfg=smpi/simulate-computation:%s",
                           f->log.path, f->hosts.path, q->ranks, q->measure_cpu ? "yes" : "no");
    if (host_speed > 0)
        g_string_append_printf(options, " --cfg=smpi/host-speed:%.0ff", host_speed);
    g_string_append_printf(options, " --cfg=smpi/tmpdir:%s", f->copies);

    g_auto(GStrv) each = g_strsplit(options->str, " ", -1);
    g_strv_builder_add_many(words, launcher, program, NULL);
    g_strv_builder_addv(words, (const char **)each);
    g_strv_builder_add_many(words, f->platform.path, "--", NULL);
    g_strv_builder_addv(words, (const char **)q->words + 1);
    return g_strv_builder_end(words);
}

/* Unless the platform says how fast this machine is, it counts as the first rank's host. */
static double speed_here(const platform *p, const placement *where)
{
    if (g_tree_lookup(p->settings, "smpi/host-speed"))
        return 0;
    return g_array_index(p->hosts, platform_host, where->host_of[0]).speed;
}

static void read_outcome(const run_files *f, json_t *row, GString *failure)
{
    g_auto(GStrv) lines = lines_of(&f->outcome);
    json_t *algorithms = json_array();

    for (char **line = lines; *line; line++) {
        g_auto(GStrv) field = g_strsplit(*line, "\t", 6);
        unsigned count = g_strv_length(field);

        if (g_str_has_prefix(*line, "failure\t"))
            g_string_append_printf(failure, "%s%s", failure->len ? "\n" : "",
                                   strchr(*line, '\t') + 1);
        else if (count == 2)
            json_object_set_new(row, "seconds", json_real(g_ascii_strtod(field[1], NULL)));
        else if (count == 6)
            json_array_append_new(algorithms,
                                  json_pack("{ss ss ss sI ss*}", "routine", field[1], "collective",
                                            field[2], "algorithm", field[3], "calls",
                                            (json_int_t)g_ascii_strtoll(field[4], NULL, 10),
                                            "refusal", *field[5] ? field[5] : NULL));
    }
    json_object_set_new(row, "algorithms", algorithms);
}

/* SimGrid's warnings, but for those that we tell in our own words. */
static GPtrArray *read_warnings(const run_files *f)
{
    g_auto(GStrv) lines = lines_of(&f->log);
    GPtrArray *warnings = g_ptr_array_new_with_free_func(g_free);

    for (char **line = lines; *line && warnings->len < MAX_WARNINGS_TOLD; line++)
        if (**line && !strstr(*line, "did not return 0") && !strstr(*line, "Oops! Deadlock") &&
            !strstr(*line, "acktrace") &&
            !g_ptr_array_find_with_equal_func(warnings, *line, g_str_equal, NULL))
            g_ptr_array_add(warnings, g_strdup(*line));
    return warnings;
}

static void add_notes(json_t *result, const json_t *row, const run_question *q)
{
    const json_t *served;
    size_t i;

    if (q->measure_cpu)
        result_note(result, "the time includes measured CPU time, so it varies from run to run");
    else
        result_note(result, "only declared computation is counted, so the time is repeatable; "
                            "--measure-cpu adds the CPU time that the program takes here");
    json_array_foreach (json_object_get(row, "algorithms"), i, served)
        if (text_field(served, "refusal"))
            result_note(result, "auto chose %s for some calls of %s, because %s",
                        text_field(served, "algorithm"), text_field(served, "routine"),
                        text_field(served, "refusal"));
}

/* Returns whether the row is complete, which it may be even if the program has failed. */
static bool judge(int status, const run_files *f, json_t *result, json_t *row, GError **error)
{
    g_autoptr(GString) failure = g_string_new(NULL);
    g_autoptr(GPtrArray) warnings = read_warnings(f);
    int code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;

    read_outcome(f, row, failure);
    if (!failure->len && status == 0 && !json_object_get(row, "seconds")) {
        json_object_set_new(row, "seconds", json_real(0));
        result_note(result, "the program ended without calling MPI_Init");
    }
    if (!failure->len && json_object_get(row, "seconds") && WIFEXITED(status)) {
        json_object_set_new(row, "exit_status", json_integer(code));
        for (unsigned i = 0; i < warnings->len; i++)
            result_note(result, "SimGrid says: %s", (const char *)warnings->pdata[i]);
        if (code)
            fault_set(error, code, "the program ended with status %d", code);
        return true;
    }
    if (!failure->len && WIFSIGNALED(status))
        g_string_printf(failure, "the simulation was killed: %s", g_strsignal(WTERMSIG(status)));
    else if (!failure->len)
        g_string_printf(failure, "the program ended with status %d before MPI_Init", code);
    for (unsigned i = 0; i < warnings->len; i++)
        g_string_append_printf(failure, "\n  SimGrid says: %s", (const char *)warnings->pdata[i]);
    return fault_set(error, code ? code : FAULT_RUN, "%s", failure->str);
}

static json_t *new_row(const run_question *q, const platform *p, const placement *where)
{
    json_t *arguments = json_array();

    for (char **word = q->words + 1; *word; word++)
        json_array_append_new(arguments, json_text(*word));
    return json_pack("{so so so si si}", "program", json_text(q->words[0]), "arguments", arguments,
                     "platform", json_text(p->name), "ranks", where->ranks, "ranks_per_node",
                     where->ranks_per_node);
}

static json_t *new_result(const run_question *q, const setup *s)
{
    json_t *result = result_new("run", s);

    result_set(result, "measure_cpu", json_boolean(q->measure_cpu));
    if (q->use)
        result_set(result, "use", json_text(q->use));
    if (q->rules)
        result_set(result, "rules", json_text(q->rules));
    return result;
}

json_t *study_run(const run_question *q, const setup *s, GError **error)
{
    const platform *p = s->platforms->pdata[0];
    g_autofree char *program = find_program(q->words[0], error);
    g_autoptr(placement) where = program ? placement_new(p, q->ranks, &s->placement, error) : NULL;
    g_auto(run_files) files = {0};

    if (!where || !make_room(&files, program, q->ranks, error) ||
        !prepare_files(&files, p, where, error))
        return NULL;
    prepare_environment(q, s, &files);
    if (q->trace && !recording_begin(q->trace, error))
        return NULL;

    g_auto(GStrv) words = command_line(q, program, &files, speed_here(p, where));
    GPid child = child_start((const char *const *)words, (int[]){-1, q->output, -1}, error);
    if (!child)
        return NULL;

    g_autoptr(json_t) result = new_result(q, s);
    json_t *row = new_row(q, p, where);
    result_add(result, row);

    bool complete = judge(child_wait(child), &files, result, row, error);
    if (q->trace && *error)
        recording_abandon(q->trace, error);
    else if (q->trace)
        recording_finish(q->trace, result, error);
    add_notes(result, row, q);
    return complete ? g_steal_pointer(&result) : NULL;
}
