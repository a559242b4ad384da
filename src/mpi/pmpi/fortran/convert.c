#include "mpi/pmpi/fortran/convert.h"

#include "mpi/pmpi/backend.h"
#include "mpi/pmpi/handles.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Fortran's special arguments are variables, which are known by their addresses. They are weak, as
 * a program in C does not load the MPI's Fortran library. */
#define SPECIAL(name, symbol) extern char(name)[] __asm__(symbol) __attribute__((weak))

#if defined OPEN_MPI
#define CONSTANT(name) SPECIAL(name, "mpi_fortran_" #name "_")
#elif defined SMPI_H
#define CONSTANT(name) SPECIAL(name, "mpi_" #name "_")
#else /* MPICH, for which only mpi_f08 comes here */
#define CONSTANT(name) SPECIAL(name, "__mpi_f08_link_constants_MOD_mpi_" #name)
#endif

CONSTANT(unweighted);
CONSTANT(weights_empty);
CONSTANT(errcodes_ignore);
CONSTANT(argv_null);
CONSTANT(argvs_null);
#ifdef MPICH_VERSION
SPECIAL(in_place, "MPIR_F08_MPI_IN_PLACE");
SPECIAL(bottom, "MPIR_F08_MPI_BOTTOM");
SPECIAL(status_ignore, "MPIR_F08_MPI_STATUS_IGNORE_OBJ");
SPECIAL(statuses_ignore, "MPIR_F08_MPI_STATUSES_IGNORE_OBJ");
#else
CONSTANT(in_place);
CONSTANT(bottom);
CONSTANT(status_ignore);
CONSTANT(statuses_ignore);
#endif

struct scratch {
    uintptr_t request; /* while it is kept */
    scratch *next;
    max_align_t items[];
};

void *scratch_new(scratch **memory, int count, size_t size)
{
    scratch *first = session_resize(pmpi_backend_session(), NULL,
                                    sizeof *first + (count > 0 ? count * size : 0));

    first->next = *memory;
    *memory = first;
    return first->items;
}

void scratch_free(scratch *memory)
{
    for (scratch *next; memory; memory = next) {
        next = memory->next;
        free(memory);
    }
}

void scratch_keep(scratch *memory, MPI_Request request)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static void *kept;

    memory->request = (uintptr_t)request;
    pthread_mutex_lock(&lock);

    scratch *earlier = handles_find(&kept, memory->request);
    if (earlier)
        handles_remove(&kept, earlier);
    handles_add(&kept, memory);
    pthread_mutex_unlock(&lock);
    scratch_free(earlier);
}

void *fortran_buffer(void *buffer)
{
    return buffer == in_place ? MPI_IN_PLACE : buffer == bottom ? MPI_BOTTOM : buffer;
}

int *fortran_weights(MPI_Fint *weights)
{
    if ((char *)weights == unweighted)
        return MPI_UNWEIGHTED;
    return (char *)weights == weights_empty ? MPI_WEIGHTS_EMPTY : weights;
}

int *fortran_errcodes(MPI_Fint *codes)
{
    return (char *)codes == errcodes_ignore ? MPI_ERRCODES_IGNORE : codes;
}

/* Programs confuse MPI_STATUS_IGNORE and MPI_STATUSES_IGNORE, which are equal in C, so accept
 * both. */
static bool is_ignored(const void *status)
{
    return status == status_ignore || status == statuses_ignore;
}

MPI_Status *fortran_status(void *status)
{
    return is_ignored(status) ? MPI_STATUS_IGNORE : status;
}

MPI_Status *fortran_statuses(void *statuses)
{
    return is_ignored(statuses) ? MPI_STATUSES_IGNORE : statuses;
}

MPI_Op fortran_op(MPI_Fint op)
{
#ifdef SMPI_H /* which has no Fortran handles for these; smpi_module.py declares ours */
    if (op == -2 || op == -3)
        return op == -2 ? MPI_REPLACE : MPI_NO_OP;
#endif
    return PMPI_Op_f2c(op);
}

