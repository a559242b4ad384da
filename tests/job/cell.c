/* A cell's key, and what becomes of a worker's answer. */
#include "job/worker.h"

#include <criterion/criterion.h>

static void add_key(GHashTable *keys, const machine *m, collective_job job, bool is_new)
{
    cell c = {m, .job.collective = &job};
    cr_expect_eq(g_hash_table_add(keys, cell_key(&c)), is_new, "after %u", g_hash_table_size(keys));
}

Test(cell, has_a_key_for_each_machine_and_job)
{
    g_autoptr(platform) p = platform_load("textbook", NULL);
    g_autoptr(placement) where = placement_new(p, 4, &(placement_options){0}, NULL);
    g_autoptr(machine) m = machine_placed(p, where, (scales){1, 1, 1}, true);
    g_autoptr(machine) same = machine_part(m, (int[]){0, 1, 2, 3}, 4);
    g_autoptr(machine) moved = machine_part(m, (int[]){0, 1, 3, 2}, 4);
    g_autoptr(machine) slower = machine_placed(p, where, (scales){1 + 0x1p-52, 1, 1}, true);
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    collective_job job = {{COLLSIM_BCAST, 8, 1, 0}, .algorithm = "linear"};

    add_key(keys, m, job, true);
    add_key(keys, same, job, false);
    add_key(keys, moved, job, true);
    add_key(keys, slower, job, true);
    job.call.root = 1;
    add_key(keys, m, job, true);
    job.until = KEEP(double, 0);
    add_key(keys, m, job, true);
}

static job_result outcome_of(const char *line)
{
    cell c = {.job.collective = &(collective_job){.algorithm = "linear"}};
    task t = {.first = &c};
    job_result answer;

    cr_assert(worker_parse_answer(line, strlen(line), &answer));
    cr_assert(batch_answer(&(batch){0}, &t, answer, 1, NULL) && t.done);
    return t.result;
}

Test(cell, fails_if_its_answer_lacks_a_field)
{
    static const char *const cases[][2] = {
        {"{\"status\":\"ok\",\"collective\":{\"min_seconds\":1}}",
         "'collective.seconds' is missing"},
        {"{\"status\":\"ok\"}", "lacks 'collective'"},
        {"{\"status\":\"ok\",\"stopped\":1}", "lacks 'collective'"},
        {"{\"status\":\"failed\"}", "lacks 'reason'"},
        {"{}", "'status' is missing"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        job_result r = outcome_of(cases[i][0]);
        cr_expect(r.status == JOB_FAILED && strstr(r.reason, cases[i][1]), "%s", r.reason);
    }
}
