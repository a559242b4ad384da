/* dgemm in the shape of HPL's update, on rank 0's node: a large square result, and a short inner
 * dimension. One rank alone shows how the rate depends on that dimension. All ranks at once show
 * the rate at the clock speed of a busy node. */
#include "grid/blas.h"
#include "measure/session.h"

enum {
    ORDER = 3072, /* the result takes 72 MiB, more than most caches hold */
    QUICK_ORDER = 384,
    MAX_INNER = 512
};

#define BUDGET 0.3    /* seconds for one shape */
#define MAX_RATE 1e13 /* flop/s; a higher rate means that the clock ignores computation */

typedef struct {
    const blas *blas;
    MPI_Comm comm;
    int order, inner;
    double *a, *b, *c;
} update;

static double multiply(const void *data)
{
    const update *u = data;

    MPI_Barrier(u->comm);

    double start = MPI_Wtime();
    u->blas->dgemm(COLUMN_MAJOR, NO_TRANSPOSE, TRANSPOSED, u->order, u->order, u->inner, -1, u->a,
                   u->order, u->b, u->order, 1, u->c, u->order);
    return MPI_Wtime() - start;
}

static size_t entries_of(int order)
{
    return (size_t)order * (order + 2 * MAX_INNER);
}

/* Times the inner dimensions of a list that ends with 0. */
static void time_shapes(session *s, update u, const int *inner)
{
    int ranks;

    MPI_Comm_size(u.comm, &ranks);
    u.order = s->quick ? QUICK_ORDER : ORDER;
    while ((double)(entries_of(u.order) * sizeof(double)) * ranks > MAX_NODE_BYTES)
        u.order = u.order / 4 * 3;

    /* A processor draws less power on simple numbers, and may then run faster. */
    g_autofree double *all = g_new(double, entries_of(u.order));
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);
    for (size_t i = 0; i < entries_of(u.order); i++)
        all[i] = g_rand_double_range(chance, -0.5, 0.5);
    u.a = all;
    u.b = u.a + (size_t)u.order * MAX_INNER;
    u.c = u.b + (size_t)u.order * MAX_INNER;

    for (; (u.inner = *inner); inner++) {
        double seconds = session_time(s, u.comm, multiply, &u, BUDGET);
        g_autofree char *shape = g_strdup_printf("%dx%dx%d", u.order, u.order, u.inner);

        if (2.0 * u.order * u.order * u.inner / seconds > MAX_RATE)
            break;
        session_record(s, (row_key){"probe", "dgemm", ranks, ranks, .shape = shape},
                       (int64_t)sizeof(double) * u.order * u.order, seconds);
    }
}

/* The ranks that have `routines` take part. */
static void time_on(session *s, const blas *routines, const int *inner)
{
    update u = {.blas = routines};

    MPI_Comm_split(MPI_COMM_WORLD, routines ? 0 : MPI_UNDEFINED, s->rank, &u.comm);
    if (routines)
        time_shapes(s, u, inner);
    session_rejoin(&u.comm);
}

void measure_dgemm(session *s)
{
    const blas *routines = s->leader_of[s->rank] == 0 ? blas_load(true) : NULL;
    int ranks = routines != NULL;

    MPI_Allreduce(MPI_IN_PLACE, &ranks, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (ranks == 0) {
        session_print(s, "note",
                      "dgemm is not measured, as the library path has no OpenBLAS, MKL or BLIS");
        return;
    }
    if (routines)
        session_print(s, "note", "dgemm is that of %s", routines->library);
    time_on(s, s->rank == 0 ? routines : NULL,
            (const int[]){16, 32, 64, 96, 128, 192, 256, 384, MAX_INNER, 0});
    if (ranks > 1)
        time_on(s, routines, (const int[]){MAX_INNER, 0});
}
