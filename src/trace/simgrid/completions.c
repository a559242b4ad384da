/* Requests that no wait names. SimGrid writes only a count for waitall and waitAny, no outcome for
 * a test, and nothing at all for MPI_Waitsome.
 *
 * A program completes every request, so one that no wait accounts for completed in its last test.
 * A first reading finds those tests, and a second makes them waits. Where a call may have completed
 * any of several requests, they complete either as early or as late as the counts allow. */
#include "trace/simgrid/reader.h"

static bool is_late(const simgrid_reader *r)
{
    return r->dialect.completion == COMPLETION_LATE;
}

static int64_t key_of(const open_request *request)
{
    return request->event.line * TRACE_MAX_RANKS + request->name.rank;
}

static void remember_last_test(simgrid_reader *r, const open_request *request)
{
    if (request->idle || is_late(r) || r->dialect.last_tests)
        return;

    int64_t *entry = g_memdup2((int64_t[]){key_of(request), request->last_poll}, 2 * sizeof *entry);
    if (!r->last_tests)
        r->last_tests = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_hash_table_add(r->last_tests, entry);
}

bool completes_in_this_test(const simgrid_reader *r, const open_request *request)
{
    if (!r->dialect.last_tests || request->idle)
        return false;

    const int64_t *entry = g_hash_table_lookup(r->dialect.last_tests, &(int64_t){key_of(request)});
    return entry && entry[1] == r->in->number;
}

void completions_pass(simgrid_reader *r, bool nonblocking)
{
    rank_state *state = &r->states[r->rank];

    if (state->undecided > 0)
        keep_first(&r->caveats[CAVEAT_UNNAMED], r->in->path, state->undecided_line);
    if (nonblocking)
        state->tested_before = state->last_test;
    else
        state->last_step = r->in->number;
}

/* `count` of the open requests complete, and the early reading takes the oldest `taken`. */
static void complete_some(simgrid_reader *r, int64_t count, int64_t taken)
{
    const GQueue *open = requests_of(r->requests, r->rank);
    rank_state *state = &r->states[r->rank];

    if (is_late(r)) {
        state->deferred += count;
        taken = state->deferred < open->length ? 0 : open->length;
        if (taken == open->length)
            state->deferred = 0;
    } else {
        if (state->undecided == 0) {
            state->undecided = open->length;
            state->undecided_line = r->in->number;
        }
        state->undecided = MAX(state->undecided - count, 0);
    }
    for (; taken > 0 && open->head; taken--)
        requests_close(r->requests, open->head->data);
    requests_add_wait(r->requests, r->rank, r->in->number, false);
}

/* If a wait names a request that the early reading has already completed, that guess was wrong, and
 * the wait completes the oldest open request instead. */
void completions_after_wait(simgrid_reader *r, bool matched)
{
    if (r->states[r->rank].deferred > 0)
        complete_some(r, 0, 0);
    else if (r->states[r->rank].undecided > 0)
        complete_some(r, 1, !matched);
}

bool read_waitall(simgrid_reader *r, const action *a G_GNUC_UNUSED)
{
    const GQueue *open = requests_of(r->requests, r->rank);
    int64_t count = TRACE_MAX_BYTES;

    if (!expect_arguments(r, 0, 1, "[COUNT]") || (r->arguments && !read_count(r, 0, &count)))
        return false;
    for (const GList *link = open->head; link && count < open->length;) {
        open_request *request = link->data;

        link = link->next;
        if (request->last_poll) {
            remember_last_test(r, request);
            requests_close(r->requests, request);
        }
    }
    complete_some(r, count, open->length);
    return true;
}

/* MPI allows a Waitany or a test of many on null requests alone, so none need be open. */
bool read_waitany(simgrid_reader *r, const action *a G_GNUC_UNUSED)
{
    complete_some(r, 1, 1);
    return expect_arguments(r, 0, 1, "[COUNT]");
}

/* A request is taken to be among those tested until a test is followed by new requests. */
bool read_test_many(simgrid_reader *r, const action *a G_GNUC_UNUSED)
{
    const GQueue *open = requests_of(r->requests, r->rank);
    rank_state *state = &r->states[r->rank];
    int completed = 0;

    note_caveat(r, CAVEAT_TEST);
    state->last_test = r->in->number;
    for (const GList *link = open->tail; link;) {
        open_request *request = link->data;

        link = link->prev;
        if (!request->idle && request->event.line < state->tested_before)
            break;
        request->last_poll = r->in->number;
        if (completes_in_this_test(r, request)) {
            requests_close(r->requests, request);
            completed++;
        }
    }
    if (completed > 1)
        note_caveat(r, CAVEAT_UNNAMED);
    if (completed == 0 && open->tail)
        requests_poll(r->requests, open->tail->data, r->in->number, false);
    requests_add_wait(r->requests, r->rank, r->in->number, false);
    return expect_arguments(r, 0, 1, "[COUNT]");
}

void completions_end(simgrid_reader *r, int rank)
{
    for (const GList *link = requests_of(r->requests, rank)->head; link; link = link->next) {
        const open_request *request = link->data;

        if (request->last_poll) {
            remember_last_test(r, request);
        } else if (!request->idle && request->event.line < r->states[rank].last_step) {
            caveat lost = request->event.kind == EVENT_SEND ? CAVEAT_LOST_SEND : CAVEAT_LOST_WAIT;
            keep_first(&r->caveats[lost], r->trace->file_of[rank], request->event.line);
        }
    }
}

bool completions_check(const simgrid_reader *r, GError **error)
{
    file_line at = r->caveats[CAVEAT_LOST_WAIT];

    if (r->dialect.completion == NO_ANSWER)
        r->trace->unanswered[QUESTION_COMPLETION] = r->caveats[CAVEAT_UNNAMED];
    return !at.file || is_late(r) ||
           fault_at(error, at.file, at.line,
                    "nothing waits for this request (SimGrid does not write MPI_Waitsome), so the "
                    "trace does not say where the rank needs its data; use 'collsim record', or "
                    "give --completion late for the shortest time that the program can take");
}
