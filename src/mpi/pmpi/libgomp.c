#include "mpi/pmpi/libgomp.h"

#include <dlfcn.h>
#include <link.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define RUNTIME_SYMBOL "omp_get_num_threads" /* every runtime defines it, and we do not */

/* The segment of a loaded object that holds an address. */
typedef struct {
    uintptr_t address, start, end;
    const char *object;
} segment;

/* The OpenMP runtime of the last caller. `lookup` counts the look-ups, so that a cached entry point
 * can be recognised as stale. */
static _Thread_local struct {
    segment code;
    void *runtime;
    unsigned lookup;
} last;

static int find_segment(struct dl_phdr_info *object, size_t size, void *sought)
{
    segment *s = sought;

    (void)size;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *header = &object->dlpi_phdr[i];
        uintptr_t start = object->dlpi_addr + header->p_vaddr;

        if (header->p_type == PT_LOAD && s->address - start < header->p_memsz) {
            *s = (segment){s->address, start, start + header->p_memsz, object->dlpi_name};
            return 1;
        }
    }
    return 0;
}

static segment segment_of(const void *address)
{
    segment found = {.address = (uintptr_t)address};

    dl_iterate_phdr(find_segment, &found);
    return found;
}

static void *open_loaded(const segment *s)
{
    return s->object ? dlopen(*s->object ? s->object : NULL, RTLD_LAZY | RTLD_NOLOAD) : NULL;
}

/* If no runtime is loaded, this loads libgomp: the linker drops it from a program if the interposer
 * defines all the OpenMP calls that the program makes. */
static void look_up_runtime(const void *caller)
{
    void *symbol = dlsym(RTLD_DEFAULT, RUNTIME_SYMBOL), *object;

    last.code = symbol ? (segment){.end = UINTPTR_MAX} : segment_of(caller);
    if ((object = open_loaded(&last.code))) {
        symbol = dlsym(object, RUNTIME_SYMBOL);
        dlclose(object);
    }

    segment home = segment_of(symbol);
    last.runtime = symbol ? open_loaded(&home) : dlopen("libgomp.so.1", RTLD_LAZY);
    last.lookup++;
}

void *gomp_find(gomp_call *known, const char *name, const void *caller)
{
    if ((uintptr_t)caller < last.code.start || (uintptr_t)caller >= last.code.end)
        look_up_runtime(caller);
    if (known->lookup != last.lookup)
        *known = (gomp_call){last.runtime ? dlsym(last.runtime, name) : NULL, last.lookup};
    if (!known->address) {
        fprintf(stderr, "collsim: error: the program calls %s, which no OpenMP runtime here has\n",
                name);
        abort();
    }
    return known->address;
}
