/* Communicators that take no simulated time to make.
 *
 * SMPI's own splits exchange messages that no trace holds, so they are rebuilt here from groups.
 * What remains is the broadcast of a number in every new communicator. SMPI makes it through a
 * pointer, which we redirect to a table that the ranks share.
 */
#include "mpi/smpi/communicators.h"

#include "mpi/pmpi/backend.h"
#include "mpi/pmpi/communicator.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

typedef int bcast_call(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm);

/* Weak, so that a SimGrid without it only makes communicators slower. */
extern bcast_call *smpi_bcast __asm__("_ZN7simgrid4smpi5colls5bcastE") __attribute__((weak));

typedef struct {
    int holders;
    alignas(max_align_t) char bytes[];
} shared_block;

/* A block that only some of its members have joined yet. */
typedef struct unfinished {
    shared_block *block;
    int size, missing;
    int *members; /* and then, for each, whether it has come */
    struct unfinished *next;
} unfinished;

static struct {
    bcast_call *original;
    unfinished *oldest;
    int last_id;
} creating = {.last_id = 1 << 30}; /* above SMPI's own */

/* Ranks join the blocks of the same members in the same order. */
void *shared_block_join(const session *s, MPI_Comm comm, size_t bytes)
{
    unfinished **link = &creating.oldest;
    int rank, size;

    PMPI_Comm_rank(comm, &rank);
    PMPI_Comm_size(comm, &size);

    int *members = communicator_members(s, comm, size);
    while (*link && ((*link)->size != size || (*link)->members[size + rank] ||
                     memcmp((*link)->members, members, size * sizeof *members) != 0))
        link = &(*link)->next;
    if (*link) {
        free(members);
    } else {
        shared_block *block = session_resize(s, NULL, sizeof *block + bytes);

        block->holders = size;
        memset(block->bytes, 0, bytes);
        members = session_resize(s, members, 2 * (size_t)size * sizeof *members);
        memset(members + size, 0, size * sizeof *members);
        *link = session_resize(s, NULL, sizeof **link);
        **link = (unfinished){block, size, size, members, NULL};
    }

    unfinished *found = *link;
    shared_block *block = found->block;
    found->members[size + rank] = true;
    if (--found->missing == 0) {
        *link = found->next;
        free(found->members);
        free(found);
    }
    return block->bytes;
}

static shared_block *head_of(const void *block)
{
    return (shared_block *)((const char *)block - offsetof(shared_block, bytes));
}

bool shared_block_is_last(const void *block)
{
    return head_of(block)->holders == 1;
}

void shared_block_leave(void *block)
{
    if (--head_of(block)->holders == 0)
        free(head_of(block));
}

static int share_id(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    const session *s = pmpi_backend_session();

    if (!s->creating)
        return creating.original(buffer, count, type, root, comm);

    int *id = shared_block_join(s, comm, sizeof *id);
    if (*id == 0)
        *id = ++creating.last_id;
    *(int *)buffer = *id;
    shared_block_leave(id);
    return MPI_SUCCESS;
}

void pmpi_backend_creating(bool begins)
{
    if (&smpi_bcast && smpi_bcast != share_id) {
        creating.original = smpi_bcast;
        smpi_bcast = share_id;
    }
    pmpi_backend_session()->creating = begins;
}

context *pmpi_backend_attach(MPI_Comm comm, collsim_error *error)
{
    pmpi_backend_creating(true);

    context *attached = (&smpi_bcast ? context_attach_local : context_attach)(comm, error);
    pmpi_backend_creating(false);
    return attached;
}

static int by_key(const void *a, const void *b, void *split_keys)
{
    int x = *(const int *)a, y = *(const int *)b;
    int first = ((const split_key *)split_keys)[x].key,
        second = ((const split_key *)split_keys)[y].key;

    return first != second ? (first > second) - (first < second) : x - y;
}

