/* SimGrid's time-independent traces: what the parts of their reader share. */
#ifndef TRACE_SIMGRID_READER_H
#define TRACE_SIMGRID_READER_H

#include "trace/lines.h"
#include "trace/requests.h"
#include "trace/sources.h"

/* How a wait names the sender and the receiver of its message. */
typedef enum {
    WAITS_PLAIN,
    WAITS_FROM_ONE, /* rank + 1, as SimGrid wrote before 3.29 */
    WAITS_SWAPPED,  /* own rank first, as simgrid_convert_TI_traces writes */
    WAIT_STYLES
} wait_style;

typedef struct {
    int ranks;
    bool old;
    file_line evidence; /* the line that shows the syntax, if it was detected */
    wait_style waits;
    bool counts_in_bytes;      /* those of alltoallv, and of types other than the first seven */
    const char *counts_reason; /* why they are read so, or NULL while nothing tells */
    bool counts_asked;         /* the user said which */
    int derived_size;          /* or 0 */
    bool null_sources; /* an irecv from UNDEFINED is from MPI_PROC_NULL, not from any source */
    int64_t recorded;  /* the time of the run, if smpirun named the files; or 0 */
    int completion;
    GHashTable *last_tests; /* from a first reading: where requests complete that no wait names */
} dialect;

/* What the format leaves uncertain. Each ends in a note, a question or a refusal. */
typedef enum {
    CAVEAT_AMBIGUOUS_COUNTS,
    CAVEAT_DERIVED_TYPE,
    CAVEAT_COMMUNICATOR,
    CAVEAT_WILDCARD,
    CAVEAT_UNDEFINED_SOURCE,
    CAVEAT_TEST,
    CAVEAT_UNNAMED, /* a call completes some of several requests */
    CAVEAT_LOST_SEND,
    CAVEAT_LOST_WAIT, /* for a receive or a collective */
    CAVEAT_BLOCK_AS_ZEROS,
    CAVEATS
} caveat;

typedef struct {
    int64_t last_line;
    bool began, ended;
    bool doubles;  /* an element without a type code is a double, and not a byte */
    int last_peer; /* of its latest request */
    double cost;   /* of its communication, in bytes, with ambiguous counts as bytes */
    double doubt;  /* the bytes that those counts add if they are elements */

    /* For completions.c. */
    int64_t last_step, last_test; /* lines: of work or a blocking call; of a test of many */
    int64_t tested_before;        /* requests from before this line have had their last such test */
    int64_t undecided,
        undecided_line; /* requests that may or may not be complete, and since when */
    int64_t deferred;   /* completions that the late reading has yet to wait for */
} rank_state;

typedef struct {
    dialect dialect;
    trace *trace;
    requests *requests;
    rank_state *states;
    file_line caveats[CAVEATS]; /* the first line with each */
    int64_t lines_read;
    int64_t unreceived;     /* sends less receives, not counting an irecv from UNDEFINED */
    bool unmatched;         /* the failure is a wait that matches nothing */
    int64_t *lists;         /* room for two sizes for each rank */
    bool waits_named;       /* a wait has named its message by ranks */
    GHashTable *last_tests; /* found so far, or NULL */
    file_line doubt;        /* set if the reading of the counts matters to some rank's time */

    lines *in;
    int rank;
    char **argument; /* the line's fields after its action */
    int arguments;
    int copies;   /* messages of the size being read that the rank sends or awaits */
    bool unsized; /* the line depends on the size of a derived datatype */
} simgrid_reader;

#define RECEIVE (-1)

typedef struct action action;
struct action {
    const char *name;
    bool (*read)(simgrid_reader *r, const action *a);
    int variant; /* a send mode, RECEIVE, or a collective */
    bool nonblocking;
};

/* dialect.c */
bool dialect_detect(const trace_sources *sources, const trace_options *options, dialect *d,
                    GError **error);
void dialect_settle_counts(dialect *d, const trace_options *options);
bool dialect_check_sizes(const simgrid_reader *r, GError **error);
void dialect_notes(const simgrid_reader *r);

/* fields.c. Arguments are named by their index. Each reader reports what is wrong with one. */
typedef struct {
    int code, size;
} datatype;

void note_caveat(simgrid_reader *r, caveat which);
bool expect_arguments(simgrid_reader *r, int min, int max, const char *usage);
bool read_amount(simgrid_reader *r, int index, const char *what, double *amount);
bool read_count(simgrid_reader *r, int index, int64_t *count);
bool read_rank(simgrid_reader *r, int index, const char *what, int *rank);
bool read_type(simgrid_reader *r, int index, datatype *type); /* the default, if absent */
int type_size(int code); /* of a built-in datatype; -1 for any other code */
bool is_derived(const simgrid_reader *r, datatype type); /* and counted in elements */

/* Turns a count into bytes, in place. */
bool count_bytes(simgrid_reader *r, datatype type, bool alltoallv, int64_t *count);

/* messages.c */
bool read_transfer(simgrid_reader *r, const action *a);
bool read_sendrecv(simgrid_reader *r, const action *a);
bool read_wait(simgrid_reader *r, const action *a);
bool read_test(simgrid_reader *r, const action *a);
void start_collective(simgrid_reader *r, const trace_event *event);

/* completions.c */
bool read_waitall(simgrid_reader *r, const action *a);
bool read_waitany(simgrid_reader *r, const action *a);
bool read_test_many(simgrid_reader *r, const action *a);
bool completes_in_this_test(const simgrid_reader *r, const open_request *request);
void completions_pass(simgrid_reader *r, bool nonblocking); /* a line that computes or transfers */
void completions_after_wait(simgrid_reader *r, bool matched);
void completions_end(simgrid_reader *r, int rank);
bool completions_check(const simgrid_reader *r, GError **error);

/* collectives.c */
bool read_collective(simgrid_reader *r, const action *a);

#endif
