/* Follows symbolic data through a lockstep run, and stops at the first step that reads what was
 * never written, touches what is in flight, or combines elements from different positions. */
#ifndef VERIFY_DATAFLOW_H
#define VERIFY_DATAFLOW_H

#include "verify/contents.h"
#include "verify/lockstep.h"
#include "verify/terms.h"

typedef struct {
    watcher watcher;
    const collsim_call *calls;
    contents (*buffers)[COLLSIM_SCRATCH + 1]; /* [rank][collsim_buffer] */
    terms *terms;
    contents carried, left, right; /* what the step at hand has read, from offset 0 */
    problem *why;
} dataflow;

/* Fills every rank's input with that rank's term. */
void dataflow_init(dataflow *d, const collsim_call *calls, problem *why);
void dataflow_clear(dataflow *d);

/* Names an element for a message: "output block 3 (element 12)". */
typedef struct {
    char text[80];
} place_text;

place_text place_to_text(const collsim_call *call, collsim_buffer buffer, int64_t offset);

#endif
