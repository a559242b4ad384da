/* Reading a trace of any format, rank by rank, in memory that does not grow with its length. */
#ifndef TRACE_TRACE_H
#define TRACE_TRACE_H

#include "base/error.h"
#include "trace/event.h"
#include "trace/questions.h"

/* What a format leaves open. Zero means "work it out from the trace". */
typedef struct {
    enum {
        COUNTS_DETECT,
        COUNTS_ELEMENTS,
        COUNTS_BYTES
    } counts;
    enum {
        SYNTAX_DETECT,
        SYNTAX_CURRENT,
        SYNTAX_OLD
    } syntax;
    int derived_size; /* bytes in an element of a derived datatype */
    int answers[QUESTIONS];
} trace_options;

typedef struct {
    int size;
    const int *members; /* [rank in the communicator]: the rank in the world */
} trace_communicator;

typedef struct trace trace;

/* Reads a file, an index or a folder, whatever its format. Fails, as bad input, if it is empty, cut
 * short or malformed. The events wait in a nameless temporary file, unless they are few; a forked
 * child may read on without disturbing its parent. `options` may be NULL. */
trace *trace_open(const char *path, const trace_options *options, GError **error);
void trace_close(trace *t);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(trace, trace_close)

int trace_ranks(const trace *t);
const char *trace_format(const trace *t);
int trace_communicator_count(const trace *t);
const trace_communicator *trace_communicator_at(const trace *t, int index);

/* The place of a rank of the world in a communicator, or -1. */
int trace_rank_in(const trace *t, int communicator, int rank);

/* The paths of all its files, ended by NULL. */
const char *const *trace_files(const trace *t);

/* A rank's next event, valid until that rank's next. NULL at its end, and once the temporary file
 * cannot be read; so after a NULL, call trace_check_read() before trusting the events. */
const trace_event *trace_next(trace *t, int rank);
bool trace_check_read(const trace *t, GError **error);

/* Takes every rank back to its first event. */
void trace_rewind(trace *t);

typedef struct {
    int64_t events;
    int64_t frozen;                           /* events that repeat a choice of the recorded run */
    int64_t collectives[COLLSIM_COLLECTIVES]; /* calls, each counted once for all its ranks */
    const file_line *unanswered;              /* [question] */
    /* The greatest share of a rank's recorded time that went to calls without events, and the call
     * with the greatest share of its own. 0 and NULL if no such call was timed. */
    double unmodelled_share;
    const char *unmodelled_call;
    GPtrArray *notes; /* for the user: how the trace was read, and what it cannot tell */
} trace_summary;

/* Reads a trace from its start to its end. Fails, as bad input, if ranks disagree on a collective.
 * Messages are left for the replay to match. The summary lasts as long as the trace. */
const trace_summary *trace_scan(trace *t, GError **error);

#endif
