/* How a rank's computation passes on the simulated clock. */
#ifndef MPI_SMPI_COMPUTATION_H
#define MPI_SMPI_COMPUTATION_H

#include "mpi/pmpi/session.h"

typedef enum {
    COUNT_AS_SMPI, /* under plain smpirun: what is declared, and what SMPI itself measures */
    COUNT_NOTHING,
    COUNT_DECLARED,
    COUNT_MEASURED /* and whatever is declared */
} counting;

counting computation_counting(void);

/* Called from MPI_Init, and from MPI_Finalize once all ranks have reached it. */
void computation_open(session *s);
void computation_close(const session *s);

/* Notes that the program has declared some computation, even if 0 flops. */
void computation_declared(void);

/* Takes the turn if the calling thread may let simulated time pass outside an MPI call. Only the
 * rank's first thread may, outside parallel regions, and while no other is in a call. */
bool computation_take_turn(session *s);

#endif
