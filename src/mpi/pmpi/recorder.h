/* One rank's recording: its events, and the computation between them. Calls that take a recorder
 * and return nothing do nothing with NULL. */
#ifndef MPI_PMPI_RECORDER_H
#define MPI_PMPI_RECORDER_H

#include "base/problem.h"
#include "trace/event.h"

enum {
    UNRECORDED = -2 /* in place of the number of a request or a communicator */
};

typedef struct recorder recorder;

/* Writes into a folder from folder_prepare. */
recorder *recorder_new(const char *path, bool beside, int rank, int size, problem *why);
bool recorder_end(recorder *r, problem *why);
bool recorder_publish(const recorder *r, problem *why);
void recorder_free(recorder *r);

/* Simulated time from leaving one call to entering the next is computation. */
void recorder_enter(recorder *r);
void recorder_leave(recorder *r);

/* Adds what the stopwatch has measured, after recorder_enter. */
void recorder_computed(recorder *r, double seconds, double asleep);

/* Makes the recorder write simulated time as seconds, instead of converting it to flops. */
void recorder_keep_seconds(recorder *r);

/* Replaces recorder_leave after a call that only declared work, or slept. */
void recorder_declared(recorder *r, double flops, double asleep);

/* A poll has found nothing, and has cost `seconds`. `collective` is the request of one that it has
 * advanced, or UNRECORDED. */
void recorder_poll_failed(recorder *r, double seconds, int collective);

/* A poll has succeeded, so the failed polls just before it count as waiting. */
void recorder_poll_succeeded(recorder *r);

/* `size` is that of the event's communicator. */
void recorder_event(recorder *r, const trace_event *event, int size);

/* Writes a nonblocking event, and returns the number of its request. */
int recorder_post(recorder *r, trace_event *event, int size);

void recorder_matched(recorder *r, int request, trace_message message);

/* Both make the request numbers available for reuse. */
void recorder_cancelled(recorder *r, int request);
void recorder_wait(recorder *r, const int *requests, int count, bool frozen);

void recorder_communicator(recorder *r, int number, const int *members, int size);
void recorder_note(recorder *r, const char *text);

/* `routine` was called while another thread was in a call, so no reader may accept the trace. */
void recorder_overlap(recorder *r, const char *routine);

/* Counts a call that has no event. Between recorder_enter and recorder_leave, it is timed too.
 * `routine` must outlive the recorder. */
void recorder_unmodelled(recorder *r, const char *routine);

/* Adds the time of an unmodelled call that was not between recorder_enter and recorder_leave. */
void recorder_unmodelled_took(recorder *r, const char *routine, double seconds);

/* The last unmodelled routine; NULL if there is none, or no recorder. */
const char *recorder_last_unmodelled(const recorder *r);

/* The current call waits for a request that an unmodelled `routine` made, so its time counts for
 * that routine. */
void recorder_awaits_unmodelled(recorder *r, const char *routine);

#endif
