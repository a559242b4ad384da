#include "mpi/real/linkage.h"

#include "mpi/pmpi/outcome.h"

#include <ctype.h>
#include <dlfcn.h>
#include <link.h>
#include <mpi.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    BAD_INPUT = 2, /* the exit status */
    MAX_NAME = 80
};

static struct link_map *object_at(const void *address)
{
    struct link_map *object = NULL;
    Dl_info found;

    return address && dladdr1(address, &found, (void **)&object, RTLD_DL_LINKMAP) ? object : NULL;
}

static struct link_map *interposer(void)
{
    static const char here;
    return object_at(&here);
}

static struct link_map *first_object(void)
{
    struct link_map *object = interposer();

    while (object->l_prev)
        object = object->l_prev;
    return object;
}

/* ---- Which MPI ------------------------------------------------------------------------------- */

/* The path of the MPI library that a loaded object is or links; NULL if there is none. It looks up
 * PMPI_Get_version because, unlike PMPI_Init, no profiler defines that. */
static const char *mpi_of(const struct link_map *object)
{
    void *handle = dlopen(object->l_name, RTLD_LAZY | RTLD_NOLOAD);
    void *call = handle ? dlsym(handle, "PMPI_Get_version") : NULL;
    Dl_info found;

    if (handle)
        dlclose(handle);
    return call && dladdr(call, &found) ? found.dli_fname : NULL;
}

/* The path of a loaded MPI library that is not ours, or NULL. */
static const char *foreign_mpi(void)
{
    const char *ours = mpi_of(interposer());

    for (const struct link_map *object = first_object(); ours && object; object = object->l_next) {
        const char *theirs = mpi_of(object);

        if (theirs && strcmp(theirs, ours) != 0)
            return theirs;
    }
    return NULL;
}

#ifdef OTHER_INTERPOSER

/* A program may load its MPI only later, as Python does. A variable that the launcher sets then
 * tells which MPI it is. */
#ifdef OPEN_MPI
#define OTHER_LAUNCHERS_VARIABLE "MPI_LOCALNRANKS"
#else
#define OTHER_LAUNCHERS_VARIABLE "OMPI_COMM_WORLD_SIZE"
#endif

/* A process that needs the other MPI's interposer starts again with it, before any of the program
 * has run. If that fails, MPI_Init refuses it. */
__attribute__((constructor)) static void hand_over(int argc, char **argv)
{
    const char *preloaded = getenv("LD_PRELOAD");
    const char *name = preloaded ? strstr(preloaded, MPI_INTERPOSER) : NULL;
    char *changed, *program;

    (void)argc;
    if (!name || !(getenv(OTHER_LAUNCHERS_VARIABLE) || foreign_mpi()) ||
        asprintf(&changed, "%.*s" OTHER_INTERPOSER "%s", (int)(name - preloaded), preloaded,
                 name + strlen(MPI_INTERPOSER)) < 0)
        return;
    if ((program = realpath("/proc/self/exe", NULL)) && setenv("LD_PRELOAD", changed, 1) == 0)
        execv(program, argv);
    free(program);
    free(changed);
}

#endif

/* ---- Which Fortran bindings ------------------------------------------------------------------ */

static const void *table_of(const struct link_map *object, ElfW(Sxword) tag)
{
    for (const ElfW(Dyn) *entry = object->l_ld; entry && entry->d_tag != DT_NULL; entry++) {
        ElfW(Addr) address = entry->d_un.d_ptr;

        if (entry->d_tag == tag) /* the loader relocates it, unless it is read-only */
            return (const void *)(address < object->l_addr ? object->l_addr + address : address);
    }
    return NULL;
}

/* The first imported symbol that passes the test, or NULL. Imports come before the hashed symbols,
 * whose first index is the second word of the GNU hash table. */
static const char *find_import(const struct link_map *object,
                               bool (*test)(const char *name, const char *), const char *argument)
{
    const ElfW(Sym) *symbols = table_of(object, DT_SYMTAB);
    const char *names = table_of(object, DT_STRTAB);
    const uint32_t *hash = table_of(object, DT_GNU_HASH);

    for (uint32_t i = 1; symbols && names && hash && i < hash[1]; i++)
        if (symbols[i].st_shndx == SHN_UNDEF && test(names + symbols[i].st_name, argument))
            return names + symbols[i].st_name;
    return NULL;
}

static struct link_map *definer(const char *name)
{
    return object_at(dlsym(RTLD_DEFAULT, name));
}

static bool equals(const char *name, const char *other)
{
    return strcmp(name, other) == 0;
}

/* Whether an imported Fortran call would bypass the interposer. It does not if it reaches our
 * binding, or a binding of the MPI that calls the MPI_ function in C. */
static bool bypasses(const char *name, const char *unused)
{
    char profiled[MAX_NAME], in_c[MAX_NAME];

    (void)unused;
    if (strncmp(name, "mpi_", 4) != 0 || !name[4] || strstr(name, "_large_"))
        return false;
    snprintf(profiled, sizeof profiled, "p%s", name);
    snprintf(in_c, sizeof in_c, "MPI_%c%s", toupper(name[4]), name + 5);

    char *f08 = strstr(in_c, "_f08"), *end = f08 ? f08 : strchr(in_c, '\0');
    while (end[-1] == '_')
        end--;
    *end = '\0';

    const struct link_map *callee = definer(name);
    bool is_mpis = callee && callee != interposer() && (f08 || definer(profiled) == callee);
    return is_mpis && definer(in_c) == interposer() && !find_import(callee, equals, in_c);
}

static _Noreturn __attribute__((format(printf, 1, 2))) void refuse(const char *format, ...)
{
    va_list values;

    va_start(values, format);
    vfprintf(stderr, format, values);
    va_end(values);
    _exit(BAD_INPUT);
}

void linkage_check(void)
{
    const char *theirs = foreign_mpi(), *call;

    if (theirs)
        refuse(
            "collsim: error: the program uses %s, but collsim expected %s; start it with its own "
            "MPI's mpirun, or build collsim for that MPI, which -Dmpi_package chooses\n",
            theirs, mpi_of(interposer()));
    for (const struct link_map *object = first_object(); object; object = object->l_next)
        if ((call = find_import(object, bypasses, NULL)))
            refuse("collsim: error: the Fortran call %s in %s would not be recorded; compile it "
                   "without -fno-underscoring, for Open MPI 4 or 5 or for MPICH\n",
                   call, *object->l_name ? object->l_name : "the program");
}
