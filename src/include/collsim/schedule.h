/* Writing a collective algorithm.
 *
 * An algorithm is a function that appends one rank's steps to a schedule. It calls neither MPI nor
 * SimGrid and handles no errors: the first bad step ends the build, and is reported with its rank
 * and number. The same schedule is then proved, counted, timed, or run on a real machine.
 *
 * Messages between two ranks match in the order in which they were started, and both sides must
 * name the same length. All counts and offsets are in elements.
 */
#ifndef COLLSIM_SCHEDULE_H
#define COLLSIM_SCHEDULE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* ---- The call -------------------------------------------------------------------------------- */

typedef enum collsim_collective {
    COLLSIM_BARRIER,
    COLLSIM_BCAST,
    COLLSIM_REDUCE,
    COLLSIM_ALLREDUCE,
    COLLSIM_GATHER,
    COLLSIM_GATHERV,
    COLLSIM_SCATTER,
    COLLSIM_SCATTERV,
    COLLSIM_ALLGATHER,
    COLLSIM_ALLGATHERV,
    COLLSIM_ALLTOALL,
    COLLSIM_ALLTOALLV,
    COLLSIM_REDUCE_SCATTER,
    COLLSIM_SCAN,
    COLLSIM_EXSCAN,
    COLLSIM_COLLECTIVES /* how many there are */
} collsim_collective;

typedef enum collsim_buffer {
    COLLSIM_NOWHERE, /* no buffer: only an empty range may lie here */
    COLLSIM_INPUT,   /* read-only */
    COLLSIM_OUTPUT,
    COLLSIM_SCRATCH
} collsim_buffer;

/* Consecutive elements of one buffer. */
typedef struct collsim_range {
    collsim_buffer buffer;
    int64_t offset, count;
} collsim_range;

/* Ranges like `first`, each `stride` elements after the one before, with `count` elements in all.
 * The last may be shorter. */
typedef struct collsim_strided {
    collsim_range first;
    int64_t stride, count;
} collsim_strided;

/* How a range divides into one block per rank: as listed, or else back to back. */
typedef struct collsim_blocks {
    int64_t each; /* elements in every block, */
    int extra;    /* and one more in this many first blocks */
    const int64_t *counts, *offsets;
} collsim_blocks;

enum {
    COLLSIM_MAX_PARAMETERS = 4,
    COLLSIM_MAX_DIMENSIONS = 8,
    COLLSIM_MAX_RAILS = 16,
    COLLSIM_STREAM_TAGS = 2 * COLLSIM_MAX_RAILS
};

/* How GPUs tell each other that data have arrived. All but the first are NCCL's. */
typedef enum collsim_protocol {
    COLLSIM_PLAIN, /* messages of MPI */
    COLLSIM_LL,
    COLLSIM_LL128,
    COLLSIM_SIMPLE,
    COLLSIM_PROTOCOLS /* how many there are */
} collsim_protocol;

/* A node's GPUs, as NCCL finds them. Zeroed if the ranks run on cores. */
typedef struct collsim_gpus {
    int count;
    int rails;        /* NICs; those of one GPU count as one */
    double rail_rate; /* the nominal bytes per second of each */
    int generation;   /* the major compute capability: 7 for V100, up to 10 for B200 */
    int nvlinks;      /* of one GPU; 0 if it has only PCIe */
    int channels;     /* between nodes, if the site sets them; or 0 */
    int protocols;    /* a bit for each that NCCL may choose, from LL on; 0 for its default */
} collsim_gpus;

/* Where the ranks are. Nodes are numbered in the order of their lowest ranks. */
typedef struct collsim_topology {
    int nodes;
    int fullest;        /* the most ranks on one node */
    const int *node_of; /* [rank] */
    const int *leaders; /* [node]: its lowest rank */
    const int *members; /* all ranks, by node and then by rank; */
    const int *first;   /* [node], [nodes]: where a node's ranks begin in `members` */
    int dimensions;     /* of the torus that the ranks fill, first dimension fastest; or 0 */
    int extent[COLLSIM_MAX_DIMENSIONS];
    collsim_gpus gpus;
    const int *rail_of; /* [rank]; NULL without GPUs */
    int rails_in_use;   /* the most that the ranks of one node have; 0 without GPUs */
} collsim_topology;

/* Some ranks of a call: members[i], or else (first + i * stride) modulo the call's size. */
typedef struct collsim_group {
    int size;
    int rank; /* the calling rank's place in the group */
    int first, stride;
    const int *members;
    bool keeps_root; /* a subcall's root is the call's root, whichever rank is listed there */
} collsim_group;

