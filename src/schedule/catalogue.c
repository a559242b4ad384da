#include "schedule/catalogue.h"

#include "base/arith.h"
#include "base/words.h"
#include "schedule/call.h"
#include "schedule/collective.h"
#include "schedule/topology.h"

#include <stdio.h>
#include <string.h>

/* The linker gathers what COLLSIM_ALGORITHM defines between these two. */
#pragma GCC visibility push(hidden)
extern const collsim_algorithm *const __start_collsim_algorithms[];
extern const collsim_algorithm *const __stop_collsim_algorithms[];
#pragma GCC visibility pop

static const collsim_algorithm *added[CATALOGUE_MAX_ADDED];
static int added_count;

static int built_in_count(void)
{
    uintptr_t bytes = (uintptr_t)__stop_collsim_algorithms - (uintptr_t)__start_collsim_algorithms;
    return (int)(bytes / sizeof(void *));
}

static int catalogue_size(void)
{
    return built_in_count() + added_count;
}

static const collsim_algorithm *entry(int index)
{
    return index < added_count ? added[index] : __start_collsim_algorithms[index - added_count];
}

bool catalogue_add(const collsim_algorithm *algorithm, problem *why)
{
    if (added_count == CATALOGUE_MAX_ADDED)
        return fail(why, PROBLEM_INPUT, "at most %d algorithms can be added", CATALOGUE_MAX_ADDED);
    added[added_count++] = algorithm;
    return true;
}

bool catalogue_was_added(const collsim_algorithm *algorithm)
{
    for (int i = 0; i < added_count; i++)
        if (added[i] == algorithm)
            return true;
    return false;
}

static bool precedes(const collsim_algorithm *a, const collsim_algorithm *b)
{
    bool a_plain = !strchr(a->name, '/'), b_plain = !strchr(b->name, '/');
    return a_plain != b_plain ? a_plain : strcmp(a->name, b->name) < 0;
}

const collsim_algorithm *catalogue_next(collsim_collective collective,
                                        const collsim_algorithm *previous)
{
    const collsim_algorithm *next = NULL;

    for (int i = 0; i < catalogue_size(); i++) {
        const collsim_algorithm *a = entry(i);
        if (a->collective == collective && (!previous || precedes(previous, a)) &&
            (!next || precedes(a, next)))
            next = a;
    }
    return next;
}

/* Suggests a plugin's algorithm too, since the user most likely means that one. */
static void unknown_algorithm(collsim_collective collective, const char *typed, problem *why)
{
    const char *owner = collective_name(collective), *own = NULL;
    nearest_name nearest = {.typed = typed};
    char advice[200];

    for (const collsim_algorithm *a = NULL; (a = catalogue_next(collective, a));)
        nearest_offer(&nearest, a->name);
    for (int i = 0; i < added_count; i++) {
        if (spells(typed, strlen(typed), added[i]->name)) {
            fail(why, PROBLEM_INPUT,
                 "%s has no algorithm '%s'; the plugin's .collective makes that a %s", owner, typed,
                 collective_name(added[i]->collective));
            return;
        }
        if (added[i]->collective == collective && (!own || added[i]->name == nearest.best))
            own = added[i]->name;
    }
    if (nearest.best)
        snprintf(advice, sizeof advice, "did you mean %s?", nearest.best);
    else
        snprintf(advice, sizeof advice, "'collsim list %s' names them", owner);
    if (own && own != nearest.best)
        fail(why, PROBLEM_INPUT, "%s has no algorithm '%s', and the plugin's .name is %s; %s",
             owner, typed, own, advice);
    else
        fail(why, PROBLEM_INPUT, "%s has no algorithm '%s'; %s", owner, typed, advice);
}

const collsim_algorithm *catalogue_find(collsim_collective collective, const char *name,
                                        size_t length)
{
    for (int i = 0; i < catalogue_size(); i++) {
        const collsim_algorithm *a = entry(i);
        if (a->collective == collective && spells(name, length, a->name))
            return a;
    }
    return NULL;
}

int parameter_count(const collsim_algorithm *algorithm)
{
    int n = 0;
    while (n < COLLSIM_MAX_PARAMETERS && algorithm->parameters[n].name)
        n++;
    return n;
}

int parameter_index(const collsim_algorithm *algorithm, const char *name, size_t length)
{
    for (int i = 0; i < parameter_count(algorithm); i++)
        if (spells(name, length, algorithm->parameters[i].name))
            return i;
    return -1;
}

choice choice_default(const collsim_algorithm *algorithm)
{
    choice result = {.algorithm = algorithm};
    for (int i = 0; i < COLLSIM_MAX_PARAMETERS; i++)
        result.parameters[i] = algorithm->parameters[i].initial;
    return result;
}

