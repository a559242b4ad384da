/* MPI's datatypes and operators. Schedules see only packed data: items back to back, each as the
 * bytes of its signature. */
#ifndef MPI_RUNTIME_DATATYPE_H
#define MPI_RUNTIME_DATATYPE_H

#include "mpi/runtime/process.h"

typedef struct {
    MPI_Datatype handle;
    MPI_Comm comm; /* on which errors are returned */
    int64_t size, lower, extent;
    bool derived;
    bool dense; /* an array of it is packed already */
} datatype;

bool datatype_describe(datatype *type, MPI_Datatype handle, MPI_Comm comm, collsim_error *error);

/* The bytes of data in `count` items. If there are none, the type may be null. */
static inline int64_t datatype_bytes(MPI_Datatype handle, int count)
{
    MPI_Count size = 0;

    if (count > 0 && handle != MPI_DATATYPE_NULL)
        PMPI_Type_size_x(handle, &size);
    return size * count;
}

/* A buffer's address as a number, since with MPI_BOTTOM it need not be an object's. */
static inline uintptr_t buffer_address(const void *buffer)
{
    return buffer == MPI_BOTTOM ? 0 : (uintptr_t)buffer;
}

/* Whether the items start at address 0: the buffer is NULL or MPI_BOTTOM, and the type has no
 * absolute addresses. */
bool datatype_lies_at_null(const datatype *type, const void *buffer);

/* Items in memory. */
typedef struct {
    uintptr_t address;
    int64_t count;
} items;

bool datatype_pack(const datatype *type, items from, char *packed, collsim_error *error);
bool datatype_unpack(const datatype *type, const char *packed, items to, collsim_error *error);

bool operator_is_builtin(MPI_Op op);

/* An operator on packed items. */
typedef struct {
    datatype type;
    MPI_Op op;
    bool commutative, builtin;
    bool on_integers;      /* a built-in operator on integers, so its result is exact */
    char *lesser;          /* if it is made symmetric: room for a batch of packed left operands */
    int batch;             /* items combined at once */
    char *room;            /* for two unpacked batches; NULL for a dense type */
    uintptr_t left, right; /* the addresses of those two batches */
} reducer;

bool reducer_open(reducer *r, const datatype *type, MPI_Op op, process *self, collsim_error *error);
void reducer_close(reducer *r);

/* Makes the operator take its two operands in the order of their bits. In an allreduce, one rank
 * may compute `a op b` and another `b op a`, and even a commutative operator can give them
 * different bits: the maximum of 0 and -0, or of a number and a NaN, depends on which comes
 * first. */
bool reducer_make_symmetric(reducer *r, collsim_error *error);

/* right = left op right */
bool reducer_apply(const reducer *r, const char *left, char *right, int64_t count,
                   collsim_error *error);

#endif
