/* The catalogue of algorithms, and which of them serves a call. */
#ifndef SCHEDULE_CATALOGUE_H
#define SCHEDULE_CATALOGUE_H

#include "base/problem.h"
#include "base/words.h"
#include "collsim/schedule.h"

/* Iterates over a collective's algorithms by name, with the libraries' own last. Start with
 * NULL; returns NULL after the last. */
const collsim_algorithm *catalogue_next(collsim_collective collective,
                                        const collsim_algorithm *previous);

/* The algorithm that the `length` characters at `name` spell, or NULL. */
const collsim_algorithm *catalogue_find(collsim_collective collective, const char *name,
                                        size_t length);

enum {
    CATALOGUE_MAX_ADDED = 256
};

/* Adds an algorithm for the rest of the process, hiding any of the same name. Not thread-safe. */
bool catalogue_add(const collsim_algorithm *algorithm, problem *why);
bool catalogue_was_added(const collsim_algorithm *algorithm);

/* An algorithm with values for its parameters. */
typedef struct {
    const collsim_algorithm *algorithm;
    int64_t parameters[COLLSIM_MAX_PARAMETERS];
} choice;

int parameter_count(const collsim_algorithm *algorithm);

/* The index of the parameter with this name, or -1. */
int parameter_index(const collsim_algorithm *algorithm, const char *name, size_t length);

choice choice_default(const collsim_algorithm *algorithm);

bool choice_equal(const choice *a, const choice *b);

/* The bytes in a choice's segments; 0 if it has none. */
int64_t choice_segment(const choice *chosen);

/* Reads "chain:fanout=2:segment=8KiB". */
bool choice_parse(collsim_collective collective, const char *text, choice *result, problem *why);

/* A choice as canonical text: its name, and the parameters that differ from their defaults. */
typedef struct {
    char text[200];
} choice_text;

choice_text choice_to_text(const choice *chosen);

/* Follows `same_as` and `choose` to the algorithm that builds the call's schedule. Fails with
 * PROBLEM_REFUSED, naming the restriction, if that one or one on the way cannot serve the call. */
bool choice_resolve(const choice *asked, const collsim_call *call, choice *result, problem *why);

/* The algorithm at the end of the `same_as` chain; and the union of `needs` along that chain. */
const collsim_algorithm *algorithm_behind(const collsim_algorithm *a);
unsigned algorithm_needs(const collsim_algorithm *a);

/* Such a choice is timed on integers where it is asked for by name, and is otherwise refused. */
bool choice_needs_integers(const choice *chosen);

/* A COLLSIM_NEEDS_ flag in words: "a commutative operator". NULL for a bit that is no flag. */
const char *need_text(unsigned need);

#endif
