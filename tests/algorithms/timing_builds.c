/* Schedules that are built only for timing, held against the whole ones of every algorithm. */
#include "schedule/call.h"
#include "schedule/collective.h"
#include "schedule/schedule.h"
#include "schedule/topology.h"

#include <criterion/criterion.h>
#include <glib.h>

enum {
    PER_NODE = 14,
    SEGMENTS = 40
};

typedef void check(const choice *c, collsim_call *calls, int size);

static void for_each_choice(int size, check *run)
{
    g_autofree int *labels = g_new(int, size);
    g_autofree collsim_call *calls = g_new(collsim_call, size);

    for (int rank = 0; rank < size; rank++)
        labels[rank] = rank / PER_NODE;

    collsim_topology *topology = topology_new(size, labels);
    for (collsim_collective kind = 0; kind < COLLSIM_COLLECTIVES; kind++) {
        bool vector = is_of_one_vector(kind),
             staged = kind == COLLSIM_GATHERV || kind == COLLSIM_SCATTERV;

        for (int rank = 0; rank < size; rank++) {
            calls[rank] = call_uniform(kind, rank, size, 0, vector ? 8 * SEGMENTS + 3 : 19, 1);
            calls[rank].topology = topology;
        }
        for (const collsim_algorithm *a = NULL; (a = catalogue_next(kind, a));) {
            choice c = choice_default(a), ran;
            int segment = parameter_index(a, "segment", strlen("segment"));

            if (segment >= 0)
                c.parameters[segment] = 8;
            if (a->build && !staged && choice_resolve(&c, calls, &ran, NULL))
                run(&c, calls, size);
        }
    }
    free(topology);
}

static bool is_transfer(const step *t)
{
    return t->kind == STEP_SEND || t->kind == STEP_RECV;
}

/* Each transfer in turn, and the local work between two as sums. */
static char *costs_of(collsim_schedule *s)
{
    GString *text = g_string_new(NULL);
    int64_t pieces = 0, elements = 0;

    for (const step *t = s->steps; t < s->steps + s->length; t++) {
        int ranges = t->payload == PAYLOAD_RANGE ? 1 : t->items;

        if (is_transfer(t)) {
            g_string_append_printf(text, "%ld %ld; %d %d %ld %d\n", pieces, elements, t->kind,
                                   t->peer, t->count, ranges);
        } else if (t->kind != STEP_WAIT) {
            pieces += ranges;
            elements += t->count;
        }
    }
    g_string_append_printf(text, "%ld %ld %ld", pieces, elements, s->scratch);
    schedule_free(s);
    return g_string_free(text, FALSE);
}

static void has_the_same_costs(const choice *c, collsim_call *calls, int size)
{
    for (int rank = 0; rank < size; rank += 13) {
        g_autofree char *whole = costs_of(schedule_build(c, &calls[rank], NULL));
        g_autofree char *timed =
            costs_of(schedule_build_for_timing(c, &calls[rank], NULL, false, NULL));

        cr_expect_str_eq(timed, whole, "%s %s, rank %d of %d", collective_name(calls->collective),
                         c->algorithm->name, rank, size);
    }
}

Test(timing_builds, without_a_sample_they_cost_what_the_whole_schedule_does)
{
    for_each_choice(256, has_the_same_costs);
    for_each_choice(154, has_the_same_costs);
}

static int sampled_algorithms;

/* A hash of the lengths, in order, from each rank to each, as both ends have them. */
static void sends_what_is_received(const choice *c, collsim_call *calls, int size)
{
    for (int stride = 0; stride <= 5; stride += 5) {
        size_t pairs = (size_t)size * size;
        g_autofree uint64_t *sent = g_new0(uint64_t, pairs), *received = g_new0(uint64_t, pairs);
        loop_sample sample = {.stride = stride, .shortest_middle = 8, .max_warm_up = 4};

        for (int rank = 0; rank < size; rank++) {
            collsim_schedule *s = schedule_build_for_timing(c, &calls[rank], &sample, false, NULL);

            cr_assert(s, "%s %s", collective_name(calls->collective), c->algorithm->name);
            for (const step *t = s->steps; t < s->steps + s->length; t++) {
                if (!is_transfer(t))
                    continue;

                uint64_t *hash = t->kind == STEP_SEND ? &sent[rank * size + t->peer]
                                                      : &received[t->peer * size + rank];
                *hash = *hash * 1000003 + t->count + 1;
            }
            schedule_free(s);
        }
        sampled_algorithms += sample.taken > 0;
        cr_expect_arr_eq(sent, received, sizeof *sent * size * size, "%s %s, stride %d",
                         collective_name(calls->collective), c->algorithm->name, stride);
    }
}

Test(timing_builds, both_ends_of_a_message_are_in_a_sample_or_neither)
{
    for_each_choice(70, sends_what_is_received);
    cr_expect_gt(sampled_algorithms, 30);
}

static int64_t rounds[100], built;

static void note_rounds(collsim_schedule *s, const collsim_call *call)
{
    built = 0;
    COLLSIM_FOR (round, s, 5, call->count)
        rounds[built++] = round;
}

Test(timing_builds, a_sample_has_both_ends_and_is_centred_between_them)
{
    const collsim_algorithm noting = {COLLSIM_BCAST, "noting", .build = note_rounds};
    collsim_call call = call_uniform(COLLSIM_BCAST, 0, 1, 0, 35, 1);
    loop_sample sample = {.stride = 7};

    schedule_free(schedule_build_for_timing(&(choice){&noting, {0}}, &call, &sample, false, NULL));
    cr_assert_eq(built, 6);
    cr_expect_arr_eq(rounds, ((int64_t[]){5, 9, 16, 23, 30, 34}), 6 * sizeof *rounds);
    cr_expect(sample.middle == 28 && sample.taken == 4);

    schedule_free(schedule_build(&(choice){&noting, {0}}, &call, NULL));
    cr_assert_eq(built, 30);
    for (int i = 0; i < built; i++)
        cr_expect_eq(rounds[i], 5 + i);
}
