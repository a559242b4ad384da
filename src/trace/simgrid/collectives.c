/* The collectives of SimGrid's traces. All run on the world, with an operator that commutes. */
#include "trace/simgrid/reader.h"

#include "schedule/collective.h"
#include "trace/numbers.h"

#include <inttypes.h>

static bool read_root(simgrid_reader *r, int index, trace_collective *call)
{
    return index >= r->arguments || read_rank(r, index, "root", &call->root);
}

static bool read_bytes(simgrid_reader *r, int index, datatype type, int64_t *bytes)
{
    return read_count(r, index, bytes) && count_bytes(r, type, false, bytes);
}

/* The types of what is sent and of what is received; one alone stands for both. */
static bool read_types(simgrid_reader *r, int index, datatype types[2])
{
    return read_type(r, index, &types[0]) &&
           read_type(r, index + (index + 1 < r->arguments), &types[1]);
}

static bool read_list(simgrid_reader *r, int index, datatype type, const trace_collective *call,
                      int64_t *list)
{
    for (int i = 0; i < r->dialect.ranks; i++)
        if (!read_count(r, index + i, &list[i]) ||
            !count_bytes(r, type, call->collective == COLLSIM_ALLTOALLV, &list[i]))
            return false;
    return true;
}

/* As expect_arguments, for a line with a count for each rank. */
static bool expect_lists(simgrid_reader *r, int min, int max, const char *usage)
{
    if (r->arguments >= min || r->in->unended)
        return expect_arguments(r, min, max, usage);
    return lines_fail(r->in,
                      "too few fields for 'RANK %s %s' with a count for each of %d ranks; %s",
                      r->in->field[1], usage, r->dialect.ranks, r->trace->mismatch_hint);
}

static bool set_element(simgrid_reader *r, datatype type, int64_t bytes, trace_collective *call)
{
    call->element_size = MAX(type.size, 1);
    return bytes % call->element_size == 0 ||
           lines_fail(r->in,
                      "%" PRId64 " bytes are not whole elements of %d bytes; try --counts "
                      "elements",
                      bytes, type.size);
}

static bool read_bcast(simgrid_reader *r, trace_collective *call)
{
    datatype type;

    return expect_arguments(r, 1, 3, "COUNT [ROOT [TYPE]]") && read_root(r, 1, call) &&
           read_type(r, 2, &type) && read_bytes(r, 0, type, &call->bytes);
}

static bool read_reduction(simgrid_reader *r, trace_collective *call, double *flops)
{
    bool rooted = collective_of(call->collective)->rooted;
    datatype type;

    return expect_arguments(r, 2, 3 + rooted,
                            rooted ? "COUNT FLOPS [ROOT [TYPE]]" : "COUNT FLOPS [TYPE]") &&
           read_amount(r, 1, "flops", flops) && (!rooted || read_root(r, 2, call)) &&
           read_type(r, 2 + rooted, &type) && read_bytes(r, 0, type, &call->bytes) &&
           set_element(r, type, call->bytes, call);
}

/* SimGrid leaves out a receive count of zero, but always writes both types. Such a line is one
 * field short, and its other fields fit a count of zero. */
static bool lacks_receive_count(const simgrid_reader *r, collsim_collective collective)
{
    bool rooted = collective_of(collective)->rooted, sends_nothing = !strcmp(r->argument[0], "0");
    int root;

    if (r->dialect.old || r->arguments != 3 + rooted)
        return false;
    if (!rooted)
        return sends_nothing;
    return parse_int(r->argument[1], 0, r->dialect.ranks - 1, &root) &&
           (sends_nothing || (root == r->rank) == (collective == COLLSIM_SCATTER));
}

/* A line gives a rank's own block twice: as sent and as received. SimGrid writes 0 for `own` if the
 * call is in place. The size of a derived type is unknown, so the other size is preferred. */
static bool reconcile_block(simgrid_reader *r, int64_t own, int64_t listed, const bool derived[2],
                            trace_collective *call)
{
    call->in_place = own == 0 && listed > 0;
    call->bytes = derived[1] && !derived[0] && own > 0 ? own : listed;
    if (derived[0] != derived[1] && !(call->in_place && derived[1])) {
        r->unsized = false;
        return true;
    }
    if (own != listed && !call->in_place && derived[0])
        return !r->dialect.derived_size ||
               lines_fail(r->in, "this call has derived datatypes of two sizes, and --derived-size "
                                 "gives one; use 'collsim record', which keeps each");
    return own == listed || call->in_place ||
           lines_fail(r->in,
                      "rank %d's own block is both %" PRId64 " and %" PRId64 " bytes; the "
                      "send and receive counts must describe the same size",
                      r->rank, own, listed);
}

