#include "collsim/cyclic.h"

#include "base/arith.h"

/* The index of a process's first block. */
static int64_t first_block(collsim_cyclic map, int process)
{
    return process - map.first + (process < map.first ? map.processes : 0);
}

int collsim_cyclic_owner(collsim_cyclic map, int64_t global)
{
    return (int)((global / map.block + map.first) % map.processes);
}

int64_t collsim_cyclic_local(collsim_cyclic map, int64_t global)
{
    return global / map.block / map.processes * map.block + global % map.block;
}

int64_t collsim_cyclic_global(collsim_cyclic map, int process, int64_t local)
{
    return (local / map.block * map.processes + first_block(map, process)) * map.block +
           local % map.block;
}

int64_t collsim_cyclic_count(collsim_cyclic map, int process, int64_t n)
{
    int64_t whole = n / map.block / map.processes * map.block; /* from the complete cycles */
    int64_t rest = n - whole * map.processes - first_block(map, process) * map.block;

    return whole + max64(0, min64(rest, map.block));
}
