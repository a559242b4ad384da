/* Point-to-point messages, values, and skeleton and content. */
#include "exercise.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const collsim_type *const string = &collsim_string_type;

/* Empty, short, or too long to be sent eagerly. */
static char *word(int from, int to)
{
    int kind = (from + 2 * to) % 4, width = kind == 3 ? 70000 : kind;
    char *text = calloc(width + 32, 1);

    if (kind > 0)
        sprintf(text, "%*d>%d;", width, from, to);
    return text;
}

/* Compares and frees both. */
static bool same(char *found, char *wanted)
{
    bool equal = found && strcmp(found, wanted) == 0;

    free(found);
    free(wanted);
    return equal;
}

static void wildcards(int rank, int size)
{
    int data[3] = {rank, rank, rank}, seen = 0;
    collsim_status status;

    if (rank > 0)
        EXPECT_OK(collsim_send_data(data, 2, MPI_INT, 0, 100 + rank, WORLD));
    for (int i = 1; rank == 0 && i < size; i++) {
        EXPECT_OK(collsim_recv_data(data, 3, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status));
        EXPECT(status.tag == 100 + status.source && data[1] == status.source);
        EXPECT(status.bytes == 2 * sizeof(int) && status.error == MPI_SUCCESS);
        seen += status.source;
    }
    EXPECT(rank > 0 || seen == size * (size - 1) / 2);
    EXPECT_OK(collsim_barrier(WORLD));
    EXPECT_OK(collsim_send_data(data, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD));
    EXPECT_OK(collsim_recv_value(data, string, MPI_PROC_NULL, 0, WORLD, &status));
    EXPECT(status.source == MPI_PROC_NULL && status.bytes == 0);
}

/* Several values with one tag are under way together, and keep their order. */
static void values_in_order(int rank, int size)
{
    enum {
        VALUES = 6
    };
    int previous = (rank + size - 1) % size;
    collsim_request list[2 * VALUES];
    char *received[VALUES];

    for (int i = 0; i < VALUES; i++)
        EXPECT_OK(collsim_irecv_value(&received[i], string, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD,
                                      &list[i]));
    for (int i = 0; i < VALUES; i++) {
        char *sent = word(i, rank);
        EXPECT_OK(
            collsim_isend_value(&sent, string, (rank + 1) % size, 7, WORLD, &list[VALUES + i]));
        free(sent);
    }
    for (int i = VALUES - 1; i >= 0; i--) {
        collsim_status status;
        EXPECT_OK(collsim_request_wait(&list[i], &status));
        EXPECT(status.source == previous && status.tag == 7 && status.bytes == strlen(received[i]));
        EXPECT(same(received[i], word(i, previous)));
    }
    EXPECT_OK(collsim_requests_wait_all(2 * VALUES, list, NULL, NULL));
}

void test_messages(int rank, int size)
{
    collsim_bytes sent = {"a\0b", 3}, received = {0};

    wildcards(rank, size);
    values_in_order(rank, size);
    EXPECT_OK(collsim_barrier(WORLD));
    if (rank == 1)
        EXPECT_OK(collsim_send_value(&sent, &collsim_bytes_type, 0, 3, WORLD));
    if (rank == 0 && size > 1) {
        EXPECT_OK(collsim_recv_value(&received, &collsim_bytes_type, 1, 3, WORLD, NULL));
        EXPECT(received.length == 3 && memcmp(received.data, sent.data, 3) == 0);
    }
    free(received.data);
}

/* Fails on an operand that begins with the character at `forbidden`, if there is one. */
static bool concatenate(const void *left, const void *right, void *result, void *forbidden)
{
    const char *a = *(char *const *)left, *b = *(char *const *)right;

    if (forbidden && (*a == *(char *)forbidden || *b == *(char *)forbidden))
        return false;
    return asprintf(result, "%s%s", a, b) >= 0;
}

static char *sentence(int ranks)
{
    char *text = strdup("");

    for (int rank = 0; rank < ranks; rank++) {
        char *next = word(rank, 0), *before = text;
        concatenate(&before, &next, &text, NULL);
        free(before);
        free(next);
    }
    return text;
}

static void rooted_values(int rank, int size, int root)
{
    char *own = word(rank, 0), *got = rank == root ? word(root, 1) : NULL, *all[MAX_RANKS];
    bool at_root = rank == root;

    name_case("values, root %d", root);
    EXPECT_OK(collsim_bcast_value(&got, string, root, WORLD));
    EXPECT(same(got, word(root, 1)));
    EXPECT_OK(collsim_gather_value(&own, at_root ? all : NULL, string, root, WORLD));
    EXPECT_OK(collsim_scatter_value(at_root ? all : NULL, &got, string, root, WORLD));
    EXPECT(same(got, word(rank, 0)));
    for (int i = 0; at_root && i < size; i++)
        EXPECT(same(all[i], word(i, 0)));
    EXPECT_OK(
        collsim_reduce_value(&own, at_root ? &got : NULL, string, concatenate, NULL, root, WORLD));
    EXPECT(!at_root || same(got, sentence(size)));
    free(own);
}

