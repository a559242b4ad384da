/* A schedule's life: building it from algorithms, stage by stage, and freeing it. */
#include "schedule/schedule.h"

#include "base/arith.h"
#include "schedule/builder.h"
#include "schedule/call.h"
#include "schedule/collective.h"
#include "schedule/scratch.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_INCLUDE_DEPTH = 64
};

struct allocation {
    struct allocation *next;
    alignas(max_align_t) char bytes[];
};

void (*schedule_stage_hook)(const collsim_schedule *s);

void schedule_abandon(collsim_schedule *s, problem_kind kind, const char *format, ...)
{
    char cause[sizeof s->why->text];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    fail(s->why, kind, "rank %d, step %d: %s", s->call.rank, s->length, cause);
    longjmp(*s->escape, 1);
}

void *collsim_allocate(collsim_schedule *s, size_t n, size_t size)
{
    struct allocation *block = NULL;
    size_t bytes;

    if (!__builtin_mul_overflow(n, size, &bytes) && bytes < PTRDIFF_MAX)
        block = calloc(1, sizeof *block + bytes);
    if (!block)
        schedule_abandon(s, PROBLEM_MEMORY, "out of memory");
    block->next = s->allocations;
    s->allocations = block;
    return block->bytes;
}

static bool overwrites_its_input(const collsim_call *call)
{
    const collective_info *info = collective_of(call->collective);
    bool all_to_all = info->input == info->output && info->input != SHAPE_SINGLE;

    return call->in_place && (info->reduces || all_to_all);
}

/* Moves the input to scratch memory: block by block, since gaps between blocks are not ours. */
static void copy_input_to_scratch(collsim_schedule *s, collsim_call *call)
{
    collsim_range copy = collsim_scratch(s, call->input.count);

    if (call->collective == COLLSIM_ALLTOALLV) {
        for (int rank = 0; rank < call->size; rank++)
            collsim_copy(s, collsim_input_block(call, rank),
                         collsim_block(copy, call->input_blocks, rank));
    } else {
        collsim_copy(s, call->input, copy);
    }
    call->input = copy;
    call->in_place = false;
}

static void append_algorithm(collsim_schedule *s, const choice *chosen, const collsim_call *call)
{
    const collsim_call *outer = s->current;
    collsim_call own = *call;
    int stream = s->forked;

    if (++s->depth > MAX_INCLUDE_DEPTH)
        schedule_abandon(s, PROBLEM_ALGORITHM, "algorithms include each other without end");
    memcpy(own.parameters, chosen->parameters, sizeof own.parameters);
    if (!chosen->algorithm->in_place && overwrites_its_input(&own))
        copy_input_to_scratch(s, &own);
    s->current = &own;
    chosen->algorithm->build(s, &own);
    if (stream && s->forked != stream)
        schedule_abandon(s, PROBLEM_ALGORITHM, "a stream includes %s, which has streams itself",
                         chosen->algorithm->name);
    (stream ? collsim_wait_all : collsim_join)(s);
    s->current = outer;
    s->depth--;
}

void collsim_include(collsim_schedule *s, const collsim_call *call, const char *algorithm, ...)
{
    choice_text name;
    va_list arguments;

    va_start(arguments, algorithm);
    vsnprintf(name.text, sizeof name.text, algorithm, arguments);
    va_end(arguments);

    if (call->rank < 0 || call->rank >= call->size || call->root < 0 || call->root >= call->size)
        schedule_abandon(s, PROBLEM_ALGORITHM, "includes %s as rank %d of %d, with root %d",
                         name.text, call->rank, call->size, call->root);

    choice asked, chosen;
    problem cause;
    if (!choice_parse(call->collective, name.text, &asked, &cause) ||
        !choice_resolve(&asked, call, &chosen, &cause))
        schedule_abandon(s, PROBLEM_ALGORITHM, "cannot include: %s", cause.text);
    append_algorithm(s, &chosen, call);
}

