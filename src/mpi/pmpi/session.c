#include "mpi/pmpi/session.h"

#include "mpi/pmpi/backend.h"
#include "mpi/pmpi/collective.h"
#include "mpi/pmpi/folder.h"
#include "mpi/pmpi/pending.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static double simulated_time(void)
{
    return mpi_backend_is_simulated ? pmpi_backend_clock() : 0;
}

void session_count_work(session *s)
{
    computation done = stopwatch_stop(stopwatch_timeline(&s->watch));

    recorder_enter(s->recorder);
    recorder_computed(s->recorder, pmpi_backend_compute(done.seconds), done.asleep);
}

session *session_enter(const char *routine)
{
    timeline_pause_own();

    session *s = pmpi_backend_session();
    timeline *own = stopwatch_timeline(&s->watch);

    turn_take_for_call(s, routine);
    s->routine = routine;
    s->awaited.peer = UNRECORDED;
    if (own->depth++ == 0) {
        session_count_work(s);
        s->entered = simulated_time();
    }
    time_split_switch(&s->split, PART_POINT_TO_POINT);
    return s;
}

void session_advance(session *s)
{
    if (!session_is_busy(s))
        return;

    collsim_error error = {0};
    if (!progress_sweep(s->process, &error))
        session_fail(s, "%s", error.description);
}

void session_idle(session *s)
{
    pmpi_backend_idle(s);
    turn_yield();
}

void session_wait(session *s, foreign_requests *others)
{
    collsim_error error = {0};

    if (!progress_wait(s->process, others, &error))
        session_fail(s, "%s", error.description);
}

int session_leave(session *s, int result)
{
    timeline *own = stopwatch_timeline(&s->watch);

    session_advance(s);
    time_split_switch(&s->split, PART_COMPUTE);
    s->routine = NULL;
    if (own->depth == 1) {
        recorder_leave(s->recorder);
        stopwatch_start(own, simulated_time() - s->entered);
    }
    turn_end(s);
    own->depth--;
    timeline_resume(own);
    return result;
}

int session_raise(session *s, MPI_Comm comm, const collsim_error *error)
{
    MPI_Errhandler handler;

    if (comm == MPI_COMM_NULL)
        comm = MPI_COMM_WORLD;
    /* SMPI has none for a rank that has not set the world's handler when another has. */
    if (PMPI_Comm_get_errhandler(comm, &handler) != MPI_SUCCESS ||
        handler == MPI_ERRORS_ARE_FATAL || handler == MPI_ERRHANDLER_NULL)
        session_fail(s, "%s", error->description);
    if (handler != MPI_ERRORS_RETURN)
        PMPI_Comm_call_errhandler(comm, error->code);
    PMPI_Errhandler_free(&handler);
    return error->code;
}

int session_refuse(session *s, MPI_Comm comm, int code, const char *cause)
{
    collsim_error error = {.routine = s->routine};

    error_set(&error, code, "%s", cause);
    return session_raise(s, comm, &error);
}

/* SMPI's PMPI_ calls invoke an error handler only for a truncated message. */
int session_check(session *s, MPI_Comm comm, int result)
{
    if (result == MPI_SUCCESS || result == MPI_ERR_TRUNCATE || !mpi_backend_is_simulated)
        return result;

    collsim_error error = {0};
    mpi_ok(result, &error);
    return session_raise(s, comm, &error);
}

void session_fail(const session *s, const char *format, ...)
{
    char message[1024];
    int used = snprintf(message, sizeof message, "rank %d, in %s: ", s->rank,
                        s->routine ? s->routine : "the interposer");
    va_list values;

    va_start(values, format);
    vsnprintf(message + used, sizeof message - used, format, values);
    va_end(values);
    pmpi_backend_fail(message);
}

void *session_resize(const session *s, void *memory, size_t bytes)
{
    void *resized = realloc(memory, bytes ? bytes : 1);

    if (!resized)
        session_fail(s, "out of memory");
    return resized;
}

