#include "schedule/topology.h"

#include "base/arith.h"

#include <stdlib.h>

static int by_label_then_rank(const void *a, const void *b, void *context)
{
    const int *labels = context;
    int x = *(const int *)a, y = *(const int *)b;

    if (labels[x] != labels[y])
        return labels[x] < labels[y] ? -1 : 1;
    return x - y;
}

static void sort_ranks(int *ranks, int size, const int *labels)
{
    for (int rank = 0; rank < size; rank++)
        ranks[rank] = rank;
    qsort_r(ranks, size, sizeof *ranks, by_label_then_rank, (void *)labels);
}

collsim_topology *topology_new(int size, const int *labels)
{
    collsim_topology *t = calloc(1, sizeof *t + (5 * (size_t)size + 1) * sizeof(int));
    if (!t)
        return NULL;

    int *node_of = (int *)(t + 1), *leaders = node_of + size;
    int *members = leaders + size, *first = members + size;

    /* For now, node_of holds each rank's leader. */
    sort_ranks(members, size, labels);
    for (int i = 0; i < size; i++) {
        bool leads = i == 0 || labels[members[i]] != labels[members[i - 1]];
        node_of[members[i]] = leads ? members[i] : node_of[members[i - 1]];
    }
    for (int rank = 0; rank < size; rank++) {
        if (node_of[rank] == rank) {
            leaders[t->nodes] = rank;
            node_of[rank] = t->nodes++;
        } else {
            node_of[rank] = node_of[node_of[rank]];
        }
        t->fullest = max_int(t->fullest, ++first[node_of[rank] + 1]);
    }
    for (int node = 0; node < t->nodes; node++)
        first[node + 1] += first[node];
    sort_ranks(members, size, node_of);

    t->node_of = node_of;
    t->leaders = leaders;
    t->members = members;
    t->first = first;
    return t;
}

void topology_set_gpus(collsim_topology *t, collsim_gpus gpus, const int *rails)
{
    int size = t->first[t->nodes];
    int *rail_of = (int *)(t + 1) + 4 * (size_t)size + 1; /* after the arrays of topology_new */

    if (gpus.count == 0)
        return;
    for (int node = 0; node < t->nodes; node++) {
        unsigned used = 0;

        for (int i = t->first[node]; i < t->first[node + 1]; i++) {
            int rank = t->members[i];

            rail_of[rank] =
                rails ? rails[rank] : rail_of_gpu(i - t->first[node], gpus.count, gpus.rails);
            used |= 1U << rail_of[rank];
        }
        t->rails_in_use = max_int(t->rails_in_use, __builtin_popcount(used));
    }
    t->gpus = gpus;
    t->rail_of = rail_of;
}

int topology_rails(const collsim_topology *topology)
{
    return topology && topology->nodes > 1 ? max_int(topology->rails_in_use, 1) : 1;
}

int collsim_node(const collsim_call *call, int rank)
{
    return call->topology ? call->topology->node_of[rank] : rank;
}

int collsim_rail(const collsim_call *call, int rank)
{
    return call->topology && call->topology->rail_of ? call->topology->rail_of[rank] : 0;
}

int collsim_nic(const collsim_call *call, int rank)
{
    int rails = call->topology ? max_int(call->topology->gpus.rails, 1) : 1;

    return collsim_node(call, rank) * rails + collsim_rail(call, rank);
}

bool topology_is_consecutive(const collsim_topology *topology)
{
    for (int i = 0; topology && i < topology->first[topology->nodes]; i++)
        if (topology->members[i] != i)
            return false;
    return true;
}

bool topology_shares_nodes(const collsim_topology *topology)
{
    return topology && topology->nodes > 1 && topology->fullest > 1;
}
