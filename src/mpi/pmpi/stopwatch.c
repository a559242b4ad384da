#include "mpi/pmpi/stopwatch.h"

#include "mpi/pmpi/lap.h"

#include <math.h>
#include <stdlib.h>

#define READING_INTERVAL 2.5e-5 /* seconds for each thread, within which no clock is read again */

/* If other threads work for more than this share of a sleep, the sleep was a wait for them. */
#define BUSY_SHARE 0.01

/* The timeline of a thread that is not its rank's first: `current` if we saw it start, or else
 * `unlisted`. A first thread's is in its stopwatch, because under SMPI one thread may run all
 * ranks. */
static _Thread_local timeline *current;
static _Thread_local timeline unlisted;
static _Thread_local timeline *last_resumed;

void stopwatch_init(stopwatch *w)
{
    *w = (stopwatch){.cores = INFINITY,
                     .first_thread = pthread_self(),
                     .first.watch = w,
                     .lock = PTHREAD_MUTEX_INITIALIZER};
    pthread_getcpuclockid(w->first_thread, &w->first.clock);
}

timeline *stopwatch_timeline(stopwatch *w)
{
    if (w && pthread_equal(w->first_thread, pthread_self()))
        return &w->first;
    if (current)
        return current;
    if (!unlisted.watch)
        unlisted.watch = w;
    return &unlisted;
}

void timeline_add(timeline *t, double seconds)
{
    t->now += seconds;
    t->work += seconds;
    t->serial += t->in_team ? 0 : seconds;
}

void timeline_resume(timeline *t)
{
    t->running = t->watch && t->watch->timing != CPU_UNTIMED && t->depth == 0;
    last_resumed = t;
    if (t->running)
        lap_begin();
}

double timeline_pause(timeline *t)
{
    if (!t->running)
        return 0;

    lap last = lap_end();
    t->running = false;
    if (t->watch->timing == CPU_IGNORED) {
        t->ignored += last.cpu;
        return 0;
    }
    timeline_add(t, last.cpu);
    t->asleep += t->in_team ? 0 : last.asleep;
    return last.cpu;
}

bool timeline_pause_own(void)
{
    bool was_running = last_resumed && last_resumed->running;

    if (was_running)
        timeline_pause(last_resumed);
    return was_running;
}

/* ---- The rank's other threads ------------------------------------------------------------------
 *
 * The threads of a pool are not started and joined around their work, so it is unknown when that
 * begins. All work within a stretch is assumed to begin at the start of the stretch. */

static double take_time(timeline *t)
{
    double before = t->seen;

    t->seen = fmax(before, clock_seconds(t->clock));
    return t->watch->timing == CPU_COUNTED ? t->seen - before : 0;
}

static void count_other(stopwatch *w, double seconds)
{
    w->longest = fmax(w->longest, seconds);
    w->total += seconds;
}

static bool is_time_to_read(const stopwatch *w, double now, double since)
{
    return now - since > READING_INTERVAL * w->others;
}

/* The caller's timeline is behind if it has waited while other threads made calls. */
static void count_others(stopwatch *w, const timeline *caller)
{
    double now = clock_seconds(CLOCK_MONOTONIC);

    if (!is_time_to_read(w, now, w->started))
        return;
    for (timeline *t = &w->first; t; t = t->next) {
        if (t->is_openmp || t->in_team)
            continue;
        if (t != caller)
            count_other(w, take_time(t));
        else if (w->last_caller != caller)
            w->longest = fmax(w->longest, take_time(t));
    }
    w->read = now;
}

static void forget_others(stopwatch *w)
{
    w->started = clock_seconds(CLOCK_MONOTONIC);
    if (!is_time_to_read(w, w->started, w->read))
        return;
    for (timeline *t = &w->first; t; t = t->next)
        if (!t->is_openmp)
            take_time(t);
    w->read = w->started;
}

double stopwatch_take_openmp_time(stopwatch *w)
{
    double total = 0;

    pthread_mutex_lock(&w->lock);
    for (timeline *t = w->first.next; t; t = t->next)
        if (t->is_openmp && !t->in_team)
            total += take_time(t);
    pthread_mutex_unlock(&w->lock);
    return total;
}

/* No clock is read while a rank has one thread, so the creator's `seen` may be old. */
timeline stopwatch_expect_thread(timeline *creator)
{
    stopwatch *w = creator->watch;

    if (!creator->forking) {
        pthread_mutex_lock(&w->lock);
        if (w->others++ == 0)
            creator->seen = clock_seconds(CLOCK_THREAD_CPUTIME_ID) - creator->serial;
        pthread_mutex_unlock(&w->lock);
    }
    return (timeline){w, creator->now, .is_openmp = creator->forking};
}

timeline *stopwatch_add_thread(const timeline *birth)
{
    stopwatch *w = birth->watch;
    timeline *t = malloc(sizeof *t);

    if (!t)
        return NULL;
    *t = *birth;
    pthread_getcpuclockid(pthread_self(), &t->clock);
    pthread_mutex_lock(&w->lock);
    t->next = w->first.next;
    w->first.next = t;
    pthread_mutex_unlock(&w->lock);
    if (!t->is_openmp)
        timeline_resume(t);
    return current = t;
}

void stopwatch_remove_thread(stopwatch *w, timeline *t)
{
    timeline **link = &w->first.next;

    timeline_pause(t);
    pthread_mutex_lock(&w->lock);
    while (*link != t)
        link = &(*link)->next;
    *link = t->next;
    if (!t->is_openmp) {
        double seconds = take_time(t);

        count_other(w, w->last_caller == t ? t->serial : seconds);
        w->last_exit = fmax(w->last_exit, t->now);
        w->others--;
    }
    pthread_mutex_unlock(&w->lock);
    current = last_resumed = NULL;
    free(t);
}

void stopwatch_join(timeline *t)
{
    pthread_mutex_lock(&t->watch->lock);
    t->now = fmax(t->now, t->watch->last_exit);
    pthread_mutex_unlock(&t->watch->lock);
}

/* ---- Stretches ------------------------------------------------------------------------------- */

computation stopwatch_stop(timeline *t)
{
    stopwatch *w = t->watch;
    computation done = {0};

    timeline_pause(t);
    pthread_mutex_lock(&w->lock);
    if ((w->others || w->had_others) && w->timing == CPU_COUNTED)
        count_others(w, t);
    done.seconds = fmax(t->now - w->counted, w->longest);
    if (w->total > 0)
        done.seconds =
            fmax(done.seconds, (w->total + (w->last_caller == t ? t->serial : 0)) / w->cores);
    if (w->last_caller == t && w->total <= BUSY_SHARE * t->asleep)
        done.asleep = t->asleep;
    w->longest = w->total = 0;
    w->last_caller = t;
    pthread_mutex_unlock(&w->lock);

    t->now = w->counted += done.seconds;
    t->serial = t->asleep = 0;
    t->calls++;
    return done;
}

void stopwatch_start(timeline *t, double waited)
{
    stopwatch *w = t->watch;

    t->now = w->counted += waited;
    w->had_others = w->others > 0;
    if (w->had_others && w->timing == CPU_COUNTED) {
        pthread_mutex_lock(&w->lock);
        forget_others(w);
        pthread_mutex_unlock(&w->lock);
    }
}
