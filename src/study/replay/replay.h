/* What a traced program costs on a machine, and what it would cost otherwise. */
#ifndef STUDY_REPLAY_REPLAY_H
#define STUDY_REPLAY_REPLAY_H

#include "schedule/selection.h"
#include "study/candidates.h"
#include "study/export/export.h"
#include "study/setup.h"
#include "trace/trace.h"

typedef struct {
    const char *path;
    trace_options reading;
    selection use;
    rules rules;
    char **what_ifs;    /* other machines to try (what_if.h), or NULL */
    GArray *candidates; /* algorithms of one collective to try in turn, or NULL */
    rules *optimized;   /* where to put the best rules, or NULL not to look for them */
    target target;      /* whose rules those are */
} replay_question;

/* A result of the kind "replay". Its first row is the run as asked for, on the first platform, and
 * has the whole cost report. Then come its what-ifs, and the same for the other platforms; the rows
 * "openmpi/default" and "optimized", which "optimized" compares by collective; and the candidates,
 * fastest first. One that can serve none of the program's calls is in "not_applicable" instead. */
json_t *study_replay(const replay_question *question, const setup *s, GError **error);

#endif
