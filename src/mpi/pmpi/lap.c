/* Reading a CPU clock takes a system call, which may last longer than the lap. So a short lap is
 * timed by the wall clock. That is safe, since a lap in which the thread loses its core is not
 * short. */
#include "mpi/pmpi/lap.h"

#include <fcntl.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#define SHORT_TIME 2e-5
#define SHORTEST_SWITCH 2e-6 /* to another thread and back */
#define SHORTEST_SLEEP 1e-4

/* What the scheduler has done to the thread so far. */
typedef struct {
    double away;   /* the wall clock less the CPU clock */
    double queued; /* seconds of waiting for a core */
    long sleeps;
} scheduling;

static _Thread_local struct {
    double wall, cpu; /* at the last reading of the CPU clock */
    double began, ended;
    double reading_cost; /* of the wall clock, which each lap would include once */
    bool counts_sleep;
    int statistics; /* a file */
    scheduling known;
} own;

/* For how long after a reading the thread is taken to have kept its core. */
static _Atomic double trusted = SHORTEST_SWITCH;

void lap_spare_system_calls(void)
{
    trusted = SHORT_TIME;
}

double clock_seconds(clockid_t clock)
{
    struct timespec now = {0};

    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static double reading_cost(void)
{
    double least = INFINITY;

    for (int i = 0; i < 8; i++) {
        double before = clock_seconds(CLOCK_MONOTONIC);
        least = fmin(least, clock_seconds(CLOCK_MONOTONIC) - before);
    }
    return least;
}

/* The schedstat file gives the nanoseconds spent on a core, and then those spent waiting for
 * one. */
static scheduling read_scheduling(double away)
{
    char text[80] = "", *rest;
    struct rusage usage;

    if (pread(own.statistics, text, sizeof text - 1, 0) <= 0 || strtoull(text, &rest, 10) == 0 ||
        getrusage(RUSAGE_THREAD, &usage) != 0)
        return (scheduling){away, own.known.queued, own.known.sleeps};
    return (scheduling){away, (double)strtoull(rest, NULL, 10) * 1e-9, usage.ru_nvcsw};
}

static void read_clocks(void)
{
    if (own.wall == 0)
        own.reading_cost = reading_cost();
    own.cpu = clock_seconds(CLOCK_THREAD_CPUTIME_ID);
    own.wall = clock_seconds(CLOCK_MONOTONIC);
}

/* How long the thread has slept between the last two readings of the clocks. */
static double slept(void)
{
    scheduling before = own.known;

    if (!own.counts_sleep || own.wall - own.cpu - before.away < SHORTEST_SLEEP / 2)
        return 0;
    own.known = read_scheduling(own.wall - own.cpu);
    read_clocks();
    return own.known.sleeps == before.sleeps
               ? 0
               : (own.known.away - before.away) - (own.known.queued - before.queued);
}

void lap_count_sleep(void)
{
    own.statistics = open("/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC);
    own.counts_sleep = own.statistics >= 0;
}

void lap_begin(void)
{
    own.began = clock_seconds(CLOCK_MONOTONIC);
    if (own.began - own.wall > trusted) {
        read_clocks();
        slept();
        own.began = own.wall;
    }
}

lap lap_end(void)
{
    own.ended = clock_seconds(CLOCK_MONOTONIC);

    double passed = fmax(0, own.ended - own.began - own.reading_cost);
    if (passed < SHORT_TIME)
        return (lap){passed, 0};

    double cpu_before = own.cpu + (own.began - own.wall);
    read_clocks();

    double cpu = fmin(passed, fmax(0, own.cpu - cpu_before));
    double asleep = fmin(slept(), passed - cpu);
    return (lap){cpu, asleep < SHORTEST_SLEEP ? 0 : asleep};
}

double lap_cpu_clock(void)
{
    return own.cpu + (own.ended - own.wall);
}
