/* Under `collsim run`, the stopwatch measures computation in place of SMPI, whose timer would count
 * the interposer's work and only one thread. SMPI still tells when one of its calls begins and
 * ends, through two functions that are defined here: collsim-run loads us ahead of SimGrid. */
#include "mpi/smpi/computation.h"

#include "mpi/pmpi/backend.h"
#include "mpi/pmpi/outcome.h"
#include "mpi/smpi/costs.h"

#include <dlfcn.h>
#include <math.h>
#include <simgrid/host.h>
#include <stdlib.h>
#include <string.h>

/* Seconds to subtract from each stretch. Even an empty one takes about this long, because other
 * ranks have used the caches. */
#define COLD_START 5e-7

/* Seconds for which a program may compute without declaring any computation. */
#define MAX_IGNORED 1e-3

/* SMPI declares these without prototypes. NOLINTBEGIN(readability-redundant-declaration) */
void smpi_bench_begin(void);
void smpi_bench_end(void);
/* NOLINTEND(readability-redundant-declaration) */

static struct {
    counting counts;
    int threads;
    double own_speed; /* of this machine, in flop/s; 0 for that of any host */
    bool smpi_calls_us, samples;
    _Atomic bool declared;
    __typeof__(smpi_bench_begin) *bench_begin, *bench_end; /* SMPI's */
} run;

/* At the start of the process, so before the program can set a locale. */
__attribute__((constructor)) static void read_settings(void)
{
    const char *counts = getenv(COMPUTATION_VARIABLE), *threads = getenv(THREADS_VARIABLE);
    const char *speed = getenv(OWN_SPEED_VARIABLE);

    run.counts = !counts                           ? COUNT_AS_SMPI
                 : strcmp(counts, "none") == 0     ? COUNT_NOTHING
                 : strcmp(counts, "declared") == 0 ? COUNT_DECLARED
                                                   : COUNT_MEASURED;
    run.threads = threads ? (int)strtol(threads, NULL, 10) : 1;
    run.own_speed = speed ? strtod(speed, NULL) : 0;
    run.bench_begin = dlsym(RTLD_NEXT, "smpi_bench_begin");
    run.bench_end = dlsym(RTLD_NEXT, "smpi_bench_end");
}

counting computation_counting(void)
{
    return run.counts;
}

/* Brackets what the library does in a call of its own that the interposer does not follow. */
static void library_works(bool begins)
{
    timeline *t = stopwatch_timeline(pmpi_backend_stopwatch());

    if (begins && t->running)
        smpi_bench_end();
    t->depth += begins ? 1 : -1;
    timeline_resume(t);
}

/* Ranks that outnumber their node's cores share them in SimGrid. */
void computation_open(session *s)
{
    s->process->own_work = run.counts == COUNT_AS_SMPI ? NULL : library_works;
    s->watch.cores = fmax(1, fmin(run.threads, costs_share_of_cores()));
    s->watch.timing = run.counts == COUNT_MEASURED   ? CPU_COUNTED
                      : run.counts == COUNT_DECLARED ? CPU_IGNORED
                                                     : CPU_UNTIMED;
    if (run.counts == COUNT_MEASURED && !run.smpi_calls_us)
        session_fail(s, "computation cannot be measured with this build of SimGrid, which was "
                        "linked with -Bsymbolic; add --no-compute, or use 'collsim record'");
}

void computation_declared(void)
{
    run.declared = true;
}

void computation_close(const session *s)
{
    if (!run.declared && s->watch.first.ignored > MAX_IGNORED)
        session_fail(s,
                     "the program has calls such as smpi_execute_flops, but made none while it "
                     "computed for %.0f ms; add --measure-cpu to count that time, or --no-compute",
                     s->watch.first.ignored * 1e3);
}

double pmpi_backend_compute(double seconds)
{
    double due = seconds - COLD_START;

    if (due <= 0)
        return 0;

    double speed = sg_host_get_speed(sg_host_self());
    if (run.own_speed > 0)
        due *= run.own_speed / speed;
    smpi_execute_flops(due * speed);
    return due;
}

bool computation_take_turn(session *s)
{
    const timeline *t = stopwatch_timeline(&s->watch);

    return t == &s->watch.first && !t->in_team && turn_try(s);
}

/* ---- SMPI's calls that the interposer does not follow ---------------------------------------- */

static bool needs_smpis_timer(void)
{
    return run.counts == COUNT_AS_SMPI || run.samples;
}

void smpi_bench_end(void)
{
    bool was_running = timeline_pause_own();

    if (needs_smpis_timer())
        run.bench_end();
    if (was_running && computation_take_turn(pmpi_backend_session())) {
        session *s = pmpi_backend_session();

        session_count_work(s);
        recorder_leave(s->recorder);
        turn_end(s);
    }
}

/* A lap that was running is dropped: SMPI has timed it as a sample. */
void smpi_bench_begin(void)
{
    stopwatch *w = pmpi_backend_stopwatch();
    timeline *t = stopwatch_timeline(w);

    if (w && w->timing == CPU_UNTIMED && t->depth > 0)
        run.smpi_calls_us = true; /* from PMPI_Init */
    if (needs_smpis_timer())
        run.bench_begin();
    timeline_resume(t);
}

int smpi_sample_cond(int global, const char *file, const char *tag, int iters, double threshold,
                     int iter_count)
{
    static __typeof__(smpi_sample_cond) *real;

    if (!real)
        real = dlsym(RTLD_NEXT, __func__);
    if (!needs_smpis_timer())
        run.bench_begin();
    run.samples = true;
    return real(global, file, tag, iters, threshold, iter_count);
}
