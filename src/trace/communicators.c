#include "trace/communicators.h"

#include "trace/store.h"

#include <stdlib.h>

typedef struct {
    int in_world, in_group;
} member;

/* What communicators with the same members share. */
typedef struct {
    trace_communicator view;
    member *sorted;   /* by rank in the world */
    GArray *numbers;  /* [ordinal] */
    unsigned ordinal; /* the next to be declared, */
    int file;         /* in this file */
} group;

struct communicators {
    GHashTable *groups; /* by members */
    GPtrArray *group_of;
    int64_t members;
    int file;
};

static int compare_members(const void *a, const void *b)
{
    return ((const member *)a)->in_world - ((const member *)b)->in_world;
}

static void group_free(void *data)
{
    group *g = data;

    g_free((int *)g->view.members);
    g_free(g->sorted);
    g_array_unref(g->numbers);
    g_free(g);
}

static group *group_new(const int *members, int size)
{
    group *g = g_new(group, 1);

    *g = (group){.view = {size, g_memdup2(members, size * sizeof *members)},
                 .sorted = g_new(member, size),
                 .numbers = g_array_new(false, false, sizeof(int))};
    for (int i = 0; i < size; i++)
        g->sorted[i] = (member){members[i], i};
    qsort(g->sorted, size, sizeof(member), compare_members);
    for (int i = 1; i < size; i++) {
        if (g->sorted[i].in_world == g->sorted[i - 1].in_world) {
            group_free(g);
            return NULL;
        }
    }
    return g;
}

communicators *communicators_new(int ranks)
{
    communicators *all = g_new0(communicators, 1);
    g_autofree int *world = g_new(int, ranks);

    all->groups = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref,
                                        group_free);
    all->group_of = g_ptr_array_new();
    for (int rank = 0; rank < ranks; rank++)
        world[rank] = rank;
    communicators_declare(all, world, ranks);
    return all;
}

void communicators_free(communicators *all)
{
    g_hash_table_unref(all->groups);
    g_ptr_array_unref(all->group_of);
    g_free(all);
}

void communicators_restart(communicators *all)
{
    group *world = all->group_of->pdata[0];

    world->file = ++all->file;
    world->ordinal = 1;
}

int communicators_declare(communicators *all, const int *members, int size)
{
    size_t length = size * sizeof *members;
    g_autoptr(GBytes) key = g_bytes_new_static(members, length);
    group *g = g_hash_table_lookup(all->groups, key);

    if (!g) {
        g = group_new(members, size);
        if (!g)
            return -1;
        g_hash_table_insert(all->groups, g_bytes_new_static(g->view.members, length), g);
        all->members += size;
    }
    if (g->file != all->file) {
        g->file = all->file;
        g->ordinal = 0;
    }
    if (g->ordinal == g->numbers->len) {
        int number = (int)all->group_of->len;
        g_array_append_val(g->numbers, number);
        g_ptr_array_add(all->group_of, g);
    }
    return g_array_index(g->numbers, int, g->ordinal++);
}

int trace_communicator_count(const trace *t)
{
    return (int)t->communicators->group_of->len;
}

int64_t communicators_members(const communicators *all)
{
    return all->members;
}

const trace_communicator *trace_communicator_at(const trace *t, int index)
{
    const group *g = t->communicators->group_of->pdata[index];
    return &g->view;
}

int trace_rank_in(const trace *t, int communicator, int rank)
{
    const group *g = t->communicators->group_of->pdata[communicator];

    if (rank < g->view.size && g->view.members[rank] == rank)
        return rank;

    const member *found =
        bsearch(&(member){rank, 0}, g->sorted, g->view.size, sizeof(member), compare_members);
    return found ? found->in_group : -1;
}
