/* Bruck's all-to-all. Slot j starts with the block that has j ranks to travel. It makes that trip
 * digit by digit, in one message with all slots that have the same digit, and so ends with the
 * block that came from j ranks back.
 *
 *   6 ranks, round 0:  slots 1, 3, 5 go 1 rank on
 *            round 1:  slots 2, 3 go 2 ranks on
 *            round 2:  slots 4, 5 go 4 ranks on
 */
#include "base/arith.h"
#include "collsim/schedule.h"

/* The slots with one value of a digit: runs of `weight` slots from `distance`, `period` apart. */
typedef struct digit {
    int64_t weight, period, distance;
} digit;

/* Lists those slots of a buffer, and returns the number of runs. */
static int list_slots(const collsim_call *call, collsim_range buffer, digit d, collsim_range *list)
{
    int n = 0;

    for (int64_t slot = d.distance; slot < call->size; slot += d.period)
        list[n++] = collsim_span(buffer, call->input_blocks, (int)slot,
                                 (int)min64(d.weight, call->size - slot));
    return n;
}

static int64_t list_total(const collsim_range *list, int n)
{
    int64_t total = 0;

    for (int i = 0; i < n; i++)
        total += list[i].count;
    return total;
}

/* The slots, a spare buffer of the same length, and room for a list of runs. */
typedef struct slot_buffers {
    collsim_range slots, spare;
    collsim_range *list;
} slot_buffers;

static slot_buffers rotate_in(collsim_schedule *s, const collsim_call *call, collsim_range slots,
                              collsim_range spare)
{
    int64_t before = call->rank * call->count, after = slots.count - before;

    collsim_copy(s, collsim_part(call->input, before, after), collsim_part(slots, 0, after));
    collsim_copy(s, collsim_part(call->input, 0, before), collsim_part(slots, after, before));
    return (slot_buffers){slots, spare, collsim_allocate(s, call->size / 2, sizeof(collsim_range))};
}

static void rotate_out(collsim_schedule *s, const collsim_call *call, collsim_range slots)
{
    for (int slot = 0; slot < call->size; slot++)
        collsim_copy(s, collsim_block(slots, call->input_blocks, slot),
                     collsim_output_block(call, collsim_wrap(call, call->rank - slot)));
}

/* One round, for all values of a digit from the first. Arrivals queue up in the spare buffer. */
static void move_digit(collsim_schedule *s, const collsim_call *call, const slot_buffers *c,
                       digit first)
{
    int64_t reach = min64(first.period, call->size), queued = 0, taken = 0;

    for (digit d = first; d.distance < reach; d.distance += d.weight) {
        int n = list_slots(call, c->slots, d, c->list);
        collsim_range inbox = collsim_part(c->spare, queued, list_total(c->list, n));

        collsim_irecv(s, collsim_wrap(call, call->rank - d.distance), inbox);
        collsim_isend_list(s, collsim_wrap(call, call->rank + d.distance), c->list, n);
        queued += inbox.count;
    }
    collsim_wait_all(s);
    for (digit d = first; d.distance < reach; d.distance += d.weight)
        for (int i = 0, n = list_slots(call, c->slots, d, c->list); i < n;
             taken += c->list[i++].count)
            collsim_copy(s, collsim_part(c->spare, taken, c->list[i].count), c->list[i]);
}

static void move_digits(collsim_schedule *s, const collsim_call *call, const slot_buffers *c,
                        int64_t radix)
{
    for (int64_t weight = 1; weight < call->size; weight *= radix)
        move_digit(s, call, c, (digit){weight, weight * radix, weight});
}

static void build(collsim_schedule *s, const collsim_call *call)
{
    slot_buffers c = rotate_in(s, call, collsim_scratch(s, call->input.count), call->output);

    move_digits(s, call, &c, call->parameters[0]);
    rotate_out(s, call, c.slots);
}

/* MPICH keeps the slots in the output, so it copies them all once more. */
static void build_mpich(collsim_schedule *s, const collsim_call *call)
{
    slot_buffers c = rotate_in(s, call, call->output, collsim_scratch(s, call->input.count));

    move_digits(s, call, &c, 2);
    collsim_copy(s, c.slots, c.spare);
    rotate_out(s, call, c.spare);
}

/* Open MPI spreads each arrival over the output, and copies it to the slots from there. */
static void build_openmpi(collsim_schedule *s, const collsim_call *call)
{
    slot_buffers c = rotate_in(s, call, collsim_scratch(s, call->input.count), call->output);
    collsim_range *inbox = collsim_allocate(s, call->size / 2, sizeof *inbox);

    for (int64_t weight = 1; weight < call->size; weight *= 2) {
        digit d = {weight, 2 * weight, weight};
        int n = list_slots(call, c.slots, d, c.list);

        collsim_irecv_list(s, collsim_wrap(call, call->rank - weight), inbox,
                           list_slots(call, c.spare, d, inbox));
        collsim_isend_list(s, collsim_wrap(call, call->rank + weight), c.list, n);
        collsim_wait_all(s);
        for (int i = 0; i < n; i++)
            collsim_copy(s, inbox[i], c.list[i]);
    }
    rotate_out(s, call, c.slots);
}

#define BINARY_COST                                                                                \
    .rounds = "lg", .messages = "p lg", .bytes = "log2(p)p n/2", .busiest = "max(p-1,log2(q)q/2)n"

COLLSIM_ALGORITHM(alltoall_bruck) = {
    .collective = COLLSIM_ALLTOALL,
    .name = "bruck",
    .summary = "blocks travel together, one digit of their distance in each round; any radix",
    .source = "Bruck, Ho, Kipnis, Upfal and Weathersby, IEEE TPDS 8(11), 1997",
    .parameters = {{"radix", "base in which distances are written", 2, 2, 1024, false}},
    .in_place = true,
    .cost = {.rounds = "ceil(log(radix,p))",
             .messages = "p min(p-1,(radix-1)ceil(log(radix,p)))",
             .bytes = "max(p-1,log(radix,p)p(radix-1)/radix)n",
             .busiest = "max(p-1,floor(log(radix,p))radix^floor(log(radix,p))(radix-1)/radix)n"},
    .build = build,
};

COLLSIM_ALGORITHM(alltoall_mpich_brucks) = {
    .collective = COLLSIM_ALLTOALL,
    .name = "mpich/brucks",
    .summary = "Bruck's, with one more copy of all blocks at the end",
    .source = "MPICH 4.0",
    .needs = COLLSIM_NEEDS_NOT_IN_PLACE,
    .cost = {BINARY_COST},
    .build = build_mpich,
};

COLLSIM_ALGORITHM(alltoall_openmpi_modified_bruck) = {
    .collective = COLLSIM_ALLTOALL,
    .name = "openmpi/modified_bruck",
    .summary = "Bruck's, with one more copy of each message",
    .source = "Open MPI 4.1",
    .needs = COLLSIM_NEEDS_NOT_IN_PLACE,
    .cost = {BINARY_COST},
    .build = build_openmpi,
};
