/* Under SMPI, all ranks share this library and its globals, and one runs at a time. SimGrid ends a
 * deadlocked or aborted program with status 0, so this file reports how the program ended. */
#include "mpi/pmpi/backend.h"
#include "mpi/pmpi/outcome.h"
#include "mpi/pmpi/usage.h"
#include "mpi/smpi/computation.h"
#include "mpi/smpi/costs.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <simgrid/actor.h>
#include <simgrid/engine.h>
#include <simgrid/host.h>
#include <simgrid/semaphore.h>
#include <smpi/smpi_helpers_internal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_POLLING 1e7 /* simulated seconds, after which a loop of polls is a deadlock */

enum {
    MAX_RANKS_NAMED = 32
};

typedef struct {
    session session;
    enum {
        FATE_RUNNING,
        FATE_LEFT,  /* by exit() or from main(), before MPI_Finalize */
        FATE_STUCK, /* in the session's routine, or in a call that we do not follow */
        FATE_FINISHED
    } fate;
} simulated_rank;

static struct {
    simulated_rank **ranks; /* by actor, which is the rank plus one */
    int known;
    bool measures_cpu; /* whether SMPI itself measures CPU time */
    sg_sem_t all_came; /* released when all ranks are in pmpi_backend_any */
    int arrived;
    bool any_so_far, any;
    double seconds; /* when the last rank reached MPI_Finalize */
} world;

static simulated_rank *self(void)
{
    int actor = sg_actor_self() ? (int)sg_actor_self_get_pid() : 0;

    if (actor == 0 && !world.ranks)
        pmpi_backend_fail("this program was built for SMPI; start it with 'collsim run'");
    if (actor == 0)
        pmpi_backend_fail("a thread that SMPI does not know has called MPI; start the program with "
                          "'collsim run --threads 2' or more, or call MPI from its main thread");
    if (actor >= world.known) {
        int known = 2 * actor + 1;

        world.ranks = session_resize(&(session){0}, world.ranks, known * sizeof *world.ranks);
        while (world.known < known)
            world.ranks[world.known++] = NULL;
    }
    if (!world.ranks[actor]) {
        world.ranks[actor] = session_resize(&(session){0}, NULL, sizeof(simulated_rank));
        *world.ranks[actor] = (simulated_rank){.session.rank = actor - 1};
        stopwatch_init(&world.ranks[actor]->session.watch);
    }
    return world.ranks[actor];
}

session *pmpi_backend_session(void)
{
    return &self()->session;
}

stopwatch *pmpi_backend_stopwatch(void)
{
    return sg_actor_self() && sg_actor_self_get_pid() > 0 ? &self()->session.watch : NULL;
}

/* NULL unless `collsim run` is listening. */
static FILE *open_outcome(void)
{
    const char *path = getenv(OUTCOME_VARIABLE);
    return path ? fopen(path, "ae") : NULL;
}

static void describe_rank(const simulated_rank *r, const char *before, FILE *to)
{
    const session *s = &r->session;

    fprintf(to, "%s  rank %d ", before, s->rank);
    if (r->fate == FATE_LEFT)
        fputs("has ended without calling MPI_Finalize", to);
    else
        fprintf(to, "waits in %s", s->routine ? s->routine : "an unmodelled MPI call");
    if (r->fate != FATE_LEFT && s->routine && s->awaited.peer != UNRECORDED) {
        fprintf(to, s->awaited.peer < 0 ? " for any rank" : " for rank %d of its communicator",
                s->awaited.peer);
        fprintf(to, s->awaited.tag < 0 ? ", with any tag" : ", with tag %d", s->awaited.tag);
    }
    fputc('\n', to);
}

static bool is_unfinished(const simulated_rank *r)
{
    return r && r->fate != FATE_FINISHED &&
           !(r->session.routine && strcmp(r->session.routine, "MPI_Finalize") == 0);
}

/* Names the ranks that have not come to MPI_Finalize. Returns whether there are any. */
static bool tell_unfinished(FILE *outcome)
{
    FILE *to = outcome ? outcome : stderr;
    const char *before = outcome ? "failure\t" : "";
    int count = 0, left = 0, named = 0;

    for (int i = 0; i < world.known; i++) {
        count += is_unfinished(world.ranks[i]);
        left += is_unfinished(world.ranks[i]) && world.ranks[i]->fate == FATE_LEFT;
    }
    if (count == 0)
        return false;
    fprintf(to, "%s%s%d rank%s %s\n",
            outcome ? before : "collsim: error: ", left ? "" : "deadlock: ", count,
            count == 1 ? "" : "s", left ? "did not reach MPI_Finalize" : "cannot go on");
    for (int i = 0; i < world.known && named < MAX_RANKS_NAMED; i++) {
        if (is_unfinished(world.ranks[i])) {
            describe_rank(world.ranks[i], before, to);
            named++;
        }
    }
    if (count > named)
        fprintf(to, "%s  and %d more\n", before, count - named);
    return true;
}

static _Noreturn void fail_now(void)
{
    fflush(NULL);
    _exit(EXIT_FAILURE);
}

/* Writes a hexadecimal float without a point. That is exact, and independent of the program's
 * locale. */
