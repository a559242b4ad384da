/* Windows under `collsim run`. SMPI's own one-sided calls are messages that wait for their target,
 * so they are not used. SMPI keeps only a window's name, attributes and error handler, in a window
 * that each rank has for itself. */
#include "mpi/pmpi/backend.h"
#include "mpi/pmpi/handles.h"
#include "mpi/smpi/communicators.h"
#include "mpi/smpi/costs.h"
#include "mpi/smpi/launcher_windows.h"
#include "mpi/smpi/window_data.h"

#include <stdlib.h>

/* Shared by all ranks of the window. */
typedef struct simulated_window {
    engine_window *timing;
    char *shared; /* the memory of MPI_Win_allocate_shared */
    window_memory members[];
} simulated_window;

static void *allocate(const session *s, size_t bytes)
{
    void *memory = calloc(1, bytes ? bytes : 1);

    if (!memory)
        session_fail(s, "out of memory");
    return memory;
}

/* Called by the first rank to return from the allreduce, when all have stored their sizes. */
static void finish_creating(const session *s, simulated_window *all, const window *w)
{
    int *actors = session_resize(s, NULL, w->size * sizeof *actors);
    size_t bytes = 0;

    for (int i = 0; i < w->size; i++) {
        actors[i] = i;
        bytes += all->members[i].size;
    }
    costs_actor_ids(w->comm, w->size, actors);
    all->timing = collsim_run_windows.open(actors, w->size);
    free(actors);
    if (all->members[0].flavor != MPI_WIN_FLAVOR_SHARED)
        return;

    char *next = all->shared = allocate(s, bytes);
    for (int i = 0; i < w->size; next += all->members[i++].size)
        all->members[i].base = next;
}

static int create(session *s, window *w, MPI_Comm comm, window_memory *memory)
{
    if (memory->size < 0 || memory->unit <= 0)
        return memory->size < 0 ? MPI_ERR_SIZE : MPI_ERR_DISP;
    if (memory->flavor == MPI_WIN_FLAVOR_ALLOCATE)
        memory->base = allocate(s, memory->size);

    simulated_window *all =
        shared_block_join(s, comm, sizeof *all + w->size * sizeof(window_memory));
    all->members[w->rank] = *memory;

    int result = communicator_derive(s, comm, w->size, &w->comm);
    if (result != MPI_SUCCESS)
        return result;
    if (!all->timing)
        finish_creating(s, all, w);
    w->simulated = all;
    w->number = communicator_find(s, w->comm)->number;
    memory->base = all->members[w->rank].base;
    return PMPI_Win_create(memory->base, memory->size, memory->unit, memory->info, MPI_COMM_SELF,
                           &w->win);
}

static void destroy(session *s, window *w)
{
    simulated_window *all = w->simulated;

    if (all->members[w->rank].flavor == MPI_WIN_FLAVOR_ALLOCATE)
        free(all->members[w->rank].base);
    if (shared_block_is_last(all)) {
        collsim_run_windows.close(all->timing);
        free(all->shared);
    }
    shared_block_leave(all);
    communicator_free(s, &w->comm);
}

static bool move_data(session *s, const window *w, const window_access *access,
                      collsim_error *error)
{
    return is_rank(access->rank, w->size, "target", MPI_ERR_RANK, error) &&
           window_data_move(s, &w->simulated->members[access->rank], access, w->comm, error);
}

static one_sided_request *start(const window *w, one_sided_call call)
{
    engine_window *timing = w->simulated->timing;

    costs_charge(collsim_run_windows.work(timing, w->rank, call));
    return collsim_run_windows.start(timing, w->rank, call);
}

const window_simulator *window_simulation(void)
{
    static window_simulator simulator = {create, destroy, move_data, start, NULL, NULL};

    if (!&collsim_run_windows)
        return NULL;
    simulator.wait = collsim_run_windows.wait;
    simulator.release = collsim_run_windows.release;
    return &simulator;
}

/* ---- The calls that SMPI would answer for the rank's own window ------------------------------ */

/* NULL unless it is simulated. */
static const window *find(MPI_Win win)
{
    const window *w = handles_find(&pmpi_backend_session()->windows, (uintptr_t)win);

    return window_is_simulated(w) ? w : NULL;
}

static int checked(MPI_Win win, int result)
{
    return window_check(pmpi_backend_session(), win, result);
}

int MPI_Win_get_group(MPI_Win win, MPI_Group *group)
{
    const window *w = find(win);

    return checked(win, w ? PMPI_Comm_group(w->comm, group) : PMPI_Win_get_group(win, group));
}

int MPI_Win_get_attr(MPI_Win win, int key, void *value, int *found)
{
    static const int unified = MPI_WIN_UNIFIED;
    const window *w = find(win);

    if (!w || (key != MPI_WIN_CREATE_FLAVOR && key != MPI_WIN_MODEL))
        return checked(win, PMPI_Win_get_attr(win, key, value, found));
    *(const int **)value = key == MPI_WIN_MODEL ? &unified : &w->simulated->members[w->rank].flavor;
    *found = true;
    return MPI_SUCCESS;
}

int MPI_Win_attach(MPI_Win win, void *base, MPI_Aint size)
{
    return find(win) ? MPI_SUCCESS : checked(win, PMPI_Win_attach(win, base, size));
}

int MPI_Win_detach(MPI_Win win, const void *base)
{
    return find(win) ? MPI_SUCCESS : checked(win, PMPI_Win_detach(win, base));
}

/* MPI_PROC_NULL stands for the first rank that has any memory. */
int MPI_Win_shared_query(MPI_Win win, int rank, MPI_Aint *size, int *unit, void *base)
{
    const window *w = find(win);

    if (!w)
        return checked(win, PMPI_Win_shared_query(win, rank, size, unit, base));
    if (rank == MPI_PROC_NULL)
        for (rank = 0; rank < w->size - 1 && w->simulated->members[rank].size == 0;)
            rank++;
    if (rank < 0 || rank >= w->size)
        return checked(win, MPI_ERR_RANK);

    const window_memory *memory = &w->simulated->members[rank];
    *size = memory->size;
    *unit = memory->unit;
    *(void **)base = memory->base;
    return MPI_SUCCESS;
}

/* A program calls it in a loop that watches its window, so it lets other ranks run. */
int MPI_Win_sync(MPI_Win win)
{
    session *s = session_enter(__func__);

    pending_poll_failed(s);
    return session_leave(s, win == MPI_WIN_NULL ? checked(win, MPI_ERR_WIN) : MPI_SUCCESS);
}
