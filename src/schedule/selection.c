#include "schedule/selection.h"

#include "schedule/collective.h"

#include <ctype.h>
#include <string.h>

selection selection_auto(void)
{
    selection result = {0};

    for (int i = 0; i < COLLSIM_COLLECTIVES; i++)
        choice_parse((collsim_collective)i, "auto", &result.choices[i], NULL);
    return result;
}

/* A library's algorithm, such as "nccl/default", serves each collective that has one so named. */
static bool choose_wherever_offered(selection *chosen, const char *entry, problem *why)
{
    size_t length = strcspn(entry, ":");
    bool offered = false;

    for (int c = 0; c < COLLSIM_COLLECTIVES; c++) {
        if (!catalogue_find(c, entry, length))
            continue;
        if (!choice_parse(c, entry, &chosen->choices[c], why))
            return false;
        offered = true;
    }
    return offered || fail(why, PROBLEM_INPUT,
                           "no collective has an algorithm '%.*s'; 'collsim list' names them",
                           (int)length, entry);
}

/* Reads the "collective=algorithm" of `length` characters at `text`, whatever its blanks. */
static bool parse_entry(selection *chosen, const char *text, size_t length, problem *why)
{
    char entry[sizeof(choice_text) + 32];
    size_t used = 0;

    for (size_t i = 0; i < length && used < sizeof entry - 1; i++)
        if (!isspace((unsigned char)text[i]))
            entry[used++] = text[i];
    entry[used] = '\0';
    if (used == 0)
        return true;

    size_t name_length = strcspn(entry, "=:");
    if (used < sizeof entry - 1 && entry[name_length] != '=' && memchr(entry, '/', name_length))
        return choose_wherever_offered(chosen, entry, why);
    if (used == sizeof entry - 1 || entry[name_length] != '=' || name_length + 1 == used)
        return fail(why, PROBLEM_INPUT, "'%s' is not COLLECTIVE=ALGORITHM, as in allreduce=ring",
                    entry);

    collsim_collective collective;
    return collective_parse(entry, name_length, &collective, why) &&
           choice_parse(collective, entry + name_length + 1, &chosen->choices[collective], why);
}

bool selection_parse(selection *chosen, const char *list, problem *why)
{
    selection changed = *chosen;

    while (*list) {
        size_t length = strcspn(list, ",");
        if (!parse_entry(&changed, list, length, why))
            return false;
        list += length + (list[length] == ',');
    }
    *chosen = changed;
    return true;
}

bool selection_names(const selection *chosen, collsim_collective collective)
{
    return strcmp(chosen->choices[collective].algorithm->name, "auto") != 0;
}

const choice *selection_choose(const selection *chosen, const rules *all, const collsim_call *call)
{
    const choice *ruled =
        selection_names(chosen, call->collective) ? NULL : rules_choose(all, call);

    return ruled ? ruled : &chosen->choices[call->collective];
}
