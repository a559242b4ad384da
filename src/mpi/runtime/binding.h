/* From MPI's arguments to the call that an algorithm sees, and the memory behind it. */
#ifndef MPI_RUNTIME_BINDING_H
#define MPI_RUNTIME_BINDING_H

#include "mpi/runtime/operand.h"

typedef struct {
    collsim_call call;
    operand in, out;
    reducer reducer;
} binding;

/* Checks the arguments that matter on this rank. Zero `b` first, and close it even on failure. */
bool binding_open(binding *b, const arguments *given, const context *c, collsim_error *error);
void binding_close(binding *b);

/* Before and after each run: pack what the schedule reads, unpack what it has written. */
bool binding_load(const binding *b, collsim_error *error);
bool binding_store(const binding *b, collsim_error *error);

#endif
