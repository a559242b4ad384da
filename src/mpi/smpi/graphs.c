/* Graph topologies, which SMPI lacks. Ranks are never reordered.
 *
 * The numbers of a graph are its nodes, and then `index` and `edges` as MPI_Graph_create has them.
 * Those of a distributed graph are a `degrees`, and then each source and destination as an `edge`.
 */
#include "mpi/pmpi/backend.h"
#include "mpi/pmpi/communicator.h"
#include "mpi/smpi/communicators.h"

#include "base/arith.h"

#include <stdlib.h>

typedef struct {
    int sources, destinations, weighted;
} degrees;

typedef struct {
    int rank, weight;
} edge;

typedef struct {
    int count;
    edge *edges;
} edge_list;

static int refuse(const char *routine, MPI_Comm comm, int code, const char *cause)
{
    session *s = session_enter(routine);
    return session_leave(s, session_refuse(s, comm, code, cause));
}

static process_topology *topology_new(int kind, size_t bytes)
{
    process_topology *t = session_resize(pmpi_backend_session(), NULL, sizeof *t + bytes);

    *t = (process_topology){kind, bytes};
    return t;
}

static bool are_ranks(const int *ranks, int count, int size)
{
    for (int i = 0; i < count; i++)
        if (ranks[i] < 0 || ranks[i] >= size)
            return false;
    return count >= 0;
}

/* Makes a communicator of the first `size` ranks, and frees the topology. */
static int create(session *s, MPI_Comm comm, int size, process_topology *t, MPI_Comm *made)
{
    int result = communicator_derive(s, comm, size, made);

    if (result == MPI_SUCCESS)
        communicator_set_topology(s, *made, t);
    free(t);
    return session_check(s, comm, result);
}

/* NULL unless the communicator has a topology of this kind. */
static const int *numbers_of(MPI_Comm comm, int kind)
{
    const communicator *c = communicator_find(pmpi_backend_session(), comm);

    return c && c->topology && c->topology->kind == kind ? c->topology->numbers : NULL;
}

int MPI_Topo_test(MPI_Comm comm, int *kind)
{
    const communicator *c = communicator_find(pmpi_backend_session(), comm);

    if (comm == MPI_COMM_NULL)
        return refuse(__func__, comm, MPI_ERR_COMM, "the communicator is MPI_COMM_NULL");
    *kind = c && c->topology ? c->topology->kind : MPI_UNDEFINED;
    return MPI_SUCCESS;
}

/* ---- Graphs ---------------------------------------------------------------------------------- */

#define NO_GRAPH "the communicator is not a graph, or the rank is not in it"

static int edges_before(const int *index, int node)
{
    return node > 0 ? index[node - 1] : 0;
}

static void copy_ints(int *to, int room, const int *from, int count)
{
    for (int i = 0; i < min_int(room, count); i++)
        to[i] = from[i];
}

int MPI_Graph_create(MPI_Comm comm, int nodes, const int *index, const int *edges, int reorder,
                     MPI_Comm *made)
{
    const communicator *c = communicator_find(pmpi_backend_session(), comm);
    int count = edges_before(index, nodes);

    (void)reorder;
    if (!c || nodes < 0 || nodes > c->size || !are_ranks(edges, count, nodes))
        return refuse(__func__, comm, MPI_ERR_ARG, "the graph does not fit the communicator");

    session *s = session_enter(__func__);
    process_topology *t = topology_new(MPI_GRAPH, (1 + (size_t)nodes + count) * sizeof(int));
    t->numbers[0] = nodes;
    copy_ints(t->numbers + 1, nodes, index, nodes);
    copy_ints(t->numbers + 1 + nodes, count, edges, count);
    return session_leave(s, create(s, comm, nodes, t, made));
}

int MPI_Graph_map(MPI_Comm comm, int nodes, const int *index, const int *edges, int *rank)
{
    int result = PMPI_Comm_rank(comm, rank);

    (void)index;
    (void)edges;
    if (result == MPI_SUCCESS && *rank >= nodes)
        *rank = MPI_UNDEFINED;
    return session_check(pmpi_backend_session(), comm, result);
}

int MPI_Graphdims_get(MPI_Comm comm, int *nodes, int *edges)
{
    const int *graph = numbers_of(comm, MPI_GRAPH);

    if (!graph)
        return refuse(__func__, comm, MPI_ERR_TOPOLOGY, NO_GRAPH);
    *nodes = graph[0];
    *edges = edges_before(graph + 1, graph[0]);
    return MPI_SUCCESS;
}

int MPI_Graph_get(MPI_Comm comm, int max_nodes, int max_edges, int *index, int *edges)
{
    const int *graph = numbers_of(comm, MPI_GRAPH);

    if (!graph)
        return refuse(__func__, comm, MPI_ERR_TOPOLOGY, NO_GRAPH);
    copy_ints(index, max_nodes, graph + 1, graph[0]);
    copy_ints(edges, max_edges, graph + 1 + graph[0], edges_before(graph + 1, graph[0]));
    return MPI_SUCCESS;
}

int MPI_Graph_neighbors_count(MPI_Comm comm, int rank, int *count)
{
    const int *graph = numbers_of(comm, MPI_GRAPH);

    if (!graph || !are_ranks(&rank, 1, graph[0]))
        return refuse(__func__, comm, MPI_ERR_TOPOLOGY, NO_GRAPH);
    *count = graph[1 + rank] - edges_before(graph + 1, rank);
    return MPI_SUCCESS;
}

int MPI_Graph_neighbors(MPI_Comm comm, int rank, int room, int *neighbors)
{
    const int *graph = numbers_of(comm, MPI_GRAPH);

    if (!graph || !are_ranks(&rank, 1, graph[0]))
        return refuse(__func__, comm, MPI_ERR_TOPOLOGY, NO_GRAPH);

    int first = edges_before(graph + 1, rank);
    copy_ints(neighbors, room, graph + 1 + graph[0] + first, graph[1 + rank] - first);
    return MPI_SUCCESS;
}