MPI_Datatype fortran_operand_type(MPI_Fint type, MPI_Fint op)
{
    MPI_Datatype in_c = PMPI_Type_f2c(type);

#ifdef SMPI_H /* which multiplies Fortran's complex numbers part by part */
    if (fortran_op(op) == MPI_PROD && (in_c == MPI_COMPLEX8 || in_c == MPI_COMPLEX16))
        return in_c == MPI_COMPLEX8 ? MPI_C_FLOAT_COMPLEX : MPI_C_DOUBLE_COMPLEX;
#else
    (void)op;
#endif
    return in_c;
}

MPI_Aint fortran_win_attribute(int key, const void *value)
{
    if (key == MPI_WIN_BASE)
        return (MPI_Aint)value;
    if (key == MPI_WIN_DISP_UNIT || key == MPI_WIN_CREATE_FLAVOR || key == MPI_WIN_MODEL)
        return *(const int *)value;
    return *(const MPI_Aint *)value;
}

char *fortran_string(scratch **memory, const char *text, size_t length)
{
    for (; length > 0 && *text == ' '; length--)
        text++;
    while (length > 0 && text[length - 1] == ' ')
        length--;

    char *string = memcpy(scratch_new(memory, 1, length + 1), text, length);
    string[length] = '\0';
    return string;
}

char **fortran_commands(scratch **memory, const char *texts, size_t length, int count)
{
    char **commands = scratch_new(memory, count, sizeof *commands);

    for (int i = 0; i < count; i++)
        commands[i] = fortran_string(memory, texts + i * length, length);
    return commands;
}

/* The strings lie `stride` characters apart, and a blank one ends them. */
static char **words(scratch **memory, const char *texts, size_t length, size_t stride)
{
    int count = 0;

    while (*fortran_string(memory, texts + count * stride, length))
        count++;

    char **list = scratch_new(memory, count + 1, sizeof *list);
    for (int i = 0; i < count; i++)
        list[i] = fortran_string(memory, texts + i * stride, length);
    list[count] = NULL;
    return list;
}

char **fortran_argv(scratch **memory, const char *texts, size_t length)
{
    return texts == argv_null ? MPI_ARGV_NULL : words(memory, texts, length, length);
}

char ***fortran_argvs(scratch **memory, const char *texts, size_t length, int count)
{
    if (texts == argvs_null)
        return MPI_ARGVS_NULL;

    char ***lists = scratch_new(memory, count, sizeof *lists);
    for (int i = 0; i < count; i++)
        lists[i] = words(memory, texts + i * length, length, count * length);
    return lists;
}

void fortran_set_string(char *text, size_t length, const char *string)
{
    for (size_t i = 0; i < length; i++)
        text[i] = (char)(*string ? *string++ : ' ');
}

int fortran_peers(MPI_Fint comm)
{
    int is_inter = false, size = 0;

    PMPI_Comm_test_inter(PMPI_Comm_f2c(comm), &is_inter);
    (is_inter ? PMPI_Comm_remote_size : PMPI_Comm_size)(PMPI_Comm_f2c(comm), &size);
    return size;
}

neighbour_counts fortran_degrees(MPI_Fint comm)
{
    MPI_Comm c = PMPI_Comm_f2c(comm);
    int topology = MPI_UNDEFINED, in = 0, out = 0, rank, weighted;

    MPI_Topo_test(c, &topology);
    if (topology == MPI_DIST_GRAPH) {
        MPI_Dist_graph_neighbors_count(c, &in, &out, &weighted);
        return (neighbour_counts){in, out};
    }
    if (topology == MPI_CART) {
        PMPI_Cartdim_get(c, &in);
        in *= 2;
    } else if (topology == MPI_GRAPH) {
        PMPI_Comm_rank(c, &rank);
        MPI_Graph_neighbors_count(c, rank, &in);
    }
    return (neighbour_counts){in, in};
}
