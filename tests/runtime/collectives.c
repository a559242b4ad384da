/* The collectives on real data: every algorithm, every kind of datatype, every form. */
#include "exercise.h"

#include "base/arith.h"
#include "schedule/catalogue.h"
#include "schedule/collective.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void use(collsim_collective collective, const char *algorithm)
{
    char list[300];

    snprintf(list, sizeof list, "%s=%s", collective_name(collective), algorithm);
    EXPECT_OK(collsim_use(WORLD, list));
}

/* A refusal on only some ranks would leave the others waiting, and so would steps that depend on
 * what ranks need not agree on: their datatypes, their gaps, or working in place. */
static void try_algorithm(const collsim_algorithm *a, const layout *layouts, int rank, int size)
{
    const int counts[] = {0, 1, size - 1, 2 * size + 1, 3, size + 2};
    bool segmented = parameter_index(a, "segment", strlen("segment")) >= 0;
    const collective_info *info = collective_of(a->collective);
    bool exchanges = has_blocks(info->input) && has_blocks(info->output);
    char name[200];
    int served = 0;

    snprintf(name, sizeof name, "%s%s", a->name, segmented ? ":segment=24" : "");
    use(a->collective, name);
    for (int i = 0; i < LENGTH(counts); i++) {
        exercise x = {a->collective,
                      WORLD,
                      .root = (size - 1) * (i % 3) / 2,
                      .count = counts[i],
                      .in_place = i == 2 || (i == 5 && (exchanges || rank % 2)),
                      .equal = i % 2,
                      .composes = info->reduces && (i == 2 || i == 4)};
        x.in_layout = x.out_layout = &layouts[x.composes ? LAYOUT_CONTIGUOUS : LAYOUT_PLAIN];
        if (!info->reduces && i >= 3)
            x.in_layout = x.out_layout = &layouts[(rank + i) % LAYOUTS];
        if (exercise_run(x, i == 3 ? PERSISTENT : i == 4 ? NONBLOCKING : BLOCKING, name))
            served++;
        else
            EXPECT(strstr(collsim_last_error()->description, " needs "));
    }
    EXPECT(served > 0 || a->needs || !a->build);
    EXPECT(served == LENGTH(counts) || strcmp(a->name, "auto") != 0);
}

void test_catalogue(int rank, int size)
{
    layout layouts[LAYOUTS];

    layouts_create(layouts);
    for (collsim_collective c = 0; c < COLLSIM_COLLECTIVES; c++) {
        for (const collsim_algorithm *a = NULL; (a = catalogue_next(c, a));)
            try_algorithm(a, layouts, rank, size);
        use(c, "auto");
    }
    layouts_free(layouts);
}

/* More items than are combined at once, in a type that a real MPI pads. */
static void find_maximum_locations(int rank, int size)
{
    enum {
        COUNT = 5000
    };
    struct {
        double value;
        int rank;
    } *in = calloc(2 * COUNT, sizeof *in), *out = in + COUNT;
    int wrong = 0;

    name_case("MPI_MAXLOC");
    for (int i = 0; i < COUNT; i++) {
        in[i].value = rank == i % size ? i + 0.5 : -rank;
        in[i].rank = rank;
    }
    EXPECT_OK(collsim_allreduce(in, out, COUNT, MPI_DOUBLE_INT, MPI_MAXLOC, WORLD));
    for (int i = 0; i < COUNT; i++)
        wrong += out[i].value != i + 0.5 || out[i].rank != i % size;
    EXPECT(wrong == 0);
    free(in);
}

static void omit_displacements(int rank, int size)
{
    int counts[MAX_RANKS], all[2 * MAX_RANKS], next = 0;

    name_case("no displacements");
    for (int i = 0; i < size; i++)
        counts[i] = i % 3;
    EXPECT_OK(collsim_allgatherv((int[]){rank, rank}, rank % 3, MPI_INT, all, counts, NULL, MPI_INT,
                                 WORLD));
    for (int i = 0; i < size; i++)
        for (int k = 0; k < counts[i]; k++)
            EXPECT(all[next++] == i);
    EXPECT_OK(collsim_allreduce(NULL, NULL, 0, MPI_INT, MPI_SUM, WORLD));
}

static void broadcast_from_bottom(int rank)
{
    int whole = rank ? 0 : 7;
    double real = rank ? 0 : 2.5;
    MPI_Aint places[2];
    MPI_Datatype both, resized;

    name_case("MPI_BOTTOM");
    MPI_Get_address(&whole, &places[0]);
    MPI_Get_address(&real, &places[1]);
    MPI_Type_create_struct(2, (int[]){1, 1}, places, (MPI_Datatype[]){MPI_INT, MPI_DOUBLE}, &both);
    MPI_Type_commit(&both);
    EXPECT_OK(collsim_bcast(MPI_BOTTOM, 1, both, 0, WORLD));
    EXPECT(whole == 7 && real == 2.5);

    MPI_Type_create_resized(both, 0, 1, &resized);
    MPI_Type_commit(&resized);
    whole += rank + 1;
    EXPECT_OK(collsim_bcast(MPI_BOTTOM, 1, resized, 0, WORLD));
    EXPECT(whole == 8);
    MPI_Type_free(&resized);
    MPI_Type_free(&both);
}

static void reduce_in_one_buffer(int rank, int size)
{
    int sum = rank;

    name_case("one buffer twice");
    EXPECT_OK(collsim_allreduce(&sum, &sum, 1, MPI_INT, MPI_SUM, WORLD));
    EXPECT(sum == size * (size - 1) / 2);
    sum = rank;
    EXPECT_OK(collsim_reduce(&sum, &sum, 1, MPI_INT, MPI_SUM, 0, WORLD));
    EXPECT(sum == (rank ? rank : size * (size - 1) / 2));
}

