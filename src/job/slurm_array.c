#include "job/slurm_array.h"

#include "base/files.h"
#include "job/worker.h"

#include <errno.h>
#include <glib/gstdio.h>

enum {
    MAX_LOSSES = 3,
    MAX_TASKS = 1000 /* Slurm's default MaxArraySize allows one more */
};

/* If Slurm runs a task a second time, mkdir fails, so the first answers are not overwritten. */
static const char script[] = "#!/bin/sh\n"
                             "task=$2/$SLURM_ARRAY_TASK_ID\n"
                             "mkdir \"$task.started\" || exit\n"
                             "exec \"$1\" 2>\"$task.log\" <\"$task.in\" >\"$task.out\"\n";

/* One task of the array, with its cells, which are all of one platform. */
typedef struct {
    GPtrArray *tasks;
    double effort;
    unsigned answered;
    off_t read;                           /* bytes of its answers */
    const char *in, *out, *log, *started; /* its files */
} array_task;

PLAIN_LIST(array_task_list, array_task)

struct slurm_array {
    batch *batch;
    const char *folder;
    array_task_list members;
    const char *command[4];
};

static const char *next_file(const slurm_array *array, const char *ending)
{
    return keep_block(g_strdup_printf("%s/%zu.%s", array->folder, array->members.count, ending));
}

static const platform *platform_of(const task *t)
{
    return t->first->machine->platform;
}

/* Adds `width` array tasks, and gives each cell, longest first, to the one with the least work. */
static void distribute_platform(slurm_array *array, task *const *tasks, unsigned count,
                                unsigned width)
{
    for (unsigned i = 0; i < width; i++)
        APPEND(array->members,
               {g_ptr_array_new(), .in = next_file(array, "in"), next_file(array, "out"),
                next_file(array, "log"), next_file(array, "started")});

    array_task *added = &array->members.at[array->members.count - width];
    for (unsigned i = 0; i < count; i++) {
        array_task *lightest = added;
        for (array_task *t = added; t < added + width; t++)
            lightest = t->effort < lightest->effort ? t : lightest;
        g_ptr_array_add(lightest->tasks, tasks[i]);
        lightest->effort += task_effort(tasks[i]);
    }
}

/* The short cells of an array task run first: if a long one is lost, they are not lost with it. */
static int shortest_first(const void *a, const void *b)
{
    double x = task_effort(*(task *const *)a), y = task_effort(*(task *const *)b);
    return (x > y) - (x < y);
}

static void distribute(slurm_array *array)
{
    g_autoptr(GPtrArray) remaining = batch_remaining(array->batch);
    task *const *tasks = (task **)remaining->pdata;
    size_t jobs = MIN(array->batch->options->jobs, MAX_TASKS);

    for (unsigned first = 0, end = 0; first < remaining->len; first = end) {
        while (end < remaining->len && platform_of(tasks[end]) == platform_of(tasks[first]))
            end++;

        unsigned count = end - first;
        distribute_platform(array, tasks + first, count,
                            CLAMP(jobs * count / remaining->len, 1, count));
    }
    FOR_EACH (s, array->members)
        g_ptr_array_sort(s->tasks, shortest_first);
}

/* The answers' file is made here, since NFS would remember for a while that it was missing. */
static bool write_files(const slurm_array *array, const array_task *s, GError **error)
{
    const GPtrArray *tasks = s->tasks;
    g_autofree char *first = worker_platform_line(platform_of(tasks->pdata[0]), array->batch);
    g_autoptr(GString) lines = g_string_new(first);

    for (unsigned i = 0; i < tasks->len; i++) {
        g_autofree char *line = worker_cell_line(((task *)tasks->pdata[i])->first, array->batch);
        g_string_append(lines, line);
    }
    return write_whole(s->in, lines->str, lines->len, error) && write_whole(s->out, "", 0, error);
}

