/* The memory that is available, on made-up /proc and /sys folders. */
#include "job/memory.h"
#include "folders.h"

#include <criterion/criterion.h>
#include <math.h>

static char *root;

static void make_root(void)
{
    root = g_dir_make_tmp(NULL, NULL);
}

static void remove_root(void)
{
    remove_folder(root);
}

TestSuite(memory, .init = make_root, .fini = remove_root);

static void put(const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(root, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);

    g_mkdir_with_parents(folder, 0700);
    cr_assert(g_file_set_contents(path, text, -1, NULL));
}

Test(memory, is_what_the_system_leaves)
{
    cr_assert(isinf(memory_available(root)));
    put("proc/meminfo", "MemTotal:  9000 kB\nMemFree:  10 kB\nMemAvailable:   2000 kB\n");
    put("proc/self/cgroup", "0::/\n");
    cr_assert_eq(memory_available(root), 2048000);
}

Test(memory, is_bounded_by_every_group_above)
{
    put("proc/meminfo", "MemAvailable: 2000 kB\n");
    put("proc/self/cgroup", "0::/job/step\n");
    put("sys/fs/cgroup/job/step/memory.max", "max\n");
    put("sys/fs/cgroup/job/step/memory.current", "100\n");
    put("sys/fs/cgroup/job/memory.max", "5000\n");
    put("sys/fs/cgroup/job/memory.current", "3000\n");
    put("sys/fs/cgroup/job/memory.stat", "active_file 7\ninactive_file 500\n");
    cr_assert_eq(memory_available(root), 2500);
    put("sys/fs/cgroup/job/memory.current", "6000\n");
    cr_assert_eq(memory_available(root), 0);
}

/* A container is told its group's whole path, but sees the group as the top one. */
Test(memory, is_bounded_in_a_container_with_the_first_version)
{
    put("proc/self/cgroup", "5:cpu:/\n4:memory:/docker/f00\n");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "8000\n");
    put("sys/fs/cgroup/memory/memory.usage_in_bytes", "3000\n");
    put("sys/fs/cgroup/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 1000\n");
    cr_assert_eq(memory_available(root), 6000);
}