/* What one rank knows of a collective call; as in MPI, only the root of a gatherv or scatterv
 * knows the blocks. A bcast's buffer is both input and output. In place, one of the two ranges
 * lies inside the other. An element is one byte unless the collective reduces. */
typedef struct collsim_call {
    collsim_collective collective;
    int rank, size, root;
    int64_t count; /* the vector; or this rank's own block, where the collective has blocks */
    int64_t element_size;
    collsim_range input, output;
    collsim_blocks input_blocks, output_blocks;
    bool in_place, commutative, builtin_op;
    bool integers; /* and a built-in operator: any order of combining gives the same bits */
    const collsim_topology *topology;           /* NULL: every rank has a node of its own */
    int64_t parameters[COLLSIM_MAX_PARAMETERS]; /* in the descriptor's order */
    const struct collsim_call *parent;          /* of a subcall, */
    collsim_group group;                        /* and the parent's ranks that make it */
} collsim_call;

/* `count` elements of a range, from `offset`. Using a part that sticks out ends the build. */
collsim_range collsim_part(collsim_range range, int64_t offset, int64_t count);

/* Divides `count` elements into `parts` blocks that differ by one element at most. */
collsim_blocks collsim_split(int64_t count, int parts);

/* Block `index` of a range. */
collsim_range collsim_block(collsim_range range, collsim_blocks blocks, int index);

/* Blocks `first` to `first + n - 1`, which must be unlisted or lie back to back, as one range. */
collsim_range collsim_span(collsim_range range, collsim_blocks blocks, int first, int n);

/* The block of the input meant for `rank`, and the block of the output that comes from it. */
collsim_range collsim_input_block(const collsim_call *call, int rank);
collsim_range collsim_output_block(const collsim_call *call, int rank);

/* `rank` modulo the call's size, never negative. */
int collsim_wrap(const collsim_call *call, int64_t rank);

/* Where a rank is: its node; its nearest NIC, numbered through all the call's nodes; and that NIC's
 * rail, which is its number in the node. A node without GPUs counts as having one NIC. */
int collsim_node(const collsim_call *call, int rank);
int collsim_nic(const collsim_call *call, int rank);
int collsim_rail(const collsim_call *call, int rank);

/* ---- Steps ----------------------------------------------------------------------------------- */

typedef struct collsim_schedule collsim_schedule;

/* A send or receive that has been started. Its range is not to be touched until it is waited for,
 * except that what is being sent may be read. A zeroed one is already complete. */
typedef struct collsim_transfer {
    int epoch, slot, slots;
} collsim_transfer;

/* Start a transfer. */
collsim_transfer collsim_isend(collsim_schedule *s, int peer, collsim_range data);
collsim_transfer collsim_irecv(collsim_schedule *s, int peer, collsim_range data);

/* Start one message made of several ranges. Unless they adjoin, this rank pays for copying them. */
collsim_transfer collsim_isend_list(collsim_schedule *s, int peer, const collsim_range *list,
                                    int n);
collsim_transfer collsim_irecv_list(collsim_schedule *s, int peer, const collsim_range *list,
                                    int n);

/* The same for evenly spaced ranges, which take no longer to time however many they are. */
collsim_transfer collsim_isend_strided(collsim_schedule *s, int peer, collsim_strided data);
collsim_transfer collsim_irecv_strided(collsim_schedule *s, int peer, collsim_strided data);

/* Transfer and wait, as MPI_Send, MPI_Recv and MPI_Sendrecv do. */
void collsim_send(collsim_schedule *s, int peer, collsim_range data);
void collsim_recv(collsim_schedule *s, int peer, collsim_range data);
void collsim_exchange(collsim_schedule *s, int to, collsim_range out, int from, collsim_range in);

/* Wait for one transfer; for all; or until at most `keep` are open, whichever finish first, after
 * which no particular one is known to be complete. A schedule ends by waiting for all. */
void collsim_wait(collsim_schedule *s, collsim_transfer transfer);
void collsim_wait_all(collsim_schedule *s);
void collsim_wait_any(collsim_schedule *s, int keep);

/* Copies between ranges of one length, which may overlap. A copy onto itself costs nothing. */
void collsim_copy(collsim_schedule *s, collsim_range from, collsim_range to);

/* Copies each range of `from` to the same of `to`, first to last. They differ only in place. */
void collsim_copy_strided(collsim_schedule *s, collsim_strided from, collsim_strided to);

/* right = left op right. Where order matters, `left` holds the lower ranks' contributions. */
void collsim_combine(collsim_schedule *s, collsim_range left, collsim_range right);

/* `count` elements of fresh scratch memory. */
collsim_range collsim_scratch(collsim_schedule *s, int64_t count);

/* Zeroed memory for the algorithm's own tables, which lives as long as the schedule. */
void *collsim_allocate(collsim_schedule *s, size_t n, size_t size);