slurm_array *slurm_array_new(batch *b, GError **error)
{
    const char *shared = b->options->slurm.folder ? b->options->slurm.folder : ".";
    g_autofree char *whole = realpath(shared, NULL);
    char *folder =
        keep_block(g_build_filename(whole ? whole : shared, "collsim-slurm-XXXXXX", NULL));

    if (!g_mkdtemp(folder)) {
        fault_at(error, shared, 0, "cannot be written: %s", g_strerror(errno));
        return NULL;
    }

    g_autoptr(slurm_array) array = g_new(slurm_array, 1);
    *array = (slurm_array){b, folder,
                           .command = {keep_block(g_build_filename(folder, "task.sh", NULL)),
                                       keep_block(worker_program()), folder, NULL}};
    distribute(array);
    FOR_EACH (s, array->members)
        if (!write_files(array, s, error))
            return NULL;
    return write_whole(array->command[0], script, strlen(script), error) ? g_steal_pointer(&array)
                                                                         : NULL;
}

static void empty_folder(const char *folder)
{
    g_autoptr(GDir) names = g_dir_open(folder, 0, NULL);

    for (const char *name; names && (name = g_dir_read_name(names));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_remove(path);
    }
}

void slurm_array_free(slurm_array *array)
{
    /* A task that starts just now may add its two files. */
    for (int tries = 0; tries < 3 && g_rmdir(array->folder) != 0; tries++)
        empty_folder(array->folder);
    FOR_EACH (s, array->members)
        g_ptr_array_unref(s->tasks);
    g_free(array);
}

int slurm_array_tasks(const slurm_array *array)
{
    return (int)array->members.count;
}

const char *const *slurm_array_command(const slurm_array *array)
{
    return array->command;
}

static task *awaited(const array_task *s)
{
    return s->answered < s->tasks->len ? s->tasks->pdata[s->answered] : NULL;
}

/* Stops at a line that is not whole yet. */
static bool read_answers(batch *b, array_task *s, FILE *file, GError **error)
{
    g_autofree char *line = NULL;
    size_t room = 0;

    for (task *t; (t = awaited(s));) {
        ssize_t length = getline(&line, &room, file);
        job_result answer;
        if (length <= 0 || line[length - 1] != '\n' || !worker_parse_answer(line, length, &answer))
            break;
        s->read += length;
        s->answered++;
        if (!batch_answer(b, t, answer, MAX_LOSSES, error))
            return false;
    }
    return true;
}

bool slurm_array_collect(slurm_array *array, GError **error)
{
    bool ok = true;

    FOR_EACH (s, array->members) {
        FILE *file =
            ok && awaited(s) ? fopen(s->out, "re") : NULL; /* reopening refreshes NFS's cache */
        if (!file)
            continue;
        if (fseeko(file, s->read, SEEK_SET) == 0)
            ok = read_answers(array->batch, s, file, error);
        fclose(file);
    }
    return ok;
}

bool slurm_array_answered(const slurm_array *array)
{
    FOR_EACH (s, array->members)
        if (awaited(s))
            return false;
    return true;
}

static job_result describe_loss(const array_task *s)
{
    g_autofree char *log = read_text(s->log, 1 << 20, NULL);
    string reason = keep_printf(
        "its Slurm task ended early %d times: %.400s", MAX_LOSSES,
        log && *log ? g_strstrip(g_strdelimit(log, "\n", ' '))
                    : "it may need more time or memory, as with --sbatch='--time=60 --mem=8G'");

    return (job_result){JOB_KILLED, .reason = reason};
}

bool slurm_array_count_losses(slurm_array *array)
{
    bool any = false;

    FOR_EACH (s, array->members) {
        bool started = s->answered || g_file_test(s->started, G_FILE_TEST_EXISTS);

        any = any || started;
        if (started && awaited(s))
            batch_answer(array->batch, awaited(s), describe_loss(s), MAX_LOSSES, NULL);
    }
    return any;
}
