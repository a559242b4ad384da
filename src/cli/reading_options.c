#include "cli/reading_options.h"

#include "base/arith.h"
#include "base/words.h"
#include "cli/values.h"

void reading_options_add(GArray *entries, reading_values *typed)
{
    const GOptionArg text = G_OPTION_ARG_FILENAME;
    const GOptionEntry own[] = {
        {"counts", 0, 0, text, &typed->counts,
         "The unit of the counts in a SimGrid trace (default: detect)", "bytes|elements"},
        {"syntax", 0, 0, text, &typed->syntax, "The syntax of a SimGrid trace (default: detect)",
         "old|current"},
        {"derived-size", 0, 0, text, &typed->derived_size,
         "The size of the derived datatype in a SimGrid trace", "SIZE"},
        {"completion", 0, 0, text, &typed->answers[QUESTION_COMPLETION],
         "When requests complete, if a SimGrid trace does not say", "early|late"},
        {"in-place", 0, 0, text, &typed->answers[QUESTION_IN_PLACE],
         "Whether collectives had MPI_IN_PLACE, if an OTF2 trace does not say", "yes|no"},
        {"pairs", 0, 0, text, &typed->answers[QUESTION_PAIRS],
         "Who sends to whom in OTF2's alltoallv: spread, nearest, adjacent or farthest", "PAIRS"},
    };

    g_array_append_vals(entries, own, G_N_ELEMENTS(own));
}

bool reading_options_read(const reading_values *typed, trace_options *reading, GError **error)
{
    static const char *const units[] = {"auto", "elements", "bytes", NULL};
    static const char *const syntaxes[] = {"auto", "current", "old", NULL};
    const char *size = typed->derived_size;
    int counts = COUNTS_DETECT, syntax = SYNTAX_DETECT;
    int64_t derived = 0;

    if (!option_keyword(typed->counts, "--counts", units, &counts, error) ||
        !option_keyword(typed->syntax, "--syntax", syntaxes, &syntax, error))
        return false;
    if (size && (!size_parse(size, strlen(size), &derived) || derived < 1 || derived > GIB))
        return fault_set(error, FAULT_INPUT,
                         "--derived-size takes a size from 1 to 1GiB, such as 24 or 8KiB, not '%s'",
                         size);
    if (derived && counts == COUNTS_BYTES)
        return fault_set(error, FAULT_INPUT,
                         "--derived-size and --counts bytes exclude each other");
    *reading = (trace_options){.counts = counts, .syntax = syntax, .derived_size = (int)derived};
    for (trace_question q = 0; q < QUESTIONS; q++)
        if (!option_keyword(typed->answers[q], trace_questions[q].option,
                            trace_questions[q].answers, &reading->answers[q], error))
            return false;
    return true;
}
