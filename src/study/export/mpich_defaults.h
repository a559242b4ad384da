/* MPICH 4.0's default choices. A tuning file replaces them all, so it must repeat them. */
#ifndef STUDY_EXPORT_MPICH_DEFAULTS_H
#define STUDY_EXPORT_MPICH_DEFAULTS_H

/* Cases are separated by ';', and the first whose conditions all hold decides. A case is its
 * conditions and then its algorithm, separated by blanks; the last has no conditions. */
typedef struct {
    const char *collective;
    const char *intra;
    const char *inter; /* empty: MPI has no such call; NULL: `intra` is for any communicator */
} default_choice;

/* Ends with a zeroed entry. */
extern const default_choice mpich_defaults[];

#endif
