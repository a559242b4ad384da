#include "trace/actions.h"

#include "schedule/collective.h"

char *fold_case(char *word)
{
    for (char *c = word; *c; c++)
        if (*c >= 'A' && *c <= 'Z')
            *c = g_ascii_tolower(*c);
    return word;
}

bool collective_action_parse(const char *name, collsim_collective *collective, bool *nonblocking)
{
    *nonblocking = name[0] == 'i';
    for (*collective = 0; *collective < COLLSIM_COLLECTIVES; ++*collective)
        if (!strcmp(collective_name(*collective), name + *nonblocking))
            return true;
    return false;
}

bool refuse_unknown_action(lines *in, nearest_name *nearest)
{
    for (int c = 0; c < COLLSIM_COLLECTIVES; c++)
        nearest_offer(nearest, collective_name(c));
    if (nearest->best)
        return lines_fail(in, "there is no action '%.40s'; did you mean %s?", nearest->typed,
                          nearest->best);
    return lines_fail(in, "there is no action '%.40s'; docs/replay.md lists them", nearest->typed);
}
