/* Experiments in which many ranks work at once: the patterns of schedule/pattern.h, and STREAM's
 * Triad. They use rank 0's node, and others where they cross the network. Idle ranks sleep. */
#include "measure/session.h"
#include "schedule/pattern.h"

#include <string.h>

enum {
    MAX_WINDOW = 64,         /* as in osu_mbw_mr */
    WINDOW_BYTES = 32 << 20, /* in the windows of all pairs, unless one message each is more */
    SMALLEST = 8,            /* bytes in a message */
    LARGEST_BETWEEN = 2 << 20,
    LARGEST_INSIDE = 32 << 20,
    LARGEST_QUICK = 512 << 10,
    LARGEST_FAN_OUT = 2 << 10,
    FAN_OUT_WINDOW = 8,
    MAX_FAN_OUT_NODES = 64,
    TRIAD_LENGTH = 8 << 20, /* doubles in each of a rank's arrays, if the node has room */
    QUICK_TRIAD_LENGTH = 1 << 19
};

#define BUDGET 0.15         /* seconds for one size of one experiment */
#define MAX_TRIAD_RATE 1e13 /* bytes/s; a higher rate means that the clock ignores computation */

/* The ranks of one experiment, numbered node by node. Other ranks have MPI_COMM_NULL. */
typedef struct {
    MPI_Comm comm;
    int rank, ranks, ranks_per_node;
    traffic_pattern pattern;
    int bytes;
    char *out, *in;
    MPI_Request *requests;
} rank_group;

/* The ranks below `end` on a leader's node. */
static int count_on_node(const session *s, int leader, int end)
{
    int count = 0;

    for (int rank = 0; rank < end; rank++)
        count += s->leader_of[rank] == leader;
    return count;
}

/* The first `each` ranks of each of the leaders' nodes. */
static rank_group group_open(const session *s, const int *leaders, int nodes, int each)
{
    int leader = s->leader_of[s->rank], place = count_on_node(s, leader, s->rank);
    rank_group g = {.rank = -1, .ranks = nodes * each, .ranks_per_node = each};

    for (int node = 0; node < nodes && place < each; node++)
        if (leaders[node] == leader)
            g.rank = node * each + place;
    MPI_Comm_split(MPI_COMM_WORLD, g.rank < 0 ? MPI_UNDEFINED : 0, g.rank, &g.comm);
    return g;
}

static double send_until_answered(const rank_group *g, int first, int last)
{
    double start = MPI_Wtime();
    int count = 0;

    for (int i = 0; i < g->pattern.window; i++)
        for (int peer = first; peer <= last; peer++)
            MPI_Isend(g->out, g->bytes, MPI_BYTE, peer, 0, g->comm, &g->requests[count++]);
    MPI_Waitall(count, g->requests, MPI_STATUSES_IGNORE);
    for (int peer = first; peer <= last; peer++)
        MPI_Irecv(g->in, 0, MPI_BYTE, peer, 0, g->comm, &g->requests[peer - first]);
    MPI_Waitall(last - first + 1, g->requests, MPI_STATUSES_IGNORE);
    return MPI_Wtime() - start;
}

/* Only senders are timed, since a receiver may leave the barrier long before its sender. */
static double run_pattern(const void *data)
{
    const rank_group *g = data;
    bool fans_out = g->pattern.kind == PATTERN_FAN_OUT;
    int senders = fans_out ? 1 : g->ranks / 2, sender = fans_out ? 0 : g->rank - senders;

    if (g->rank < senders) {
        MPI_Barrier(g->comm);
        return send_until_answered(g, g->rank + senders,
                                   fans_out ? g->ranks - 1 : g->rank + senders);
    }
    for (int i = 0; i < g->pattern.window; i++)
        MPI_Irecv(g->in, g->bytes, MPI_BYTE, sender, 0, g->comm, &g->requests[i]);
    MPI_Barrier(g->comm);
    MPI_Waitall(g->pattern.window, g->requests, MPI_STATUSES_IGNORE);
    MPI_Send(g->out, 0, MPI_BYTE, sender, 0, g->comm);
    return 0;
}