static bool read_equal_blocks(simgrid_reader *r, trace_collective *call)
{
    bool rooted = collective_of(call->collective)->rooted;
    int own = call->collective == COLLSIM_SCATTER; /* the side that is a single block */
    int64_t bytes[2] = {0};
    datatype types[2];

    if (!expect_arguments(r, 2, 4 + rooted,
                          rooted ? "COUNT COUNT [ROOT [TYPE TYPE]]" : "COUNT COUNT [TYPE TYPE]"))
        return false;

    int counts = lacks_receive_count(r, call->collective) ? 1 : 2;
    if ((rooted && !read_root(r, counts, call)) || !read_types(r, counts + rooted, types))
        return false;

    bool both = !rooted || call->root == r->rank;
    r->copies = r->dialect.ranks;
    for (int side = 0; side < counts; side++)
        if ((both || side == own) && !read_bytes(r, side, types[side], &bytes[side]))
            return false;
    call->bytes = bytes[own];
    return !both ||
           reconcile_block(r, bytes[own], bytes[!own],
                           (bool[]){is_derived(r, types[own]), is_derived(r, types[!own])}, call);
}

/* A gatherv, scatterv or allgatherv: a count and a list, in the order send, receive. */
static bool read_listed_blocks(simgrid_reader *r, int type_index, trace_collective *call)
{
    int own = call->collective == COLLSIM_SCATTERV;
    datatype types[2];
    int64_t bytes;

    if (!read_types(r, type_index, types) ||
        !read_bytes(r, own ? r->dialect.ranks : 0, types[own], &bytes))
        return false;
    call->bytes = bytes;
    if (collective_of(call->collective)->rooted && call->root != r->rank)
        return true;
    if (!read_list(r, own ? 0 : 1, types[!own], call, r->lists))
        return false;
    /* Of a gatherv in place, SimGrid writes whatever count the program gave. */
    if (call->collective == COLLSIM_GATHERV && !r->dialect.old && r->arguments == type_index + 2 &&
        types[0].code == types[1].code && bytes != r->lists[r->rank])
        bytes = 0;

    bool unsized = r->unsized && is_derived(r, types[!own]); /* the other ranks' blocks */
    if (!reconcile_block(r, bytes, r->lists[r->rank],
                         (bool[]){is_derived(r, types[own]), is_derived(r, types[!own])}, call))
        return false;
    r->unsized |= unsized;
    call->bytes = r->lists[r->rank];
    *(own ? &call->input_bytes : &call->output_bytes) = r->lists;
    return true;
}

static bool read_rooted_list(simgrid_reader *r, trace_collective *call)
{
    int counts = 1 + r->dialect.ranks;

    return expect_lists(r, counts, counts + 3,
                        call->collective == COLLSIM_GATHERV
                            ? "COUNT COUNTS... [ROOT [TYPE TYPE]]"
                            : "COUNTS... COUNT [ROOT [TYPE TYPE]]") &&
           read_root(r, counts, call) && read_listed_blocks(r, counts + 1, call);
}

/* Displacements cost nothing. They come before the types in the old syntax, and else after. */
static bool read_allgatherv(simgrid_reader *r, trace_collective *call)
{
    int ranks = r->dialect.ranks, counts = 1 + ranks, tail = r->arguments - counts;
    const char *usage = "COUNT COUNTS... [TYPE TYPE] [DISPLACEMENTS...]";

    if (tail == ranks + 2)
        return read_listed_blocks(r, r->dialect.old ? counts + ranks : counts, call);
    /* On two ranks, displacements are told from types by lying back to back. */
    if (tail == ranks &&
        (ranks > 2 || (r->dialect.old && ranks == 2 && !strcmp(r->argument[counts], "0") &&
                       !strcmp(r->argument[counts + 1], r->argument[1]))))
        return read_listed_blocks(r, r->arguments, call);
    return expect_lists(r, counts, counts + 2, usage) && read_listed_blocks(r, counts, call);
}

/* smpirun writes an MPI_Alltoallw as an alltoallv with the first peer's datatypes, but with totals
 * in bytes. So they show whether the other peers' datatypes have that size too. */
