#include "grid/blas.h"

#include "base/arith.h"

#include <dlfcn.h>
#include <stdlib.h>

const blas *blas_load(bool tuned)
{
    static const struct {
        const char *file;
        bool tuned;
    } libraries[] = {{"libopenblas.so.0", true},
                     {"libmkl_rt.so", true},
                     {"libblis.so", true},
                     {"libblas.so.3", false},
                     {"libcblas.so.3", false}};
    static blas found;

    setenv("OPENBLAS_NUM_THREADS", "1", 1);
    setenv("MKL_NUM_THREADS", "1", 1);
    setenv("BLIS_NUM_THREADS", "1", 1);
    setenv("OMP_NUM_THREADS", "1", 1);
    for (int i = 0; i < LENGTH(libraries) && (libraries[i].tuned || !tuned); i++) {
        void *library = dlopen(found.library = libraries[i].file, RTLD_LAZY);

        if (library && (found.dgemm = dlsym(library, "cblas_dgemm")) &&
            (found.dtrsm = dlsym(library, "cblas_dtrsm")))
            return &found;
    }
    return NULL;
}
