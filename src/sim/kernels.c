#include "sim/kernels.h"

#include "sim/waits.h"
#include "sim/why/observer.h"

typedef struct {
    open_collective *collective;
    sim_request *request;
    int operation;
} kernel;

struct kernel_queue {
    sim_rank self;   /* a copy of the rank, so that one can be busy while the other goes on */
    GArray *kernels; /* oldest first */
};

static kernel *kernel_at(const kernel_queue *queue, unsigned index)
{
    return &g_array_index(queue->kernels, kernel, index);
}

static bool has_its_turn(const kernel_queue *queue, unsigned index)
{
    int context = kernel_at(queue, index)->collective->run.context;

    for (unsigned i = index; i-- > 0;)
        if (kernel_at(queue, i)->collective->run.context == context)
            return false;
    return true;
}

static void resume(sim_rank *self)
{
    kernel_queue *queue = CONTAINER_OF(self, kernel_queue, self);
    bool awaited = false;

    for (unsigned i = 0; i < queue->kernels->len && !self->busy;) {
        kernel k = *kernel_at(queue, i);

        self->operation = k.operation;
        if (!has_its_turn(queue, i) || !run_advance(&k.collective->run)) {
            i++;
            continue;
        }
        g_array_remove_index(queue->kernels, i);
        collective_close(k.collective);
        request_complete(k.request);
        awaited = awaited || k.request->wait;
    }
    if (awaited && self->world->observer)
        observe_kernel_end(self);
    if (awaited)
        rank_wake(self->owner);
}

kernel_queue *kernel_queue_new(sim_rank *rank)
{
    kernel_queue *queue = g_new(kernel_queue, 1);

    *queue = (kernel_queue){*rank, g_array_new(FALSE, FALSE, sizeof(kernel))};
    queue->self.owner = rank;
    queue->self.resume = resume;
    return queue;
}

bool is_kernel(const open_collective *c)
{
    return gpu_runs_as_kernel(c->run.rank->node, c->run.executor.schedule);
}

void kernel_launch(kernel_queue *queue, open_collective *c, sim_request *request)
{
    const sim_rank *rank = queue->self.owner;

    c->run.rank = &queue->self;
    c->run.alone = true;
    queue->self.doing = rank->doing;
    g_array_append_val(queue->kernels, ((kernel){c, request, rank->operation}));
    rank_wake(&queue->self);
}

void kernel_describe(const kernel_queue *queue, GString *text)
{
    if (queue->kernels->len)
        wait_describe(&kernel_at(queue, 0)->collective->run.wait, false, text);
}