/* ---- Streams --------------------------------------------------------------------------------- */

/* A stream is a sequence of steps that goes on while the rank's other streams wait, as the channels
 * of a GPU's kernel do. It waits only for its own transfers, and touches no memory that another
 * stream writes. Its messages match those of the peer's streams with the same tag. */
typedef struct collsim_stream {
    int tag;                   /* below COLLSIM_STREAM_TAGS */
    collsim_protocol protocol; /* by which a platform with GPUs prices its messages, */
    int channels;              /* as so many of NCCL's channels that work in step */
} collsim_stream;

/* Makes the next steps a new stream. Up to 64 streams start together, once all earlier transfers
 * are complete. If one rank of a call has streams, all must. Only the first stage can have them,
 * and a barrier cannot. */
void collsim_fork(collsim_schedule *s, collsim_stream stream);

/* Waits for all streams, as the end of an algorithm does. */
void collsim_join(collsim_schedule *s);

/* ---- Loops ----------------------------------------------------------------------------------- */

/* A long loop whose rounds cost about the same, or change gradually. An algorithm that declares one
 * can be timed on many ranks, from schedules that have only a sample of its rounds:
 *
 *     COLLSIM_FOR (distance, s, 1, call->size)
 *         collsim_exchange(s, ...);
 *
 * Ranks that exchange messages in a loop must declare it alike, and a message must be sent and
 * received in the same round. The first and the last round are always built. Whenever a schedule is
 * proved or run, it has them all. */
typedef struct collsim_loop {
    int64_t rounds; /* to be built */

    /* Private. */
    int64_t first, end, head, offset, stride;
} collsim_loop;

/* The rounds from `first` up to, but not including, `end`. If they are the equal segments of a
 * pipeline, `warm_up` is how many fill it; otherwise it is 0. */
collsim_loop collsim_loop_over(collsim_schedule *s, int64_t first, int64_t end, int64_t warm_up);

/* A loop whose rounds are waited for `batch` at a time, counted among those that are built. */
collsim_loop collsim_loop_in_batches(collsim_schedule *s, int64_t first, int64_t end,
                                     int64_t batch);

/* A loop over the call's ranks, in which all address the same one in a round. */
collsim_loop collsim_loop_over_ranks(collsim_schedule *s, const collsim_call *call);

/* The `index`th of the rounds that are built; `end` for any later index. */
int64_t collsim_round(const collsim_loop *loop, int64_t index);