void session_unmodelled(const char *routine, double began)
{
    session *s = pmpi_backend_session();
    double seconds = pmpi_backend_clock() - began;

    turn_take(s);
    recorder_unmodelled(s->recorder, routine);
    recorder_unmodelled_took(s->recorder, routine, seconds);
    turn_end(s);
}

/* Reads a variable that all ranks or none must have. A launcher may pass it only to the ranks of
 * its own node, which would then wait for the others for ever. */
static const char *setting(const session *s, const char *name)
{
    const char *value = getenv(name);
    bool is_set = value && *value;

    if (!mpi_backend_is_simulated && pmpi_backend_any(s, is_set) && !is_set)
        session_fail(s,
                     "%s is set on other ranks, but not on this one; have the launcher pass it on, "
                     "as with 'mpirun -x %s'",
                     name, name);
    return is_set ? value : NULL;
}

static void start_recording(session *s, const char *path)
{
    bool taken = pmpi_backend_any(s, s->rank == 0 && folder_is_taken(path));
    problem why;

    if (s->rank == 0 && !folder_prepare(path, taken, &why))
        session_fail(s, "COLLSIM_RECORD: %s", why.text);
    pmpi_backend_any(s, true); /* a barrier, until the folder exists */
    if (!(s->recorder = recorder_new(path, taken, s->rank, s->size, &why)))
        session_fail(s, "COLLSIM_RECORD: %s", why.text);
}

/* An existing trace is replaced only once every rank's file is complete. */
static void finish_recording(session *s)
{
    recorder *r = s->recorder;
    problem why;

    s->recorder = NULL;
    if (!recorder_end(r, &why))
        session_fail(s, "%s", why.text);
    pmpi_backend_any(s, true);
    if (s->rank == 0 && !recorder_publish(r, &why))
        session_fail(s, "%s", why.text);
    recorder_free(r);
}

static void open_session(session *s)
{
    collsim_error error = {0};

    PMPI_Comm_rank(MPI_COMM_WORLD, &s->rank);
    PMPI_Comm_size(MPI_COMM_WORLD, &s->size);
    if (!(s->process = process_self(&error)))
        session_fail(s, "%s", error.description);
    s->process->hooks = &collective_hooks;
    s->process->yield = s->threaded && !mpi_backend_is_simulated ? turn_yield : NULL;

    const char *use = setting(s, "COLLSIM_USE");
    const char *rules_file = setting(s, "COLLSIM_RULES");
    const char *path = setting(s, "COLLSIM_RECORD");
    s->intercepting = mpi_backend_is_simulated || use || rules_file;
    if (path && !pmpi_backend_is_spawned())
        start_recording(s, path);
    communicators_open(s);
    pmpi_backend_open(s);
}

static int start(const char *routine, int *argc, char ***argv, int required, int *provided)
{
    session *s = session_enter(routine);
    bool threaded = false;

    pmpi_backend_prepare();

    int result = session_check(s, MPI_COMM_WORLD,
                               pmpi_backend_init(argc, argv, required, provided, &threaded));
    if (threaded && !s->threaded) {
        s->threaded = true;
        turn_take(s);
    }
    if (result == MPI_SUCCESS)
        open_session(s);
    return session_leave(s, result);
}

int MPI_Init(int *argc, char ***argv)
{
    return start(__func__, argc, argv, MPI_THREAD_SINGLE, NULL);
}

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided)
{
    return start(__func__, argc, argv, required, provided);
}

int MPI_Finalize(void)
{
    session *s = session_enter(__func__);

    if (s->process) {
        pending_drain(s);
        time_split_switch(&s->split, PART_FINISHED);
        pmpi_backend_close(s);
        if (s->recorder)
            finish_recording(s);
        communicators_close(s);
        s->watch.timing = CPU_UNTIMED;
        s->process->hooks = NULL;
        s->process->yield = NULL;
        s->process = NULL;
        s->intercepting = false;
    }
    return session_leave(s, PMPI_Finalize());
}

int MPI_Abort(MPI_Comm comm, int code)
{
    session *s = session_enter(__func__);

    if (mpi_backend_is_simulated)
        session_fail(s, "the program aborted with error code %d", code);
    return PMPI_Abort(comm, code);
}
