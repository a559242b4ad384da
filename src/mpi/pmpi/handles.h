/* Tables from MPI's handles to what is kept about them. A table is a `void *`, at first NULL, and
 * each entry starts with its handle as a uintptr_t. */
#ifndef MPI_PMPI_HANDLES_H
#define MPI_PMPI_HANDLES_H

#include <search.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline int handles_compare(const void *a, const void *b)
{
    uintptr_t x = *(const uintptr_t *)a, y = *(const uintptr_t *)b;
    return (x > y) - (x < y);
}

static inline void *handles_find(void *const *table, uintptr_t handle)
{
    void **node = tfind(&handle, table, handles_compare);
    return node ? *node : NULL;
}

/* False if the handle is there already, or memory runs out. */
static inline bool handles_add(void **table, void *entry)
{
    void **node = tsearch(entry, table, handles_compare);
    return node && *node == entry;
}

static inline void handles_remove(void **table, const void *entry)
{
    tdelete(entry, table, handles_compare);
}

#endif
