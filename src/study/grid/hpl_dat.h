/* HPL's input file. */
#ifndef STUDY_GRID_HPL_DAT_H
#define STUDY_GRID_HPL_DAT_H

#include "base/error.h"
#include "base/record.h"

/* In the order of the file. */
typedef enum {
    DAT_DEVICE,
    DAT_N,
    DAT_NB,
    DAT_PMAP,
    DAT_P,
    DAT_Q, /* goes with the P of the same position */
    DAT_PFACT,
    DAT_NBMIN,
    DAT_NDIV,
    DAT_RFACT,
    DAT_BCAST,
    DAT_DEPTH,
    DAT_SWAP,
    DAT_SWAP_THRESHOLD,
    DAT_L1,
    DAT_U,
    DAT_EQUILIBRATION,
    DAT_ALIGNMENT,
    DAT_SETTINGS
} dat_setting;

typedef struct {
    const char *name; /* as HPL calls it */
    const char *meaning;
    int64_t min, max, default_value;
    bool counted; /* a line that says how many values there are comes first */
    bool ignored; /* by the model */
} dat_description;

extern const dat_description dat_settings[DAT_SETTINGS];

typedef struct {
    string output;    /* the name of HPL's output file */
    double threshold; /* of the residual */
    int64_t_list values[DAT_SETTINGS];
} hpl_dat;

/* One value of each setting. A result's row has those that are described. */
typedef union {
    int value[DAT_SETTINGS];
    struct {
        int device, n, nb, pmap, p, q, pfact, nbmin, ndiv, rfact, bcast, depth, swap,
            swap_threshold, l1, u, equilibration, alignment;
    };
} hpl_run;

G_STATIC_ASSERT(offsetof(hpl_run, alignment) == offsetof(hpl_run, value[DAT_SETTINGS - 1]));

// clang-format off
DESCRIBE(hpl_run,
    FIELD(int, n) FIELD(int, nb) FIELD(int, pmap) FIELD(int, p) FIELD(int, q)
    FIELD(int, pfact) FIELD(int, nbmin) FIELD(int, ndiv) FIELD(int, rfact)
    FIELD(int, bcast) FIELD(int, depth)
    FIELD(int, swap) FIELD(int, swap_threshold) FIELD(int, equilibration))
// clang-format on

/* N, P and Q have no default, and so no values. */
hpl_dat hpl_dat_defaults(void);

bool hpl_dat_read(hpl_dat *dat, const char *path, GError **error);

/* Writes a file for one run, with the output file and the threshold of `dat`. */
bool hpl_dat_write(const hpl_dat *dat, const hpl_run *run, double gflops, const char *path,
                   GError **error);

#endif
