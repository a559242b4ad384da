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

/* The time from leaving one call to entering the next is computation. */
void recorder_enter(recorder *r);
void recorder_leave(recorder *r);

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

/* Both free the numbers. */
void recorder_cancelled(recorder *r, int request);
void recorder_wait(recorder *r, const int *requests, int count, bool frozen);

void recorder_communicator(recorder *r, int number, const int *members, int size);
void recorder_note(recorder *r, const char *text);

/* `routine` must outlive the recorder. */
void recorder_unmodelled(recorder *r, const char *routine);

#endif
