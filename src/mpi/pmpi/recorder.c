#include "mpi/pmpi/recorder.h"

#include "mpi/pmpi/backend.h"
#include "mpi/pmpi/folder.h"
#include "trace/writer.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_SPIN 1e-6          /* seconds between two polls of a loop that does nothing else */
#define SHORTEST_MEASURED 5e-7 /* less computation than this is carried over to the next */
#define POLL_SPACING (1.0 / 128)

enum {
    UNMODELLED_KINDS = 64
};

/* What a rank has done since its last event. */
typedef struct {
    double seconds, flops, asleep;
    double length;    /* of all three, in seconds */
    double spin;      /* in and between failed polls: waiting, if the last succeeds */
    double last_poll; /* the end of `spin` */
    bool polling;
} gap;

typedef struct {
    const char *routine;
    int64_t calls;
    double seconds;
} unmodelled_kind;

struct recorder {
    int rank;
    char *path, *file; /* absolute, since the program may change its folder */
    bool beside;
    int write_error;
    double entered, left; /* in simulated time */
    double passed;        /* between the last two calls */
    bool keeps_seconds, overlapped;
    gap gap;
    double polled_for; /* the length of the gaps that only polls have ended */
    int *spare, spare_count, spare_capacity, numbers; /* of requests */
    unmodelled_kind unmodelled[UNMODELLED_KINDS];
    const char *last_unmodelled, *in_unmodelled; /* or NULL */
    double began, call_began; /* the second is kept only once there has been an unmodelled call */
    trace_writer writer;
};

/* Opens the file for each write, because a simulation may have more ranks than file descriptors. */
static bool append(void *owner, const char *text, size_t length)
{
    recorder *r = owner;
    FILE *file = fopen(r->file, "ae");

    if (!file || fwrite(text, 1, length, file) != length)
        r->write_error = errno;
    if (file && fclose(file) != 0)
        r->write_error = errno;
    return r->write_error == 0;
}

static bool flush(recorder *r, problem *why)
{
    return trace_writer_flush(&r->writer) ||
           fail(why, PROBLEM_INPUT, "cannot write %s: %s", r->file, strerror(r->write_error));
}

static bool name_files(recorder *r, const char *path)
{
    char *here = *path == '/' ? strdup("") : getcwd(NULL, 0);
    int length = here ? asprintf(&r->path, "%s%s%s", here, *here ? "/" : "", path) : -1;

    free(here);
    while (length > 1 && r->path[length - 1] == '/')
        r->path[--length] = '\0';
    return length >= 0 && asprintf(&r->file, "%s%s/" RANK_FILE, r->path,
                                   r->beside ? PARTIAL_SUFFIX : "", r->rank) >= 0;
}

recorder *recorder_new(const char *path, bool beside, int rank, int size, problem *why)
{
    recorder *r = session_resize(pmpi_backend_session(), NULL, sizeof *r);

    *r = (recorder){.rank = rank, .beside = beside, .keeps_seconds = !mpi_backend_is_simulated};
    if (!name_files(r, path))
        session_fail(pmpi_backend_session(), "cannot name the recording: %s", strerror(errno));
    trace_writer_start(&r->writer, size, append, r);
    if (!flush(r, why)) {
        recorder_free(r);
        return NULL;
    }
    /* A simulation's clock starts before MPI_Init. */
    r->began = pmpi_backend_clock();
    r->gap.seconds = mpi_backend_is_simulated ? r->began : 0;
    return r;
}

/* Adds computation. The failed poll just before it counts as computation too, not as waiting. */
static void add_work(gap *g, double seconds, double length)
{
    g->seconds += seconds + g->last_poll;
    g->length += length + g->last_poll;
    g->spin -= g->last_poll;
    g->last_poll = 0;
}

/* Reads the clock only after a first unmodelled call, to save other programs the cost. That is
 * enough: a call that proves to be unmodelled only later uses a request that an earlier one
 * made. */
static void start_timing(recorder *r)
{
    if (r && r->last_unmodelled) {
        r->in_unmodelled = NULL;
        r->call_began = pmpi_backend_clock();
    }
}

static void stop_timing(recorder *r)
{
    if (r && r->in_unmodelled) {
        recorder_unmodelled_took(r, r->in_unmodelled, pmpi_backend_clock() - r->call_began);
        r->in_unmodelled = NULL;
    }
}

void recorder_keep_seconds(recorder *r)
{
    if (r)
        r->keeps_seconds = true;
}

void recorder_enter(recorder *r)
{
    if (r && mpi_backend_is_simulated)
        r->passed = pmpi_backend_clock() - r->left;
}

void recorder_computed(recorder *r, double seconds, double asleep)
{
    if (!r)
        return;

    double passed = r->passed + seconds;
    if (r->gap.polling && passed + asleep < MAX_SPIN)
        r->gap.spin += passed;
    else
        add_work(&r->gap, passed, passed + asleep);
    r->gap.asleep += asleep;
    if (mpi_backend_is_simulated)
        r->entered = pmpi_backend_clock();
    start_timing(r);
}

void recorder_leave(recorder *r)
{
    stop_timing(r);
    if (r && mpi_backend_is_simulated)
        r->left = pmpi_backend_clock();
}

void recorder_declared(recorder *r, double flops, double asleep)
{
    if (!r)
        return;
    recorder_leave(r);
    add_work(&r->gap, 0, r->left - r->entered);
    r->gap.flops += flops;
    r->gap.asleep += asleep;
}

