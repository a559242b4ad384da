/* The transfers that each rank of a rooted collective starts, in order. */
#include "base/arith.h"
#include "schedule/call.h"
#include "schedule/collective.h"
#include "schedule/schedule.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    collsim_collective collective;
    const char *algorithm;
    int ranks, root, bytes;
} request;

/* Ranks are separated by bars. r3 receives from rank 3; s3:8 sends it 8 bytes, as MPI_Send or
 * MPI_Sendrecv does, and i3:8 as MPI_Isend does. */
typedef struct {
    request asked;
    const char *transfers;
} pattern;

static collsim_schedule *schedule_of(request asked, int rank)
{
    collsim_call call =
        call_uniform(asked.collective, rank, asked.ranks, asked.root, asked.bytes, 1);
    choice chosen;
    problem why;

    cr_assert(choice_parse(asked.collective, asked.algorithm, &chosen, &why), "%s", why.text);
    collsim_schedule *s = schedule_build(&chosen, &call, &why);
    cr_assert(s, "%s", why.text);
    return s;
}

static void print_transfers(FILE *out, const collsim_schedule *s)
{
    for (const step *t = s->steps; t < s->steps + s->length; t++) {
        if (t->kind == STEP_RECV)
            fprintf(out, " r%d", t->peer);
        if (t->kind != STEP_SEND)
            continue;

        bool exchange = t > s->steps && t[-1].kind == STEP_RECV && t[1].kind == STEP_WAIT &&
                        t[1].slot == t[-1].slot && t[1].slots == 2;
        fprintf(out, " %c%d:%lld", t->blocking || exchange ? 's' : 'i', t->peer,
                (long long)step_bytes(s, t));
    }
}

static void expect_patterns(const pattern *patterns, int n)
{
    for (const pattern *p = patterns; p < patterns + n; p++) {
        char *text = NULL;
        size_t length;
        FILE *out = open_memstream(&text, &length);

        cr_assert(out);
        for (int rank = 0; rank < p->asked.ranks; rank++) {
            collsim_schedule *s = schedule_of(p->asked, rank);
            fputs(rank ? " |" : "", out);
            print_transfers(out, s);
            schedule_free(s);
        }
        fclose(out);
        cr_expect_str_eq(text + 1, p->transfers, "%s %s:%s", collective_name(p->asked.collective),
                         p->asked.algorithm, text);
        free(text);
    }
}

