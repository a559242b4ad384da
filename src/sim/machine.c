#include "sim/machine.h"

#include "base/children.h"
#include "schedule/topology.h"

#include <glib.h>

bool scales_apply(scales factors)
{
    return factors.latency != 1 || factors.bandwidth != 1 || factors.speed != 1;
}

json_t *scales_value(scales factors)
{
    return json_pack("{sf sf sf}", "latency", factors.latency, "bandwidth", factors.bandwidth,
                     "speed", factors.speed);
}

scales machine_scales(const json_t *machine)
{
    scales factors = {1, 1, 1};

    json_unpack(json_object_get(machine, "scales"), "{sF sF sF}", "latency", &factors.latency,
                "bandwidth", &factors.bandwidth, "speed", &factors.speed);
    return factors;
}

collsim_topology *machine_topology(const json_t *machine)
{
    const json_t *nodes = json_object_get(machine, "nodes");
    const json_t *torus = json_object_get(machine, "torus");
    int ranks = (int)json_array_size(nodes);
    g_autofree int *labels = g_new(int, ranks);

    for (int rank = 0; rank < ranks; rank++)
        labels[rank] = (int)json_integer_value(json_array_get(nodes, rank));

    collsim_topology *topology = topology_new(ranks, labels);
    if (!topology)
        out_of_memory();
    topology->dimensions = (int)MIN(json_array_size(torus), COLLSIM_MAX_DIMENSIONS);
    for (int d = 0; d < topology->dimensions; d++)
        topology->extent[d] = (int)json_integer_value(json_array_get(torus, d));
    return topology;
}
