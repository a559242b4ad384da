#include "mpi/pmpi/backend.h"

#include <sched.h>

static _Thread_local int holds, suspended; /* turns of this thread */

bool turn_try(session *s)
{
    if (!s->threaded)
        return true;
    if (holds == 0 && pthread_mutex_trylock(&s->lock) != 0)
        return false;
    holds++;
    return true;
}

void turn_take(session *s)
{
    if (s->threaded && holds++ == 0)
        pthread_mutex_lock(&s->lock);
}

/* Under SMPI, a thread may also have the turn to sleep or to read the clock. */
void turn_take_for_call(session *s, const char *routine)
{
    if (!turn_try(s)) {
        const char *other = s->routine;

        if (mpi_backend_is_simulated && other)
            session_fail(s,
                         "another thread called %s during this call; SMPI cannot serve calls from "
                         "several threads at once, and grants at most MPI_THREAD_SERIALIZED",
                         routine);
        turn_take(s);
    }
    if (s->suspended > suspended)
        recorder_overlap(s->recorder, routine);
}

void turn_end(session *s)
{
    if (s->threaded && --holds == 0)
        pthread_mutex_unlock(&s->lock);
}

suspended_turn turn_suspend(void)
{
    if (holds == 0 || mpi_backend_is_simulated)
        return (suspended_turn){0};

    session *s = pmpi_backend_session();
    suspended_turn turn = {holds, s->routine, s->awaited};

    holds = 0;
    suspended++;
    s->suspended++;
    s->routine = NULL;
    pthread_mutex_unlock(&s->lock);
    return turn;
}

void turn_resume(const suspended_turn *turn)
{
    if (turn->holds == 0)
        return;

    session *s = pmpi_backend_session();

    pthread_mutex_lock(&s->lock);
    holds = turn->holds;
    suspended--;
    s->suspended--;
    s->routine = turn->routine;
    s->awaited = turn->awaited;
}

void turn_yield(void)
{
    suspended_turn turn = turn_suspend();

    if (turn.holds)
        sched_yield();
    turn_resume(&turn);
}