void test_datatypes(int rank, int size)
{
    layout layouts[LAYOUTS];

    layouts_create(layouts);
    for (collsim_collective c = COLLSIM_BCAST; c < COLLSIM_COLLECTIVES; c++) {
        for (int i = 0; i < 2 * LAYOUTS; i++) {
            bool reduces = collective_of(c)->reduces;
            int own = (i / 2 + (reduces ? 0 : rank)) % LAYOUTS;
            exercise x = {c,
                          WORLD,
                          .root = i % size,
                          .count = 3,
                          .in_place = i % 2,
                          .composes = reduces && own != LAYOUT_PLAIN,
                          .equal = i % 3 == 0,
                          .in_layout = &layouts[(own + 3) % LAYOUTS],
                          .out_layout = &layouts[own]};
            EXPECT(exercise_run(x, (form)(i / 2 % FORMS), "auto"));
        }
    }
    layouts_free(layouts);
    find_maximum_locations(rank, size);
    omit_displacements(rank, size);
    broadcast_from_bottom(rank);
    reduce_in_one_buffer(rank, size);
}

enum {
    IN_FLIGHT = 2 * COLLSIM_COLLECTIVES
};

/* Every collective at once, on two communicators, with messages too long to be sent eagerly. Each
 * rank starts persistent requests, and waits for all, in an order of its own. */
static void overlap(MPI_Comm other, const layout *plain, form how, int rank)
{
    exercise *all = calloc(IN_FLIGHT, sizeof *all);

    name_case("all in flight, form %d", how);
    for (int i = 0; i < IN_FLIGHT; i++) {
        all[i] = (exercise){i / 2,
                            i % 2 ? other : WORLD,
                            .count = i % 4 ? 2 : 9000,
                            .in_layout = plain,
                            .out_layout = plain,
                            .salt = i};
        exercise_prepare(&all[i]);
        EXPECT_OK(exercise_call(&all[i], how));
    }
    for (int i = 0; how == PERSISTENT && i < IN_FLIGHT; i++)
        EXPECT_OK(collsim_request_start(all[(7 * i + 11 * rank) % IN_FLIGHT].request));
    if (rank % 2)
        EXPECT_OK(collsim_request_wait(&all[2 * COLLSIM_ALLREDUCE].request, NULL));
    EXPECT_OK(collsim_barrier(WORLD));
    for (int i = 0; i < IN_FLIGHT; i++) {
        exercise *x = &all[(13 * i + 5 * rank) % IN_FLIGHT];
        EXPECT_OK(collsim_request_wait(&x->request, NULL));
        exercise_verify(x);
        exercise_clear(x);
    }
    free(all);
}

/* Odd ranks attach only after a reduction that the even ranks must advance from inside their own
 * attach. The reduction's communicator is freed while it is in flight. */
static void attach_in_flight(int rank, int size)
{
    MPI_Comm old, fresh;
    collsim_request request;
    int sum = 0, one = 1;

    name_case("attach in flight");
    MPI_Comm_dup(WORLD, &old);
    MPI_Comm_dup(WORLD, &fresh);
    EXPECT_OK(collsim_use(old, "allreduce=ring"));
    EXPECT_OK(collsim_iallreduce(&one, &sum, 1, MPI_INT, MPI_SUM, old, &request));
    MPI_Comm_free(&old);
    if (rank % 2)
        EXPECT_OK(collsim_request_wait(&request, NULL));
    EXPECT_OK(collsim_barrier(fresh));
    EXPECT_OK(collsim_request_wait(&request, NULL));
    EXPECT(sum == size);
    MPI_Comm_free(&fresh);
}

void test_forms(int rank, int size)
{
    layout layouts[LAYOUTS];
    MPI_Comm half;
    MPI_Request wildcard;
    int caught = -1;

    layouts_create(layouts);
    MPI_Comm_split(WORLD, rank % 2, -rank, &half);
    MPI_Irecv(&caught, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &wildcard);
    EXPECT_OK(collsim_attach(half));
    overlap(half, &layouts[LAYOUT_PLAIN], NONBLOCKING, rank);
    overlap(half, &layouts[LAYOUT_PLAIN], PERSISTENT, rank);
    attach_in_flight(rank, size);
    MPI_Send(&rank, 1, MPI_INT, (rank + 1) % size, 0, WORLD);
    MPI_Wait(&wildcard, MPI_STATUS_IGNORE);
    EXPECT(caught == (rank + size - 1) % size);
    MPI_Comm_free(&half);
    layouts_free(layouts);

    EXPECT_OK(collsim_allreduce(&rank, &caught, 1, MPI_INT, MPI_SUM, MPI_COMM_SELF));
    EXPECT(caught == rank);
}

/* The root's memory is marked once a MiB, and is otherwise never touched. */
void test_huge(int rank, int size)
{
    const int count = 2100;
    int64_t *data = calloc(count, MIB), each = MIB / sizeof *data;
    MPI_Datatype mebibyte;
    int wrong = 0;

    (void)size;
    MPI_Type_contiguous((int)each, MPI_INT64_T, &mebibyte);
    MPI_Type_commit(&mebibyte);
    for (int i = 0; rank == 0 && i < count; i++)
        data[i * each + each - 1] = i + 1;
    use(COLLSIM_BCAST, "binomial");
    EXPECT_OK(collsim_bcast(data, count, mebibyte, 0, WORLD));
    for (int i = 0; i < count; i++)
        wrong += data[i * each + each - 1] != i + 1;
    EXPECT(wrong == 0);
    MPI_Type_free(&mebibyte);
    free(data);
}
