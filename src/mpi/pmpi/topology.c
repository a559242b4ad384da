/* Graphs are queried by MPI's own names, because under SMPI the interposer defines them. */
#include "mpi/pmpi/topology.h"

#include <stdlib.h>

static neighbor_list list_new(const session *s, int count)
{
    int *ranks = session_resize(s, NULL, 2 * (size_t)count * sizeof *ranks);

    return (neighbor_list){count, ranks, ranks + count};
}

static void number_blocks(neighbor_list *list)
{
    for (int i = 0; i < list->count; i++)
        list->blocks[i] = i;
}

static void append(neighbor_list *list, int rank, int block)
{
    if (rank != MPI_PROC_NULL) {
        list->ranks[list->count] = rank;
        list->blocks[list->count++] = block;
    }
}

/* The rank one step along a dimension, in which ranks are `stride` apart. */
static int shifted(int rank, int by, int stride, int extent, bool periodic)
{
    int own = rank / stride % extent, next = own + by;

    if (!periodic && (next < 0 || next == extent))
        return MPI_PROC_NULL;
    return rank + ((next + extent) % extent - own) * stride;
}

/* Where both neighbours in a dimension are the same rank, the block sent up must match the one
 * received from below; hence the order. MPI_Cart_shift is not used, because SMPI's fails on a
 * duplicate whose original has been freed. */
static neighbor_lists in_grid(const session *s, MPI_Comm comm)
{
    int dimensions, rank, stride;

    PMPI_Cartdim_get(comm, &dimensions);
    PMPI_Comm_rank(comm, &rank);
    PMPI_Comm_size(comm, &stride);

    neighbor_lists found = {list_new(s, 2 * dimensions), list_new(s, 2 * dimensions)};
    int *extents = session_resize(s, NULL, 3 * sizeof *extents * dimensions);
    int *periodic = extents + dimensions;

    found.to.count = found.from.count = 0;
    PMPI_Cart_get(comm, dimensions, extents, periodic, periodic + dimensions);
    for (int d = 0; d < dimensions; d++) {
        stride /= extents[d];

        int below = shifted(rank, -1, stride, extents[d], periodic[d]);
        int above = shifted(rank, 1, stride, extents[d], periodic[d]);
        append(&found.to, above, 2 * d + 1);
        append(&found.to, below, 2 * d);
        append(&found.from, below, 2 * d);
        append(&found.from, above, 2 * d + 1);
    }
    free(extents);
    return found;
}

static neighbor_list in_graph(const session *s, MPI_Comm comm)
{
    int rank, count;

    PMPI_Comm_rank(comm, &rank);
    MPI_Graph_neighbors_count(comm, rank, &count);

    neighbor_list list = list_new(s, count);
    MPI_Graph_neighbors(comm, rank, count, list.ranks);
    number_blocks(&list);
    return list;
}

static neighbor_lists in_distributed_graph(const session *s, MPI_Comm comm)
{
    int sources, destinations, weighted;

    MPI_Dist_graph_neighbors_count(comm, &sources, &destinations, &weighted);

    /* The weights are not needed, and are overwritten. */
    neighbor_lists found = {list_new(s, destinations), list_new(s, sources)};
    MPI_Dist_graph_neighbors(comm, sources, found.from.ranks, found.from.blocks, destinations,
                             found.to.ranks, found.to.blocks);
    number_blocks(&found.to);
    number_blocks(&found.from);
    return found;
}

bool topology_neighbors(const session *s, MPI_Comm comm, neighbor_lists *found)
{
    int kind = MPI_UNDEFINED;

    MPI_Topo_test(comm, &kind);
    if (kind == MPI_CART)
        *found = in_grid(s, comm);
    else if (kind == MPI_GRAPH)
        *found = (neighbor_lists){in_graph(s, comm), in_graph(s, comm)};
    else if (kind == MPI_DIST_GRAPH)
        *found = in_distributed_graph(s, comm);
    else
        return false;
    return true;
}

void neighbor_lists_free(neighbor_lists *lists)
{
    free(lists->to.ranks);
    free(lists->from.ranks);
}