int pmpi_backend_split(MPI_Comm comm, split_key own, const split_key *split_keys, MPI_Comm *made)
{
    MPI_Group all, some;
    int size, count = 0;

    if (!split_keys)
        return PMPI_Comm_split(comm, own.colour, own.key, made);
    if (!made || (own.colour < 0 && own.colour != MPI_UNDEFINED))
        return MPI_ERR_ARG;
    *made = MPI_COMM_NULL;
    if (own.colour == MPI_UNDEFINED)
        return MPI_SUCCESS;
    PMPI_Comm_size(comm, &size);

    int *ranks = session_resize(pmpi_backend_session(), NULL, size * sizeof *ranks);
    for (int rank = 0; rank < size; rank++)
        if (split_keys[rank].colour == own.colour)
            ranks[count++] = rank;
    qsort_r(ranks, count, sizeof *ranks, by_key, (void *)split_keys);
    PMPI_Comm_group(comm, &all);
    PMPI_Group_incl(all, count, ranks, &some);
    free(ranks);

    int result = PMPI_Comm_create(comm, some, made);
    PMPI_Group_free(&some);
    PMPI_Group_free(&all);
    return result;
}

int pmpi_backend_split_type(MPI_Comm comm, split_key own, split_key *split_keys, MPI_Info info,
                            MPI_Comm *made)
{
    collsim_error error = {0};
    int rank, size;

    if (!split_keys || (own.colour != MPI_COMM_TYPE_SHARED && own.colour != MPI_UNDEFINED))
        return PMPI_Comm_split_type(comm, own.colour, own.key, info, made);
    PMPI_Comm_rank(comm, &rank);
    PMPI_Comm_size(comm, &size);

    int *nodes = session_resize(pmpi_backend_session(), NULL, size * sizeof *nodes);
    bool found = mpi_backend_node_labels(comm, size, nodes, &error);
    for (int i = 0; found && i < size; i++)
        if (split_keys[i].colour != MPI_UNDEFINED)
            split_keys[i].colour = nodes[i];
    free(nodes);
    return found ? pmpi_backend_split(comm, split_keys[rank], split_keys, made) : error.code;
}

/* A rank's colour is its place along the dimensions that are dropped. */
static int colour_in_grid(int rank, const int *extents, const int *remain, int dimensions)
{
    int colour = 0;

    for (int d = dimensions - 1; d >= 0; rank /= extents[d--])
        if (!remain[d])
            colour = colour * extents[d] + rank % extents[d];
    return colour;
}

int pmpi_backend_cart_sub(MPI_Comm comm, const int remain[], MPI_Comm *made)
{
    int dimensions, rank, size, kept = 0, result = PMPI_Cartdim_get(comm, &dimensions);

    if (result != MPI_SUCCESS || dimensions == 0 || !remain)
        return PMPI_Cart_sub(comm, remain, made);
    PMPI_Comm_rank(comm, &rank);
    PMPI_Comm_size(comm, &size);

    int *extents =
        session_resize(pmpi_backend_session(), NULL, 3 * (size_t)dimensions * sizeof *extents);
    int *periodic = extents + dimensions;
    split_key *split_keys = session_resize(pmpi_backend_session(), NULL, size * sizeof *split_keys);
    MPI_Comm plain;

    PMPI_Cart_get(comm, dimensions, extents, periodic, periodic + dimensions);
    for (int i = 0; i < size; i++)
        split_keys[i] = (split_key){colour_in_grid(i, extents, remain, dimensions), i};
    for (int d = 0; d < dimensions; d++) {
        extents[kept] = extents[d];
        periodic[kept] = periodic[d];
        kept += remain[d] != 0;
    }
    if ((result = pmpi_backend_split(comm, split_keys[rank], split_keys, &plain)) == MPI_SUCCESS) {
        result = PMPI_Cart_create(plain, kept, extents, periodic, false, made);
        PMPI_Comm_free(&plain);
    }
    free(split_keys);
    free(extents);
    return result;
}
