#include "collsim/skeleton.h"

#include "mpi/runtime/operation.h"
#include "mpi/runtime/value_collectives.h"
#include "mpi/runtime/variable_message.h"
#include "schedule/schedule.h"

#include <stdlib.h>

struct collsim_content {
    MPI_Datatype type; /* the regions, counted from this structure's address */
};

static const collsim_type *skeleton_of(const collsim_structure *structure)
{
    return structure ? &structure->skeleton : NULL;
}

int collsim_send_skeleton(const void *value, const collsim_structure *structure, int destination,
                          int tag, MPI_Comm comm)
{
    return variable_message_run(__func__, value, skeleton_of(structure),
                                (envelope){SENDING, destination, tag, comm}, NULL);
}

int collsim_recv_skeleton(void *value, const collsim_structure *structure, int source, int tag,
                          MPI_Comm comm, collsim_status *status)
{
    return variable_message_run(__func__, value, skeleton_of(structure),
                                (envelope){RECEIVING, source, tag, comm}, status);
}

int collsim_bcast_skeleton(void *value, const collsim_structure *structure, int root, MPI_Comm comm)
{
    return broadcast_value(__func__, value, skeleton_of(structure), root, comm);
}

/* Regions as MPI takes them. */
typedef struct {
    int count;
    int *lengths;
    MPI_Aint *places;
} region_table;

static bool tabulate(region_table *table, const collsim_bytes *list, size_t n, const void *origin,
                     collsim_error *error)
{
    size_t room = MAX_MESSAGE_BYTES;

    for (size_t i = 0; i < n; i++) {
        if (list[i].length == 0)
            continue;
        if (!list[i].data)
            return error_set(error, MPI_ERR_BUFFER, "region %zu is NULL", i);
        if (list[i].length > room)
            return error_set(error, MPI_ERR_COUNT, "a content holds at most 2047 MiB");
        room -= list[i].length;
        table->lengths[table->count] = (int)list[i].length;
        table->places[table->count++] = (MPI_Aint)((uintptr_t)list[i].data - (uintptr_t)origin);
    }
    return true;
}

static bool describe_regions(collsim_content *content, void *value,
                             const collsim_structure *structure, collsim_error *error)
{
    size_t n = structure->regions(value, NULL);
    collsim_bytes *list = calloc(n + 1, sizeof *list);
    region_table table = {0, calloc(n + 1, sizeof(int)), calloc(n + 1, sizeof(MPI_Aint))};
    bool ok = list && table.lengths && table.places;

    if (ok)
        structure->regions(value, list);
    else
        error_no_memory(error);
    ok = ok && tabulate(&table, list, n, content, error) &&
         mpi_ok(PMPI_Type_create_hindexed(table.count, table.lengths, table.places, MPI_BYTE,
                                          &content->type),
                error) &&
         mpi_ok(PMPI_Type_commit(&content->type), error);
    free(list);
    free(table.lengths);
    free(table.places);
    return ok;
}

static collsim_content *content_new(void *value, const collsim_structure *structure,
                                    collsim_error *error)
{
    if (!structure || !structure->regions) {
        error_set(error, MPI_ERR_TYPE, "the structure needs `regions`");
        return NULL;
    }

    collsim_content *content = malloc(sizeof *content);
    if (content && describe_regions(content, value, structure, error))
        return content;
    free(content);
    error_no_memory(error);
    return NULL;
}

int collsim_content_create(void *value, const collsim_structure *structure,
                           collsim_content **content)
{
    collsim_error error = {.routine = __func__};

    if (process_self(&error) && is_given(value, "value", &error) &&
        is_given(content, "content", &error))
        *content = content_new(value, structure, &error);
    return error_report(&error);
}

int collsim_content_free(collsim_content **content)
{
    collsim_error error = {.routine = __func__};

    if (process_self(&error) && is_given(content, "content", &error) && *content) {
        PMPI_Type_free(&(*content)->type);
        free(*content);
        *content = NULL;
    }
    return error_report(&error);
}

/* A missing content is refused as a missing buffer. */
static payload payload_of(const collsim_content *content)
{
    return (payload){content, 1, content ? content->type : MPI_BYTE, .exact = true};
}

int collsim_send_content(const collsim_content *content, int destination, int tag, MPI_Comm comm)
{
    return message_run(__func__, payload_of(content), (envelope){SENDING, destination, tag, comm},
                       NULL);
}

int collsim_recv_content(collsim_content *content, int source, int tag, MPI_Comm comm,
                         collsim_status *status)
{
    return message_run(__func__, payload_of(content), (envelope){RECEIVING, source, tag, comm},
                       status);
}

int collsim_isend_content(const collsim_content *content, int destination, int tag, MPI_Comm comm,
                          collsim_request *request)
{
    return message_start(__func__, payload_of(content), (envelope){SENDING, destination, tag, comm},
                         request);
}

int collsim_irecv_content(collsim_content *content, int source, int tag, MPI_Comm comm,
                          collsim_request *request)
{
    return message_start(__func__, payload_of(content), (envelope){RECEIVING, source, tag, comm},
                         request);
}

int collsim_bcast_content(collsim_content *content, int root, MPI_Comm comm)
{
    return operation_run(__func__,
                         bcast_arguments(content, 1, payload_of(content).type, root, comm));
}
