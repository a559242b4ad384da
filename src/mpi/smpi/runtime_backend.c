/* Under SMPI, the library declares its own work, asks the simulator where ranks are, and steps
 * round what SMPI gets wrong. */
#include "mpi/runtime/backend.h"
#include "mpi/smpi/costs.h"

#include <math.h>
#include <simgrid/actor.h>
#include <simgrid/engine.h>
#include <simgrid/host.h>
#include <smpi/smpi_helpers_internal.h>
#include <stdlib.h>
#include <string.h>
#include <xbt/config.h>

#define SHORTEST_IDLE 1e-7 /* seconds: about one test of a real MPI */
#define MAX_SPIN 1e-6      /* between two tests of a loop that does nothing else */
#define IDLE_SHARE (1.0 / 256)

const bool mpi_backend_is_simulated = true;

const node_model *mpi_backend_node(collsim_error *error)
{
    problem why;
    const node_model *node = costs_own_node(&why);

    if (!node)
        error_from_problem(error, &why);
    return node;
}

void mpi_backend_charge(core_work work)
{
    costs_charge(work);
}

int mpi_backend_send(const void *data, int count, MPI_Datatype type, int peer, int tag,
                     MPI_Comm comm, send_mode mode, const schedule_part *part, MPI_Request *request)
{
    return costs_send(data, count, type, peer, tag, comm, mode, part, request);
}

static int by_address(const void *a, const void *b)
{
    uintptr_t x = *(const uintptr_t *)a, y = *(const uintptr_t *)b;
    return (x > y) - (x < y);
}

bool mpi_backend_node_labels(MPI_Comm comm, int size, int *labels, collsim_error *error)
{
    uintptr_t *hosts = malloc(2 * (size_t)size * sizeof *hosts);
    if (!hosts)
        return error_no_memory(error);

    uintptr_t *sorted = hosts + size;
    for (int rank = 0; rank < size; rank++)
        labels[rank] = rank;
    costs_actor_ids(comm, size, labels);
    for (int rank = 0; rank < size; rank++) {
        sg_actor_t actor = sg_actor_by_pid(labels[rank]);
        if (!actor) {
            free(hosts);
            return error_set(error, MPI_ERR_COMM, "rank %d has ended without attaching", rank);
        }
        hosts[rank] = sorted[rank] = (uintptr_t)sg_actor_get_host(actor);
    }
    qsort(sorted, size, sizeof *sorted, by_address);
    for (int rank = 0; rank < size; rank++) {
        const uintptr_t *found = bsearch(&hosts[rank], sorted, size, sizeof *sorted, by_address);
        labels[rank] = (int)(found - sorted);
    }
    free(hosts);
    return true;
}

bool mpi_backend_rails(MPI_Comm comm, int size, int *rails)
{
    return costs_rails(comm, size, rails);
}

const char *mpi_backend_torus(void)
{
    return engine_property("collsim/torus");
}

void mpi_backend_catch_up(void)
{
    costs_catch_up();
}

/* SMPI's penalty for testing is one setting of the whole simulation. It is lifted while any rank
 * is inside one of our tests. */
static struct {
    int testers;
    double seconds;
    bool grows;
} penalty;

static void set_penalty(double seconds, bool grows)
{
    sg_cfg_set_double("smpi/test", seconds);
    sg_cfg_set_boolean("smpi/grow-injected-times", grows ? "yes" : "no");
}

static void lift_penalty(void)
{
    if (penalty.testers++ == 0) {
        penalty.seconds = sg_cfg_get_double("smpi/test");
        penalty.grows = sg_cfg_get_boolean("smpi/grow-injected-times");
        set_penalty(0, false);
    }
}

/* One at a time: SMPI's MPI_Testany overlooks small sends, and its penalty always grows. SimGrid
 * 3.32 never takes a message that a test has completed off a list that it walks again and again,
 * so one that is known to have arrived is waited for. */
int mpi_backend_test_any(int n, MPI_Request *requests, int *index, MPI_Status *status)
{
    int result = MPI_SUCCESS, done = false;
    bool lifted = false;

    costs_catch_up();
    for (int i = 0; i < n && !done && result == MPI_SUCCESS; i++) {
        *index = i;
        if (requests[i] == MPI_REQUEST_NULL || costs_is_under_way(requests[i]))
            continue;
        if ((done = costs_has_arrived(requests[i]))) {
            result = PMPI_Wait(&requests[i], status);
            continue;
        }
        if (!lifted)
            lift_penalty();
        lifted = true;
        result = PMPI_Test(&requests[i], &done, status);
    }
    if (!done)
        *index = MPI_UNDEFINED;
    if (lifted && --penalty.testers == 0)
        set_penalty(penalty.seconds, penalty.grows);
    return result;
}

/* SMPI would destroy a transfer that is under way, so such a one is only forgotten. */
int mpi_backend_request_free(MPI_Request *request)
{
    MPI_Status status;
    int index;

    mpi_backend_test_any(1, request, &index, &status);
    if (index == MPI_UNDEFINED)
        *request = MPI_REQUEST_NULL;
    return PMPI_Request_free(request);
}

/* The pause grows with the run, so that a long one takes few tests and overshoots little. */
void mpi_backend_idle(poll_backoff *run)
{
    smpi_bench_end();

    double now = simgrid_get_clock();
    if (run->until == 0 || now - run->until > MAX_SPIN)
        run->since = now;
    sg_actor_sleep_for(fmax(SHORTEST_IDLE, (now - run->since) * IDLE_SHARE));
    run->until = simgrid_get_clock();
    smpi_bench_begin();
}

/* SMPI turns any other into a vector. */
bool mpi_backend_repeats_predefined(MPI_Datatype contiguous)
{
    (void)contiguous;
    return true;
}

/* SMPI's PMPI_ calls never invoke an error handler. */
int mpi_backend_try_operator(MPI_Op op, MPI_Datatype type)
{
    return PMPI_Reduce_local(NULL, NULL, 0, type, op);
}

/* SMPI answers with the plain extent, which the data of a resized type may exceed. It keeps such a
 * type as a structure of MPI_LB, the original and MPI_UB. The original is not freed here, since
 * SMPI would take it away from the program too. */
int mpi_backend_true_extent(MPI_Datatype type, MPI_Aint *lower, MPI_Aint *extent)
{
    for (;;) {
        int integers, addresses, types, combiner, lengths[4];
        MPI_Aint places[3];
        MPI_Datatype parts[3];

        PMPI_Type_get_envelope(type, &integers, &addresses, &types, &combiner);
        if (types != 3 ||
            PMPI_Type_get_contents(type, 4, 3, 3, lengths, places, parts) != MPI_SUCCESS ||
            parts[0] != MPI_LB || parts[2] != MPI_UB || places[1] != 0 || lengths[2] != 1)
            return PMPI_Type_get_extent(type, lower, extent);
        type = parts[1];
    }
}

/* SMPI looks for each further item where the last one's data ended, whatever the extent. */
int mpi_backend_pack_limit(void)
{
    return 1;
}

/* SMPI remembers the size of what the program allocates, and checks later messages against it. */
void mpi_backend_free(void *memory)
{
    smpi_shared_free(memory);
}

/* SMPI gives an eager message to a receive for a long one, if there is one, even where a receive
 * for a short one was posted before. */
bool mpi_backend_may_overtake(int bytes)
{
    return costs_smpi_sends_ahead(bytes);
}
