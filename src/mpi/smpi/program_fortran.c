/* Linked into each Fortran program. The ranks share one libgfortran, and so its units, and its STOP
 * would end them all. The linker sends those calls here, where each rank has its own variables. */
#include "mpi/smpi/fortran.h"

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define WRAP(name, ...)                                                                            \
    void __real__gfortran_##name(__VA_ARGS__), __wrap__gfortran_##name(__VA_ARGS__);               \
    void __wrap__gfortran_##name(__VA_ARGS__)

/* ---- Units ----------------------------------------------------------------------------------- */

/* How the arguments of every I/O statement begin, in libgfortran 5. */
typedef struct {
    int32_t flags, unit;
} io_statement;

/* How those of OPEN begin. */
typedef struct {
    io_statement common;
    const char *source_file;
    int32_t source_line;
    size_t message_length;
    char *message;
    int32_t *iostat;
    ptrdiff_t record_length;
    size_t file_length;
    const char *file, *status;
    size_t status_length;
} open_statement;

enum {
    OPEN_HAS_FILE = 1 << 8,
    OPEN_HAS_STATUS = 1 << 9,
    OPEN_HAS_NEWUNIT = 1 << 23
};

/* A unit that this rank has opened, and its number in libgfortran. */
typedef struct own_unit {
    int32_t unit, number;
    struct own_unit *next;
} own_unit;

static own_unit *own_units;
static pthread_mutex_t own_units_lock = PTHREAD_MUTEX_INITIALIZER;

/* Negative units, from NEWUNIT= or internal, are unique as they are. */
static int32_t number_of(int32_t unit, bool makes_own)
{
    pthread_mutex_lock(&own_units_lock);

    own_unit *u = own_units;
    while (u && u->unit != unit)
        u = u->next;
    if (!u && makes_own && unit >= 0 && unit < FIRST_OWN_UNIT && (u = malloc(sizeof *u))) {
        *u = (own_unit){unit, collsim_fortran_new_unit(), own_units};
        own_units = u;
    }
    pthread_mutex_unlock(&own_units_lock);
    return u ? u->number : unit;
}

static bool is_shared(int32_t number)
{
    return number >= 0 && number < FIRST_OWN_UNIT;
}

static void forget_unit(int32_t unit)
{
    pthread_mutex_lock(&own_units_lock);

    own_unit **link = &own_units;
    while (*link && (*link)->unit != unit)
        link = &(*link)->next;

    own_unit *found = *link;
    if (found)
        *link = found->next;
    pthread_mutex_unlock(&own_units_lock);
    free(found);
}

static bool is_standard_stream(int32_t unit)
{
    return unit == 0 || unit == 5 || unit == 6;
}

static bool is_scratch(const open_statement *s)
{
    size_t length = strlen("scratch");

    return (s->common.flags & OPEN_HAS_STATUS) && s->status_length >= length &&
           strncasecmp(s->status, "scratch", length) == 0;
}

/* Without FILE=, libgfortran would name the file after our number instead of the program's. */
WRAP(st_open, open_statement *s)
{
    io_statement *io = &s->common;
    char name[sizeof "fort.-2147483648"];

    if (!(io->flags & (OPEN_HAS_NEWUNIT | OPEN_HAS_FILE)) && !is_scratch(s) &&
        !is_standard_stream(io->unit) && is_shared(number_of(io->unit, false))) {
        s->file_length = snprintf(name, sizeof name, "fort.%d", io->unit);
        s->file = name;
        io->flags |= OPEN_HAS_FILE;
    }
    if (!(io->flags & OPEN_HAS_NEWUNIT))
        io->unit = number_of(io->unit, (io->flags & OPEN_HAS_FILE) || is_scratch(s));
    __real__gfortran_st_open(s);
}

/* A rank that closes a standard stream leaves it open for the others. */
WRAP(st_close, io_statement *s)
{
    int32_t unit = s->unit;

    s->unit = number_of(unit, is_standard_stream(unit));
    __real__gfortran_st_close(s);
    if (!is_standard_stream(unit))
        forget_unit(unit);
}

