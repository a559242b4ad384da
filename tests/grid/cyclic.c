/* The index maps, against dealing the indices out one by one. */
#include "collsim/cyclic.h"

#include <criterion/criterion.h>

enum {
    MAX_PROCESSES = 5
};

static void deal(collsim_cyclic map)
{
    int64_t held[MAX_PROCESSES] = {0};
    int process = map.first;

    for (int64_t global = 0; global < 70; global++) {
        for (int other = 0; other < map.processes; other++)
            cr_assert_eq(collsim_cyclic_count(map, other, global), held[other]);
        cr_assert_eq(collsim_cyclic_owner(map, global), process);
        cr_assert_eq(collsim_cyclic_local(map, global), held[process]);
        cr_assert_eq(collsim_cyclic_global(map, process, held[process]), global);
        if (++held[process] % map.block == 0)
            process = (process + 1) % map.processes;
    }
}

Test(cyclic, agrees_with_dealing)
{
    for (int block = 1; block < 8; block += 3)
        for (int processes = 1; processes <= MAX_PROCESSES; processes++)
            for (int first = 0; first < processes; first++)
                deal((collsim_cyclic){block, processes, first});
}

Test(cyclic, counts_beyond_32_bits)
{
    cr_assert_eq(collsim_cyclic_count((collsim_cyclic){128, 4, 0}, 3, INT64_C(1) << 40), INT64_C(1)
                                                                                             << 38);
}
