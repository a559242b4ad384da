#include "base/children.h"
#include "base/interrupts.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <unistd.h>

static child_result call(child_task task)
{
    child_result result;

    cr_assert(child_call(&task, &result, NULL));
    return result;
}

static void answer_and_exit(const void *text, int output)
{
    dprintf(output, "%s", (const char *)text);
    printf("out, ");
    fprintf(stderr, "err\n");
    _exit(getchar() == EOF ? 3 : 4);
}

Test(children, a_call_gives_its_output_its_messages_and_its_status)
{
    g_auto(child_result) r = call((child_task){answer_and_exit, .data = "42"});
    g_autoptr(GBytes) expected = g_bytes_new_static("42", 2);

    cr_expect(g_bytes_equal(r.output, expected));
    cr_expect_str_eq(r.messages, "out, err");
    cr_expect(r.status == 3 && r.signal == 0 && r.limit == WITHIN_LIMITS);
}

static void flood_and_abort(G_GNUC_UNUSED const void *data, G_GNUC_UNUSED int output)
{
    printf("%01000000d", 0);
    abort();
}

Test(children, a_flood_of_messages_neither_blocks_nor_is_kept)
{
    g_auto(child_result) r = call((child_task){.run = flood_and_abort});

    cr_expect(r.status == -1 && r.signal == SIGABRT);
    cr_expect_eq(strlen(r.messages), 2048);
}

static void fork_and_hang(G_GNUC_UNUSED const void *data, int output)
{
    if (fork() == 0)
        dprintf(output, "%d\n", getpid());
    pause();
}

Test(children, a_time_limit_leaves_no_descendant)
{
    interrupts_handle();

    g_auto(child_result) r =
        call((child_task){fork_and_hang, .max_seconds = 1, .own_session = true});
    const char *grandchild = g_bytes_get_data(r.output, NULL);

    cr_assert(r.limit == OVER_TIME_LIMIT && r.signal == SIGKILL && grandchild);
    cr_expect_eq(kill((pid_t)strtol(grandchild, NULL, 10), 0), -1);
}

static void touch_64_mib(G_GNUC_UNUSED const void *data, G_GNUC_UNUSED int output)
{
    static volatile char block[64 << 20];

    for (size_t i = 0; i < sizeof block; i += 1024)
        block[i] = 1;
}

Test(children, a_memory_limit_holds_however_soon_the_child_ends)
{
    g_auto(child_result) over = call((child_task){touch_64_mib, .max_bytes = 63 << 20});
    g_auto(child_result) within = call((child_task){touch_64_mib, .max_bytes = 256 << 20});

    cr_expect_eq(over.limit, OVER_MEMORY_LIMIT);
    cr_expect(within.limit == WITHIN_LIMITS && within.status == 0);
}