/* Recorded from Open MPI 4.1.4, at the calls that its collectives make to its messaging layer. */
static const pattern openmpi[] = {
    {{COLLSIM_BCAST, "openmpi/pipeline:segment=4KiB", 6, 0, 10001},
     "i1:4096 i1:4096 i1:1809 | r0 r0 i2:4096 r0 i2:4096 i2:1809 | r1 r1 i3:4096 r1 i3:4096 "
     "i3:1809 | r2 r2 i4:4096 r2 i4:4096 i4:1809 | r3 r3 i5:4096 r3 i5:4096 i5:1809 | r4 r4 r4"},
    {{COLLSIM_BCAST, "openmpi/split_binary_tree:segment=4KiB", 6, 0, 10001},
     "s1:4096 s2:4096 s1:905 s2:904 s5:5000 | r0 r0 s3:4096 s5:4096 s3:905 s5:905 r2 s2:5001 |"
     " r0 r0 s4:4096 s4:904 r1 s1:5000 | r1 r1 r4 s4:5001 | r2 r2 r3 s3:5000 | r1 r1 r0"},
    {{COLLSIM_REDUCE, "openmpi/binary:segment=4KiB", 6, 0, 10001},
     "r1 r2 r1 r2 r1 r2 | r3 r5 r3 s0:4096 r5 r3 s0:4096 r5 s0:1809 | r4 r4 s0:4096 r4 s0:4096"
     " s0:1809 | s1:4096 s1:4096 s1:1809 | s2:4096 s2:4096 s2:1809 | s1:4096 s1:4096 s1:1809"},
    {{COLLSIM_GATHER, "openmpi/linear_sync:segment=4KiB", 6, 0, 10001},
     "r1 s1:0 r1 r2 s2:0 r2 r3 s3:0 r3 r4 s4:0 r4 r5 s5:0 r5 | r0 s0:4096 s0:5905 | r0 s0:4096"
     " s0:5905 | r0 s0:4096 s0:5905 | r0 s0:4096 s0:5905 | r0 s0:4096 s0:5905"},
    {{COLLSIM_BCAST, "openmpi/basic_linear", 7, 3, 20000},
     "r3 | r3 | r3 | i0:20000 i1:20000 i2:20000 i4:20000 i5:20000 i6:20000 | r3 | r3 | r3"},
    {{COLLSIM_BCAST, "openmpi/chain", 7, 3, 20000},
     "r6 | r3 | r3 | i4:20000 i6:20000 i1:20000 i2:20000 | r3 i5:20000 | r4 | r3 i0:20000"},
    {{COLLSIM_BCAST, "openmpi/pipeline", 7, 3, 20000},
     "r6 i1:20000 | r0 i2:20000 | r1 | i4:20000 | r3 i5:20000 | r4 i6:20000 | r5 i0:20000"},
    {{COLLSIM_BCAST, "openmpi/split_binary_tree", 7, 3, 20000},
     "r5 r6 s6:10000 | r4 r2 s2:10000 | r5 r1 s1:10000 | s4:10000 s5:10000 | r3 s6:10000 "
     "s1:10000 r5 s5:10000 | r3 s0:10000 s2:10000 r4 s4:10000 | r4 r0 s0:10000"},
    {{COLLSIM_BCAST, "openmpi/binary_tree", 7, 3, 20000},
     "r5 | r4 | r5 | i4:20000 i5:20000 | r3 i6:20000 i1:20000 | r3 i0:20000 i2:20000 | r4"},
    {{COLLSIM_BCAST, "openmpi/binomial", 7, 3, 20000},
     "r3 | r4 | r5 | i4:20000 i5:20000 i0:20000 | r3 i6:20000 i1:20000 | r3 i2:20000 | r4"},
    {{COLLSIM_BCAST, "openmpi/knomial", 7, 3, 20000},
     "r3 i1:20000 i2:20000 | r0 | r0 | i0:20000 i4:20000 i5:20000 i6:20000 | r3 | r3 | r3"},
    {{COLLSIM_BCAST, "openmpi/scatter_allgather", 7, 3, 20000},
     "r3 s2:2852 s1:2858 r1 s1:2858 r2 s2:5716 s1:2852 r3 s3:8568 | r0 r0 s0:2858 r0 r4 "
     "s4:8568 | r0 r0 s0:2852 r5 s5:8568 | s0:8568 s5:5716 s4:2858 r4 s4:2858 r5 s5:5716 r0 "
     "s0:11432 | r3 r3 s3:2858 r6 s6:5716 r1 s1:11432 s6:8568 | r3 s6:2858 r6 s6:2858 r3 "
     "s3:5716 r2 s2:11432 | r5 r5 s5:2858 r4 s4:5716 r4"},
    {{COLLSIM_REDUCE, "openmpi/linear", 7, 3, 20000},
     "s3:20000 | s3:20000 | s3:20000 | r6 r5 r4 r2 r1 r0 | s3:20000 | s3:20000 | s3:20000"},
    {{COLLSIM_REDUCE, "openmpi/chain", 7, 3, 20000},
     "s6:20000 | s3:20000 | s3:20000 | r4 r6 r1 r2 | r5 s3:20000 | s4:20000 | r0 s3:20000"},
    {{COLLSIM_REDUCE, "openmpi/pipeline", 7, 3, 20000},
     "r1 s6:20000 | r2 s0:20000 | s1:20000 | r4 | r5 s3:20000 | r6 s4:20000 | r0 s5:20000"},
    {{COLLSIM_REDUCE, "openmpi/binary", 7, 3, 20000},
     "s5:20000 | s4:20000 | s5:20000 | r4 r5 | r6 r1 s3:20000 | r0 r2 s3:20000 | s4:20000"},
    {{COLLSIM_REDUCE, "openmpi/binomial", 7, 3, 20000},
     "r1 r2 s3:20000 | s0:20000 | s0:20000 | r4 r5 r0 | s3:20000 | r6 s3:20000 | s5:20000"},
    {{COLLSIM_REDUCE, "openmpi/in_order_binary", 7, 3, 20000},
     "s2:20000 | s2:20000 | r1 r0 s6:20000 | s5:20000 r6 | s5:20000 | r4 r3 s6:20000 | r5 r2 "
     "s3:20000"},
    {{COLLSIM_REDUCE, "openmpi/rabenseifner", 7, 3, 20000},
     "r1 s1:10000 r1 r2 s2:10000 r4 s4:5000 s3:5000 | r0 s0:10000 s0:10000 | r3 s3:10000 r3 r0"
     " s0:10000 r6 s6:5000 r6 s3:10000 | r2 s2:10000 s2:10000 r0 r4 r2 | r5 s5:10000 r5 r6 "
     "s6:10000 r0 s0:5000 s3:5000 | r4 s4:10000 s4:10000 | r4 s4:10000 r2 s2:5000 s2:5000"},
    {{COLLSIM_GATHER, "openmpi/basic_linear", 7, 3, 20000},
     "s3:20000 | s3:20000 | s3:20000 | r0 r1 r2 r4 r5 r6 | s3:20000 | s3:20000 | s3:20000"},
    {{COLLSIM_GATHER, "openmpi/binomial", 7, 3, 20000},
     "r1 r2 s3:60000 | s0:20000 | s0:20000 | r4 r5 r0 | s3:20000 | r6 s3:40000 | s5:20000"},
    {{COLLSIM_GATHER, "openmpi/linear_sync", 7, 3, 20000},
     "r3 s3:20000 s3:0 | r3 s3:20000 s3:0 | r3 s3:20000 s3:0 | r0 s0:0 r0 r1 s1:0 r1 r2 s2:0 "
     "r2 r4 s4:0 r4 r5 s5:0 r5 r6 s6:0 r6 | r3 s3:20000 s3:0 | r3 s3:20000 s3:0 | r3 s3:20000 "
     "s3:0"},
    {{COLLSIM_SCATTER, "openmpi/basic_linear", 7, 3, 20000},
     "r3 | r3 | r3 | s0:20000 s1:20000 s2:20000 s4:20000 s5:20000 s6:20000 | r3 | r3 | r3"},
    {{COLLSIM_SCATTER, "openmpi/binomial", 7, 3, 20000},
     "r3 s2:20000 s1:20000 | r0 | r0 | s0:60000 s5:40000 s4:20000 | r3 | r3 s6:20000 | r5"},
    {{COLLSIM_SCATTER, "openmpi/linear_nb", 7, 3, 20000},
     "r3 | r3 | r3 | i0:20000 i1:20000 i2:20000 i4:20000 i5:20000 i6:20000 | r3 | r3 | r3"},
};