#define STATEMENT(name)                                                                            \
    WRAP(name, io_statement *s)                                                                    \
    {                                                                                              \
        s->unit = number_of(s->unit, false);                                                       \
        __real__gfortran_##name(s);                                                                \
    }

STATEMENT(st_backspace)
STATEMENT(st_endfile)
STATEMENT(st_flush)
STATEMENT(st_inquire)
STATEMENT(st_rewind)
STATEMENT(st_wait_async)

WRAP(flush_i4, int32_t *unit)
{
    __real__gfortran_flush_i4(unit ? &(int32_t){number_of(*unit, false)} : NULL);
}

static _Thread_local int nesting; /* of statements on shared units */

/* libgfortran holds a unit from a statement's start to its end, and a function in the list, such as
 * MPI_Wtime, may let another rank run meanwhile. The flush keeps the last output of a rank
 * that aborts. */
#define TRANSFER(name, flushes)                                                                    \
    WRAP(name, io_statement *s)                                                                    \
    {                                                                                              \
        s->unit = number_of(s->unit, false);                                                       \
        if (is_shared(s->unit) && nesting++ == 0)                                                  \
            collsim_fortran_lock_units();                                                          \
        __real__gfortran_##name(s);                                                                \
    }                                                                                              \
    WRAP(name##_done, io_statement *s)                                                             \
    {                                                                                              \
        __real__gfortran_##name##_done(s);                                                         \
        if (!is_shared(s->unit) || --nesting > 0)                                                  \
            return;                                                                                \
        if (flushes)                                                                               \
            __real__gfortran_flush_i4(&s->unit);                                                   \
        collsim_fortran_unlock_units();                                                            \
    }

TRANSFER(st_read, false)
TRANSFER(st_write, true)

/* GNU's procedures whose first argument is a unit. */
WRAP(fseek_sub, int32_t *unit, int64_t *offset, int32_t *whence, int32_t *status)
{
    __real__gfortran_fseek_sub(&(int32_t){number_of(*unit, false)}, offset, whence, status);
}

int64_t __real__gfortran_ftell(int32_t *unit), __wrap__gfortran_ftell(int32_t *unit);
int64_t __wrap__gfortran_ftell(int32_t *unit)
{
    return __real__gfortran_ftell(&(int32_t){number_of(*unit, false)});
}

/* ---- The start and the end ------------------------------------------------------------------- */

enum {
    OPTION_STANDARDS = 1,
    OPTION_BACKTRACE = 3,
    MAX_OPTIONS = 16
};

/* Allows all Fortran standards, since only 2018 lets two units have one file open, as ranks do with
 * their input. Turns off the backtrace, whose signal handlers would replace those that tell which
 * rank has crashed. */
WRAP(set_options, int count, const int given[])
{
    int options[MAX_OPTIONS] = {0};

    count = count < MAX_OPTIONS ? count : MAX_OPTIONS;
    memcpy(options, given, count * sizeof *options);
    options[OPTION_STANDARDS] = ~0;
    options[OPTION_BACKTRACE] = false;
    __real__gfortran_set_options(count, options);
}

WRAP(stop_numeric, int code, bool quiet)
{
    if (!quiet)
        fprintf(stderr, "STOP %d\n", code);
    exit(code);
}

WRAP(stop_string, const char *text, size_t length, bool quiet)
{
    if (!quiet && text)
        fprintf(stderr, "STOP %.*s\n", (int)length, text);
    exit(EXIT_SUCCESS);
}

WRAP(error_stop_numeric, int code, bool quiet)
{
    if (!quiet)
        fprintf(stderr, "ERROR STOP %d\n", code);
    exit(code);
}

WRAP(error_stop_string, const char *text, size_t length, bool quiet)
{
    if (!quiet)
        fprintf(stderr, "ERROR STOP %.*s\n", (int)length, text ? text : "");
    exit(EXIT_FAILURE);
}

WRAP(exit_i4, const int32_t *code)
{
    exit(code ? *code : EXIT_SUCCESS);
}

WRAP(sleep_i4_sub, const int32_t *seconds)
{
    sleep(*seconds);
}
