/* Filling in errors. A public call keeps one on its stack, and reports it as it returns. */
#ifndef MPI_RUNTIME_ERROR_H
#define MPI_RUNTIME_ERROR_H

#include "base/problem.h"
#include "collsim/error.h"

#include <stddef.h>

/* These keep an earlier error, and return false for the caller to return in turn. */
bool error_set(collsim_error *error, int code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool error_from_problem(collsim_error *error, const problem *why);
bool error_no_memory(collsim_error *error);

/* The error class of an MPI call's result. MPICH's codes carry details beyond the class. */
int mpi_class(int result);

/* Whether that result is success. */
bool mpi_ok(int result, collsim_error *error);

/* Whether the argument of this name is not NULL. */
static inline bool is_given(const void *argument, const char *name, collsim_error *error)
{
    if (!argument)
        error_set(error, MPI_ERR_ARG, "`%s` is NULL", name);
    return argument != NULL;
}

/* Returns the code; and if it is a failure, makes it the rank's last error. */
int error_report(const collsim_error *error);

#endif