Test(rooted_patterns, are_those_of_open_mpi)
{
    expect_patterns(openmpi, LENGTH(openmpi));
}

/* Worked out from the sources of MPICH 4.0.2. */
static const pattern mpich[] = {
    {{COLLSIM_BCAST, "mpich/scatter_ring_allgather", 3, 0, 2},
     "s1:1 r2 s1:1 r2 s1:0 | r0 r0 s2:1 r0 s2:1 | r1 s0:0 r1 s0:1"},
    {{COLLSIM_REDUCE, "mpich/reduce_scatter_gather", 5, 1, 10},
     "r1 r2 s2:4 r3 s3:3 s1:3 | s0:10 r0 r3 r2 | r0 s0:6 r4 s4:2 r4 s1:4 | "
     "r4 s4:4 r0 s0:3 s1:3 | r3 s3:6 r2 s2:2 s2:2"},
    {{COLLSIM_GATHER, "mpich/binomial", 5, 3, 8}, "r1 s3:16 | s0:8 | s3:8 | r4 r0 r2 | s3:8"},
};

Test(rooted_patterns, are_those_of_mpich)
{
    expect_patterns(mpich, LENGTH(mpich));
}

Test(rooted_patterns, of_logarithmic_algorithms_stay_short)
{
    static const struct {
        collsim_collective collective;
        const char *algorithm;
    } requests[] = {
        {COLLSIM_BCAST, "knomial"},           {COLLSIM_BCAST, "bine"},
        {COLLSIM_BCAST, "scatter_doubling"},  {COLLSIM_BCAST, "double_binary_tree:segment=0"},
        {COLLSIM_BCAST, "hierarchical"},      {COLLSIM_REDUCE, "rabenseifner"},
        {COLLSIM_REDUCE, "openmpi/binomial"}, {COLLSIM_GATHER, "bine"},
        {COLLSIM_SCATTER, "mpich/binomial"},
    };

    for (int i = 0; i < LENGTH(requests); i++) {
        request asked = {requests[i].collective, requests[i].algorithm, 65537, 3, MIB};
        for (int rank = 0; rank < 8; rank++) {
            collsim_schedule *s = schedule_of(asked, rank);
            cr_expect_leq(s->length, 8 * ceil_log2(asked.ranks), "%s", asked.algorithm);
            schedule_free(s);
        }
    }
}
