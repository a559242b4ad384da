/* The costs that are fitted to timings of collectives and patterns: those that no probe has
 * measured. */
#ifndef CALIBRATE_UNKNOWNS_H
#define CALIBRATE_UNKNOWNS_H

#include "calibrate/model_params.h"
#include "calibrate/regression.h"
#include "schedule/schedule.h"

enum {
    /* The flight time is unknown at the powers of two from 8 bytes to 1 MiB. Beyond, a protocol's
     * own costs have stopped growing. */
    FIRST_OCTAVE = 3,
    LAST_OCTAVE = 20,
    MAX_UNKNOWNS = 40 + MAX_PARAMETERS
};

/* What a timed collective does, as far as it decides which costs can matter. */
typedef struct {
    uint32_t octaves; /* a bit for each power of two that is next to a size between nodes */
    unsigned work;    /* of work_kind */
    int64_t buffers;  /* the most bytes on a node */
    int64_t smallest, largest;      /* message */
    double injected;                /* the bytes that the mean node sends to others */
    double seconds;                 /* as measured */
    double rounds, messages, bytes; /* by its cost formulas */
} activity;
PLAIN_LIST(activity_list, activity)

void activity_add(activity *a, const collsim_schedule *s);

typedef struct {
    int count;
    unknown values[MAX_UNKNOWNS];
    struct role {
        fit_target target;
        int level;      /* the octave of a flight time, or the part of a curve */
        unsigned needs; /* any of these kinds of work; 0 if it always matters */
    } roles[MAX_UNKNOWNS];
} unknowns;

typedef struct {
    bool collectives; /* which alone pay the call overhead */
    bool many_peers;  /* one rank's messages to many */
} timed_kinds;

/* Those that `known` lacks, at their priors. */
void unknowns_choose(unknowns *u, const model_params *known, const cluster_spec *spec,
                     activity_list activities, timed_kinds timed);

bool unknown_matters(const unknowns *u, int index, const activity *a);

/* Sets what the unknowns stand for, and marks those that are not pinned as fitted. */
void unknowns_apply(const unknowns *u, model_params *fit);

#endif
