/* A program's threads under SMPI. SimGrid knows the current rank by a thread-local variable. If
 * each rank has its own thread, the threads that it starts get the same value, and may then call
 * MPI for it, one at a time. */
#include "mpi/pmpi/backend.h"
#include "mpi/pmpi/outcome.h"
#include "mpi/smpi/computation.h"

#include <math.h>
#include <simgrid/engine.h>
#include <smpi/smpi_helpers_internal.h>
#include <stdlib.h>

#define CLOCK_READING 1e-8 /* seconds, as in SMPI, so that a loop on the clock ends */

/* Weak, so that a SimGrid without them still works, though only for calls from a rank's first
 * thread. */
extern void *context_self(void) __asm__("_ZN7simgrid6kernel7context7Context4selfEv")
    __attribute__((weak));
extern void
context_set(void *context) __asm__("_ZN7simgrid6kernel7context7Context11set_currentEPS2_")
    __attribute__((weak));

static bool ranks_have_threads(void)
{
    return getenv(OWN_THREADS_VARIABLE) && context_self && context_set;
}

void *pmpi_backend_acting_rank(void)
{
    return ranks_have_threads() ? context_self() : NULL;
}

void pmpi_backend_act_for(void *rank)
{
    if (rank)
        context_set(rank);
}

/* SMPI's MPI_Init_thread would call MPI_Init again. */
int pmpi_backend_init(int *argc, char ***argv, int required, int *provided, bool *threaded)
{
    int most =
        computation_counting() == COUNT_AS_SMPI ? MPI_THREAD_FUNNELED : MPI_THREAD_SERIALIZED;
    int level = required < most ? required : most;

    pmpi_backend_session()->thread_level = level;
    if (provided)
        *provided = level;
    *threaded = ranks_have_threads();
    return PMPI_Init(argc, argv);
}

int MPI_Query_thread(int *provided)
{
    if (!provided)
        return session_check(pmpi_backend_session(), MPI_COMM_WORLD, MPI_ERR_ARG);
    *provided = pmpi_backend_session()->thread_level;
    return MPI_SUCCESS;
}

int MPI_Is_thread_main(int *flag)
{
    session *s = pmpi_backend_session();

    if (!flag)
        return session_check(s, MPI_COMM_WORLD, MPI_ERR_ARG);
    *flag = pthread_equal(s->watch.first_thread, pthread_self()) != 0;
    return MPI_SUCCESS;
}

/* ---- Clocks, which any thread may read at any time ------------------------------------------- */

int __wrap_smpi_gettimeofday(struct timeval *now, struct timezone *zone);
int __wrap_smpi_clock_gettime(clockid_t clock, struct timespec *now);

/* For a thread that may not let simulated time pass. */
static double time_on_timeline(stopwatch *w)
{
    timeline *t = stopwatch_timeline(w);

    timeline_pause(t);
    timeline_add(t, CLOCK_READING);
    timeline_resume(t);
    return simgrid_get_clock() + fmax(0, t->now - w->counted);
}

double MPI_Wtime(void)
{
    session *s = pmpi_backend_stopwatch() ? pmpi_backend_session() : NULL;

    if (!s)
        return simgrid_get_clock();
    if (!computation_take_turn(s))
        return time_on_timeline(&s->watch);

    double now = PMPI_Wtime();
    turn_end(s);
    return now;
}

#define AS_WTIME(name)                                                                             \
    double __wrap_##name(void);                                                                    \
    double __wrap_##name(void)                                                                     \
    {                                                                                              \
        return MPI_Wtime();                                                                        \
    }

AS_WTIME(mpi_wtime_)
AS_WTIME(omp_get_wtime)
AS_WTIME(omp_get_wtime_)

int __wrap_smpi_clock_gettime(clockid_t clock, struct timespec *now)
{
    session *s = pmpi_backend_stopwatch() ? pmpi_backend_session() : NULL;

    if (!s || !now)
        return smpi_clock_gettime(clock, now);
    if (computation_take_turn(s)) {
        int result = smpi_clock_gettime(clock, now);

        turn_end(s);
        return result;
    }

    double seconds = time_on_timeline(&s->watch);
    *now = (struct timespec){(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)};
    return 0;
}

int __wrap_smpi_gettimeofday(struct timeval *now, struct timezone *zone)
{
    struct timespec exact;

    (void)zone;
    __wrap_smpi_clock_gettime(CLOCK_REALTIME, &exact);
    if (now)
        *now = (struct timeval){exact.tv_sec, exact.tv_nsec / 1000};
    return 0;
}
