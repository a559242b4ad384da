/* Packing and unpacking values. */
#ifndef MPI_RUNTIME_VALUE_TYPE_H
#define MPI_RUNTIME_VALUE_TYPE_H

#include "collsim/value.h"
#include "mpi/runtime/error.h"

bool type_check(const collsim_type *type, collsim_error *error);

/* The packed data is for free(), and never NULL. */
bool value_pack(const collsim_type *type, const void *value, collsim_bytes *packed,
                collsim_error *error);
bool value_unpack(const collsim_type *type, collsim_bytes packed, void *value,
                  collsim_error *error);
void value_release(const collsim_type *type, void *value);

/* A copy for free(), followed by a zero byte; NULL if memory runs out. */
void *bytes_copy(const void *bytes, size_t length);

#endif