static void tell_seconds(FILE *outcome, const char *name, double seconds)
{
    int exponent;
    double fraction = frexp(seconds, &exponent);

    fprintf(outcome, "time\t%s\t0x%" PRIx64 "p%d\n", name, (uint64_t)ldexp(fraction, DBL_MANT_DIG),
            exponent - DBL_MANT_DIG);
}

static void tell_times(FILE *outcome)
{
    tell_seconds(outcome, "total", world.seconds);
    tell_seconds(outcome, "busiest", time_split_busiest());
    for (time_part part = 0; part < PART_FINISHED; part++)
        if (part < PART_COLLECTIVE || time_split_total(part) > 0)
            tell_seconds(outcome, time_split_name(part), time_split_total(part));
}

static void at_the_end(int status, void *unused)
{
    FILE *outcome = open_outcome();
    const usage_row *row;

    (void)unused;
    if (pmpi_backend_stopwatch() && self()->fate == FATE_RUNNING)
        self()->fate = FATE_LEFT; /* a library has called exit(), as libgfortran does on an error */
    if (tell_unfinished(outcome)) {
        fflush(NULL);
        _exit(status ? status : EXIT_FAILURE);
    } else if (!outcome) {
        usage_report();
    } else {
        tell_times(outcome);
        for (int i = 0; (row = usage_at(i)); i++)
            fprintf(outcome, "served\t%s\t%s\t%s\t%" PRId64 "\t%s\n", row->routine, row->collective,
                    row->algorithm.text, row->calls, row->refusal);
    }
    if (outcome)
        fclose(outcome);
}

void pmpi_backend_fail(const char *message)
{
    FILE *outcome = open_outcome();

    fprintf(outcome ? outcome : stderr, outcome ? "failure\t%s\n" : "collsim: error: %s\n",
            message);
    fail_now();
}

static void sent_to_ended_rank(int signal_number)
{
    (void)signal_number;
    tell_unfinished(open_outcome());
    fail_now();
}

static void rank_ends(int killed, void *rank)
{
    simulated_rank *r = rank;

    if (r->fate == FATE_RUNNING)
        r->fate = killed ? FATE_STUCK : FATE_LEFT;
    if (r->fate == FATE_LEFT && r->session.process) /* SMPI aborts on a message to it */
        sigaction(SIGABRT, &(struct sigaction){.sa_handler = sent_to_ended_rank}, NULL);
    /* SimGrid would unwind the stack of whichever thread is waiting, and through OpenMP. */
    if (r->fate == FATE_STUCK && r->session.threaded && tell_unfinished(open_outcome()))
        fail_now();
}

void pmpi_backend_prepare(void)
{
    static bool prepared;

    sg_actor_on_exit(rank_ends, self());
    if (prepared)
        return;
    prepared = true;
    on_exit(at_the_end, NULL);
    world.measures_cpu = costs_are_measured();
    costs_free_probes(); /* pmpi_backend_idle lets the time pass */
}

void pmpi_backend_open(session *s)
{
    computation_open(s);
    if (computation_counting() == COUNT_MEASURED)
        recorder_keep_seconds(s->recorder);
    if (world.measures_cpu || computation_counting() == COUNT_MEASURED)
        recorder_note(s->recorder, MEASURED_CPU_NOTE);
}

/* No rank ends before all have come, since SMPI cannot send to one that has. */
void pmpi_backend_close(session *s)
{
    world.seconds = fmax(world.seconds, pmpi_backend_clock());
    pmpi_backend_any(s, true);
    computation_close(s);
    self()->fate = FATE_FINISHED;
}

bool pmpi_backend_is_spawned(void)
{
    return false;
}

/* Computation that is under way is simulated first. */
double pmpi_backend_clock(void)
{
    if (world.measures_cpu || stopwatch_timeline(pmpi_backend_stopwatch())->running) {
        smpi_bench_end();
        smpi_bench_begin();
    }
    return simgrid_get_clock();
}

double pmpi_backend_flops(double seconds)
{
    return seconds * sg_host_get_speed(sg_host_self());
}

/* Uses a semaphore, because SimGrid 4 crashes on a deadlock if a rank is in one of its barriers. */
bool pmpi_backend_any(const session *s, bool holds)
{
    if (!world.all_came)
        world.all_came = sg_sem_init(0);
    smpi_bench_end();
    world.any_so_far |= holds;
    if (++world.arrived < s->size) {
        sg_sem_acquire(world.all_came);
    } else {
        world.any = world.any_so_far;
        world.any_so_far = false;
        world.arrived = 0;
        for (int i = 1; i < s->size; i++)
            sg_sem_release(world.all_came);
    }
    smpi_bench_begin();
    return world.any;
}

int pmpi_backend_test(MPI_Request *request, int *done, MPI_Status *status)
{
    int index, result = mpi_backend_test_any(1, request, &index, status);

    *done = index == 0;
    return result;
}

double pmpi_backend_idle(session *s)
{
    poll_backoff outside = {0}, *run = s->process ? &s->process->idle : &outside;
    double before = pmpi_backend_clock();

    mpi_backend_idle(run);
    if (run->until - run->since > MAX_POLLING) {
        tell_unfinished(open_outcome());
        fail_now();
    }
    return run->until - before;
}

/* `collsim cc` has the linker send the program's calls of exit() here. */
_Noreturn void __wrap_smpi_exit(int status);
void __wrap_smpi_exit(int status)
{
    rank_ends(false, self());
    smpi_exit(status);
}
