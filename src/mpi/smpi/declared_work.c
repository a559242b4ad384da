/* The work and the sleep that a program declares to SMPI are recorded as declared, not as the time
 * that they took on this platform. `collsim cc` has the linker send the calls here. */
#include "mpi/pmpi/backend.h"

#include <smpi/smpi_helpers_internal.h>

void __wrap_smpi_execute_flops(double flops);
void __wrap_smpi_execute_flops_benched(double flops);
void __wrap_smpi_execute_benched(double seconds);
unsigned __wrap_smpi_sleep(unsigned seconds);
int __wrap_smpi_usleep(useconds_t microseconds);
int __wrap_smpi_nanosleep(const struct timespec *asked, struct timespec *left);

/* Inside an MPI call, as in a user's operator, the time belongs to that call. */
static recorder *begin(void)
{
    const session *s = pmpi_backend_session();
    recorder *r = s->routine ? NULL : s->recorder;

    recorder_enter(r);
    return r;
}

void __wrap_smpi_execute_flops(double flops)
{
    recorder *r = begin();

    smpi_execute_flops(flops);
    recorder_declared(r, flops, 0);
}

void __wrap_smpi_execute_flops_benched(double flops)
{
    recorder *r = begin();

    smpi_execute_flops_benched(flops);
    recorder_declared(r, flops, 0);
}

void __wrap_smpi_execute_benched(double seconds)
{
    __wrap_smpi_execute_flops_benched(pmpi_backend_flops(seconds));
}

int __wrap_smpi_nanosleep(const struct timespec *asked, struct timespec *left)
{
    recorder *r = begin();
    int result = smpi_nanosleep(asked, left);

    recorder_declared(r, 0, (double)asked->tv_sec + (double)asked->tv_nsec / 1e9);
    return result;
}

unsigned __wrap_smpi_sleep(unsigned seconds)
{
    return __wrap_smpi_nanosleep(&(struct timespec){.tv_sec = seconds}, NULL);
}

int __wrap_smpi_usleep(useconds_t microseconds)
{
    struct timespec asked = {microseconds / 1000000, microseconds % 1000000 * 1000L};
    return __wrap_smpi_nanosleep(&asked, NULL);
}
