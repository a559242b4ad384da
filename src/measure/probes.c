/* The probes of calibrate/measurements.h. Rank 0 takes part in each; idle ranks sleep. */
#include "measure/session.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum {
    WINDOW = 64,         /* messages in a stream, as in osu_bw */
    MAX_CANDIDATES = 64, /* nodes among which the nearest and the farthest are sought */
    MAX_PROTOCOL_BYTES = 2 << 20,
    MAX_TRANSFER_BYTES = 16 << 20,
    MAX_MEMORY_BYTES = 64 << 20,
    MAX_QUICK_BYTES = 1 << 20
};

#define BUDGET 0.08 /* seconds for one size of one experiment */
#define SHORTEST_SLEEP 200e-6

typedef struct {
    MPI_Comm comm;
    bool leads; /* it is rank 0, whose peer is rank 1 */
    char *out, *in;
    int bytes;
    double round_trip; /* at this size */
} pair;

static void send_bytes(const pair *p, int bytes)
{
    MPI_Send(p->out, bytes, MPI_BYTE, p->leads, 0, p->comm);
}

static void recv_bytes(const pair *p, int bytes)
{
    MPI_Recv(p->in, bytes, MPI_BYTE, p->leads, 0, p->comm, MPI_STATUS_IGNORE);
}

/* Waits outside MPI, so that no message makes progress. It ends by spinning, since a core that has
 * just slept is slow. */
static void busy_wait(double seconds)
{
    double end = MPI_Wtime() + seconds;

    if (seconds > 2 * SHORTEST_SLEEP)
        usleep((useconds_t)((seconds - SHORTEST_SLEEP) * 1e6));
    while (MPI_Wtime() < end)
        continue;
}

static double pingpong(const void *data)
{
    const pair *p = data;
    double start = MPI_Wtime();

    if (p->leads)
        send_bytes(p, p->bytes);
    recv_bytes(p, p->bytes);
    if (!p->leads)
        send_bytes(p, p->bytes);
    return p->leads ? MPI_Wtime() - start : 0;
}

static double stream(const void *data)
{
    const pair *p = data;
    MPI_Request requests[WINDOW];
    double start = MPI_Wtime();

    for (int i = 0; i < WINDOW; i++) {
        if (p->leads)
            MPI_Isend(p->out, p->bytes, MPI_BYTE, 1, 0, p->comm, &requests[i]);
        else
            MPI_Irecv(p->in, p->bytes, MPI_BYTE, 0, 0, p->comm, &requests[i]);
    }
    MPI_Waitall(WINDOW, requests, MPI_STATUSES_IGNORE);
    (p->leads ? recv_bytes : send_bytes)(p, 0);
    return p->leads ? MPI_Wtime() - start : 0;
}

/* Times a send whose receiver signals, and then waits `late` seconds before it receives. */
static double send_after_signal(const pair *p, double late)
{
    if (!p->leads) {
        send_bytes(p, 0);
        busy_wait(late);
        recv_bytes(p, p->bytes);
        return 0;
    }
    recv_bytes(p, 0);

    double start = MPI_Wtime();
    send_bytes(p, p->bytes);
    return MPI_Wtime() - start;
}

static double prompt_send(const void *data)
{
    return send_after_signal(data, 0);
}

static double late_send(const void *data)
{
    return send_after_signal(data, 4 * ((const pair *)data)->round_trip);
}

static double late_recv(const void *data)
{
    const pair *p = data;

    if (!p->leads) {
        recv_bytes(p, 0);
        send_bytes(p, p->bytes);
        return 0;
    }
    send_bytes(p, 0);
    busy_wait(2 * p->round_trip);

    double start = MPI_Wtime();
    recv_bytes(p, p->bytes);
    return MPI_Wtime() - start;
}

static double reduce(const void *data)
{
    const pair *p = data;
    double start = MPI_Wtime();

    MPI_Reduce_local(p->out, p->in, p->bytes / (int)sizeof(int), MPI_INT, MPI_SUM);
    return MPI_Wtime() - start;
}

static double copy(const void *data)
{
    const pair *p = data;
    double start = MPI_Wtime();

    memcpy(p->in, p->out, p->bytes);
    return MPI_Wtime() - start;
}

/* Powers of two and, from 64 bytes, the sizes halfway between them; every other power if quick. */
static int next_size(const session *s, int bytes)
{
    bool is_power = (bytes & (bytes - 1)) == 0;

    if (s->quick || bytes < 64)
        return bytes * (s->quick ? 4 : 2);
    return is_power ? bytes / 2 * 3 : bytes / 3 * 4;
}