/* NOLINTBEGIN(bugprone-macro-parentheses): `round` is declared */
#define COLLSIM_FOR(round, s, from, to)                                                            \
    for (collsim_loop round##_loop = collsim_loop_over((s), (from), (to), 0); round##_loop.stride; \
         round##_loop.stride = 0)                                                                  \
        for (int round##_index = 0, round;                                                         \
             (round = (int)collsim_round(&round##_loop, round##_index)) < round##_loop.end;        \
             round##_index++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* ---- Composition ----------------------------------------------------------------------------- */

/* All ranks of a call. */
collsim_group collsim_everyone(const collsim_call *call);

/* A call among some ranks of `call`, rooted at the first of them. Its count follows from the
 * ranges; a reduce_scatter or a v-form gets the blocks of collsim_split. Change the root, or the
 * blocks and the count, to suit. */
collsim_call collsim_subcall(const collsim_call *call, collsim_collective collective,
                             collsim_group group, collsim_range input, collsim_range output);

/* Appends the steps of the algorithm named by a printf format, such as "chain:fanout=%d", for the
 * call being built or a subcall of it; then waits for all. */
void collsim_include(collsim_schedule *s, const collsim_call *call, const char *algorithm, ...)
    __attribute__((format(printf, 3, 4)));

/* ---- Stages ---------------------------------------------------------------------------------- */

/* Start a transfer of `n` integers, in memory from collsim_allocate, that tell another rank what
 * it needs to know to go on. */
collsim_transfer collsim_isend_sizes(collsim_schedule *s, int peer, const int64_t *sizes, int n);
collsim_transfer collsim_irecv_sizes(collsim_schedule *s, int peer, int64_t *sizes, int n);

typedef void collsim_stage(collsim_schedule *s, const collsim_call *call, void *state);

/* Ends this stage. Once all its transfers are complete, `next` appends further steps. An algorithm
 * with stages can only be the last thing that another includes. */
void collsim_then(collsim_schedule *s, collsim_stage *next, void *state);

/* ---- The descriptor -------------------------------------------------------------------------- */

typedef struct collsim_parameter {
    const char *name, *summary;
    int64_t initial, min, max;
    bool bytes; /* written as a size: 8KiB */
} collsim_parameter;

/* What an algorithm needs of a call. */
enum {
    COLLSIM_NEEDS_POWER_OF_TWO = 1 << 0,
    COLLSIM_NEEDS_EVEN_RANKS = 1 << 1,
    COLLSIM_NEEDS_TWO_RANKS = 1 << 2,
    COLLSIM_NEEDS_COMMUTATIVE = 1 << 3,
    COLLSIM_NEEDS_BUILTIN_OP = 1 << 4,
    COLLSIM_NEEDS_COUNT_RANKS = 1 << 5,        /* an element for each rank */
    COLLSIM_NEEDS_COUNT_POWER_OF_TWO = 1 << 6, /* ... of the largest power of two of them */
    COLLSIM_NEEDS_EQUAL_BLOCKS = 1 << 7,
    COLLSIM_NEEDS_IN_PLACE = 1 << 8,
    COLLSIM_NEEDS_NOT_IN_PLACE = 1 << 9,
    COLLSIM_NEEDS_CONSECUTIVE_NODES = 1 << 10, /* each node's ranks are consecutive */
    COLLSIM_NEEDS_EQUAL_NODES = 1 << 11,       /* as many ranks on each node */
    COLLSIM_NEEDS_INTEGERS = 1 << 12 /* an allreduce whose ranks combine in different orders */
};

/* The cost of a call with equal blocks, as formulas: without contention a call takes about
 * rounds * alpha + bytes * beta + reduced * gamma. A round is a step of dependency depth.
 *
 * Formulas have + - * / ^, products without a sign as in "2(p-1)n/p", and ceil, floor, min, max,
 * log2 and log(base, x). They may use the algorithm's parameters and:
 *   p   ranks                      n   bytes in the vector or block
 *   lg  ceil(log2 p)               q   the largest power of two up to p
 *   m   nodes                      c   ranks on the fullest node
 *   s   pieces that the parameter `segment` cuts n into
 *   r   rails in use between nodes, or 1
 *
 * In counting rounds, local work is free and no send is buffered: a message takes one round from
 * when both its ends have been started. A message of sizes counts as a message, but has no bytes.
 *
 * Formulas must be exact for 4, 16 and 64 ranks (or for 2, if no more are allowed) with root 0,
 * default parameters, an n that p and the segment divide and, if they use m or c, 4 ranks on each
 * node. For other ranks and parameters `busiest` must never exceed the count, since it serves as a
 * lower bound, and the others must be within a factor of 2, give or take one round or message.
 * The bound also holds in place and on nodes of other sizes, but only for root 0 on a fullest node.
 */
typedef struct collsim_cost {
    const char *rounds;
    const char *messages; /* of all ranks together */
    const char *bytes;    /* the most that one rank sends or receives, summed over the rounds */
    const char *reduced;  /* the most that one rank reduces, summed over the rounds; NULL: 0 */
    const char *busiest;  /* the most that one rank sends or receives in all; NULL: as `bytes` */
} collsim_cost;

/* Exactly one of `build`, `same_as` and `choose` is set. The last two name another algorithm of the
 * collective, whose cost and restrictions then apply, and which gets the parameters of the same
 * name. */
typedef struct collsim_algorithm {
    collsim_collective collective;
    const char *name; /* openmpi/NAME and mpich/NAME are what those libraries call NAME */
    const char *summary;
    const char *source; /* in the literature */
    collsim_parameter parameters[COLLSIM_MAX_PARAMETERS];
    /* For a parameter whose values are words: those from 0 up to its `max`. */
    const char *const *words[COLLSIM_MAX_PARAMETERS];
    unsigned needs;
    bool for_gpus; /* on other platforms it is timed only if it is asked for by name */
    /* Set if the algorithm handles a reduction or all-to-all whose output overlaps its input. If
     * not, it is given a copy of the input. Other collectives need no such care. */
    bool in_place;
    collsim_cost cost;

    void (*build)(collsim_schedule *s, const collsim_call *call);
    const char *same_as;
    const char *(*choose)(const collsim_call *call); /* every rank must choose alike */

    /* Optional, and not for plugins: sets the parameters that the user has left open. */
    void (*settle)(const collsim_call *call, int64_t *parameters);
} collsim_algorithm;

/* Defines an algorithm and enters it in the catalogue:
 *     COLLSIM_ALGORITHM(allgather_ring) = {.collective = COLLSIM_ALLGATHER, .name = "ring", ...};
 */
#define COLLSIM_ALGORITHM(id)                                                                      \
    static const collsim_algorithm id;                                                             \
    static const collsim_algorithm *const id##_entry                                               \
        __attribute__((used, section("collsim_algorithms"))) = &(id);                              \
    static const collsim_algorithm id

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
