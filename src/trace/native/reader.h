/* collsim's own format: what the parts of its reader share. */
#ifndef TRACE_NATIVE_READER_H
#define TRACE_NATIVE_READER_H

#include "trace/lines.h"
#include "trace/requests.h"

/* What may follow an action besides its arguments: KEY=VALUE, or from KEY_INPLACE on a bare word.
 */
typedef enum {
    KEY_TAG,
    KEY_RECVTAG,
    KEY_COMM,
    KEY_REQ,
    KEY_ROOT,
    KEY_ELEMENT,
    KEY_OP,
    KEY_INPLACE,
    KEY_GAPS,
    KEY_FROZEN,
    KEYS
} key;

/* A line may name several ranks. This limits the events of all such lines, and the sizes in one.
 * Otherwise a few lines could fill any disk. */
#define MAX_EXPANDED (INT64_C(1) << 28)

typedef struct {
    int64_t last_line;
    bool ended;
} native_rank;

typedef struct {
    trace *trace;
    requests *requests;
    native_rank *states;
    bool recorded;    /* so every rank must have its end mark */
    int64_t *lists;   /* room for two sizes for each rank */
    GArray *ranks;    /* of the last list that was read */
    int64_t expanded; /* events from lines for several ranks */

    lines *in;
    GHashTable *communicators; /* this file's: arrays of numbers, by name */
    bool counted;              /* this file is in `expanded` */
    char **argument;
    int arguments;
    const char *value[KEYS]; /* NULL where absent */

    /* A line is read once for each rank that it names. */
    int named;
    int rank;
    int member, members; /* its place in the line's communicator, and the size of that */
    trace_event event;
} native_reader;

typedef struct native_action native_action;
struct native_action {
    const char *name;
    bool (*read)(native_reader *r, const native_action *a);
    const char *usage;
    int min, max;  /* arguments */
    unsigned keys; /* a bit for each that it takes; KEY_REQ makes it nonblocking */
    int variant;   /* a send mode, a collective or a one_sided_kind */
};

/* actions.c. Reports an unknown name. */
bool native_action_find(lines *in, const char *name, native_action *found);

/* Adds the event that has been filled in, with its request if the action is nonblocking. */
bool native_add(native_reader *r, const native_action *a, event_kind kind);

/* neighbors.c and one_sided.c have these actions. */
bool read_neighbor(native_reader *r, const native_action *a);
bool read_one_sided(native_reader *r, const native_action *a);
bool read_fence(native_reader *r, const native_action *a);

/* values.c. How many ranks a list names, as far as it is well formed. */
int64_t count_ranks(const char *text, int ranks);

/* Each of these reports what is wrong with its text. Where a value may be `any`, that is read as
 * TRACE_ANY. */
bool value_ranks(native_reader *r, const char *text); /* "all", "3", "0-6:2,9": into r->ranks */
bool value_peer(native_reader *r, const char *text, bool any, int *peer);
bool value_tag(native_reader *r, const char *text, bool any, int *tag); /* NULL is 0 */
bool value_size(native_reader *r, const char *text, bool any, int64_t *bytes);
bool value_sizes(native_reader *r, const char *text, int ranks, int64_t *list); /* one for each */
bool value_work(native_reader *r, const char *text, trace_event *event);
bool value_request(native_reader *r, const char *text, request_name *name);

#endif