/* Rank 0 and `peer`; the others get no communicator. */
static pair pair_open(const session *s, int peer, int room)
{
    bool takes_part = s->rank == 0 || s->rank == peer;
    pair p = {.leads = s->rank == 0, .bytes = 1};

    MPI_Comm_split(MPI_COMM_WORLD, takes_part ? 0 : MPI_UNDEFINED, s->rank, &p.comm);
    if (takes_part) {
        p.out = memset(g_malloc(room), 1, room);
        p.in = memset(g_malloc(room), 1, room);
    }
    return p;
}

static void pair_close(pair *p)
{
    g_free(p->out);
    g_free(p->in);
    session_rejoin(&p->comm);
}

static void time_protocol(session *s, const pair *p, row_key what)
{
    static const struct {
        const char *name;
        timed_function *run;
        int messages;
    } experiments[] = {
        {"stream", stream, WINDOW},
        {"send", prompt_send, 1},
        {"late_send", late_send, 1},
        {"recv", late_recv, 1},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(experiments); i++) {
        double seconds = session_time(s, p->comm, experiments[i].run, p, BUDGET);
        what.algorithm = experiments[i].name;
        session_record(s, what, p->bytes, seconds / experiments[i].messages);
    }
}

static void time_pair(session *s, int peer, const char *name, bool with_protocol)
{
    int largest = s->quick ? MAX_QUICK_BYTES : MAX_TRANSFER_BYTES;
    row_key what = {"probe", name, 2, .ranks_per_node = s->leader_of[peer] == 0 ? 2 : 1};
    pair p = pair_open(s, peer, largest);

    for (; p.comm != MPI_COMM_NULL && p.bytes <= largest; p.bytes = next_size(s, p.bytes)) {
        p.round_trip = session_time(s, p.comm, pingpong, &p, BUDGET);
        session_record(s, what, p.bytes, p.round_trip);
        if (with_protocol && p.bytes <= MAX_PROTOCOL_BYTES)
            time_protocol(s, &p, what);
    }
    pair_close(&p);
}

static void time_memory(session *s)
{
    int largest = s->quick ? MAX_QUICK_BYTES : MAX_MEMORY_BYTES;
    pair p = pair_open(s, 0, largest);

    /* Fewer than 4096 bytes take no longer than reading the clock. */
    for (p.bytes = 4096; p.leads && p.bytes <= largest; p.bytes = next_size(s, p.bytes)) {
        session_record(s, (row_key){"probe", "reduce", 1, .ranks_per_node = 1}, p.bytes,
                       session_time(s, p.comm, reduce, &p, BUDGET));
        session_record(s, (row_key){"probe", "copy", 1, .ranks_per_node = 1}, p.bytes,
                       session_time(s, p.comm, copy, &p, BUDGET));
    }
    pair_close(&p);
}

typedef struct {
    int near, far, inside; /* 0 where there is none */
} peers;

static double small_round_trip(const session *s, int peer)
{
    pair p = pair_open(s, peer, 1);
    double seconds =
        p.comm == MPI_COMM_NULL ? 0 : session_time(s, p.comm, pingpong, &p, BUDGET / 4);

    pair_close(&p);
    MPI_Bcast(&seconds, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    return seconds;
}

static peers choose_peers(const session *s)
{
    peers found = {0};
    double least = INFINITY, most = 0;
    int nodes = 0, seen = 0;

    for (int rank = s->ranks - 1; rank > 0; rank--) {
        nodes += s->leader_of[rank] == rank;
        found.inside = s->leader_of[rank] == 0 ? rank : found.inside;
    }
    for (int rank = 1; rank < s->ranks; rank++) {
        if (s->leader_of[rank] != rank || seen++ % (nodes / MAX_CANDIDATES + 1))
            continue;

        double seconds = small_round_trip(s, rank);
        found.near = seconds < least ? rank : found.near;
        found.far = seconds > most ? rank : found.far;
        least = fmin(least, seconds);
        most = fmax(most, seconds);
    }
    return found;
}

void measure_probes(session *s)
{
    peers with = choose_peers(s);

    if (with.near)
        time_pair(s, with.near, "pingpong", true);
    else
        session_print(s, "note",
                      "all ranks are on one node, so the network is not measured; for that, run on "
                      "two nodes or more, as with 'mpirun -np 4 --map-by node'");
    if (with.far != with.near)
        time_pair(s, with.far, "far_pingpong", false);
    if (with.inside)
        time_pair(s, with.inside, "pingpong", false);
    time_memory(s);
    measure_many_ranks(s, with.near);
    measure_dgemm(s);
}