/* ---- Distributed graphs ---------------------------------------------------------------------- */

#define NO_DISTRIBUTED_GRAPH "the communicator is not a distributed graph"
#define NOT_RANKS "an edge names a rank that is not in the communicator"

static bool has_weights(const int *weights)
{
    return weights != MPI_UNWEIGHTED && weights != MPI_WEIGHTS_EMPTY;
}

static void add_edge(edge_list *list, int rank, const int *weights, int index)
{
    if ((list->count & (list->count - 1)) == 0)
        list->edges = session_resize(pmpi_backend_session(), list->edges,
                                     (2 * (size_t)list->count + 1) * sizeof(edge));
    list->edges[list->count++] = (edge){rank, has_weights(weights) ? weights[index] : 1};
}

/* Frees the two lists. */
static process_topology *distributed_graph(edge_list in, edge_list out, bool weighted)
{
    process_topology *t =
        topology_new(MPI_DIST_GRAPH, sizeof(degrees) + (in.count + out.count) * sizeof(edge));
    degrees *head = (degrees *)t->numbers;
    edge *edges = (edge *)(head + 1);

    *head = (degrees){in.count, out.count, weighted};
    for (int i = 0; i < in.count + out.count; i++)
        edges[i] = i < in.count ? in.edges[i] : out.edges[i - in.count];
    free(in.edges);
    free(out.edges);
    return t;
}

int MPI_Dist_graph_create_adjacent(MPI_Comm comm, int in, const int *sources, const int *in_weights,
                                   int out, const int *targets, const int *out_weights,
                                   MPI_Info info, int reorder, MPI_Comm *made)
{
    const communicator *c = communicator_find(pmpi_backend_session(), comm);
    edge_list from = {0}, to = {0};

    (void)info;
    (void)reorder;
    if (!c || !are_ranks(sources, in, c->size) || !are_ranks(targets, out, c->size))
        return refuse(__func__, comm, MPI_ERR_RANK, NOT_RANKS);

    session *s = session_enter(__func__);
    for (int i = 0; i < in; i++)
        add_edge(&from, sources[i], in_weights, i);
    for (int i = 0; i < out; i++)
        add_edge(&to, targets[i], out_weights, i);

    bool weighted = in_weights != MPI_UNWEIGHTED || out_weights != MPI_UNWEIGHTED;
    return session_leave(s, create(s, comm, c->size, distributed_graph(from, to, weighted), made));
}

/* Each rank adds its edges to shared lists of both their ends. The lists are complete after the
 * allreduce in communicator_derive. */
int MPI_Dist_graph_create(MPI_Comm comm, int n, const int *nodes, const int *counts,
                          const int *targets, const int *weights, MPI_Info info, int reorder,
                          MPI_Comm *made)
{
    const communicator *c = communicator_find(pmpi_backend_session(), comm);
    int total = 0;

    (void)info;
    (void)reorder;
    for (int i = 0; i < n && total >= 0; i++)
        total = counts[i] < 0 ? -1 : total + counts[i];
    if (!c || !are_ranks(nodes, n, c->size) || !are_ranks(targets, total, c->size))
        return refuse(__func__, comm, MPI_ERR_RANK, NOT_RANKS);

    session *s = session_enter(__func__);
    edge_list *in = shared_block_join(s, comm, 2 * sizeof *in * c->size), *out = in + c->size;
    for (int i = 0, next = 0; i < n; i++) {
        for (int end = next + counts[i]; next < end; next++) {
            add_edge(&out[nodes[i]], targets[next], weights, next);
            add_edge(&in[targets[next]], nodes[i], weights, next);
        }
    }

    int result = communicator_derive(s, comm, c->size, made);
    process_topology *t = distributed_graph(in[c->rank], out[c->rank], weights != MPI_UNWEIGHTED);
    if (result == MPI_SUCCESS)
        communicator_set_topology(s, *made, t);
    free(t);
    shared_block_leave(in);
    return session_leave(s, session_check(s, comm, result));
}

int MPI_Dist_graph_neighbors_count(MPI_Comm comm, int *in, int *out, int *weighted)
{
    const degrees *graph = (const degrees *)numbers_of(comm, MPI_DIST_GRAPH);

    if (!graph)
        return refuse(__func__, comm, MPI_ERR_TOPOLOGY, NO_DISTRIBUTED_GRAPH);
    *in = graph->sources;
    *out = graph->destinations;
    *weighted = graph->weighted;
    return MPI_SUCCESS;
}

static void copy_edges(const edge *edges, int count, int *ranks, int *weights)
{
    for (int i = 0; i < count; i++) {
        ranks[i] = edges[i].rank;
        if (has_weights(weights))
            weights[i] = edges[i].weight;
    }
}

int MPI_Dist_graph_neighbors(MPI_Comm comm, int in, int *sources, int *in_weights, int out,
                             int *targets, int *out_weights)
{
    const degrees *graph = (const degrees *)numbers_of(comm, MPI_DIST_GRAPH);

    if (!graph)
        return refuse(__func__, comm, MPI_ERR_TOPOLOGY, NO_DISTRIBUTED_GRAPH);

    const edge *edges = (const edge *)(graph + 1);
    copy_edges(edges, min_int(in, graph->sources), sources,
               graph->weighted ? in_weights : MPI_UNWEIGHTED);
    copy_edges(edges + graph->sources, min_int(out, graph->destinations), targets,
               graph->weighted ? out_weights : MPI_UNWEIGHTED);
    return MPI_SUCCESS;
}
