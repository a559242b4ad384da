/* Questions that another tool's format may leave open. An option answers each. Without it, a reader
 * takes the first answer and notes the line, and the replay shows whether the answer matters. */
#ifndef TRACE_QUESTIONS_H
#define TRACE_QUESTIONS_H

#include "base/error.h"

#include <stdint.h>

/* Two readings of a trace count as equal if their times differ by less than this share, which is
 * below the model's own error. */
#define READING_TOLERANCE 0.05

enum {
    LATENCY_BYTES = 4096 /* the bytes that a network moves, at least, during one latency */
};

typedef enum {
    QUESTION_PAIRS,
    QUESTION_IN_PLACE,
    QUESTION_COMPLETION,
    QUESTIONS
} trace_question;

enum {
    NO_ANSWER
};

/* Who sends to whom in an alltoallv of which only each rank's totals are known. */
enum {
    PAIRS_SPREAD = 1, /* each to all, in proportion to what they receive */
    PAIRS_NEAREST,    /* each to itself, and the rest in the order of the ranks */
    PAIRS_ADJACENT,   /* each to its neighbour: 0 and 1, 2 and 3... */
    PAIRS_FARTHEST    /* each to the ranks half way round the communicator */
};

/* Whether a collective whose totals fit both had MPI_IN_PLACE. */
enum {
    IN_PLACE_NO = 1,
    IN_PLACE_YES
};

/* When requests complete that no wait names. */
enum {
    COMPLETION_EARLY = 1,
    COMPLETION_LATE
};

typedef struct {
    const char *option;
    const char *answers[6]; /* by number, from "auto" for none; ended by NULL */
    const char *unknown;    /* the trace does not say... */
} question_info;

extern const question_info trace_questions[QUESTIONS];

/* The first line that raises a question; without a file if none does. */
typedef struct {
    const char *file;
    int64_t line;
} file_line;

static inline void keep_first(file_line *first, const char *file, int64_t line)
{
    if (!first->file)
        *first = (file_line){file, line};
}

/* Reports a question, the `consequence` of leaving it open, and its option. Returns false. */
bool refuse_unanswered(trace_question question, file_line at, const char *consequence,
                       GError **error);

#endif