static void write_gap(recorder *r)
{
    const gap *g = &r->gap;
    double seconds = g->seconds + g->spin, nanoseconds = round(seconds * 1e9);
    trace_event work = {.kind = EVENT_COMPUTE, .flops = g->flops};

    if (!r->keeps_seconds)
        work.flops += nanoseconds > 0 ? round(pmpi_backend_flops(seconds)) : 0;
    else if (mpi_backend_is_simulated || seconds >= SHORTEST_MEASURED)
        work.seconds = nanoseconds / 1e9;
    if (work.flops > 0 || work.seconds > 0)
        trace_writer_event(&r->writer, r->rank, &work, 0);
    if (g->asleep > 0)
        trace_writer_event(&r->writer, r->rank,
                           &(trace_event){.kind = EVENT_SLEEP, .seconds = g->asleep}, 0);
    r->gap = (gap){.seconds = mpi_backend_is_simulated ? 0 : seconds - work.seconds};
}

/* A poll is recorded only if it advances a collective during computation. Recorded polls grow
 * further apart, so that a long loop takes a logarithmic number of lines. */
void recorder_poll_failed(recorder *r, double seconds, int collective)
{
    if (!r)
        return;
    if (collective != UNRECORDED && r->gap.length >= fmax(MAX_SPIN, r->polled_for * POLL_SPACING)) {
        r->polled_for += r->gap.length;
        write_gap(r);
        trace_writer_event(
            &r->writer, r->rank,
            &(trace_event){.kind = EVENT_POLL, .request = collective, .frozen = true}, 0);
    }
    r->gap.polling = true;
    r->gap.spin += seconds;
    r->gap.last_poll = seconds;
}

void recorder_poll_succeeded(recorder *r)
{
    if (r) {
        r->gap.spin = r->gap.last_poll = 0;
        r->gap.polling = false;
    }
}

void recorder_event(recorder *r, const trace_event *event, int size)
{
    if (!r)
        return;
    write_gap(r);
    r->polled_for = 0;
    trace_writer_event(&r->writer, r->rank, event, size);
}

int recorder_post(recorder *r, trace_event *event, int size)
{
    if (!r || event->communicator == UNRECORDED)
        return UNRECORDED;
    event->request = r->spare_count ? r->spare[--r->spare_count] : r->numbers++;
    recorder_event(r, event, size);
    return event->request;
}

static void release(recorder *r, int request)
{
    if (r->spare_count >= r->spare_capacity) {
        r->spare_capacity = 2 * r->spare_count + 16;
        r->spare =
            session_resize(pmpi_backend_session(), r->spare, r->spare_capacity * sizeof *r->spare);
    }
    r->spare[r->spare_count++] = request;
}

void recorder_matched(recorder *r, int request, trace_message message)
{
    if (r)
        trace_writer_matched(&r->writer, r->rank, request, message);
}

void recorder_cancelled(recorder *r, int request)
{
    if (!r)
        return;
    trace_writer_cancelled(&r->writer, r->rank, request);
    release(r, request);
}

void recorder_wait(recorder *r, const int *requests, int count, bool frozen)
{
    if (!r || count == 0)
        return;
    recorder_event(
        r,
        &(trace_event){
            .kind = EVENT_WAIT, .requests = requests, .request_count = count, .frozen = frozen},
        0);
    while (count > 0)
        release(r, requests[--count]);
}

void recorder_communicator(recorder *r, int number, const int *members, int size)
{
    if (r)
        trace_writer_communicator(&r->writer, number, members, size);
}

void recorder_note(recorder *r, const char *text)
{
    if (r)
        trace_writer_note(&r->writer, text);
}

void recorder_overlap(recorder *r, const char *routine)
{
    char cause[300];

    if (!r || r->overlapped)
        return;
    r->overlapped = true;
    snprintf(cause, sizeof cause,
             "rank %d called %s while another of its threads was in an MPI call; calls from "
             "several threads that overlap cannot be replayed, so record a run in which one thread "
             "at a time calls MPI",
             r->rank, routine);
    trace_writer_refusal(&r->writer, cause);
}

/* Once the table is full, further routines share its last entry. */
static unmodelled_kind *kind_of(recorder *r, const char *routine)
{
    unmodelled_kind *k = r->unmodelled, *last = &r->unmodelled[UNMODELLED_KINDS - 1];

    while (k < last && k->routine && k->routine != routine)
        k++;
    k->routine = k < last ? routine : "others";
    return k;
}

void recorder_unmodelled(recorder *r, const char *routine)
{
    if (!r)
        return;
    if (!r->last_unmodelled)
        r->call_began = pmpi_backend_clock();
    kind_of(r, routine)->calls++;
    r->last_unmodelled = r->in_unmodelled = routine;
}

void recorder_unmodelled_took(recorder *r, const char *routine, double seconds)
{
    if (r)
        kind_of(r, routine)->seconds += seconds;
}

const char *recorder_last_unmodelled(const recorder *r)
{
    return r ? r->last_unmodelled : NULL;
}

void recorder_awaits_unmodelled(recorder *r, const char *routine)
{
    if (r)
        r->in_unmodelled = routine;
}

bool recorder_end(recorder *r, problem *why)
{
    double seconds = r->call_began - r->began; /* until MPI_Finalize */

    write_gap(r);
    for (const unmodelled_kind *k = r->unmodelled;
         k < r->unmodelled + UNMODELLED_KINDS && k->routine; k++)
        trace_writer_unmodelled(&r->writer, r->rank, k->routine, k->calls,
                                seconds > 0 ? k->seconds / seconds : 0);
    trace_writer_end(&r->writer, r->rank);
    return flush(r, why);
}

bool recorder_publish(const recorder *r, problem *why)
{
    return !r->beside || folder_publish(r->path, why);
}

void recorder_free(recorder *r)
{
    free(r->path);
    free(r->file);
    free(r->spare);
    free(r);
}
