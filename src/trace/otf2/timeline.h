/* Turns one rank's OTF2 records into events. A record's position serves as its line number. */
#ifndef TRACE_OTF2_TIMELINE_H
#define TRACE_OTF2_TIMELINE_H

#include "trace/otf2/reader.h"

/* The parameters with which each of the library's callbacks begins. */
#define RECORD                                                                                     \
    OTF2_LocationRef location G_GNUC_UNUSED, OTF2_TimeStamp time, uint64_t position, void *data,   \
        OTF2_AttributeList *attributes G_GNUC_UNUSED

enum {
    INTERCOMMUNICATOR = -1 /* in place of a communicator's number */
};

typedef struct {
    otf2_archive *archive;
    int rank;
    int64_t position;
    uint64_t clock, work;  /* the last record's time, and the computation not yet added, in ticks */
    int depth;             /* of MPI calls */
    const char *call;      /* the outermost */
    uint64_t entered;      /* that call */
    const char *missed;    /* its name as an unmodelled call, or NULL */
    bool flushed;          /* in that call */
    uint64_t began, ended; /* the program, between MPI_Init and MPI_Finalize */
    GHashTable *missed_ticks; /* of the unmodelled calls, by name */
    GHashTable *target_of;    /* by the number of an access that is under way */
    bool in_collective;       /* which counts as MPI even if its call has no records */
    bool started, paused, finalised;
    bool holds_send; /* the first half of an MPI_Sendrecv */
    trace_event send;
    GHashTable *totals_at; /* about a nonblocking collective, by its request */
    GError **error;
    bool failed;
} timeline;

/* Time counts as computation outside MPI, between MPI_Init and MPI_Finalize. */
timeline *timeline_advance(void *data, OTF2_TimeStamp time, uint64_t position);

OTF2_CallbackCode timeline_status(const timeline *t);

/* Unless the condition holds, fails the archive as damaged in `what`. */
void timeline_require(timeline *t, bool holds, const char *what);

/* Whether the name of the current MPI call starts so. */
bool timeline_is_in(const timeline *t, const char *prefix);

/* Adds the computation that came before, and returns an event to fill in. */
trace_event timeline_begin(timeline *t, event_kind kind);

/* Finds a communicator's number, and makes `rank` (unless NULL) a rank of it. Counts the call as
 * unmodelled if that cannot be done. */
int timeline_communicator(timeline *t, OTF2_CommRef reference, uint32_t named, int *rank);

/* The same for a window. */
int timeline_window(timeline *t, OTF2_RmaWinRef reference, uint32_t named, int *rank);

/* Counts the current call as unmodelled when it returns, with its time; outside a call, at once. */
void timeline_miss(timeline *t, const char *name);

void timeline_add_barrier(timeline *t, int communicator);

open_request *timeline_post(timeline *t, uint64_t id, const trace_event *e);

/* NULL if it was posted while the measurement was off. */
open_request *timeline_find(timeline *t, uint64_t id, event_kind kind);

/* The requests that one MPI call completes become one wait, when the call returns. */
void timeline_complete(timeline *t, open_request *r);

void timeline_add_wait(timeline *t);

void register_message_callbacks(OTF2_EvtReaderCallbacks *on);
void register_collective_callbacks(OTF2_EvtReaderCallbacks *on);
void register_one_sided_callbacks(OTF2_EvtReaderCallbacks *on);

#endif
