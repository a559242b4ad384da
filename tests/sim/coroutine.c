#include "sim/coroutine.h"

#include <criterion/criterion.h>
#include <signal.h>

static long total;

static void count_to_three(coroutine *self)
{
    for (int i = 1; i <= 3; i++) {
        total += i;
        coroutine_pause(self);
    }
}

/* More than vm.max_map_count would allow by default, if each had a guard page. */
Test(coroutines, take_turns_by_tens_of_thousands)
{
    static coroutine all[40000];
    const long count = sizeof all / sizeof *all, sums[] = {1, 3, 6, 6, 6};

    for (int i = 0; i < count; i++) {
        all[i].body = count_to_three;
        coroutine_init(&all[i]);
    }
    for (int turn = 0; turn < 5; turn++) {
        for (int i = 0; i < count; i++)
            coroutine_resume(&all[i]);
        cr_assert_eq(total, count * sums[turn]);
        cr_assert_eq(all[count - 1].finished, turn >= 3);
    }
}

static void overflow(coroutine *self)
{
    volatile char frame[1100 << 10];

    for (size_t i = sizeof frame; i > 0; i--)
        frame[i - 1] = 0;
    coroutine_pause(self);
}

Test(coroutines, an_overflow_does_not_reach_the_next_stack, .signal = SIGSEGV)
{
    coroutine first = {.body = overflow}, next = {.body = count_to_three};

    coroutine_init(&first);
    coroutine_init(&next);
    coroutine_resume(&first);
}
