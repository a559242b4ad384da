/* Times laps of the calling thread in CPU time, so that waiting for a core does not count. */
#ifndef MPI_PMPI_LAP_H
#define MPI_PMPI_LAP_H

#include <time.h>

typedef struct {
    double cpu;
    double asleep; /* seconds blocked voluntarily, as in sleep or I/O */
} lap;

void lap_begin(void);
lap lap_end(void);

/* Reads the CPU clock less often, so as not to slow a real run. A lap may then be up to 20 µs too
 * short, if its thread lost its core just before. */
void lap_spare_system_calls(void);

/* Starts to measure the calling thread's time asleep. That time stays 0 on a kernel without
 * scheduler statistics. */
void lap_count_sleep(void);

/* The thread's CPU clock when its last lap ended. */
double lap_cpu_clock(void);

/* 0 if there is no such clock. */
double clock_seconds(clockid_t clock);

#endif
