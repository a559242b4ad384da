#include "job/slurm_array.h"

#include "base/files.h"
#include "job/worker.h"

#include <errno.h>
#include <glib/gstdio.h>

enum {
    MAX_LOSSES = 3,
    MAX_TASKS = 1000, /* Slurm's default MaxArraySize allows one more */
    CELL_EFFORT = 500 /* starting a cell costs about as much as this many messages */
};

/* A task that Slurm runs a second time finds its mark and leaves the answers alone. */
static const char script[] = "#!/bin/sh\n"
                             "task=$2/$SLURM_ARRAY_TASK_ID\n"
                             "mkdir \"$task.started\" || exit\n"
                             "exec \"$1\" 2>\"$task.log\" <\"$task.in\" >\"$task.out\"\n";

/* One task's cells, all of one platform. */
typedef struct {
    GPtrArray *tasks;
    double effort;
    unsigned answered;
    off_t read; /* bytes of its answers */
} share;

struct slurm_array {
    batch *batch;
    char *folder;
    GArray *shares;
    GStrv command;
};

static share *share_at(const slurm_array *array, unsigned index)
{
    return &g_array_index(array->shares, share, index);
}

static char *file_of(const slurm_array *array, unsigned index, const char *ending)
{
    return g_strdup_printf("%s/%u.%s", array->folder, index, ending);
}

static const platform *platform_of(const task *t)
{
    return t->first->machine->platform;
}

/* Each cell, longest first, goes to the lightest of `hands` new shares. */
static void deal_platform(slurm_array *array, task *const *tasks, unsigned count, unsigned hands)
{
    unsigned first = array->shares->len;

    for (unsigned i = 0; i < hands; i++)
        g_array_append_vals(array->shares, &(share){.tasks = g_ptr_array_new()}, 1);
    for (unsigned i = 0; i < count; i++) {
        share *lightest = share_at(array, first);
        for (unsigned j = first + 1; j < array->shares->len; j++)
            if (share_at(array, j)->effort < lightest->effort)
                lightest = share_at(array, j);
        g_ptr_array_add(lightest->tasks, tasks[i]);
        lightest->effort += tasks[i]->first->effort + CELL_EFFORT;
    }
}

/* The short cells of a share run first: if a long one is lost, they are not lost with it. */
static int shortest_first(const void *a, const void *b)
{
    double x = (*(task *const *)a)->first->effort, y = (*(task *const *)b)->first->effort;
    return (x > y) - (x < y);
}

static void deal(slurm_array *array)
{
    g_autoptr(GPtrArray) remaining = batch_remaining(array->batch);
    task *const *tasks = (task **)remaining->pdata;
    size_t jobs = MIN(array->batch->options->jobs, MAX_TASKS);

    for (unsigned first = 0, end = 0; first < remaining->len; first = end) {
        while (end < remaining->len && platform_of(tasks[end]) == platform_of(tasks[first]))
            end++;

        unsigned count = end - first;
        deal_platform(array, tasks + first, count, CLAMP(jobs * count / remaining->len, 1, count));
    }
    for (unsigned i = 0; i < array->shares->len; i++)
        g_ptr_array_sort(share_at(array, i)->tasks, shortest_first);
}

/* The answers' file is made here, since NFS would remember for a while that it was missing. */
static bool write_share(const slurm_array *array, unsigned index, GError **error)
{
    const GPtrArray *tasks = share_at(array, index)->tasks;
    g_autofree char *in = file_of(array, index, "in");
    g_autofree char *out = file_of(array, index, "out");
    g_autofree char *first = worker_platform_line(platform_of(tasks->pdata[0]), array->batch);
    g_autoptr(GString) lines = g_string_new(first);

    for (unsigned i = 0; i < tasks->len; i++) {
        g_autofree char *line = worker_cell_line(((task *)tasks->pdata[i])->first, array->batch);
        g_string_append(lines, line);
    }
    return write_whole(in, lines->str, lines->len, error) && write_whole(out, "", 0, error);
}

slurm_array *slurm_array_new(batch *b, GError **error)
{
    const char *shared = b->options->slurm.folder ? b->options->slurm.folder : ".";
    g_autofree char *whole = realpath(shared, NULL);
    g_autofree char *folder =
        g_build_filename(whole ? whole : shared, "collsim-slurm-XXXXXX", NULL);

    if (!g_mkdtemp(folder)) {
        fault_at(error, shared, 0, "cannot be written: %s", g_strerror(errno));
        return NULL;
    }

    g_autoptr(slurm_array) array = g_new(slurm_array, 1);
    char *command[] = {g_build_filename(folder, "task.sh", NULL), worker_program(),
                       g_strdup(folder), NULL};
    *array = (slurm_array){b, g_steal_pointer(&folder), g_array_new(FALSE, FALSE, sizeof(share)),
                           g_memdup2(command, sizeof command)};
    deal(array);
    for (unsigned i = 0; i < array->shares->len; i++)
        if (!write_share(array, i, error))
            return NULL;
    return write_whole(command[0], script, strlen(script), error) ? g_steal_pointer(&array) : NULL;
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
    for (unsigned i = 0; i < array->shares->len; i++)
        g_ptr_array_unref(share_at(array, i)->tasks);
    g_array_unref(array->shares);
    g_strfreev(array->command);
    g_free(array->folder);
    g_free(array);
}

int slurm_array_tasks(const slurm_array *array)
{
    return (int)array->shares->len;
}

const char *const *slurm_array_command(const slurm_array *array)
{
    return (const char *const *)array->command;
}

static task *awaited(const share *s)
{
    return s->answered < s->tasks->len ? s->tasks->pdata[s->answered] : NULL;
}

/* Stops at a line that is not whole yet. */
static bool read_answers(batch *b, share *s, FILE *file, GError **error)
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
    bool sound = true;

    for (unsigned i = 0; sound && i < array->shares->len; i++) {
        share *s = share_at(array, i);
        g_autofree char *path = file_of(array, i, "out");
        FILE *file = awaited(s) ? fopen(path, "re") : NULL; /* opening makes NFS look again */
        if (!file)
            continue;
        if (fseeko(file, s->read, SEEK_SET) == 0)
            sound = read_answers(array->batch, s, file, error);
        fclose(file);
    }
    return sound;
}

bool slurm_array_answered(const slurm_array *array)
{
    for (unsigned i = 0; i < array->shares->len; i++)
        if (awaited(share_at(array, i)))
            return false;
    return true;
}

static job_result describe_loss(const slurm_array *array, unsigned index)
{
    g_autofree char *path = file_of(array, index, "log");
    g_autofree char *log = read_text(path, 1 << 20, NULL);
    string reason = keep_printf(
        "its Slurm task ended early %d times: %.400s", MAX_LOSSES,
        log && *log ? g_strstrip(g_strdelimit(log, "\n", ' '))
                    : "it may need more time or memory, as with --sbatch='--time=60 --mem=8G'");

    return (job_result){JOB_KILLED, .reason = reason};
}

bool slurm_array_blame(slurm_array *array)
{
    bool any = false;

    for (unsigned i = 0; i < array->shares->len; i++) {
        const share *s = share_at(array, i);
        g_autofree char *mark = file_of(array, i, "started");
        bool started = s->answered || g_file_test(mark, G_FILE_TEST_EXISTS);

        any = any || started;
        if (started && awaited(s))
            batch_answer(array->batch, awaited(s), describe_loss(array, i), MAX_LOSSES, NULL);
    }
    return any;
}
