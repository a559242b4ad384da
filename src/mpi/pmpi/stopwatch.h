/* Times a rank's computation as it would run on cores of its own, however few this machine has.
 *
 * Each thread has a timeline, on which only its own CPU time passes. A new thread starts where its
 * creator is, and a join or an OpenMP barrier (openmp.c) brings the waiting thread up to the
 * slowest. An MPI call ends a stretch of computation where the calling thread has come to. */
#ifndef MPI_PMPI_STOPWATCH_H
#define MPI_PMPI_STOPWATCH_H

#include <pthread.h>
#include <stdbool.h>

typedef struct stopwatch stopwatch;

typedef struct timeline {
    stopwatch *watch;
    double now;
    double work;    /* CPU seconds so far, with those of the teams that it has led */
    double serial;  /* CPU seconds outside teams since its last call */
    double asleep;  /* seconds of sleep, likewise */
    double ignored; /* CPU seconds that the stopwatch was told not to count */
    long calls;
    int depth; /* of the MPI calls that it is in */
    bool running;
    _Atomic bool in_team;
    bool forking; /* it is starting a team, so new threads are OpenMP's */

    /* For the stopwatch's list: */
    bool is_openmp;
    clockid_t clock;
    double seen; /* the clock, up to which its time has been accounted for */
    struct timeline *next;
} timeline;

typedef enum {
    CPU_UNTIMED,
    CPU_IGNORED, /* timed, but only for `ignored` */
    CPU_COUNTED
} cpu_timing;

struct stopwatch {
    cpu_timing timing;
    double cores;   /* that the rank's threads share */
    double counted; /* the point on the timelines at which the last call ended */
    _Atomic int largest_team;
    pthread_t first_thread;
    timeline first;
    const timeline *last_caller;
    bool had_others; /* when the stretch began */

    pthread_mutex_t lock;  /* for the rest */
    _Atomic int others;    /* threads that are neither the first nor OpenMP's */
    double started, read;  /* wall times: of the stretch's start, and the last reading of clocks */
    double longest, total; /* of the other threads' CPU times in this stretch */
    double last_exit;      /* the latest point at which one has ended */
};

/* A stretch of computation. */
typedef struct {
    double seconds, asleep;
} computation;

/* To be called by the rank's first thread. At first nothing is timed, and the cores are
 * unlimited. */
void stopwatch_init(stopwatch *w);

/* The calling thread's. `w` is the stopwatch of its rank, or NULL if that is not known. */
timeline *stopwatch_timeline(stopwatch *w);

/* End and begin a stretch. One thread at a time may do so. `waited` is the time in between, for
 * which the rank's other threads have gone on working. Both leave the timeline paused. */
computation stopwatch_stop(timeline *t);
void stopwatch_start(timeline *t, double waited);

/* Time between a pause and the next resume does not count. A pause adds the seconds since the last
 * resume to the timeline, and returns them. */
double timeline_pause(timeline *t);
void timeline_resume(timeline *t);

/* Pauses the calling thread's timeline without first looking up its rank, which would count as
 * computation. Returns whether it was running. */
bool timeline_pause_own(void);

void timeline_add(timeline *t, double seconds);

/* The CPU seconds that OpenMP's threads have used since they were last `seen`. */
double stopwatch_take_openmp_time(stopwatch *w);

/* Returns the start of the timeline of a thread that is about to be created. */
timeline stopwatch_expect_thread(timeline *creator);

/* For a thread that begins or ends. The first returns its timeline, which starts as `birth`. */
timeline *stopwatch_add_thread(const timeline *birth);
void stopwatch_remove_thread(stopwatch *w, timeline *t);

/* For a thread that has waited for another to end. */
void stopwatch_join(timeline *t);

#endif
