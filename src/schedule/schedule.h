/* A schedule's steps, for the executor, the verifier and the simulator. */
#ifndef SCHEDULE_SCHEDULE_H
#define SCHEDULE_SCHEDULE_H

#include "collsim/schedule.h"
#include "schedule/catalogue.h"

#include <setjmp.h>

typedef enum {
    STEP_SEND,
    STEP_RECV,
    STEP_WAIT,
    STEP_COPY,
    STEP_COMBINE
} step_kind;

/* What a message carries. */
typedef enum {
    PAYLOAD_RANGE, /* one range */
    PAYLOAD_LIST,  /* `items` ranges at `list` */
    PAYLOAD_SPAN,  /* for timing: `items` ranges, or copies; *list spans those in scratch */
    PAYLOAD_SIZES  /* `items` integers at `sizes`, which even a simulation must deliver */
} payload_kind;

/* The longest message: MPI counts in int, and SMPI mistimes 2 GiB. The builder splits longer
 * transfers. */
#define MAX_MESSAGE_BYTES (INT64_C(2047) << 20)

/* Large simulations hold millions of these, hence the unions.
 *
 * Each open transfer has a slot below the schedule's `slots`, by which a backend finds its request.
 * A slot is used again only after a wait that left it complete. */
typedef struct {
    uint8_t kind;        /* step_kind */
    uint8_t stream;      /* an index into the schedule's streams; 0 outside them */
    uint8_t payload : 4; /* payload_kind */
    bool blocking : 1;   /* a send that the next step waits for, as in MPI_Send */
    uint8_t : 0;
    uint8_t source : 4; /* collsim_buffer: read by a send, a copy, or a combine as its left */
    uint8_t target : 4; /* written by a receive, a copy or a combine */
    int slot;           /* of a transfer; a wait's first */
    union {
        struct { /* transfers */
            int peer, items;
        };
        struct { /* a wait lasts until at most `keep` of its `slots` are open */
            int slots, keep;
        };
        int64_t source_offset; /* copy and combine */
    };
    union {
        int64_t offset; /* of a transfer's range, or of the target */
        const collsim_range *list;
        int64_t *sizes;
    };
    int64_t count; /* elements; 0 for sizes */
} step;

/* The steps of one stream. Those that run together follow each other, and have different slots. */
typedef struct {
    collsim_stream kind;
    int first, end;
    int leader; /* the first of the streams that it runs with */
    int next;   /* the executor's place in it */
} stream_steps;

/* Which rounds of its declared loops a schedule has: the first, those of the warm-up, the last, and
 * a sample of the middle. */
typedef struct {
    int64_t stride;          /* of the sample; 0 for an empty one */
    int64_t shortest_middle; /* a loop with less is built whole */
    int64_t min_warm_up, max_warm_up;

    /* What the builds have found. */
    bool over_ranks;
    int64_t longest_middle, longest_warm_up, longest_batch;
    double middle, taken; /* rounds in all, of the loops that were sampled */
} loop_sample;

struct collsim_schedule {
    step *steps;
    int length;
    int slots;
    collsim_call call;         /* its arrays and topology stay the caller's */
    choice ran;                /* the algorithm that built it */
    int64_t scratch;           /* elements */
    int64_t largest_scratch;   /* the elements in the largest collsim_scratch call */
    collsim_stage *next_stage; /* NULL once the schedule is whole */
    bool pipelined;            /* it has a loop over segments */
    bool sampled;              /* it lacks some rounds of a loop */
    stream_steps *streams;     /* from index 1; or NULL */
    int last_stream;
    int folded; /* the rails that its streams stand for (folding.h); or 0 */

    /* Private to the builder. */
    bool for_timing, may_fold;
    loop_sample *sample;
    int capacity, epoch, first_slot, next_slot, depth;
    int forked; /* the stream that is being built, or 0 */
    const collsim_call *current;
    const collsim_call *stage_call; /* NULL for the first stage */
    void *stage_state;
    struct allocation *allocations;
    problem *why;
    jmp_buf *escape;
};

/* Builds one rank's schedule, or its first stage. NULL if the algorithm refuses the call or is
 * faulty, or memory runs out. */
collsim_schedule *schedule_build(const choice *asked, const collsim_call *call, problem *why);

/* The same, but good only for timing: many ranges in one message become a span, and so do many
 * equal copies in a row. Unless `sample` is NULL, it has only a sample of each declared loop. */
collsim_schedule *schedule_build_for_timing(const choice *asked, const collsim_call *call,
                                            loop_sample *sample, bool may_fold, problem *why);

/* Appends the next stage, once all the steps so far have been carried out. */
bool schedule_extend(collsim_schedule *s, problem *why);

/* An optional hook: called with the schedule before a stage is built, and with NULL after. */
extern void (*schedule_stage_hook)(const collsim_schedule *s);

void schedule_free(collsim_schedule *s);

/* The range that a PAYLOAD_RANGE send, a copy or a combine reads. */
static inline collsim_range step_source(const step *t)
{
    return (collsim_range){(collsim_buffer)t->source,
                           t->kind == STEP_SEND ? t->offset : t->source_offset, t->count};
}

/* The range that a PAYLOAD_RANGE receive, a copy or a combine writes. */
static inline collsim_range step_target(const step *t)
{
    return (collsim_range){(collsim_buffer)t->target, t->offset, t->count};
}

/* Zeroed outside streams. */
static inline collsim_stream step_stream(const collsim_schedule *s, const step *t)
{
    return t->stream ? s->streams[t->stream].kind : (collsim_stream){0};
}

/* Among the streams that run together, each has a place and a bit of its own. */
static inline int stream_place(const collsim_schedule *s, int stream)
{
    return stream - s->streams[stream].leader;
}

static inline uint64_t stream_bit(const collsim_schedule *s, int stream)
{
    return UINT64_C(1) << stream_place(s, stream);
}

/* The bytes that a step other than a wait moves or reduces. */
static inline int64_t step_bytes(const collsim_schedule *s, const step *t)
{
    return t->payload == PAYLOAD_SIZES ? t->items * (int64_t)sizeof(int64_t)
                                       : t->count * s->call.element_size;
}

#endif
