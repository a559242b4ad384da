/* Timings as cells, so that the simulator says what they should have taken. */
#ifndef STUDY_CALIBRATE_PREDICTION_H
#define STUDY_CALIBRATE_PREDICTION_H

#include "calibrate/measurements.h"
#include "calibrate/unknowns.h"
#include "study/setup.h"

typedef struct {
    setup setup;
    GPtrArray *machines, *cells;
} prediction_set;

/* The setup's ranks per node give way to each timing's. */
prediction_set prediction_set_new(const setup *s);
void prediction_set_clear(prediction_set *set);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(prediction_set, prediction_set_clear)

typedef struct {
    const cell *cell; /* NULL if the algorithm does not serve the call: */
    problem refusal;
} prediction;

/* Adds the timing's cell. With `doing`, also finds what it does. Fails if the platform has no room
 * for its ranks. */
bool prediction_set_add(prediction_set *set, const platform *p, const timing *t, prediction *result,
                        activity *doing, GError **error);

/* Simulates all cells; fails if one does. */
bool prediction_set_run(prediction_set *set, GError **error);

/* What a timing's cell predicts for its `seconds`. Of calls in a row, each waits for the slowest
 * rank of the one before. */
static inline double predicted_seconds(const cell *c, const timing *t)
{
    return t->mean && t->calls <= 1 ? *c->result.collective->mean_seconds
                                    : c->result.collective->seconds;
}

#endif
