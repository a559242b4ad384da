#include "grid/process.h"

#include <stdlib.h>

void *process_allocate(grid_process *p, size_t n, size_t size)
{
    void *memory = calloc(n ? n : 1, size);

    if (!memory)
        p->backend->abandon(p, &(problem){PROBLEM_MEMORY, "out of memory"});
    return memory;
}

double *process_doubles(grid_process *p, int64_t count)
{
    return p->blas ? process_allocate(p, count, sizeof(double)) : NULL;
}

choice process_algorithm(grid_process *p, collsim_collective collective, const char *name)
{
    choice chosen = {0};
    problem why;

    if (!choice_parse(collective, name, &chosen, &why))
        p->backend->abandon(p, &why);
    return chosen;
}

void process_send(grid_process *p, grid_message out)
{
    p->backend->send(p, out, NO_SLOT);
}

void process_recv(grid_process *p, grid_message in)
{
    p->backend->reserve(p, 1);
    p->backend->recv(p, in, 0);
    p->backend->wait(p, 0, 1, 0);
}

void process_exchange(grid_process *p, grid_message out, grid_message in)
{
    p->backend->reserve(p, 2);
    p->backend->recv(p, in, 0);
    p->backend->send(p, out, 1);
    p->backend->wait(p, 0, 2, 0);
}
