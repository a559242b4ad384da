/* A traced program that has been found sound, and the jobs that replay it. */
#ifndef STUDY_REPLAY_PROGRAM_H
#define STUDY_REPLAY_PROGRAM_H

#include "schedule/selection.h"
#include "study/setup.h"
#include "trace/trace.h"

typedef struct {
    const char *path;
    trace_options reading;
    trace *trace;
    trace_summary *summary;
    char *digest; /* of its files; NULL if there is no cache to key by it */
} program;

/* Reads the trace of a program whose path and reading are set, and describes it in the result. */
bool program_open(program *p, const setup *s, json_t *result, GError **error);
void program_clear(program *p);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(program, program_clear)

/* Adds the cell that replays it. `by` may be NULL. */
cell *program_replay(const program *p, GPtrArray *cells, const machine *m, const selection *use,
                     const rules *by);

#endif
