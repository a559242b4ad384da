#include "job/memory.h"

#include <math.h>

enum {
    WORKER_BYTES = 32 << 20,
    HOST_BYTES = 12 << 10, /* with its links and its share of the switches */
    RANK_BYTES = 8 << 10,
    SCHEDULED_BYTES = 192, /* a message's steps, at both ends */
    IN_FLIGHT_BYTES = 1280
};

/* A version of control groups. */
typedef struct {
    const char *mount, *limit, *usage;
    const char
        *droppable; /* in memory.stat: cached files, which count as used but can be evicted */
} hierarchy;

static char *contents_of(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text;

    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

/* The number after `label` at the start of a line, or NAN. */
static double number_in(const char *folder, const char *name, const char *label)
{
    g_autofree char *text = contents_of(folder, name);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

    for (char **line = lines; *line; line++) {
        if (!g_str_has_prefix(*line, label))
            continue;

        char *start = *line + strlen(label), *end;
        double number = g_ascii_strtod(start, &end);
        return end > start ? number : NAN;
    }
    return NAN;
}

/* The least free memory in a control group and its ancestors. fmin and fmax ignore a NAN. */
static double left_in_group(const char *root, const hierarchy *h, const char *group)
{
    g_autofree char *folder = g_build_filename(root, h->mount, group, NULL);
    g_autofree char *parent = g_path_get_dirname(group);
    double used =
        number_in(folder, h->usage, "") - fmax(number_in(folder, "memory.stat", h->droppable), 0);
    double left = number_in(folder, h->limit, "") - fmax(used, 0);

    return strcmp(parent, group) == 0 ? left : fmin(left, left_in_group(root, h, parent));
}

double memory_available(const char *root)
{
    static const hierarchy first = {"sys/fs/cgroup/memory", "memory.limit_in_bytes",
                                    "memory.usage_in_bytes", "total_inactive_file "};
    static const hierarchy second = {"sys/fs/cgroup", "memory.max", "memory.current",
                                     "inactive_file "};
    g_autofree char *groups = contents_of(root, "proc/self/cgroup");
    g_auto(GStrv) lines = g_strsplit(groups, "\n", -1);
    double least = fmin(INFINITY, 1024 * number_in(root, "proc/meminfo", "MemAvailable:"));

    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3); /* number, controllers, group */
        if (g_strv_length(fields) == 3 && (!*fields[1] || strstr(fields[1], "memory")))
            least = fmin(least, left_in_group(root, *fields[1] ? &first : &second, fields[2]));
    }
    return fmax(least, 0);
}

/* A collective's schedules are all built at the start, and an all-to-all may have every message in
 * flight at once. The other jobs go through their work a call at a time. */
double memory_needed(const cell *c)
{
    double ranks = c->machine->ranks, effort = cell_effort(c);
    double bytes =
        WORKER_BYTES + (double)c->machine->platform->hosts->len * HOST_BYTES + ranks * RANK_BYTES;
    double all_pairs = fmin(effort, ranks * ranks);

    if (!c->job.collective)
        return bytes + all_pairs * (SCHEDULED_BYTES + IN_FLIGHT_BYTES);
    if (g_str_has_prefix(collective_name(c->job.collective->call.collective), "alltoall"))
        bytes += all_pairs * IN_FLIGHT_BYTES;
    return bytes + effort * SCHEDULED_BYTES;
}
