/* A number of ranks, placed on a platform. */
#ifndef JOB_MACHINE_H
#define JOB_MACHINE_H

#include "job/machine_spec.h"
#include "platform/placement.h"

typedef struct {
    const platform *platform;
    int ranks, ranks_per_node;
    int *host_of;      /* [rank]: an index into the platform's hosts */
    machine_spec spec; /* its hosts and nodes last only as long as the machine */
    char *digest;      /* of the spec */
    collsim_topology *topology;
} machine;

machine *machine_placed(const platform *p, const placement *where, scales factors,
                        bool with_local_cost);

/* Some of a machine's ranks, where they are. */
machine *machine_part(const machine *whole, const int *members, int size);

/* The same ranks in the same places, under a changed copy of the machine's spec. */
machine *machine_with(const machine *m, machine_spec changed);

void machine_free(machine *m);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(machine, machine_free)

#endif
