/* Puts, gets and accumulates, with and without requests. */
#include "mpi/pmpi/window.h"
#include "mpi/runtime/datatype.h"
#include "mpi/runtime/unparenthesize.h"

#ifdef SMPI_H
typedef void compared; /* its prototype lacks the const */
#else
typedef const void compared;
#endif

static one_sided_call describe(one_sided_kind kind, const window_access *a)
{
    if (kind == ONE_SIDED_GET_ACCUMULATE && a->op == MPI_NO_OP)
        kind = ONE_SIDED_GET;
    return (one_sided_call){kind, a->rank, datatype_bytes(a->target.type, a->target.count)};
}

/* An access that is under way. */
typedef struct {
    session *session;
    MPI_Win win;
    const window *window;
    MPI_Request inner;
} access_call;

static access_call enter(const char *routine, MPI_Win win)
{
    session *s = session_enter(routine);

    return (access_call){s, win, window_use(s, win), MPI_REQUEST_NULL};
}

static void start_request(const access_call *c, one_sided_call call, MPI_Request *request)
{
    const window *w = c->window;
    pending model = {.inner = c->inner,
                     .event = {.kind = EVENT_ONE_SIDED,
                               .communicator = w ? w->number : UNRECORDED,
                               .one_sided = call}};

    if (call.target == MPI_PROC_NULL) {
        model.event.communicator = UNRECORDED;
    } else if (window_is_simulated(w)) {
        model.access = window_simulation()->start(w, call);
        model.isolated = true;
    } else if (w && c->inner == MPI_REQUEST_NULL) { /* SMPI has done it already */
        window_perform(c->session, w, call);
    }
    pending_begin(c->session, pending_new(c->session, &model, request), 0);
}

/* `result` is that of the MPI's own call, unless the window is simulated. */
static int leave(const access_call *c, int result, one_sided_kind kind, window_access a,
                 MPI_Request *request)
{
    session *s = c->session;
    collsim_error error = {.routine = s->routine};

    if (result != MPI_SUCCESS)
        return session_leave(s, window_check(s, c->win, result));
    if (window_is_simulated(c->window) && a.rank != MPI_PROC_NULL &&
        !window_simulation()->move_data(s, c->window, &a, &error))
        return session_leave(s, window_raise(s, c->win, &error));
    if (a.rank == MPI_PROC_NULL)
        a.target.count = 0;
    if (request)
        start_request(c, describe(kind, &a), request);
    else if (c->window && a.rank != MPI_PROC_NULL)
        window_perform(s, c->window, describe(kind, &a));
    return session_leave(s, MPI_SUCCESS);
}

#define TARGET_PARAMETERS int rank, MPI_Aint place, int target_count, MPI_Datatype target_type
#define TARGET rank, place, target_count, target_type

/* The arguments after `names` initialise the window_access, except for its target. */
#define ACCESS_CALLS(Name, name, kind, parameters, names, ...)                                     \
    static int name(const char *routine, UNPARENTHESIZE parameters, MPI_Win win,                   \
                    MPI_Request *request)                                                          \
    {                                                                                              \
        access_call c = enter(routine, win);                                                       \
        int result = window_is_simulated(c.window) ? MPI_SUCCESS                                   \
                     : request ? PMPI_R##name(UNPARENTHESIZE names, win, &c.inner)                 \
                               : PMPI_##Name(UNPARENTHESIZE names, win);                           \
        window_access a = {.target = {NULL, target_count, target_type},                            \
                           .rank = rank,                                                           \
                           .displacement = place,                                                  \
                           __VA_ARGS__};                                                           \
                                                                                                   \
        return leave(&c, result, kind, a, request);                                                \
    }                                                                                              \
    int MPI_##Name(UNPARENTHESIZE parameters, MPI_Win win)                                         \
    {                                                                                              \
        return name(__func__, UNPARENTHESIZE names, win, NULL);                                    \
    }                                                                                              \
    int MPI_R##name(UNPARENTHESIZE parameters, MPI_Win win, MPI_Request *request)                  \
    {                                                                                              \
        return name(__func__, UNPARENTHESIZE names, win, request);                                 \
    }

// clang-format off
ACCESS_CALLS(Put, put, ONE_SIDED_PUT,
    (const void *in, int count, MPI_Datatype type, TARGET_PARAMETERS),
    (in, count, type, TARGET),
    .origin = {in, count, type}, .op = MPI_REPLACE)

ACCESS_CALLS(Get, get, ONE_SIDED_GET,
    (void *out, int count, MPI_Datatype type, TARGET_PARAMETERS),
    (out, count, type, TARGET),
    .result = {out, count, type}, .op = MPI_NO_OP)

ACCESS_CALLS(Accumulate, accumulate, ONE_SIDED_ACCUMULATE,
    (const void *in, int count, MPI_Datatype type, TARGET_PARAMETERS, MPI_Op op),
    (in, count, type, TARGET, op),
    .origin = {in, count, type}, .op = op)

ACCESS_CALLS(Get_accumulate, get_accumulate, ONE_SIDED_GET_ACCUMULATE,
    (const void *in, int count, MPI_Datatype type,
     void *out, int out_count, MPI_Datatype out_type, TARGET_PARAMETERS, MPI_Op op),
    (in, count, type, out, out_count, out_type, TARGET, op),
    .origin = {in, count, type}, .result = {out, out_count, out_type}, .op = op)
// clang-format on

static window_access on_one_item(const void *in, void *out, MPI_Datatype type, int rank,
                                 MPI_Aint place, MPI_Op op)
{
    return (window_access){{in, 1, type}, {out, 1, type}, {NULL, 1, type}, rank, place, op, NULL};
}

int MPI_Fetch_and_op(const void *in, void *out, MPI_Datatype type, int rank, MPI_Aint place,
                     MPI_Op op, MPI_Win win)
{
    access_call c = enter(__func__, win);
    int result = window_is_simulated(c.window)
                     ? MPI_SUCCESS
                     : PMPI_Fetch_and_op(in, out, type, rank, place, op, win);

    return leave(&c, result, ONE_SIDED_GET_ACCUMULATE, on_one_item(in, out, type, rank, place, op),
                 NULL);
}

int MPI_Compare_and_swap(const void *in, compared *compare, void *out, MPI_Datatype type, int rank,
                         MPI_Aint place, MPI_Win win)
{
    access_call c = enter(__func__, win);
    int result = window_is_simulated(c.window)
                     ? MPI_SUCCESS
                     : PMPI_Compare_and_swap(in, compare, out, type, rank, place, win);
    window_access a = on_one_item(in, out, type, rank, place, MPI_REPLACE);

    a.compare = compare;
    return leave(&c, result, ONE_SIDED_GET_ACCUMULATE, a, NULL);
}
