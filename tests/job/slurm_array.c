/* How cells are shared out over the tasks of a job array. */
#include "job/slurm_array.h"

#include "base/files.h"

#include <criterion/criterion.h>

/* A task's input has a line for the platform, and one for each cell. */
static unsigned cells_of_task(const slurm_array *array, int index)
{
    g_autofree char *path = g_strdup_printf("%s/%d.in", slurm_array_command(array)[2], index);
    g_autofree char *text = read_text(path, 1 << 20, NULL);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);

    return g_strv_length(lines) - 1;
}

Test(slurm_array, weighs_a_sampled_cell_by_its_sample)
{
    g_autoptr(platform) p = platform_load("textbook", NULL);
    g_autoptr(placement) where = placement_new(p, 4, &(placement_options){0}, NULL);
    g_autoptr(machine) m = machine_placed(p, where, (scales){1, 1, 1}, true);
    collective_job whole = {.algorithm = "ring"};
    collective_job sample = {.algorithm = "ring", .shortcuts = SHORTCUTS_SAMPLE_ONLY};
    cell large = {m, .job.collective = &sample, .effort = 1e9};
    cell small = {m, .job.collective = &whole, .effort = cell_effort(&large)};
    pool_options options = {.jobs = 2, .slurm.folder = (char *)g_get_tmp_dir()};
    g_autoptr(GPtrArray) tasks = g_ptr_array_new();

    for (int i = 0; i < 10; i++)
        g_ptr_array_add(tasks, KEEP(task, {.first = i ? &small : &large}));
    batch b = {&options, .tasks = tasks};
    g_autoptr(slurm_array) array = slurm_array_new(&b, NULL);

    cr_assert_eq(slurm_array_tasks(array), 2);
    cr_expect_eq(cells_of_task(array, 0), 5);
    cr_expect_eq(cells_of_task(array, 1), 5);
}
