/* Streams wait independently, and the proof finds those that depend on their timing. */
#include "schedule/call.h"
#include "schedule/schedule.h"
#include "schedule/topology.h"
#include "verify/proof.h"
#include "verify/test_case.h"

#include <criterion/criterion.h>
#include <string.h>

/* Of an alltoall between two ranks, with blocks of four bytes. "" if it is proved. */
static const char *verdict_on(void (*build)(collsim_schedule *s, const collsim_call *call))
{
    static problem why;
    collsim_algorithm a = {COLLSIM_ALLTOALL, "streams", .build = build};
    choice asked = choice_default(&a);
    test_case t = test_case_plain(COLLSIM_ALLTOALL, 2, 4, 1);
    g_auto(test_case_calls) all = {0};

    test_case_set_up(&t, &all);
    return prove_call(&asked, all.calls, &why) ? "" : why.text;
}

#define EXPECT_VERDICT(build, text)                                                                \
    cr_expect(strstr(verdict_on(build), text), "got '%s'", verdict_on(build))

static void fork_with(collsim_schedule *s, int tag)
{
    collsim_fork(s, (collsim_stream){.tag = tag});
}

static void keep_own(collsim_schedule *s, const collsim_call *call)
{
    collsim_copy(s, collsim_input_block(call, call->rank), collsim_output_block(call, call->rank));
}

static void send_half(collsim_schedule *s, const collsim_call *call, int64_t half)
{
    collsim_send(s, !call->rank, collsim_part(collsim_input_block(call, !call->rank), 2 * half, 2));
}

static void recv_half(collsim_schedule *s, const collsim_call *call, int64_t half)
{
    collsim_recv(s, !call->rank,
                 collsim_part(collsim_output_block(call, !call->rank), 2 * half, 2));
}

/* In one sequence, the sends would deadlock, and the halves would be swapped. */
static void crossed(collsim_schedule *s, const collsim_call *call)
{
    for (int half = 0; half < 2; half++) {
        fork_with(s, half);
        send_half(s, call, half);
    }
    for (int half = 2; half-- > 0;) {
        fork_with(s, half);
        recv_half(s, call, half);
    }
    collsim_join(s);
    keep_own(s, call);
}

Test(streams, wait_independently_and_match_by_their_tags)
{
    cr_expect_str_eq(verdict_on(crossed), "");
}

static void joined_early(collsim_schedule *s, const collsim_call *call)
{
    fork_with(s, 0);
    send_half(s, call, 0);
    collsim_join(s);
    fork_with(s, 0);
    recv_half(s, call, 0);
}

Test(streams, end_before_those_after_a_join_begin)
{
    EXPECT_VERDICT(joined_early, "deadlock");
}

static void one_tag(collsim_schedule *s, const collsim_call *call)
{
    for (int half = 0; half < 2; half++) {
        fork_with(s, 3);
        send_half(s, call, half);
    }
}

Test(streams, may_not_share_a_connection)
{
    EXPECT_VERDICT(one_tag, "race: another stream with the tag 3 also sends to rank 1");
}

/* Right whenever the first stream runs first, as it does in lockstep. */
static void through_scratch(collsim_schedule *s, const collsim_call *call)
{
    collsim_range spare = collsim_scratch(s, 4);

    fork_with(s, 0);
    collsim_copy(s, collsim_input_block(call, !call->rank), spare);
    keep_own(s, call);
    fork_with(s, 0);
    collsim_exchange(s, !call->rank, spare, !call->rank, collsim_output_block(call, !call->rank));
}

Test(streams, may_not_share_memory_that_one_writes)
{
    EXPECT_VERDICT(through_scratch, "element 0 of the scratch");
}

static void only_rank_0(collsim_schedule *s, const collsim_call *call)
{
    if (call->rank == 0)
        fork_with(s, 0);
}

Test(streams, are_on_all_ranks_or_none)
{
    EXPECT_VERDICT(only_rank_0, "rank 0 has streams, but rank 1 has none");
}

static void too_many(collsim_schedule *s, const collsim_call *call G_GNUC_UNUSED)
{
    for (int i = 0; i < 65; i++)
        fork_with(s, 0);
}

Test(streams, are_limited_in_number)
{
    EXPECT_VERDICT(too_many, "limit of 64 streams at a time");
}

Test(rails, neighbouring_gpus_share_a_nic)
{
    g_autofree collsim_topology *t = topology_new(7, (const int[]){0, 0, 0, 0, 1, 1, 1});
    collsim_call call = call_uniform(COLLSIM_BCAST, 0, 7, 0, 1, 1);
    const int rails[] = {0, 0, 1, 1, 0, 0, 1}, nics[] = {0, 0, 1, 1, 2, 2, 3};

    topology_set_gpus(t, typical_gpus(4, 2), NULL);
    call.topology = t;
    for (int rank = 0; rank < 7; rank++)
        cr_expect(collsim_node(&call, rank) == rank / 4 &&
                      collsim_rail(&call, rank) == rails[rank] &&
                      collsim_nic(&call, rank) == nics[rank],
                  "rank %d", rank);
}
