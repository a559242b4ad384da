#include "mpi/runtime/value_collectives.h"

#include "mpi/runtime/value_backend.h"
#include "mpi/runtime/value_type.h"
#include "schedule/call.h"
#include "schedule/collective.h"

#include <stdlib.h>

/* These take logarithmic time, keep rank order, and do not depend on sizes, which no rank knows. */
static const char *const algorithms[COLLSIM_COLLECTIVES] = {
    [COLLSIM_BCAST] = "binomial",
    [COLLSIM_GATHER] = "binomial",
    [COLLSIM_SCATTER] = "binomial",
    [COLLSIM_REDUCE] = "binomial",
    [COLLSIM_ALLGATHER] = "bruck",
    [COLLSIM_ALLTOALL] = "bruck",
    [COLLSIM_ALLREDUCE] = "recursive_doubling",
    [COLLSIM_SCAN] = "recursive_doubling",
};

typedef struct {
    collsim_collective collective;
    const void *in;
    void *out;
    value_operator op;
    int root;
    MPI_Comm comm;
} value_call;

static collsim_schedule *plan(const value_call *given, const context *c, collsim_error *error)
{
    if (!is_rank(given->root, c->size, "root", MPI_ERR_ROOT, error) ||
        !type_check(given->op.type, error))
        return NULL;
    if (collective_of(given->collective)->reduces && !given->op.function) {
        error_set(error, MPI_ERR_OP, "the function is NULL");
        return NULL;
    }

    collsim_call call = call_uniform(given->collective, c->rank, c->size, given->root, 1, 1);
    collsim_schedule *s = NULL;
    choice algorithm;
    problem why;

    call.commutative = call.builtin_op = false;
    if (!choice_parse(call.collective, algorithms[call.collective], &algorithm, &why) ||
        !(s = schedule_build(&algorithm, &call, &why)))
        error_from_problem(error, &why);
    return s;
}

static bool pack_all(const collsim_type *type, const char *values, collsim_bytes *cells, int64_t n,
                     collsim_error *error)
{
    for (int64_t i = 0; i < n; i++)
        if (!value_pack(type, values + i * type->size, &cells[i], error))
            return false;
    return true;
}

/* Makes all the values, or none. */
static void unpack_all(const collsim_type *type, const collsim_bytes *cells, char *values,
                       int64_t n, collsim_error *error)
{
    int64_t made = 0;

    while (made < n && cells[made].data &&
           value_unpack(type, cells[made], values + made * type->size, error))
        made++;
    if (made == n)
        return;
    error_set(error, MPI_ERR_OP, "another rank could not make its part of the result");
    while (made-- > 0)
        value_release(type, values + made * type->size);
}

static void carry_out(const value_call *given, context *c, collsim_schedule *s,
                      collsim_error *error)
{
    int64_t inputs = call_extent(&s->call, COLLSIM_INPUT),
            outputs = call_extent(&s->call, COLLSIM_OUTPUT);
    int64_t total = inputs + outputs + s->scratch;
    bool broadcasts = given->collective == COLLSIM_BCAST && c->rank == given->root;

    if ((inputs && !is_given(given->in, "input", error)) ||
        (outputs && !is_given(given->out, "output", error)))
        return;

    collsim_bytes *cells = calloc(total, sizeof *cells);
    if (!cells) {
        error_no_memory(error);
        return;
    }
    if (pack_all(given->op.type, given->in, cells, broadcasts ? 1 : inputs, error) &&
        value_backend_run(c, s, cells, given->op, error) && !broadcasts)
        unpack_all(given->op.type, cells + inputs, given->out, outputs, error);
    for (int64_t i = 0; i < total; i++)
        free(cells[i].data);
    free(cells);
}

static int run(const char *routine, value_call given)
{
    collsim_error error = {.routine = routine};
    context *c = context_attach(given.comm, &error);
    collsim_schedule *s = c ? plan(&given, c, &error) : NULL;

    if (s)
        carry_out(&given, c, s, &error);
    schedule_free(s);
    return error_report(&error);
}

int broadcast_value(const char *routine, void *value, const collsim_type *type, int root,
                    MPI_Comm comm)
{
    return run(routine, (value_call){COLLSIM_BCAST, value, value, {.type = type}, root, comm});
}

int collsim_bcast_value(void *value, const collsim_type *type, int root, MPI_Comm comm)
{
    return broadcast_value(__func__, value, type, root, comm);
}

int collsim_gather_value(const void *value, void *all, const collsim_type *type, int root,
                         MPI_Comm comm)
{
    return run(__func__, (value_call){COLLSIM_GATHER, value, all, {.type = type}, root, comm});
}

int collsim_allgather_value(const void *value, void *all, const collsim_type *type, MPI_Comm comm)
{
    return run(__func__, (value_call){COLLSIM_ALLGATHER, value, all, {.type = type}, 0, comm});
}

int collsim_scatter_value(const void *all, void *value, const collsim_type *type, int root,
                          MPI_Comm comm)
{
    return run(__func__, (value_call){COLLSIM_SCATTER, all, value, {.type = type}, root, comm});
}

int collsim_alltoall_value(const void *in, void *out, const collsim_type *type, MPI_Comm comm)
{
    return run(__func__, (value_call){COLLSIM_ALLTOALL, in, out, {.type = type}, 0, comm});
}

int collsim_reduce_value(const void *value, void *result, const collsim_type *type,
                         collsim_function *function, void *state, int root, MPI_Comm comm)
{
    return run(__func__,
               (value_call){COLLSIM_REDUCE, value, result, {type, function, state}, root, comm});
}

int collsim_allreduce_value(const void *value, void *result, const collsim_type *type,
                            collsim_function *function, void *state, MPI_Comm comm)
{
    return run(__func__,
               (value_call){COLLSIM_ALLREDUCE, value, result, {type, function, state}, 0, comm});
}

int collsim_scan_value(const void *value, void *result, const collsim_type *type,
                       collsim_function *function, void *state, MPI_Comm comm)
{
    return run(__func__,
               (value_call){COLLSIM_SCAN, value, result, {type, function, state}, 0, comm});
}