static bool check_total(simgrid_reader *r, int index, datatype type)
{
    int64_t total, count, sum = 0;

    if (!r->dialect.recorded || r->dialect.old || (is_derived(r, type) && !r->dialect.derived_size))
        return true;
    for (int i = 1; i <= r->dialect.ranks && read_count(r, index + i, &count); i++)
        sum += count;
    return read_count(r, index, &total) &&
           (total == sum || (double)total == (double)sum * type.size ||
            lines_fail(r->in,
                       "this is an MPI_Alltoallw of %" PRId64 " bytes whose datatypes do not all "
                       "have %d, and SimGrid does not write each one's size; use 'collsim record'",
                       total, type.size));
}

static bool read_alltoallv(simgrid_reader *r, trace_collective *call)
{
    int ranks = r->dialect.ranks;
    bool displaced = r->arguments >= 2 + 4 * ranks && (ranks > 1 || r->dialect.old);
    int side = 1 + (displaced ? 2 : 1) * ranks;
    datatype types[2];

    call->input_bytes = r->lists;
    call->output_bytes = r->lists + ranks;
    if (!expect_lists(r, 2 * side, 2 * side + 2, "TOTAL COUNTS... TOTAL COUNTS... [TYPE TYPE]") ||
        !read_types(r, 2 * side, types) || !read_list(r, 1, types[0], call, r->lists) ||
        !read_list(r, side + 1, types[1], call, r->lists + ranks) || !check_total(r, 0, types[0]) ||
        !check_total(r, side, types[1]))
        return false;
    call->bytes = r->lists[r->rank];
    return true;
}

static bool is_block_of_zeros(const simgrid_reader *r)
{
    for (int i = 0; i < r->arguments - 1; i++)
        if (strcmp(r->argument[i], "0") != 0)
            return false;
    return r->arguments > 0 && !r->dialect.old;
}

static bool read_reduce_scatter(simgrid_reader *r, trace_collective *call, double *flops)
{
    int ranks = r->dialect.ranks;
    datatype type;

    if (is_block_of_zeros(r)) {
        note_caveat(r, CAVEAT_BLOCK_AS_ZEROS);
        if (!read_type(r, r->arguments - 1, &type))
            return false;
        call->bytes = r->arguments - 1;
        return count_bytes(r, type, false, &call->bytes) && set_element(r, type, call->bytes, call);
    }
    if (!expect_lists(r, ranks + 1, ranks + 2, "COUNTS... FLOPS [TYPE]") ||
        !read_amount(r, ranks, "flops", flops) || !read_type(r, ranks + 1, &type) ||
        !read_list(r, 0, type, call, r->lists))
        return false;
    for (int i = 0; i < ranks; i++)
        if (!set_element(r, type, r->lists[i], call))
            return false;
    call->input_bytes = r->lists;
    call->bytes = r->lists[r->rank];
    return true;
}

/* `flops` gets what every rank computes afterwards. */
static bool read_arguments(simgrid_reader *r, trace_collective *call, double *flops)
{
    switch (call->collective) {
    case COLLSIM_BARRIER:
        return expect_arguments(r, 0, 0, "");
    case COLLSIM_BCAST:
        return read_bcast(r, call);
    case COLLSIM_GATHER:
    case COLLSIM_SCATTER:
    case COLLSIM_ALLGATHER:
    case COLLSIM_ALLTOALL:
        return read_equal_blocks(r, call);
    case COLLSIM_GATHERV:
    case COLLSIM_SCATTERV:
        return read_rooted_list(r, call);
    case COLLSIM_ALLGATHERV:
        return read_allgatherv(r, call);
    case COLLSIM_ALLTOALLV:
        return read_alltoallv(r, call);
    case COLLSIM_REDUCE_SCATTER:
        return read_reduce_scatter(r, call, flops);
    default:
        return read_reduction(r, call, flops);
    }
}

bool read_collective(simgrid_reader *r, const action *a)
{
    trace_event e = blocking_event(EVENT_COLLECTIVE, r->in->number);
    double flops = 0;

    e.call = default_call(a->variant);
    if (!read_arguments(r, &e.call, &flops))
        return false;
    /* SimGrid writes nothing when a program splits its ranks. */
    if (r->states[r->rank].began && r->dialect.ranks > 2)
        note_caveat(r, CAVEAT_COMMUNICATOR);
    if (a->nonblocking)
        start_collective(r, &e);
    else
        store_add(r->trace, r->rank, &e);
    if (flops > 0) {
        e = blocking_event(EVENT_COMPUTE, e.line);
        e.flops = flops;
        store_add(r->trace, r->rank, &e);
    }
    return true;
}
