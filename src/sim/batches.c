/* The job of timing sets of messages, each on a machine that is otherwise idle. */
#include "model/local_cost.h"
#include "sim/jobs.h"
#include "sim/waits.h"

typedef struct {
    GQueue unsent;
    sim_wait wait;
    bool open; /* it has a part in the batch that it has not yet seen to its end */
    double *finish;
} batch_rank;

static void resume(sim_rank *rank)
{
    batch_rank *own = rank->program;

    for (sim_request *send; (send = g_queue_pop_head(&own->unsent));) {
        bool busy = request_send(send, SEND_STANDARD, false, (schedule_part){0});
        wait_add(&own->wait, send);
        if (busy)
            return;
    }
    if (own->open && wait_try(&own->wait, rank, 0)) {
        own->open = false;
        *own->finish = engine_now();
    }
}

static batch_rank *enlist(sim_request *request, sim_rank *rank, int peer, int64_t bytes)
{
    batch_rank *own = rank->program;

    *request = (sim_request){.rank = rank, .envelope = {.peer = peer, .bytes = bytes}};
    own->open = true;
    return own;
}

static void run_batch(world *w, batch_message_list batch)
{
    g_autofree sim_request *requests = g_new(sim_request, 2 * batch.count);

    for (size_t i = 0; i < batch.count; i++) {
        sim_request *send = &requests[2 * i], *recv = send + 1;
        batch_message m = batch.at[i];

        g_queue_push_tail(&enlist(send, &w->ranks[m.from], m.to, m.bytes)->unsent, send);

        batch_rank *receiver = enlist(recv, &w->ranks[m.to], m.from, m.bytes);
        request_recv(recv);
        wait_add(&receiver->wait, recv);
    }
    world_run(w);
}

batch_times simulate_batches(world *w, const batches_job *job)
{
    g_autofree batch_rank *batch_ranks = g_new0(batch_rank, w->size);
    double_list seconds = {0};
    double finish = 0;

    for (int rank = 0; rank < w->size; rank++) {
        batch_ranks[rank].finish = &finish;
        w->ranks[rank].resume = resume;
        w->ranks[rank].program = &batch_ranks[rank];
    }
    FOR_EACH (batch, job->batches) {
        double start = finish = engine_now();
        run_batch(w, *batch);
        APPEND(seconds, finish - start);
    }
    return (batch_times){seconds, reduce_seconds(w->ranks[0].node->model, job->reduce_bytes)};
}
