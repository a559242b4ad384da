/* Writes collsim's trace format (docs/replay.md) as events happen.
 *
 * The writer needs only libc, allocates nothing, has no global state and does not depend on the
 * locale. One thread at a time may use a writer. It checks nothing: the reader does.
 *
 * A recorder gives each rank a writer and a file of its own, all in one folder, under any names:
 *
 *   - Declare every communicator when it is made, even if it is never used, and MPI_COMM_SELF at
 *     the start. Those with equal members are told apart by the order of their declarations, on
 *     which the ranks agree without messages. Numbers are the rank's own: 0 is the world, which
 *     is not declared, and no other is declared twice. A window is a communicator of its own.
 *   - Requests have any number from 0 that is not open. A wait or a cancellation frees it; a
 *     request that the program frees instead keeps its number, and is waited for at the end.
 *   - Write a nonblocking receive when it is posted, wildcards and all. Before the wait that
 *     completes it, say what a wildcard `matched`, or that a request was `cancelled`; a cancelled
 *     request is then left out of the wait.
 *   - Write a blocking receive once it is over, as it matched, and `frozen` if it had a wildcard.
 *     A Waitany, a Waitsome or a successful Test is a `frozen` wait for what it completed.
 *   - Call `end` from MPI_Finalize only. A rank without it makes the trace count as cut short.
 */
#ifndef TRACE_WRITER_H
#define TRACE_WRITER_H

#include "trace/event.h"

enum {
    TRACE_VERSION = 2
};

/* Takes all of the text, or returns false. It is not called again after that. */
typedef bool trace_sink(void *context, const char *text, size_t length);

typedef struct {
    trace_sink *sink;
    void *context;
    bool failed;
    size_t used;
    char buffer[32 << 10];
} trace_writer;

/* Hands the header to the sink at once, so that even the shortest recording is recognised. */
void trace_writer_start(trace_writer *w, int ranks, trace_sink *sink, void *context);

/* `members` are ranks of the world, in the communicator's order. */
void trace_writer_communicator(trace_writer *w, int number, const int *members, int size);

/* `size` is that of the event's communicator. The event's file and line are not written, nor the
 * element size and operator of a collective that does not reduce. Seconds are quickest to write as
 * whole nanoseconds divided by 1e9. */
void trace_writer_event(trace_writer *w, int rank, const trace_event *event, int size);

void trace_writer_matched(trace_writer *w, int rank, int request, trace_message message);
void trace_writer_cancelled(trace_writer *w, int rank, int request);

/* Counts calls that have no event, and the share of the rank's recorded time that they took, from 0
 * to 1. Both add up. */
void trace_writer_unmodelled(trace_writer *w, int rank, const char *name, int64_t calls,
                             double share);

/* A remark that is shown to whoever uses the trace; once, however many ranks make it. */
void trace_writer_note(trace_writer *w, const char *text);

/* Makes readers refuse the trace, with this cause. */
void trace_writer_refusal(trace_writer *w, const char *cause);

void trace_writer_end(trace_writer *w, int rank);

/* Empties the buffer, which `end` does not. False if the sink has ever failed. */
bool trace_writer_flush(trace_writer *w);

#endif
