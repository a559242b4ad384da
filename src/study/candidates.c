#include "study/candidates.h"

#include "schedule/collective.h"

typedef struct {
    const collsim_collective *at;
    size_t count;
} collective_span;

/* Whether the collective has the algorithm whose name starts the text. */
static bool has_algorithm(collsim_collective collective, const char *text)
{
    g_autofree char *name = g_strndup(text, strcspn(text, ":"));
    return choice_parse(collective, name, &(choice){0}, NULL);
}

static bool any_has_algorithm(collective_span collectives, const char *text)
{
    FOR_EACH (collective, collectives)
        if (has_algorithm(*collective, text))
            return true;
    return false;
}

/* Whether what follows a comma is another value of the last parameter before it. Numbers follow
 * numbers, and names follow names. */
static bool continues_values(string before, const char *item, collective_span collectives)
{
    const char *last = strrchr(before, '=');

    return last && g_ascii_isdigit(last[1]) == g_ascii_isdigit(*item) &&
           !any_has_algorithm(collectives, item);
}

static string_list split_algorithms(const char *text, collective_span collectives)
{
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    string_list algorithms = {0};

    for (char **item = items; *item; item++) {
        string *last = algorithms.count ? &algorithms.at[algorithms.count - 1] : NULL;

        if (!*g_strstrip(*item))
            continue;
        if (last && continues_values(*last, *item, collectives))
            *last = keep_printf("%s,%s", *last, *item);
        else
            APPEND(algorithms, keep_string(*item));
    }
    return algorithms;
}

/* Adds a label for each combination of the values of an algorithm's parameters. */
static bool add_labels(string_list *labels, string algorithm, GError **error)
{
    int length = (int)strcspn(algorithm, ":");
    point_list points;

    if (!algorithm[length]) {
        APPEND(*labels, algorithm);
        return true;
    }
    if (!sweep_expand(algorithm + length + 1, true, "-a", &points, error))
        return false;
    FOR_EACH (point, points)
        APPEND(*labels, keep_printf("%.*s:%s", length, algorithm, point_to_text(*point, ":")));
    return true;
}

static void add_once(candidate_list *candidates, candidate added)
{
    FOR_EACH (known, *candidates)
        if (known->choice.algorithm == added.choice.algorithm &&
            strcmp(known->label, added.label) == 0)
            return;
    APPEND(*candidates, added);
}

static bool add_named(candidate_list *candidates, collsim_collective collective, string_list labels,
                      collective_span collectives, GError **error)
{
    size_t before = candidates->count;

    FOR_EACH (label, labels) {
        choice chosen;
        problem why;

        if (!has_algorithm(collective, *label) && any_has_algorithm(collectives, *label))
            continue;
        if (!choice_parse(collective, *label, &chosen, &why))
            return fault_from(error, &why);
        add_once(candidates, (candidate){*label, chosen, true});
    }
    return candidates->count > before ||
           fault_set(error, FAULT_INPUT,
                     "-a names no algorithm of %s; add one, or leave -a out to take them all",
                     collective_name(collective));
}

bool candidates_parse_several(const collsim_collective *collectives, size_t count, const char *text,
                              candidate_list *candidates, GError **error)
{
    collective_span all = {collectives, count};
    string_list algorithms = split_algorithms(text ? text : "", all), labels = {0};

    FOR_EACH (algorithm, algorithms)
        if (!add_labels(&labels, *algorithm, error))
            return false;
    *candidates = (candidate_list){0};
    FOR_EACH (collective, all) {
        for (const collsim_algorithm *a = NULL; !text && (a = catalogue_next(*collective, a));)
            APPEND(*candidates, {keep_string(a->name), choice_default(a), false});
        if (text && !add_named(candidates, *collective, labels, all, error))
            return false;
    }
    return true;
}

bool candidates_parse(collsim_collective collective, const char *text, candidate_list *candidates,
                      GError **error)
{
    return candidates_parse_several(&collective, 1, text, candidates, error);
}

candidate_list candidates_of(candidate_list all, collsim_collective collective)
{
    candidate_list own = {0};

    FOR_EACH (c, all)
        if (c->choice.algorithm->collective == collective && own.count++ == 0)
            own.at = c;
    return own;
}

void candidates_add_axes(candidate_list all, string_list *axes)
{
    FOR_EACH (c, all) {
        const collsim_algorithm *a = c->choice.algorithm;
        const candidate *first = all.at;

        while (first->choice.algorithm != a)
            first++;
        for (int i = 0; i < parameter_count(a); i++)
            if (c->choice.parameters[i] != first->choice.parameters[i])
                axis_add(axes, keep_printf("parameters.%s", a->parameters[i].name));
    }
}

void candidate_describe(const candidate *c, sweep_fields *fields)
{
    const collsim_algorithm *a = c->choice.algorithm;
    int64_t_map numbers = {0};
    string_map words = {0};

    for (int i = 0; i < parameter_count(a); i++) {
        if (a->words[i])
            APPEND(words, {a->parameters[i].name, a->words[i][c->choice.parameters[i]]});
        else
            APPEND(numbers, {a->parameters[i].name, c->choice.parameters[i]});
    }
    fields->named_parameters = words.count ? KEEP(string_map, words) : NULL;
    fields->parameters = numbers.count ? KEEP(int64_t_map, numbers) : NULL;
}
