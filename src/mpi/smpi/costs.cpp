#include "engine/simgrid.hpp" /* before the macros of mpi.h */

#include "mpi/runtime/send.h"
#include "mpi/smpi/costs.h"
#include "mpi/smpi/launcher.h"

#include <xbt/config.hpp>

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace
{

/* NULL where SMPI's own model of hosts and messages is in use. */
const engine_calls *engine()
{
    return &collsim_run_engine ? collsim_run_engine : nullptr;
}

message_cost price(s4u::Host *from, s4u::Host *to, size_t bytes, send_mode mode, bool blocking)
{
    return message_price(node_of(from), node_of(to),
                         lone_message(static_cast<int64_t>(bytes), mode, blocking));
}

/* SMPI sleeps for the overhead that this returns. It does not tell the send's mode, so that is
 * taken as standard; but it asks about a blocking rendezvous only if the send is synchronous. */
template <bool blocking> double sending(size_t bytes, s4u::Host *from, s4u::Host *to)
{
    message_cost cost = price(from, to, bytes, SEND_STANDARD, blocking);

    if (blocking && !cost.detached)
        cost = price(from, to, bytes, SEND_SYNCHRONOUS, blocking);
    return cost.send_overhead;
}

/* SMPI asks for a receiver's overhead only if the message is detached. */
double receiving(size_t bytes, s4u::Host *from, s4u::Host *to)
{
    return price(from, to, bytes, SEND_BUFFERED, true).recv_overhead;
}

bool install(problem *why)
{
    if (!costs_read_model(PARAMETER_FACTOR | PARAMETER_NODE, why))
        return false;
    smpi_register_op_cost_callback(SmpiOperation::SEND, sending<true>);
    smpi_register_op_cost_callback(SmpiOperation::ISEND, sending<false>);
    smpi_register_op_cost_callback(SmpiOperation::RECV, receiving);
    return true;
}

} // namespace

bool costs_read_model(unsigned omit, problem *why)
{
    const char *setting = std::getenv("COLLSIM_LOCAL_COST");
    std::string local_cost = setting && *setting ? setting : "1";

    if (local_cost != "0" && local_cost != "1")
        return fail(why, PROBLEM_INPUT, "COLLSIM_LOCAL_COST is '%s'; it takes 0 or 1", setting);
    if (local_cost == "0")
        omit |= PARAMETER_LOCAL_COST | PARAMETER_NODE;
    if (costs_are_measured())
        omit |= PARAMETER_MEASURED;
    return engine_read_model(omit, why);
}

node_model *costs_own_node(problem *why)
{
    static bool installed;

    if (engine())
        return engine()->own_node();
    installed = installed || install(why);
    return installed ? node_of(s4u::Host::current()) : nullptr;
}

/* Only a detailed node has work that loads its memory. */
void costs_charge(core_work work)
{
    if (work.memory > 0)
        engine()->work(work);
    else if (work.seconds > 0)
        smpi_execute_flops_benched(work.seconds * s4u::Host::current()->get_speed());
}

/* The actors of MPI_COMM_WORLD have consecutive ids, in rank order. */
void costs_actor_ids(MPI_Comm comm, int n, int *ranks)
{
    MPI_Group group, world;
    int own;

    PMPI_Comm_rank(MPI_COMM_WORLD, &own);
    PMPI_Comm_group(MPI_COMM_WORLD, &world);
    PMPI_Comm_group(comm, &group);
    for (int i = 0; i < n; i++) {
        int rank = ranks[i];

        PMPI_Group_translate_ranks(group, 1, &rank, world, &ranks[i]);
        ranks[i] += static_cast<int>(s4u::this_actor::get_pid()) - own;
    }
    PMPI_Group_free(&group);
    PMPI_Group_free(&world);
}

bool costs_rails(MPI_Comm comm, int size, int *rails)
{
    if (!engine())
        return false;
    std::iota(rails, rails + size, 0);
    costs_actor_ids(comm, size, rails);
    std::transform(rails, rails + size, rails, engine()->rail_of);
    return true;
}

int costs_send(const void *data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,
               send_mode mode, const schedule_part *part, MPI_Request *request)
{
    MPI_Count size = 0;
    int ranks = 0;

    if (engine() && comm != MPI_COMM_NULL)
        PMPI_Comm_size(comm, &ranks);
    if (peer < 0 || peer >= ranks)
        return send_in_mode(data, count, type, peer, tag, comm, mode, request);
    if (count > 0 && type != MPI_DATATYPE_NULL)
        PMPI_Type_size_x(type, &size);

    send_notice notice = {peer, {size * count, mode, !request, part ? *part : schedule_part{}}};
    costs_actor_ids(comm, 1, &notice.receiver);

    int result =
        send_in_mode(data, count, type, peer, tag, comm, engine()->expect_send(&notice), request);
    engine()->forget_send();
    return result;
}

bool costs_smpi_sends_ahead(int bytes)
{
    return !engine() && bytes < costs_own_node(nullptr)->model->eager_below;
}

void costs_catch_up(void)
{
    if (engine())
        engine()->catch_up();
}

bool costs_is_under_way(MPI_Request request)
{
    return request_state(request) == RequestState::UNDER_WAY;
}

bool costs_has_arrived(MPI_Request request)
{
    return request_state(request) == RequestState::ARRIVED;
}

double costs_share_of_cores(void)
{
    const s4u::Host *host = s4u::Host::current();

    return host->get_core_count() / static_cast<double>(host->get_actor_count());
}

bool costs_are_measured(void)
{
    return engine_flag("smpi/simulate-computation");
}

void costs_free_probes(void)
{
    simgrid::config::set_value("smpi/iprobe", 0.0);
}
