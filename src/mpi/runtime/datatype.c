#include "mpi/runtime/datatype.h"

#include "base/arith.h"

#include <limits.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#define BATCH_BYTES (64 * KIB)

bool datatype_describe(datatype *type, MPI_Datatype handle, MPI_Comm comm, collsim_error *error)
{
    int integers, addresses, types, combiner;
    MPI_Aint lower, extent;
    MPI_Count size;

    if (handle == MPI_DATATYPE_NULL)
        return error_set(error, MPI_ERR_TYPE, "the datatype is MPI_DATATYPE_NULL");
    if (!mpi_ok(PMPI_Type_size_x(handle, &size), error) ||
        !mpi_ok(PMPI_Type_get_extent(handle, &lower, &extent), error) ||
        !mpi_ok(PMPI_Type_get_envelope(handle, &integers, &addresses, &types, &combiner), error))
        return false;

    /* A type without gaps may still list its parts out of order, so only predefined types and
     * contiguous arrays of them count as dense. */
    bool in_order = types == 0 ||
                    (combiner == MPI_COMBINER_CONTIGUOUS && mpi_backend_repeats_predefined(handle));
    *type = (datatype){handle,
                       comm,
                       size,
                       lower,
                       extent,
                       .derived = types > 0,
                       .dense = size == 0 || (in_order && lower == 0 && size == extent)};
    return type->dense || size <= INT_MAX ||
           error_set(error, MPI_ERR_TYPE, "MPI cannot pack a datatype of 2 GiB or more");
}

bool datatype_lies_at_null(const datatype *type, const void *buffer)
{
    MPI_Aint lower, extent;

    return !buffer_address(buffer) &&
           mpi_backend_true_extent(type->handle, &lower, &extent) == MPI_SUCCESS && lower <= 0;
}

static int convert_run(const datatype *type, void *memory, int n, char *packed, bool packing)
{
    int bytes = (int)(n * type->size), position = 0;

    return packing ? PMPI_Pack(memory, n, type->handle, packed, bytes, &position, type->comm)
                   : PMPI_Unpack(packed, bytes, &position, memory, n, type->handle, type->comm);
}

/* Addresses items at MPI_BOTTOM relative to a real object, since SMPI's MPI_Unpack misreads
 * MPI_BOTTOM. */
static int convert_from_bottom(const datatype *type, int n, char *packed, bool packing)
{
    datatype shifted = {.comm = type->comm, .size = n * type->size};
    MPI_Aint back = -(MPI_Aint)&shifted;
    int result = PMPI_Type_create_hindexed(1, &n, &back, type->handle, &shifted.handle);

    if (result != MPI_SUCCESS)
        return result;
    PMPI_Type_commit(&shifted.handle);
    result = convert_run(&shifted, &shifted, 1, packed, packing);
    PMPI_Type_free(&shifted.handle);
    return result;
}

static bool convert(const datatype *type, items unpacked, char *packed, bool packing,
                    collsim_error *error)
{
    int64_t most =
        min64(type->dense ? INT_MAX : mpi_backend_pack_limit(), INT_MAX / max64(type->size, 1));

    for (int64_t done = 0; done < unpacked.count; done += most) {
        int n = (int)min64(most, unpacked.count - done);
        void *memory = (void *)(unpacked.address + (uintptr_t)(done * type->extent));
        char *run = packed + done * type->size;
        int result = memory ? convert_run(type, memory, n, run, packing)
                            : convert_from_bottom(type, n, run, packing);
        if (!mpi_ok(result, error))
            return false;
    }
    return true;
}

bool datatype_pack(const datatype *type, items from, char *packed, collsim_error *error)
{
    return convert(type, from, packed, true, error);
}

bool datatype_unpack(const datatype *type, const char *packed, items to, collsim_error *error)
{
    return convert(type, to, (char *)packed, false, error);
}

bool operator_is_builtin(MPI_Op op)
{
    const MPI_Op builtin[] = {MPI_MAX, MPI_MIN, MPI_SUM,  MPI_PROD, MPI_LAND,   MPI_BAND,
                              MPI_LOR, MPI_BOR, MPI_LXOR, MPI_BXOR, MPI_MAXLOC, MPI_MINLOC};

    for (int i = 0; i < LENGTH(builtin); i++)
        if (op == builtin[i])
            return true;
    return false;
}

/* Whether a built-in operator works on integers here. The logical and bitwise ones always do. */
static bool is_on_integers(MPI_Op op, MPI_Datatype type)
{
    const MPI_Datatype integers[] = {
        MPI_INT,
        MPI_LONG,
        MPI_LONG_LONG,
        MPI_SHORT,
        MPI_SIGNED_CHAR,
        MPI_CHAR,
        MPI_UNSIGNED,
        MPI_UNSIGNED_LONG,
        MPI_UNSIGNED_LONG_LONG,
        MPI_UNSIGNED_SHORT,
        MPI_UNSIGNED_CHAR,
        MPI_INT8_T,
        MPI_INT16_T,
        MPI_INT32_T,
        MPI_INT64_T,
        MPI_UINT8_T,
        MPI_UINT16_T,
        MPI_UINT32_T,
        MPI_UINT64_T,
        MPI_AINT,
        MPI_OFFSET,
        MPI_COUNT,
        MPI_INTEGER,
        MPI_2INT,
        MPI_LONG_INT,
        MPI_SHORT_INT,
#ifdef MPI_INTEGER8
        MPI_INTEGER4,
        MPI_INTEGER8,
#endif
    };

    for (int i = 0; i < LENGTH(integers); i++)
        if (type == integers[i])
            return true;
    return op == MPI_LAND || op == MPI_LOR || op == MPI_LXOR || op == MPI_BAND || op == MPI_BOR ||
           op == MPI_BXOR;
}

