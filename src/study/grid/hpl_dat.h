/* HPL's input file. */
#ifndef STUDY_GRID_HPL_DAT_H
#define STUDY_GRID_HPL_DAT_H

#include "base/error.h"
#include "study/result/fields.h"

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
    const char *key;  /* in a result's row; NULL if it has no place there */
    const char *name; /* as HPL calls it */
    const char *meaning;
    int64_t least, most, usual;
    bool counted; /* a line that says how many values there are comes first */
    bool ignored; /* by the model */
} dat_description;

extern const dat_description dat_settings[DAT_SETTINGS];

typedef struct {
    char *output;                 /* the name of HPL's output file */
    double threshold;             /* of the residual */
    GArray *values[DAT_SETTINGS]; /* int64_t */
} hpl_dat;

/* The usual value of each setting; none for N, P and Q. */
void hpl_dat_init(hpl_dat *dat);
void hpl_dat_clear(hpl_dat *dat);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(hpl_dat, hpl_dat_clear)

/* Replaces all the settings of a `dat` that has been initialised. */
bool hpl_dat_read(hpl_dat *dat, const char *path, GError **error);

/* Writes a file for the one run that a result's row describes; the rest is as in `dat`. */
bool hpl_dat_write(const hpl_dat *dat, const json_t *row, const char *path, GError **error);

#endif
