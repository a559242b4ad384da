/* A program that `collsim cc` has linked, and what the names of its symbols tell about it. */
#ifndef STUDY_RUN_EXECUTABLE_H
#define STUDY_RUN_EXECUTABLE_H

#include "base/error.h"

typedef struct {
    const char *path; /* kept (base/record.h) */
    bool declares_computation, uses_openmp, starts_threads;
} executable;

/* A bare name is looked for in the current folder and then on the PATH. */
bool executable_find(const char *name, executable *found, GError **error);

#endif
