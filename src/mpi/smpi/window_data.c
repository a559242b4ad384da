#include "mpi/smpi/window_data.h"

#include "base/arith.h"
#include "mpi/runtime/datatype.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    datatype type;
    items place;
    int64_t bytes;
} typed_data;

static bool describe(window_buffer buffer, MPI_Comm comm, typed_data *data, collsim_error *error)
{
    *data = (typed_data){.place = {buffer_address(buffer.address), buffer.count}};
    if (buffer.count <= 0)
        return buffer.count == 0 ||
               error_set(error, MPI_ERR_COUNT, "the count %d is negative", buffer.count);
    if (!datatype_describe(&data->type, buffer.type, comm, error))
        return false;
    data->bytes = data->type.size * buffer.count;
    return true;
}

/* The displacements of a dynamic window are addresses. */
static bool place_in_window(typed_data *data, const window_memory *memory, const window_access *a,
                            collsim_error *error)
{
    int64_t offset = a->displacement * memory->unit;
    int64_t last_item = (data->place.count - 1) * data->type.extent;
    MPI_Aint lower = 0, extent = data->type.size;

    data->place.address = buffer_address(memory->base) + (uintptr_t)offset;
    if (memory->flavor == MPI_WIN_FLAVOR_DYNAMIC)
        return true;
    if (!data->type.dense)
        mpi_backend_true_extent(data->type.handle, &lower, &extent);

    int64_t first = offset + lower + min64(last_item, 0);
    int64_t end = offset + lower + max64(last_item, 0) + extent;
    return (first >= 0 && end <= memory->size) ||
           error_set(error, MPI_ERR_RMA_RANGE,
                     "bytes %" PRId64 " to %" PRId64 " are not all in rank %d's window of %" PRId64,
                     first, end - 1, a->rank, (int64_t)memory->size);
}

/* The predefined type that a derived one is made of. Its parts are not freed, since SMPI would take
 * them away from the program too. */
static MPI_Datatype element_of(const session *s, MPI_Datatype type)
{
    int integers, addresses, types, combiner;

    PMPI_Type_get_envelope(type, &integers, &addresses, &types, &combiner);
    if (types == 0)
        return type;

    int *numbers = session_resize(s, NULL, integers * sizeof *numbers);
    MPI_Aint *places = session_resize(s, NULL, addresses * sizeof *places);
    MPI_Datatype *parts = session_resize(s, NULL, types * sizeof(MPI_Datatype));
    int first = 0;

    PMPI_Type_get_contents(type, integers, addresses, types, numbers, places, parts);
    while (first < types - 1 && (parts[first] == MPI_LB || parts[first] == MPI_UB))
        first++;
    type = element_of(s, parts[first]);
    free(numbers);
    free(places);
    free(parts);
    return type;
}

static bool accumulate(session *s, const typed_data *target, MPI_Op op, const char *operand,
                       char *contents, collsim_error *error)
{
    datatype element;
    reducer r;

    if (!operator_is_builtin(op))
        return error_set(error, MPI_ERR_OP, "only a predefined operator may accumulate");
    if (!datatype_describe(&element, element_of(s, target->type.handle), target->type.comm,
                           error) ||
        !reducer_open(&r, &element, op, s->process, error))
        return false;

    bool done = reducer_apply(&r, operand, contents, target->bytes / element.size, error);
    reducer_close(&r);
    return done;
}

/* The data as contiguous bytes: in place if they are dense, or else packed into `*copy`, which the
 * caller must free. */
static char *in_one_piece(const session *s, const typed_data *data, char **copy,
                          collsim_error *error)
{
    if (data->type.dense)
        return (char *)data->place.address;
    *copy = session_resize(s, NULL, data->bytes);
    return datatype_pack(&data->type, data->place, *copy, error) ? *copy : NULL;
}

static bool store(const typed_data *data, const char *packed, collsim_error *error)
{
    if (!data->type.dense)
        return datatype_unpack(&data->type, packed, data->place, error);
    memmove((char *)data->place.address, packed, data->bytes);
    return true;
}

static bool describe_local(window_buffer buffer, const typed_data *target, typed_data *data,
                           collsim_error *error)
{
    if (!describe(buffer, target->type.comm, data, error))
        return false;
    if (data->bytes != target->bytes)
        return error_set(error, MPI_ERR_TYPE,
                         "this rank's buffer has %" PRId64 " bytes, but the target's has %" PRId64,
                         data->bytes, target->bytes);
    return !datatype_lies_at_null(&data->type, buffer.address) ||
           error_set(error, MPI_ERR_BUFFER, "the buffer is NULL");
}

static bool update(session *s, const typed_data *target, char *contents, const window_access *a,
                   collsim_error *error)
{
    typed_data origin;
    char *copy = NULL;
    const char *operand = describe_local(a->origin, target, &origin, error)
                              ? in_one_piece(s, &origin, &copy, error)
                              : NULL;
    bool done =
        operand && (a->op == MPI_REPLACE ? store(target, operand, error)
                                         : accumulate(s, target, a->op, operand, contents, error) &&
                                               store(target, contents, error));

    free(copy);
    return done;
}

bool window_data_move(session *s, const window_memory *memory, const window_access *a,
                      MPI_Comm comm, collsim_error *error)
{
    typed_data target, result;

    if (!describe(a->target, comm, &target, error))
        return false;
    if (target.bytes == 0)
        return true;
    if (!place_in_window(&target, memory, a, error))
        return false;

    char *copy = NULL, *contents = in_one_piece(s, &target, &copy, error);
    if (!contents) {
        free(copy);
        return error_set(error, MPI_ERR_RMA_RANGE, "the target's address is NULL");
    }

    /* Programs give a compare-and-swap one variable for the comparand and the result. */
    bool updates =
        a->op != MPI_NO_OP && (!a->compare || !memcmp(a->compare, contents, target.bytes));
    bool fetches = a->result.count > 0 || a->op == MPI_NO_OP;
    bool done = (!fetches || (describe_local(a->result, &target, &result, error) &&
                              store(&result, contents, error))) &&
                (!updates || update(s, &target, contents, a, error));
    free(copy);
    return done;
}