int64_t schedule_scratch_mark(const collsim_schedule *s)
{
    return s->scratch;
}

void schedule_include_reusing(collsim_schedule *s, int64_t mark, const collsim_call *call,
                              const char *algorithm)
{
    int64_t most = s->scratch;

    s->scratch = mark;
    collsim_include(s, call, "%s", algorithm);
    s->scratch = max64(most, s->scratch);
}

void collsim_then(collsim_schedule *s, collsim_stage *next, void *state)
{
    if (s->current->parent)
        schedule_abandon(s, PROBLEM_ALGORITHM, "a subcall cannot have stages");
    collsim_join(s);
    s->stage_call =
        memcpy(collsim_allocate(s, 1, sizeof *s->current), s->current, sizeof *s->current);
    s->next_stage = next;
    s->stage_state = state;
}

static void free_allocations(struct allocation **from)
{
    for (struct allocation *next; *from; *from = next) {
        next = (*from)->next;
        free(*from);
    }
}

/* A simulation holds every rank's schedule at once, so the algorithm's tables go. */
static void condense(collsim_schedule *s)
{
    const struct allocation *tables = s->allocations;
    struct allocation **link = &s->allocations;

    if (!schedule_condense(s))
        return;
    while (*link != tables)
        link = &(*link)->next;
    free_allocations(link);
}

/* An empty call returns at once, as in the libraries. An empty subcall may be a signal, and runs.
 */
static void first_stage(collsim_schedule *s, const collsim_call *call, void *unused)
{
    (void)unused;
    if (!call_is_empty(call))
        append_algorithm(s, &s->ran, call);
    if (s->for_timing && !s->streams)
        condense(s);
}

bool schedule_extend(collsim_schedule *s, problem *why)
{
    collsim_stage *stage = s->next_stage;
    collsim_call call = s->stage_call ? *s->stage_call : s->call;
    jmp_buf escape;
    volatile bool built = false;

    s->next_stage = NULL;
    s->current = &call;
    s->why = why;
    s->escape = &escape;
    if (schedule_stage_hook)
        schedule_stage_hook(s);
    if (!setjmp(escape)) {
        stage(s, &call, s->stage_state);
        collsim_wait_all(s);
        built = true;
    }
    if (schedule_stage_hook)
        schedule_stage_hook(NULL);
    s->current = NULL;
    s->escape = NULL;
    return built;
}

static collsim_schedule *build(const choice *asked, const collsim_call *call, bool for_timing,
                               loop_sample *sample, bool may_fold, problem *why)
{
    choice chosen;
    if (!choice_resolve(asked, call, &chosen, why))
        return NULL;

    collsim_schedule *s = malloc(sizeof *s);
    if (!s) {
        fail(why, PROBLEM_MEMORY, "out of memory");
        return NULL;
    }
    *s = (collsim_schedule){.call = *call,
                            .ran = chosen,
                            .next_stage = first_stage,
                            .for_timing = for_timing,
                            .may_fold = may_fold,
                            .sample = sample,
                            .epoch = 1};
    if (!schedule_extend(s, why)) {
        schedule_free(s);
        return NULL;
    }
    s->sample = NULL;

    /* Gives back the room left for growth. */
    step *trimmed = s->length ? realloc(s->steps, s->length * sizeof *trimmed) : NULL;
    if (trimmed) {
        s->steps = trimmed;
        s->capacity = s->length;
    }
    return s;
}

collsim_schedule *schedule_build(const choice *asked, const collsim_call *call, problem *why)
{
    return build(asked, call, false, NULL, false, why);
}

collsim_schedule *schedule_build_for_timing(const choice *asked, const collsim_call *call,
                                            loop_sample *sample, bool may_fold, problem *why)
{
    return build(asked, call, true, sample, may_fold, why);
}

void schedule_free(collsim_schedule *s)
{
    if (!s)
        return;
    free_allocations(&s->allocations);
    free(s->streams);
    free(s->steps);
    free(s);
}