static bool builtin_applies(MPI_Op op, const datatype *type, process *self)
{
    if (op == self->valid_op && type->handle == self->valid_type)
        return true;
    if (type->derived || mpi_backend_try_operator(op, type->handle) != MPI_SUCCESS)
        return false;
    self->valid_op = op;
    self->valid_type = type->handle;
    return true;
}

static int64_t align_down(int64_t offset)
{
    return offset & -(int64_t)alignof(max_align_t);
}

/* Allocates two unpacked batches. An operator may touch an item's padding as well as its data, so
 * each spans both the extent and the true extent. */
static bool make_room(reducer *r, collsim_error *error)
{
    const datatype *type = &r->type;
    MPI_Aint lower, extent;

    if (!mpi_ok(mpi_backend_true_extent(type->handle, &lower, &extent), error))
        return false;
    r->batch = type->extent >= extent ? (int)max64(1, BATCH_BYTES / max64(type->extent, 1)) : 1;

    int64_t first = align_down(min64(lower, type->lower));
    int64_t end = max64(lower + extent, type->lower + type->extent) + (r->batch - 1) * type->extent;
    int64_t span = -align_down(first - end);
    if (!(r->room = calloc(2, span)))
        return error_no_memory(error);
    r->left = (uintptr_t)r->room - (uintptr_t)first;
    r->right = r->left + span;
    return true;
}

bool reducer_open(reducer *r, const datatype *type, MPI_Op op, process *self, collsim_error *error)
{
    int commutes = true;

    if (op == MPI_OP_NULL || op == MPI_REPLACE || op == MPI_NO_OP)
        return error_set(error, MPI_ERR_OP,
                         "MPI_OP_NULL, MPI_REPLACE and MPI_NO_OP cannot be used in a reduction");
    *r = (reducer){*type, op, .builtin = operator_is_builtin(op), .batch = INT_MAX};
    if (r->builtin && !builtin_applies(op, type, self))
        return error_set(error, MPI_ERR_OP, "MPI does not define this operator on this datatype");
    if (!r->builtin && !mpi_ok(PMPI_Op_commutative(op, &commutes), error))
        return false;
    r->commutative = commutes;
    r->on_integers = r->builtin && is_on_integers(op, type->handle);
    return type->dense || make_room(r, error);
}

void reducer_close(reducer *r)
{
    free(r->room);
    free(r->lesser);
}

/* A sum needs no sorting: the order of its operands decides only which of two NaNs it keeps. */
bool reducer_make_symmetric(reducer *r, collsim_error *error)
{
    if (!r->commutative || r->on_integers || r->op == MPI_SUM || r->type.size == 0)
        return true;
    r->batch = (int)min64(r->batch, max64(1, BATCH_BYTES / r->type.size));
    return (r->lesser = malloc(r->batch * r->type.size)) || error_no_memory(error);
}

/* Compares each pair of items by their bits, and puts the lesser in `lesser` and the other in
 * `right`. */
static void sort_pairs(const char *left, char *right, char *lesser, int n, size_t size)
{
    for (size_t at = 0; at < n * size; at += size) {
        bool swaps = memcmp(left + at, right + at, size) > 0;

        memcpy(lesser + at, swaps ? right + at : left + at, size);
        if (swaps)
            memcpy(right + at, left + at, size);
    }
}

/* The same without calls or branches, for items of a word at most. */
static inline void sort_word_pairs(const char *left, char *right, char *lesser, int n, size_t size)
{
    for (size_t at = 0; at < n * size; at += size) {
        uint64_t a = 0, b = 0;

        memcpy(&a, left + at, size);
        memcpy(&b, right + at, size);

        uint64_t low = a < b ? a : b, high = a ^ b ^ low;
        memcpy(lesser + at, &low, size);
        memcpy(right + at, &high, size);
    }
}

static bool apply_batch(const reducer *r, const char *left, char *right, int n,
                        collsim_error *error)
{
    const datatype *type = &r->type;

    if (r->lesser) {
        if (type->size == sizeof(double))
            sort_word_pairs(left, right, r->lesser, n, sizeof(double));
        else if (type->size == sizeof(float))
            sort_word_pairs(left, right, r->lesser, n, sizeof(float));
        else
            sort_pairs(left, right, r->lesser, n, type->size);
        left = r->lesser;
    }
    if (type->dense)
        return mpi_ok(PMPI_Reduce_local(left, right, n, type->handle, r->op), error);
    return datatype_unpack(type, left, (items){r->left, n}, error) &&
           datatype_unpack(type, right, (items){r->right, n}, error) &&
           mpi_ok(PMPI_Reduce_local((void *)r->left, (void *)r->right, n, type->handle, r->op),
                  error) &&
           datatype_pack(type, (items){r->right, n}, right, error);
}

bool reducer_apply(const reducer *r, const char *left, char *right, int64_t count,
                   collsim_error *error)
{
    for (int64_t done = 0; done < count; done += r->batch) {
        int64_t offset = done * r->type.size;
        if (!apply_batch(r, left + offset, right + offset, (int)min64(r->batch, count - done),
                         error))
            return false;
    }
    return true;
}
