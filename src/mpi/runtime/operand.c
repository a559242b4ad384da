#include "mpi/runtime/operand.h"

#include "base/arith.h"

#include <stdlib.h>

static bool count_items(operand *o, const side *given, const char *name, collsim_error *error)
{
    int64_t bytes;

    if (given->listed && !given->counts)
        return error_set(error, MPI_ERR_ARG, "the counts of the %s are NULL", name);
    for (int i = 0; i < (given->listed ? o->block_count : 1); i++) {
        int count = given->listed ? given->counts[i] : given->count;
        if (count < 0)
            return error_set(error, MPI_ERR_COUNT, "the %s has a count of %d", name, count);
        o->total += given->listed ? count : (int64_t)count * o->block_count;
    }
    return !__builtin_mul_overflow(o->total, o->type.size, &bytes) ||
           error_set(error, MPI_ERR_COUNT, "the size of the %s overflows", name);
}

/* Dense blocks stay where they are, counted from the lowest; others are packed back to back. */
static bool list_blocks(operand *o, const side *given, collsim_error *error)
{
    int n = o->block_count;

    if (!(o->table = malloc(3 * (size_t)n * sizeof *o->table)))
        return error_no_memory(error);

    int64_t *counts = o->table, *offsets = counts + n, *places = offsets + n;
    int64_t lowest = o->total ? INT64_MAX : 0, end = 0;
    for (int i = 0; i < n; end += given->counts[i++]) {
        places[i] = given->displacements ? given->displacements[i] : end;
        if (given->counts[i] > 0)
            lowest = min64(lowest, places[i]);
    }
    end = 0;
    for (int i = 0; i < n; i++) {
        counts[i] = given->counts[i] * o->unit;
        offsets[i] = o->type.dense && counts[i] ? (places[i] - lowest) * o->unit : end;
        end = offsets[i] + counts[i];
    }
    o->blocks = (collsim_blocks){.counts = counts, .offsets = offsets};
    o->data = (char *)(o->address + (uintptr_t)(lowest * o->type.extent));
    return true;
}

bool operand_open(operand *o, const side *given, operand_role role, const context *c,
                  collsim_error *error)
{
    *o = (operand){.block_count = role.block_count};
    if (role.block_count == 0)
        return true;
    if (given->address == MPI_IN_PLACE)
        return error_set(error, MPI_ERR_BUFFER, "the %s cannot be MPI_IN_PLACE here", role.name);
    if (!datatype_describe(&o->type, given->type, c->inner, error) ||
        !count_items(o, given, role.name, error))
        return false;

    int64_t bytes = o->total * o->type.size;
    o->address = buffer_address(given->address);
    if (bytes > 0 && !role.discarded && datatype_lies_at_null(&o->type, given->address))
        return error_set(error, MPI_ERR_BUFFER, "the %s is NULL", role.name);

    o->unit = role.reduces ? o->type.size > 0 : o->type.size;
    o->blocks.each = given->count * o->unit;
    o->data = (char *)o->address;
    if (given->listed && !list_blocks(o, given, error))
        return false;
    if (bytes == 0 || (o->type.dense && !role.discarded))
        return true;
    o->data = o->packed = malloc(bytes);
    return o->packed || error_no_memory(error);
}

void operand_close(operand *o)
{
    free(o->table);
    free(o->packed);
}

int64_t operand_block_size(const operand *o, int rank)
{
    return o->table ? o->blocks.counts[rank] : o->blocks.each;
}

/* Packs or unpacks the runs of items: each listed block, or else the whole buffer. */
static bool convert(const operand *o, int64_t limit, bool packing, collsim_error *error)
{
    int64_t done = 0;

    for (int i = 0; o->packed && i < (o->table ? o->block_count : 1); i++) {
        int64_t place = o->table ? o->table[2 * o->block_count + i] : 0;
        int64_t count = o->table ? o->blocks.counts[i] / o->unit : o->total;
        items run = {o->address + (uintptr_t)(place * o->type.extent),
                     min64(count, limit / o->unit - done)};
        char *packed = o->packed + done * o->type.size;

        if (!(packing ? datatype_pack(&o->type, run, packed, error)
                      : datatype_unpack(&o->type, packed, run, error)))
            return false;
        done += run.count;
    }
    return true;
}

bool operand_load(const operand *o, collsim_error *error)
{
    return convert(o, INT64_MAX, true, error);
}

bool operand_store(const operand *o, int64_t limit, collsim_error *error)
{
    return convert(o, limit, false, error);
}
