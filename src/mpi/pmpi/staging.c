#include "mpi/pmpi/staging.h"

#include "mpi/runtime/datatype.h"

#include <stdlib.h>

typedef struct staged_block {
    datatype type;
    items place;
} staged_block;

static int count_of(const block_layout *layout, int block)
{
    return layout->counts ? layout->counts[block] : layout->count;
}

static MPI_Datatype type_of(const block_layout *layout, int block)
{
    return layout->types ? layout->types[block] : layout->type;
}

int64_t block_layout_bytes(const block_layout *layout, int block)
{
    return datatype_bytes(type_of(layout, block), count_of(layout, block));
}

static int64_t offset_of(const block_layout *layout, int block, int64_t extent)
{
    if (layout->addresses)
        return layout->addresses[block];
    if (layout->displacements)
        return layout->displacements[block] * (layout->types ? 1 : extent);
    return layout->one_for_all ? 0 : extent * layout->count * block;
}

/* An empty block may have any type, even a null one. */
static bool locate(const block_layout *layout, int block, MPI_Comm comm, staged_block *found,
                   collsim_error *error)
{
    int count = count_of(layout, block);

    *found = (staged_block){0};
    if (count <= 0)
        return count == 0 || error_set(error, MPI_ERR_COUNT, "a block has a count of %d", count);
    if (!datatype_describe(&found->type, type_of(layout, block), comm, error))
        return false;
    if (layout->address == MPI_IN_PLACE)
        return error_set(error, MPI_ERR_BUFFER, "this buffer cannot be MPI_IN_PLACE");
    found->place = (items){buffer_address(layout->address) +
                               (uintptr_t)offset_of(layout, block, found->type.extent),
                           found->type.size > 0 ? count : 0};
    return true;
}

/* Fills `blocks`, and allocates room for their packed copy. */
static bool locate_all(const session *s, block_list list, MPI_Comm comm, staged_block *blocks,
                       char **room, collsim_error *error)
{
    int64_t bytes = 0;

    for (int i = 0; i < list.count; i++) {
        if (!locate(list.layout, list.blocks ? list.blocks[i] : i, comm, &blocks[i], error))
            return false;
        bytes += blocks[i].place.count * blocks[i].type.size;
    }
    *room = session_resize(s, NULL, bytes);
    return true;
}

static bool convert(const staged_block *blocks, int count, char *packed, bool packing,
                    collsim_error *error)
{
    for (const staged_block *b = blocks; b < blocks + count; b++) {
        if (!(packing ? datatype_pack(&b->type, b->place, packed, error)
                      : datatype_unpack(&b->type, packed, b->place, error)))
            return false;
        packed += b->place.count * b->type.size;
    }
    return true;
}

staging *staging_new(session *s, MPI_Comm comm, block_list sent, block_list received,
                     collsim_error *error)
{
    staging *staged = session_resize(s, NULL, sizeof *staged);
    size_t most = sent.count > received.count ? sent.count : received.count;

    *staged = (staging){s, .count = received.count,
                        .blocks = session_resize(s, NULL, most * sizeof(staged_block))};
    s->type_holders++;
    if (locate_all(s, sent, comm, staged->blocks, &staged->sent, error) &&
        convert(staged->blocks, sent.count, staged->sent, true, error) &&
        locate_all(s, received, comm, staged->blocks, &staged->received, error))
        return staged;
    staging_finish(staged, error);
    return NULL;
}

void staging_finish(staging *staged, collsim_error *error)
{
    if (error->code == MPI_SUCCESS)
        convert(staged->blocks, staged->count, staged->received, false, error);
    staged->session->type_holders--;
    free(staged->blocks);
    free(staged->sent);
    free(staged->received);
    free(staged);
}