void test_values(int rank, int size)
{
    char *out[MAX_RANKS] = {0}, *in[MAX_RANKS], *got, *marked = rank == size / 2 ? "!" : "-";

    for (int i = 0; i < size; i++)
        out[i] = word(rank, i);
    EXPECT_OK(collsim_alltoall_value(out, in, string, WORLD));
    for (int i = 0; i < size; i++)
        EXPECT(same(in[i], word(i, rank)));
    EXPECT_OK(collsim_allgather_value(&out[0], in, string, WORLD));
    for (int i = 0; i < size; i++)
        EXPECT(same(in[i], word(i, 0)));

    /* A function that fails somewhere leaves nobody waiting, and no message behind. */
    if (size > 1)
        EXPECT(collsim_allreduce_value(&marked, &got, string, concatenate, "!", WORLD) ==
               MPI_ERR_OP);
    EXPECT_OK(collsim_allreduce_value(&out[0], &got, string, concatenate, NULL, WORLD));
    EXPECT(same(got, sentence(size)));
    EXPECT_OK(collsim_scan_value(&out[0], &got, string, concatenate, NULL, WORLD));
    EXPECT(same(got, sentence(rank + 1)));
    for (int i = 0; i < size; i++)
        free(out[i]);
    for (int i = 0; i < 3; i++)
        rooted_values(rank, size, (size - 1) * i / 2);
}

enum {
    ROWS = 4
};

typedef struct {
    int lengths[ROWS];
    int *rows[ROWS];
} ragged;

static size_t pack_shape(const void *value, void *bytes)
{
    const ragged *r = value;

    if (bytes)
        memcpy(bytes, r->lengths, sizeof r->lengths);
    return sizeof r->lengths;
}

static bool unpack_shape(void *value, const void *bytes, size_t length)
{
    ragged *r = value;

    memcpy(r->lengths, bytes, sizeof r->lengths);
    for (int i = ROWS - 1; i >= 0; i--)
        r->rows[i] = calloc(r->lengths[i] + 1, sizeof(int));
    return length == sizeof r->lengths;
}

static void release_rows(void *value)
{
    for (int i = 0; i < ROWS; i++)
        free(((ragged *)value)->rows[i]);
}

static size_t list_rows(void *value, collsim_bytes *list)
{
    const ragged *r = value;

    for (int i = 0; list && i < ROWS; i++)
        list[i] = (collsim_bytes){r->rows[i], r->lengths[i] * sizeof(int)};
    return ROWS;
}

static const collsim_structure ragged_structure = {
    {sizeof(ragged), pack_shape, unpack_shape, release_rows}, list_rows};

/* Fills in the data of a round; returns whether it was there already. */
static bool renew(const ragged *r, int round)
{
    bool was_there = true;

    for (int i = 0; i < ROWS; i++) {
        for (int k = 0; k < r->lengths[i]; k++) {
            was_there &= r->rows[i][k] == round + 10 * i + 100 * k;
            r->rows[i][k] = round + 10 * i + 100 * k;
        }
    }
    return was_there;
}

/* Passes a round's data down the ranks, with blocking calls in odd rounds. */
static void relay(collsim_content *content, int round, int from, int to)
{
    collsim_request request = NULL;

    EXPECT_OK(round % 2 ? collsim_recv_content(content, from, round, WORLD, NULL)
                        : collsim_irecv_content(content, from, round, WORLD, &request));
    EXPECT_OK(collsim_request_wait(&request, NULL));
    EXPECT_OK(round % 2 ? collsim_send_content(content, to, round, WORLD)
                        : collsim_isend_content(content, to, round, WORLD, &request));
    EXPECT_OK(collsim_request_wait(&request, NULL));
}

void test_skeleton(int rank, int size)
{
    const int lengths[ROWS] = {3, 0, 20000, 1};
    int from = rank > 0 ? rank - 1 : MPI_PROC_NULL, to = rank + 1 < size ? rank + 1 : MPI_PROC_NULL;
    collsim_content *content;
    ragged r = {0}, twin = {0};

    if (rank == 0) {
        unpack_shape(&r, lengths, sizeof lengths);
        unpack_shape(&twin, lengths, sizeof lengths);
    }
    EXPECT_OK(collsim_recv_skeleton(&r, &ragged_structure, from, 0, WORLD, NULL));
    EXPECT_OK(collsim_send_skeleton(&r, &ragged_structure, to, 0, WORLD));
    EXPECT_OK(collsim_bcast_skeleton(&twin, &ragged_structure, 0, WORLD));
    EXPECT(memcmp(r.lengths, lengths, sizeof lengths) == 0);
    EXPECT(memcmp(twin.lengths, lengths, sizeof lengths) == 0);
    EXPECT_OK(collsim_content_create(&r, &ragged_structure, &content));
    for (int round = 1; round <= 4; round++) {
        if (rank == 0)
            renew(&r, round);
        if (round == 4)
            EXPECT_OK(collsim_bcast_content(content, 0, WORLD));
        else
            relay(content, round, from, to);
        EXPECT(renew(&r, round));
    }
    EXPECT(collsim_content_free(&content) == MPI_SUCCESS && !content);
    release_rows(&r);
    release_rows(&twin);
}
