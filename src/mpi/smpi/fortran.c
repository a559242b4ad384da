#include "mpi/smpi/fortran.h"

#include "mpi/pmpi/backend.h"

#include <simgrid/mutex.h>
#include <stdatomic.h>

/* The special arguments that SMPI lacks. */
MPI_Fint mpi_unweighted_, mpi_weights_empty_, mpi_errcodes_ignore_;
char mpi_argv_null_, mpi_argvs_null_;

int32_t collsim_fortran_new_unit(void)
{
    static atomic_int next = FIRST_OWN_UNIT;
    return next++;
}

/* The rank's computation so far is simulated first, so that no other rank waits for it. Threads
 * that may not let simulated time pass have libgfortran's own lock. */
static void on_units_mutex(void (*call)(sg_mutex_t))
{
    static sg_mutex_t mutex;
    stopwatch *w = pmpi_backend_stopwatch();

    if (!w || stopwatch_timeline(w) != &w->first || w->first.in_team)
        return;

    session *s = pmpi_backend_session();
    turn_take(s);
    if (!mutex)
        mutex = sg_mutex_init();
    if (s->process)
        smpi_bench_end();
    call(mutex);
    if (s->process)
        smpi_bench_begin();
    turn_end(s);
}

void collsim_fortran_lock_units(void)
{
    on_units_mutex(sg_mutex_lock);
}

void collsim_fortran_unlock_units(void)
{
    on_units_mutex(sg_mutex_unlock);
}

/* SMPI's own bindings of these would bypass the recording of declared work. */
#define DECLARED(name)                                                                             \
    void __wrap_##name(double amount), __wrap_##name##_(const double *amount);                     \
    void __wrap_##name##_(const double *amount)                                                    \
    {                                                                                              \
        __wrap_##name(*amount);                                                                    \
    }

DECLARED(smpi_execute_flops)
DECLARED(smpi_execute_flops_benched)
DECLARED(smpi_execute_benched)
