/* The three public forms of each collective. */
#include "collsim/collectives.h"

#include "mpi/runtime/operation.h"

static int start(const char *routine, arguments given, collsim_request *result)
{
    collsim_error error = {.routine = routine};

    if (request_clear(result, &error) &&
        (*result = operation_new(&given, (operation_options){.form = FORM_NONBLOCKING}, &error)))
        request_begin(*result);
    return error_report(&error);
}

static int prepare(const char *routine, arguments given, MPI_Info info, collsim_request *result)
{
    collsim_error error = {.routine = routine};

    (void)info;
    if (request_clear(result, &error))
        *result = operation_new(&given, (operation_options){.form = FORM_PERSISTENT}, &error);
    return error_report(&error);
}

#define COLLECTIVE(Name, name, parameters, ...)                                                    \
    int collsim_##name(UNPARENTHESIZE parameters)                                                  \
    {                                                                                              \
        return operation_run(__func__, name##_arguments(__VA_ARGS__));                             \
    }                                                                                              \
    int collsim_i##name(UNPARENTHESIZE parameters, collsim_request *request)                       \
    {                                                                                              \
        return start(__func__, name##_arguments(__VA_ARGS__), request);                            \
    }                                                                                              \
    int collsim_##name##_init(UNPARENTHESIZE parameters, MPI_Info info, collsim_request *request)  \
    {                                                                                              \
        return prepare(__func__, name##_arguments(__VA_ARGS__), info, request);                    \
    }
#include "mpi/runtime/collectives.def"
