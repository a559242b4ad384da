/* The job of timing sets of messages, each on a machine that is otherwise idle. */
#include "model/local_cost.h"
#include "sim/jobs.h"
#include "sim/messages.h"
#include "sim/reply.h"

typedef struct {
    GQueue unsent;
    sim_wait wait;
    bool open; /* it has a part in the batch that it has not yet seen to its end */
    double *finish;
} batch_rank;

static void resume(sim_rank *rank)
{
    batch_rank *c = rank->program;

    for (sim_request *send; (send = g_queue_pop_head(&c->unsent));) {
        bool busy = request_send(send, SEND_STANDARD, false);
        wait_add(&c->wait, send);
        if (busy)
            return;
    }
    if (c->open && wait_try(&c->wait, rank, 0)) {
        c->open = false;
        *c->finish = engine_now();
    }
}

static batch_rank *enlist(sim_request *request, sim_rank *rank, int peer, int64_t bytes)
{
    batch_rank *c = rank->program;

    *request = (sim_request){.rank = rank, .envelope = {.peer = peer, .bytes = bytes}};
    c->open = true;
    return c;
}

static void run_batch(world *w, const json_t *batch)
{
    size_t length = json_array_size(batch);
    g_autofree sim_request *requests = g_new(sim_request, 2 * length);

    for (size_t i = 0; i < length; i++) {
        sim_request *send = &requests[2 * i], *recv = send + 1;
        int from, to;
        json_int_t bytes;

        require_fields(json_array_get(batch, i), "[iiI]", &from, &to, &bytes);
        g_queue_push_tail(&enlist(send, &w->ranks[from], to, bytes)->unsent, send);

        batch_rank *receiver = enlist(recv, &w->ranks[to], from, bytes);
        request_recv(recv);
        wait_add(&receiver->wait, recv);
    }
    world_run(w);
}

json_t *job_batches(world *w, const json_t *job)
{
    g_autofree batch_rank *batch_ranks = g_new0(batch_rank, w->size);
    json_t *seconds = json_array(), *batch;
    double finish = 0;
    size_t i;

    for (int rank = 0; rank < w->size; rank++) {
        batch_ranks[rank].finish = &finish;
        w->ranks[rank].resume = resume;
        w->ranks[rank].program = &batch_ranks[rank];
    }
    json_array_foreach (json_object_get(job, "batches"), i, batch) {
        double start = finish = engine_now();
        run_batch(w, batch);
        json_array_append_new(seconds, json_real(finish - start));
    }
    return json_pack("{so sf}", "seconds", seconds, "reduce_seconds",
                     reduce_seconds(w->ranks[0].node->model,
                                    json_integer_value(json_object_get(job, "reduce"))));
}
