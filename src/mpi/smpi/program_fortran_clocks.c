/* Linked into each Fortran program. libgfortran's clocks call libc directly, out of reach of the
 * linker's --wrap. These replacements call the clock_gettime of program_libc.c, which is
 * simulated. */
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#define REPLACE(type, name, ...)                                                                   \
    type __wrap__gfortran_##name(__VA_ARGS__);                                                     \
    type __wrap__gfortran_##name(__VA_ARGS__)

#define NANOSECONDS INT64_C(1000000000)

enum {
    MILLISECONDS = 1000,
    DAY = 86400
};

/* The descriptor of an array of rank 1, in libgfortran 5. */
typedef struct {
    void *first;
    size_t offset, element_size;
    int64_t type;
    ptrdiff_t span, stride;
} vector;

static struct timespec read_clock(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return now;
}

/* ---- Processor time -------------------------------------------------------------------------- */

static double cpu_seconds(void)
{
    struct timespec now = read_clock(CLOCK_PROCESS_CPUTIME_ID);

    return (double)now.tv_sec + (double)now.tv_nsec / NANOSECONDS;
}

#define AS_CPU_TIME(name, real)                                                                    \
    REPLACE(void, name, real seconds[])                                                            \
    {                                                                                              \
        *seconds = (real)cpu_seconds();                                                            \
    }

AS_CPU_TIME(cpu_time_4, float)
AS_CPU_TIME(cpu_time_8, double)
AS_CPU_TIME(cpu_time_10, long double)
#ifdef __SIZEOF_FLOAT128__
AS_CPU_TIME(cpu_time_16, __float128)
#else
AS_CPU_TIME(cpu_time_16, long double)
#endif
AS_CPU_TIME(second_sub, float)

REPLACE(float, second, void)
{
    return (float)cpu_seconds();
}

REPLACE(int32_t, mclock, void)
{
    return (int32_t)clock();
}

REPLACE(int64_t, mclock8, void)
{
    return clock();
}

/* All the time counts as user time, and none as system time. */
static float split(double seconds, const vector *parts)
{
    float *part = parts->first;

    part[0] = (float)seconds;
    part[parts->stride] = 0;
    return part[0];
}

REPLACE(float, etime, const vector *parts)
{
    return split(cpu_seconds(), parts);
}

REPLACE(float, dtime, const vector *parts)
{
    static double last;
    double before = last;

    last = cpu_seconds();
    return split(last - before, parts);
}

REPLACE(void, etime_sub, const vector *parts, float *seconds)
{
    *seconds = __wrap__gfortran_etime(parts);
}

REPLACE(void, dtime_sub, const vector *parts, float *seconds)
{
    *seconds = __wrap__gfortran_dtime(parts);
}

/* ---- Elapsed time ---------------------------------------------------------------------------- */

static int64_t ticks(int64_t rate)
{
    struct timespec now = read_clock(CLOCK_MONOTONIC);

    return now.tv_sec * rate + now.tv_nsec / (NANOSECONDS / rate);
}

#define AS_SYSTEM_CLOCK(name, integer, per_second, largest)                                        \
    REPLACE(void, name, integer count[], integer rate[], integer most[])                           \
    {                                                                                              \
        if (count)                                                                                 \
            *count = (integer)(ticks(per_second) & (largest));                                     \
        if (rate)                                                                                  \
            *rate = (per_second);                                                                  \
        if (most)                                                                                  \
            *most = (largest);                                                                     \
    }

AS_SYSTEM_CLOCK(system_clock_4, int32_t, MILLISECONDS, INT32_MAX)
AS_SYSTEM_CLOCK(system_clock_8, int64_t, NANOSECONDS, INT64_MAX)

REPLACE(int32_t, time_func, void)
{
    return (int32_t)time(NULL);
}

REPLACE(int64_t, time8_func, void)
{
    return time(NULL);
}

/* ---- The time of day ------------------------------------------------------------------------- */

/* Returns the milliseconds. */
static int local_time(struct tm *local)
{
    struct timespec now = read_clock(CLOCK_REALTIME);

    localtime_r(&now.tv_sec, local);
    return (int)(now.tv_nsec / (NANOSECONDS / MILLISECONDS));
}

REPLACE(float, secnds, const float *since)
{
    struct tm t;
    double fraction = (double)local_time(&t) / MILLISECONDS;
    double seconds = (t.tm_hour * 60 + t.tm_min) * 60 + t.tm_sec + fraction - *since;

    return (float)(seconds < -0.5 ? seconds + DAY : seconds);
}

static void overwrite(char *string, size_t length, const char *text)
{
    if (string)
        memcpy(string, text, strnlen(text, length));
}

void __real__gfortran_date_and_time(char *, char *, char *, const vector *, size_t, size_t, size_t);

REPLACE(void, date_and_time, char *date, char *hour, char *zone, const vector *values,
        size_t date_length, size_t hour_length, size_t zone_length)
{
    struct tm t;
    int milliseconds = local_time(&t);
    char text[64];

    /* It checks the arguments, and pads the strings. */
    __real__gfortran_date_and_time(date, hour, zone, values, date_length, hour_length, zone_length);
    strftime(text, sizeof text, "%Y%m%d", &t);
    overwrite(date, date_length, text);
    snprintf(text, sizeof text, "%02d%02d%02d.%03d", t.tm_hour, t.tm_min, t.tm_sec, milliseconds);
    overwrite(hour, hour_length, text);
    strftime(text, sizeof text, "%z", &t);
    overwrite(zone, zone_length, text);

    int fields[] = {t.tm_year + 1900, t.tm_mon + 1, t.tm_mday, (int)(t.tm_gmtoff / 60),
                    t.tm_hour,        t.tm_min,     t.tm_sec,  milliseconds};
    for (int i = 0; values && i < (int)(sizeof fields / sizeof *fields); i++) {
        if (values->element_size == sizeof(int16_t))
            ((int16_t *)values->first)[i * values->stride] = (int16_t)fields[i];
        else if (values->element_size == sizeof(int32_t))
            ((int32_t *)values->first)[i * values->stride] = fields[i];
        else
            ((int64_t *)values->first)[i * values->stride] = fields[i];
    }
}
