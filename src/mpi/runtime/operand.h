/* One of the program's buffers as a schedule sees it: in place if it is dense, or else as a packed
 * copy. */
#ifndef MPI_RUNTIME_OPERAND_H
#define MPI_RUNTIME_OPERAND_H

#include "mpi/runtime/arguments.h"
#include "mpi/runtime/context.h"
#include "mpi/runtime/datatype.h"

typedef struct {
    datatype type;
    uintptr_t address;
    int64_t unit;          /* elements in an item */
    int block_count;       /* 0 if the call has no such buffer */
    collsim_blocks blocks; /* in elements from `data` */
    int64_t total;         /* items */
    int64_t *table;        /* of listed blocks: counts, offsets, and displacements in items */
    char *data;
    char *packed; /* the same as `data`, or NULL if that is the program's memory */
} operand;

/* What a call needs of a buffer. */
typedef struct {
    const char *name;
    int block_count;
    bool reduces;
    bool discarded; /* it has a size, but the program's memory is left alone */
} operand_role;

bool operand_open(operand *o, const side *given, operand_role role, const context *c,
                  collsim_error *error);
void operand_close(operand *o);

/* The elements in a rank's block, or in the only one. */
int64_t operand_block_size(const operand *o, int rank);

/* The first packs the program's buffer into the copy. The second unpacks at most `limit` elements
 * of the copy into the buffer. Both do nothing if there is no copy. */
bool operand_load(const operand *o, collsim_error *error);
bool operand_store(const operand *o, int64_t limit, collsim_error *error);

#endif
