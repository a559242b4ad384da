#include "grid/blas.h"

#include "base/arith.h"

#include <criterion/criterion.h>
#include <stdlib.h>

/* A library's own variable overrides OMP_NUM_THREADS, and job scripts often set it. */
Test(blas, every_library_is_given_one_thread)
{
    const char *variables[] = {"OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS",
                               "OMP_NUM_THREADS"};

    for (int i = 0; i < LENGTH(variables); i++)
        setenv(variables[i], "32", 1);
    blas_load(true);
    for (int i = 0; i < LENGTH(variables); i++)
        cr_expect_str_eq(getenv(variables[i]), "1", "%s", variables[i]);
}