bool choice_equal(const choice *a, const choice *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

int64_t choice_segment(const choice *chosen)
{
    int index = parameter_index(chosen->algorithm, "segment", strlen("segment"));
    return index < 0 ? 0 : chosen->parameters[index];
}

static size_text parameter_to_text(const collsim_algorithm *a, int index, int64_t value)
{
    size_text word;

    if (!a->words[index])
        return a->parameters[index].bytes ? size_to_text(value) : count_to_text(value);
    snprintf(word.text, sizeof word.text, "%s", a->words[index][value]);
    return word;
}

static bool unknown_parameter(const collsim_algorithm *a, const char *name, int length,
                              problem *why)
{
    char known[128] = "none";
    size_t used = 0;

    for (int i = 0; i < parameter_count(a) && used < sizeof known; i++)
        used += snprintf(known + used, sizeof known - used, "%s%s", i ? ", " : "",
                         a->parameters[i].name);
    return fail(why, PROBLEM_INPUT, "%s %s has no parameter '%.*s'; it has %s",
                collective_name(a->collective), a->name, length, name, known);
}

/* For a parameter whose values are words. */
static bool set_word(choice *result, int index, const char *word, size_t length, problem *why)
{
    const collsim_algorithm *a = result->algorithm;
    const collsim_parameter *p = &a->parameters[index];
    char known[128] = "";
    size_t used = 0;

    for (int64_t value = p->min; value <= p->max; value++) {
        if (spells(word, length, a->words[index][value])) {
            result->parameters[index] = value;
            return true;
        }
        if (used < sizeof known)
            used += snprintf(known + used, sizeof known - used, "%s%s", used ? ", " : "",
                             a->words[index][value]);
    }
    return fail(why, PROBLEM_INPUT, "%s %s has no %s '%.*s'; it takes %s",
                collective_name(a->collective), a->name, p->name, (int)length, word, known);
}

/* Reads the "name=value" of `length` characters at `text`. */
static bool set_parameter(choice *result, const char *text, size_t length, problem *why)
{
    const collsim_algorithm *a = result->algorithm;
    size_t name_length = strcspn(text, "=:");
    int index = parameter_index(a, text, name_length);

    if (index < 0)
        return unknown_parameter(a, text, (int)name_length, why);
    if (a->words[index]) {
        size_t start = name_length + (name_length < length);
        return set_word(result, index, text + start, length - start, why);
    }

    const collsim_parameter *p = &a->parameters[index];
    int64_t *value = &result->parameters[index];
    if (name_length == length ||
        !size_parse(text + name_length + 1, length - name_length - 1, value) || *value < p->min ||
        *value > p->max)
        return fail(why, PROBLEM_INPUT, "'%.*s': %s %s takes %s=N, with N from %s to %s",
                    (int)length, text, collective_name(a->collective), a->name, p->name,
                    parameter_to_text(a, index, p->min).text,
                    parameter_to_text(a, index, p->max).text);
    return true;
}

bool choice_parse(collsim_collective collective, const char *text, choice *result, problem *why)
{
    size_t length = strcspn(text, ":");
    const collsim_algorithm *algorithm = catalogue_find(collective, text, length);

    if (!algorithm) {
        char typed[64];
        snprintf(typed, sizeof typed, "%.*s", (int)min64(length, sizeof typed), text);
        unknown_algorithm(collective, typed, why);
        return false;
    }
    *result = choice_default(algorithm);
    for (text += length; *text; text += length) {
        length = strcspn(++text, ":");
        if (!set_parameter(result, text, length, why))
            return false;
    }
    return true;
}

choice_text choice_to_text(const choice *chosen)
{
    choice_text word;
    size_t used = snprintf(word.text, sizeof word.text, "%s", chosen->algorithm->name);

    for (int i = 0; i < parameter_count(chosen->algorithm) && used < sizeof word.text; i++) {
        const collsim_parameter *p = &chosen->algorithm->parameters[i];
        if (chosen->parameters[i] != p->initial)
            used += snprintf(word.text + used, sizeof word.text - used, ":%s=%s", p->name,
                             parameter_to_text(chosen->algorithm, i, chosen->parameters[i]).text);
    }
    return word;
}

const char *need_text(unsigned need)
{
    switch (need) {
    case COLLSIM_NEEDS_POWER_OF_TWO:
        return "a power-of-two number of ranks";
    case COLLSIM_NEEDS_EVEN_RANKS:
        return "an even number of ranks";
    case COLLSIM_NEEDS_TWO_RANKS:
        return "exactly two ranks";
    case COLLSIM_NEEDS_COMMUTATIVE:
        return "a commutative operator";
    case COLLSIM_NEEDS_BUILTIN_OP:
        return "a built-in operator";
    case COLLSIM_NEEDS_COUNT_RANKS:
        return "at least as many elements as ranks";
    case COLLSIM_NEEDS_COUNT_POWER_OF_TWO:
        return "at least as many elements as the largest power of two of ranks";
    case COLLSIM_NEEDS_EQUAL_BLOCKS:
        return "blocks of equal size";
    case COLLSIM_NEEDS_IN_PLACE:
        return "MPI_IN_PLACE";
    case COLLSIM_NEEDS_NOT_IN_PLACE:
        return "separate input and output buffers";
    case COLLSIM_NEEDS_CONSECUTIVE_NODES:
        return "consecutive ranks on each node";
    case COLLSIM_NEEDS_EQUAL_NODES:
        return "the same number of ranks on each node";
    case COLLSIM_NEEDS_INTEGERS:
        return "integers and a built-in operator, since its ranks would round differently";
    default:
        return NULL;
    }
}

static bool meets(const collsim_call *call, unsigned need)
{
    bool listed_input = collective_of(call->collective)->input == SHAPE_LISTED;

    switch (need) {
    case COLLSIM_NEEDS_POWER_OF_TWO:
        return is_power_of_two(call->size);
    case COLLSIM_NEEDS_EVEN_RANKS:
        return call->size % 2 == 0;
    case COLLSIM_NEEDS_TWO_RANKS:
        return call->size == 2;
    case COLLSIM_NEEDS_COMMUTATIVE:
        return call->commutative;
    case COLLSIM_NEEDS_BUILTIN_OP:
        return call->builtin_op;
    case COLLSIM_NEEDS_COUNT_RANKS:
        return call->count >= call->size;
    case COLLSIM_NEEDS_COUNT_POWER_OF_TWO:
        return call->count >= floor_power_of_two(call->size);
    case COLLSIM_NEEDS_EQUAL_BLOCKS:
        return blocks_are_equal(listed_input ? call->input_blocks : call->output_blocks,
                                call->size);
    case COLLSIM_NEEDS_IN_PLACE:
        return call->in_place;
    case COLLSIM_NEEDS_NOT_IN_PLACE:
        return !call->in_place;
    case COLLSIM_NEEDS_CONSECUTIVE_NODES:
        return topology_is_consecutive(call->topology);
    case COLLSIM_NEEDS_EQUAL_NODES:
        return !call->topology ||
               (int64_t)call->topology->nodes * call->topology->fullest == call->size;
    case COLLSIM_NEEDS_INTEGERS:
        return call->integers;
    default:
        return true;
    }
}

static unsigned unmet_need(const collsim_algorithm *algorithm, const collsim_call *call)
{
    for (unsigned rest = algorithm->needs; rest; rest &= rest - 1)
        if (!meets(call, rest & -rest))
            return rest & -rest;
    return 0;
}

/* Replaces a choice by the algorithm that its `same_as` or `choose` names. */
static bool follow_alias(choice *current, const collsim_call *call, problem *why)
{
    const choice from = *current;
    const char *name = from.algorithm->same_as;

    if (!name) {
        collsim_call seen = *call;
        memcpy(seen.parameters, from.parameters, sizeof seen.parameters);
        name = from.algorithm->choose(&seen);
    }

    problem cause;
    if (!choice_parse(call->collective, name, current, &cause))
        return fail(why, PROBLEM_ALGORITHM, "%s leads nowhere: %s", from.algorithm->name,
                    cause.text);
    for (int i = 0; i < parameter_count(from.algorithm); i++) {
        const char *parameter = from.algorithm->parameters[i].name;
        int index = parameter_index(current->algorithm, parameter, strlen(parameter));
        if (index >= 0)
            current->parameters[index] = from.parameters[i];
    }
    return true;
}

static const collsim_algorithm *alias_target(const collsim_algorithm *a)
{
    choice next;
    return a->same_as && choice_parse(a->collective, a->same_as, &next, NULL) ? next.algorithm
                                                                              : NULL;
}

const collsim_algorithm *algorithm_behind(const collsim_algorithm *a)
{
    return alias_target(a) ? algorithm_behind(alias_target(a)) : a;
}

unsigned algorithm_needs(const collsim_algorithm *a)
{
    return a ? a->needs | algorithm_needs(alias_target(a)) : 0;
}

bool choice_needs_integers(const choice *chosen)
{
    return algorithm_needs(chosen->algorithm) & COLLSIM_NEEDS_INTEGERS;
}

bool choice_resolve(const choice *asked, const collsim_call *call, choice *result, problem *why)
{
    const char *name = asked->algorithm->name;
    *result = *asked;

    for (int hops = 0; hops < catalogue_size(); hops++) {
        unsigned need = unmet_need(result->algorithm, call);
        if (need)
            return fail(why, PROBLEM_REFUSED, "%s needs %s", name, need_text(need));
        if (result->algorithm->build && result->algorithm->settle)
            result->algorithm->settle(call, result->parameters);
        if (result->algorithm->build)
            return true;
        if (!follow_alias(result, call, why))
            return false;
    }
    return fail(why, PROBLEM_ALGORITHM, "%s leads back to itself", name);
}
