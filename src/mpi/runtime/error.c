#include "mpi/runtime/error.h"

#include "mpi/runtime/process.h"

#include <stdarg.h>
#include <stdio.h>

bool error_set(collsim_error *error, int code, const char *format, ...)
{
    if (error->code != MPI_SUCCESS)
        return false;

    va_list values;
    va_start(values, format);
    vsnprintf(error->description, sizeof error->description, format, values);
    va_end(values);
    error->code = code;
    return false;
}

bool error_from_problem(collsim_error *error, const problem *why)
{
    static const int codes[] = {
        [PROBLEM_NONE] = MPI_ERR_INTERN,
        [PROBLEM_INPUT] = MPI_ERR_ARG,
        [PROBLEM_REFUSED] = MPI_ERR_UNSUPPORTED_OPERATION,
        [PROBLEM_ALGORITHM] = MPI_ERR_INTERN,
        [PROBLEM_MEMORY] = MPI_ERR_NO_MEM,
    };
    return error_set(error, codes[why->kind], "%s", why->text);
}

bool error_no_memory(collsim_error *error)
{
    return error_set(error, MPI_ERR_NO_MEM, "out of memory");
}

int mpi_class(int result)
{
    int class = result;

    if (result != MPI_SUCCESS)
        PMPI_Error_class(result, &class);
    return class;
}

bool mpi_ok(int result, collsim_error *error)
{
    if (result == MPI_SUCCESS)
        return true;

    char text[MPI_MAX_ERROR_STRING] = "";
    int length;
    PMPI_Error_string(result, text, &length);
    return error_set(error, mpi_class(result), "MPI reports %s", text);
}

int error_report(const collsim_error *error)
{
    if (error->code != MPI_SUCCESS) {
        process *self = process_self(&(collsim_error){0});
        if (self)
            self->last_error = *error;
    }
    return error->code;
}

const collsim_error *collsim_last_error(void)
{
    static const collsim_error stateless = {
        MPI_ERR_OTHER, "collsim_last_error",
        "the library works only between MPI_Init and MPI_Finalize"};
    process *self = process_self(&(collsim_error){0});

    return self ? &self->last_error : &stateless;
}