static void time_sizes(session *s, rank_group *g, int largest)
{
    bool fans_out = g->pattern.kind == PATTERN_FAN_OUT;
    g_autofree char *out = memset(g_malloc(largest), 1, largest);
    g_autofree char *in = memset(g_malloc(largest), 1, largest);
    g_autofree MPI_Request *requests = g_new(MPI_Request, (size_t)MAX_WINDOW * g->ranks);

    g->out = out;
    g->in = in;
    g->requests = requests;
    for (g->bytes = SMALLEST; g->bytes <= largest; g->bytes *= fans_out || s->quick ? 16 : 4) {
        int affordable = WINDOW_BYTES / g->bytes / (g->ranks / 2);

        g->pattern.window = fans_out ? FAN_OUT_WINDOW : CLAMP(affordable, 1, MAX_WINDOW);

        double seconds = session_time(s, g->comm, run_pattern, g, BUDGET);
        session_record(s,
                       (row_key){"probe", pattern_name(g->pattern.kind), g->ranks,
                                 g->ranks_per_node, .window = g->pattern.window},
                       g->bytes, seconds / pattern_length(g->pattern, g->ranks));
    }
}

static void time_pattern(session *s, rank_group g, pattern_kind kind, int largest)
{
    g.pattern.kind = kind;
    if (g.rank >= 0)
        time_sizes(s, &g, s->quick ? MIN(largest, LARGEST_QUICK) : largest);
    session_rejoin(&g.comm);
}

typedef struct {
    MPI_Comm comm;
    size_t length;
    double *a, *b, *c;
} arrays;

static double triad(const void *data)
{
    const arrays *v = data;

    MPI_Barrier(v->comm);

    double start = MPI_Wtime();
    for (size_t i = 0; i < v->length; i++)
        v->a[i] = v->b[i] + 3 * v->c[i];
    return MPI_Wtime() - start;
}

static void time_triad(session *s, const rank_group *g)
{
    size_t room = (size_t)(MAX_NODE_BYTES / (3 * sizeof(double)) / g->ranks);
    size_t length = MIN(room, s->quick ? QUICK_TRIAD_LENGTH : TRIAD_LENGTH);
    int64_t bytes = (int64_t)(3 * length * sizeof(double));
    g_autofree double *all = g_malloc(bytes);

    for (size_t i = 0; i < 3 * length; i++)
        all[i] = 1;

    double seconds = session_time(
        s, g->comm, triad, &(arrays){g->comm, length, all, all + length, all + 2 * length}, BUDGET);
    if ((double)bytes / seconds < MAX_TRIAD_RATE)
        session_record(s, (row_key){"probe", "triad", g->ranks, .ranks_per_node = g->ranks}, bytes,
                       seconds);
    else
        session_print(s, "note", "the triad took no time on MPI's clock, and is left out");
}

static void measure_node(session *s, int ranks)
{
    const int own[] = {0};
    rank_group all = group_open(s, own, 1, ranks);

    if (all.rank >= 0)
        time_triad(s, &all);
    session_rejoin(&all.comm);
    if (ranks > 1)
        time_pattern(s, group_open(s, own, 1, ranks / 2 * 2), PATTERN_STREAM,
                     (int)MIN(LARGEST_INSIDE, MAX_NODE_BYTES / 2 / ranks));
    if (ranks > 2)
        time_pattern(s, group_open(s, own, 1, ranks), PATTERN_FAN_OUT, LARGEST_FAN_OUT);
}

void measure_many_ranks(session *s, int near)
{
    int own = count_on_node(s, 0, s->ranks);
    int pairs = near ? MIN(own, count_on_node(s, near, s->ranks)) : 0;
    int leaders[MAX_FAN_OUT_NODES], nodes = 0;

    for (int rank = 0; rank < s->ranks && nodes < MAX_FAN_OUT_NODES; rank++)
        if (s->leader_of[rank] == rank)
            leaders[nodes++] = rank;
    measure_node(s, own);
    if (pairs > 1)
        time_pattern(s, group_open(s, (const int[]){0, near}, 2, pairs), PATTERN_STREAM,
                     MIN(LARGEST_BETWEEN, WINDOW_BYTES / pairs));
    if (nodes > 2 || pairs > 1)
        time_pattern(s, group_open(s, leaders, nodes, nodes > 2 ? 1 : pairs), PATTERN_FAN_OUT,
                     LARGEST_FAN_OUT);
    if (pairs == 1)
        session_print(s, "note",
                      "a node has only one rank, so %s not measured; for that, put a rank on every "
                      "core",
                      own == 1 ? "several pairs at once, inside a node and between two, are"
                               : "several pairs at once between two nodes are");
    if (nodes < 3 && own < 3 && pairs < 2)
        session_print(s, "note", "messages to many peers are not measured; that takes more ranks");
}
