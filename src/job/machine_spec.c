#include "job/machine_spec.h"

#include "base/interrupts.h"
#include "schedule/topology.h"

bool scales_apply(scales factors)
{
    return factors.latency != 1 || factors.bandwidth != 1 || factors.speed != 1;
}

collsim_topology *machine_topology(const machine_spec *spec)
{
    collsim_topology *topology = topology_new((int)spec->nodes.count, spec->nodes.at);

    if (!topology)
        out_of_memory();
    topology->dimensions = (int)MIN(spec->torus.count, COLLSIM_MAX_DIMENSIONS);
    for (int d = 0; d < topology->dimensions; d++)
        topology->extent[d] = spec->torus.at[d];
    if (spec->gpus) {
        collsim_gpus gpus = *spec->gpus;

        gpus.rail_rate *= spec->scales.bandwidth;
        topology_set_gpus(topology, gpus, NULL);
    }
    return topology;
}
