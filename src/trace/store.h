/* What a reader does to a trace. It adds events in the order of its files, whichever ranks they
 * belong to, and may amend a request when a later line tells how it ended. */
#ifndef TRACE_STORE_H
#define TRACE_STORE_H

#include "trace/communicators.h"
#include "trace/spool.h"
#include "trace/unmodelled.h"

enum {
    TRACE_MAX_RANKS = 1 << 20
};

/* Of one message or block. A size for each rank still adds up within 63 bits. */
#define TRACE_MAX_BYTES (INT64_C(1) << 42)

/* The limit on the flops or seconds of one event, so that their sums stay finite. */
#define TRACE_MAX_WORK 1e30

struct trace {
    const char *format;
    int ranks;
    GPtrArray *files;     /* ended by NULL */
    const char **file_of; /* [rank]: the one file with its lines, or NULL */
    communicators *communicators;
    GPtrArray *notes;
    unsigned notes_made; /* not counting the note on unmodelled calls */
    unmodelled *unmodelled;
    const char *mismatch_hint; /* what to say when ranks disagree on a collective */
    int64_t events;
    bool has_block_form; /* an MPI_Reduce_scatter_block */
    file_line unanswered[QUESTIONS];
    trace_summary summary; /* once it is scanned */
    spool *spool;
    trace_event *current; /* [rank] */
};

static inline trace_event blocking_event(event_kind kind, int64_t line)
{
    return (trace_event){.kind = kind, .line = line, .request = TRACE_BLOCKING};
}

/* On single bytes, with a built-in operator. */
static inline trace_collective default_call(collsim_collective collective)
{
    return (trace_collective){
        .collective = collective, .element_size = 1, .commutative = true, .builtin_op = true};
}

trace *store_new(const char *format, int ranks, GPtrArray *files);

/* Says that a line of `file` belongs to a rank; fails if another file has had one. */
bool store_claim(trace *t, int rank, const char *file, int64_t line, GError **error);

/* Reports that a rank has no lines, and returns false. */
bool store_refuse_missing(const trace *t, int rank, const char *path, GError **error);

/* Returns a place by which to take the event back, or to replace it with one of the same kind and
 * the same lists. */
int64_t store_add(trace *t, int rank, const trace_event *event);
void store_replace(trace *t, int rank, int64_t place, const trace_event *event);
void store_withdraw(trace *t, int rank, int64_t place, const trace_event *event);

/* A note for the user, unless it has been made already. */
void store_note(trace *t, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Counts calls for which there is no event, and whose time is unknown. */
void store_unmodelled(trace *t, const char *name, int64_t calls);

/* Makes the trace ready to be read. */
bool store_seal(trace *t, GError **error);

#endif
