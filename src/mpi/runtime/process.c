#include "mpi/runtime/process.h"

#include "mpi/runtime/context.h"

#include <stdlib.h>

/* On a real MPI the state outlasts the callbacks that MPI_Finalize makes, which may still use it.
 * SMPI's ranks share this variable, so each has an attribute of MPI_COMM_SELF instead. */
static process only = {.last_error.routine = ""};
static int process_key = MPI_KEYVAL_INVALID; /* the same for all ranks */

static int delete_process(MPI_Comm comm, int key, void *attribute, void *unused)
{
    process *self = attribute;

    (void)comm;
    (void)key;
    (void)unused;
    context_release(self->world);
    rules_clear(&self->rules);
    free(self->awaited);
    free(self);
    return MPI_SUCCESS;
}

static process *process_new(collsim_error *error)
{
    process *self = calloc(1, sizeof *self);

    if (!self) {
        error_no_memory(error);
        return NULL;
    }
    self->last_error.routine = "";
    if (!mpi_ok(PMPI_Comm_set_attr(MPI_COMM_SELF, process_key, self), error)) {
        free(self);
        return NULL;
    }
    return self;
}

process *process_self(collsim_error *error)
{
    int begun = false, ended = false, found = false;
    process *self = NULL;

    PMPI_Initialized(&begun);
    PMPI_Finalized(&ended);
    if (!begun || ended) {
        error_set(error, MPI_ERR_OTHER, "MPI is not running");
        return NULL;
    }
    if (!mpi_backend_is_simulated)
        return &only;
    if (process_key == MPI_KEYVAL_INVALID &&
        !mpi_ok(PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, delete_process, &process_key, NULL),
                error))
        return NULL;
    PMPI_Comm_get_attr(MPI_COMM_SELF, process_key, &self, &found);
    return found ? self : process_new(error);
}
