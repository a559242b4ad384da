/* Which further measurement would help a calibrated platform most. */
#ifndef STUDY_CALIBRATE_ADVICE_H
#define STUDY_CALIBRATE_ADVICE_H

#include "study/calibrate/fitting.h"

// clang-format off
RECORD(measurement_advice,
    FIELD(string, measurement)
    FIELD(double, effect)) /* the mean change of some collectives' times, if what it decides is off */
// clang-format on

/* Raises the assumed costs that each measurement would decide, by as much as machines differ in
 * them, and simulates some collectives on full nodes. `*best` is NULL if none changes a time. */
bool advise_measurement(const fitted_machine *fitted, const setup *s, measurement_advice **best,
                        GError **error);

#endif
