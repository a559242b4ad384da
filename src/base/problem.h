/* Why something failed, in the layers that use only the C library. */
#ifndef BASE_PROBLEM_H
#define BASE_PROBLEM_H

#include <stdbool.h>

typedef enum {
    PROBLEM_NONE,
    PROBLEM_INPUT,     /* a name, number or file is wrong */
    PROBLEM_REFUSED,   /* the algorithm cannot serve this call */
    PROBLEM_ALGORITHM, /* the algorithm is faulty */
    PROBLEM_MEMORY
} problem_kind;

typedef struct {
    problem_kind kind;
    char text[400];
} problem;

/* Fills in `why`, unless it is NULL. Returns false, for the caller to return in turn. */
bool fail(problem *why, problem_kind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
