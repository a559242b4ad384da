/* One collective call on real data, compared with the result of a serial computation.
 *
 * The data are pairs (a, b) of unsigned numbers. Reductions add them, or else compose them as the
 * maps x -> ax + b, which does not commute.
 */
#ifndef TESTS_RUNTIME_EXERCISE_H
#define TESTS_RUNTIME_EXERCISE_H

#include "harness.h"

#include <collsim/schedule.h>

/* How pairs lie in memory, counted in unsigned numbers. */
typedef struct {
    const char *name;
    MPI_Datatype type;
    int items; /* of the type in a pair */
    int stride, at[2];
} layout;

enum {
    LAYOUT_PLAIN,
    LAYOUT_CONTIGUOUS,
    LAYOUTS = 7,
    MAX_RANKS = 32
};

void layouts_create(layout all[LAYOUTS]);
void layouts_free(layout all[LAYOUTS]);

typedef enum {
    BLOCKING,
    NONBLOCKING,
    PERSISTENT,
    FORMS
} form;

typedef struct {
    unsigned *memory, *expected;
    size_t length;
    void *address;                            /* as passed */
    int counts[MAX_RANKS], places[MAX_RANKS]; /* in items */
} test_buffer;

typedef struct {
    collsim_collective collective;
    MPI_Comm comm;
    int root, count;
    bool in_place;
    bool composes; /* needs a derived type, and the same layout for all calls in flight */
    bool equal;    /* a reduce_scatter is a reduce_scatter_block */
    const layout *in_layout, *out_layout;

    int rank, size, salt;
    MPI_Op op;
    test_buffer in, out;
    collsim_request request;
} exercise;

/* Sets up the buffers for the first group of fields. */
void exercise_prepare(exercise *x);

/* Fills the buffers with new data, and works out what they should hold afterwards. */
void exercise_refill(exercise *x);

int exercise_call(exercise *x, form how);
void exercise_verify(const exercise *x);
void exercise_clear(exercise *x);

/* All of these; a persistent call runs twice. Returns false if the algorithm refuses the call. */
bool exercise_run(exercise x, form how, const char *algorithm);

#endif
