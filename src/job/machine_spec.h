/* The part of a cell that says where it runs. */
#ifndef JOB_MACHINE_SPEC_H
#define JOB_MACHINE_SPEC_H

#include "base/record.h"
#include "collsim/schedule.h"

// clang-format off
/* Factors of the network's latency and bandwidth, and of the speed of a program's computation. */
RECORD(scales, FIELD(double, latency) FIELD(double, bandwidth) FIELD(double, speed))

DESCRIBE(collsim_gpus,
    FIELD(int, count) FIELD(int, rails) FIELD(double, rail_rate) FIELD(int, generation)
    FIELD(int, nvlinks) FIELD(int, channels) FIELD(int, protocols))

RECORD(machine_spec,
    FIELD(string, platform)   /* the digest of the XML */
    FIELD(string_list, hosts) /* those in use, in the order of their lowest ranks */
    FIELD(int_list, nodes)    /* for each rank, an index into `hosts` */
    FIELD(int_list, torus)    /* the extents of the torus that the ranks fill, if any */
    OPTIONAL(collsim_gpus, gpus) /* of each node, before any scaling */
    FIELD(bool, steady)       /* no host in use has a profile */
    FIELD(bool, fixed_speeds) /* no link or host at all has a profile, and no link is wireless */
    FIELD(scales, scales)
    FIELD(bool, local_cost)   /* nodes are modelled, and reducing and copying take time */
    FIELD(bool, free_work)    /* but a collective's own work takes none; its messages cost the same */
    FIELD(bool, uncontended)) /* every message has its links, memory and NICs to itself */
// clang-format on

bool scales_apply(scales factors);

/* For free(). */
collsim_topology *machine_topology(const machine_spec *spec);

#endif
