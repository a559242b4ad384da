#include "collsim/hpl.h"

#include "base/arith.h"
#include "collsim/collsim.h"
#include "collsim/grid.h"

/* ---- The grid -------------------------------------------------------------------------------- */

static collsim_order order_of(HPL_T_ORDER order)
{
    return order == HPL_ROW_MAJOR ? COLLSIM_ROW_MAJOR : COLLSIM_COLUMN_MAJOR;
}

static collsim_grid grid_of(const HPL_T_grid *grid)
{
    return (collsim_grid){order_of(grid->order), grid->nprow,    grid->npcol,    grid->myrow,
                          grid->mycol,           grid->all_comm, grid->row_comm, grid->col_comm};
}

static void copy_position(HPL_T_grid *grid, const collsim_grid *own)
{
    grid->myrow = own->row;
    grid->mycol = own->column;
    grid->all_comm = own->all_comm;
    grid->row_comm = own->row_comm;
    grid->col_comm = own->column_comm;
}

static void describe_cube(int n, int *power, int *dimensions, int *power_below, int *mask)
{
    *power = floor_power_of_two(n);
    *dimensions = floor_log2(n);
    *power_below = floor_power_of_two(max_int(n - 1, 1));
    *mask = 2 * *power_below - 1;
}

int HPL_grid_init(MPI_Comm comm, HPL_T_ORDER order, int nprow, int npcol, HPL_T_grid *grid)
{
    collsim_grid own;
    int result = collsim_grid_create(comm, order_of(order), nprow, npcol, grid ? &own : NULL);

    if (!grid)
        return result;
    *grid = (HPL_T_grid){.order = order, .iam = -1};
    copy_position(grid, &own);
    if (result != MPI_SUCCESS)
        return result;
    grid->nprow = nprow;
    grid->npcol = npcol;
    grid->nprocs = nprow * npcol;
    describe_cube(nprow, &grid->row_ip2, &grid->row_hdim, &grid->row_ip2m1, &grid->row_mask);
    describe_cube(npcol, &grid->col_ip2, &grid->col_hdim, &grid->col_ip2m1, &grid->col_mask);
    return collsim_comm_rank(comm, &grid->iam);
}

int HPL_grid_exit(HPL_T_grid *grid)
{
    if (!grid)
        return collsim_grid_free(NULL);

    collsim_grid own = grid_of(grid);
    int result = collsim_grid_free(&own);
    copy_position(grid, &own);
    return result;
}

int HPL_grid_info(const HPL_T_grid *grid, int *nprow, int *npcol, int *myrow, int *mycol)
{
    *nprow = grid->nprow;
    *npcol = grid->npcol;
    *myrow = grid->myrow;
    *mycol = grid->mycol;
    return MPI_SUCCESS;
}

int HPL_pnum(const HPL_T_grid *grid, int row, int column)
{
    collsim_grid own = grid_of(grid);

    return collsim_grid_rank(&own, row, column);
}

/* ---- Operators ------------------------------------------------------------------------------- */

static MPI_Datatype datatype_of(HPL_T_TYPE type)
{
    return type == HPL_INT ? MPI_INT : MPI_DOUBLE;
}

static void keep_extreme(int count, const void *in, void *inout, HPL_T_TYPE type, bool greatest)
{
    const int *new_int = in;
    const double *new_double = in;
    int *old_int = inout;
    double *old_double = inout;

    for (int i = 0; i < count; i++) {
        if (type == HPL_INT && (new_int[i] > old_int[i]) == greatest)
            old_int[i] = new_int[i];
        else if (type != HPL_INT && (new_double[i] > old_double[i]) == greatest)
            old_double[i] = new_double[i];
    }
}

void HPL_max(int count, const void *in, void *inout, HPL_T_TYPE type)
{
    keep_extreme(count, in, inout, type, true);
}

void HPL_min(int count, const void *in, void *inout, HPL_T_TYPE type)
{
    keep_extreme(count, in, inout, type, false);
}

void HPL_sum(int count, const void *in, void *inout, HPL_T_TYPE type)
{
    for (int i = 0; i < count; i++) {
        if (type == HPL_INT)
            ((int *)inout)[i] += ((const int *)in)[i];
        else
            ((double *)inout)[i] += ((const double *)in)[i];
    }
}

/* ---- Collectives ----------------------------------------------------------------------------- */

typedef struct {
    void *buffer;
    int count;
    HPL_T_TYPE type;
    HPL_T_OP op;
    const int *root; /* NULL: every rank gets the result */
    MPI_Comm comm;
} reduction;

static int reduce_as(const reduction *r, int count, MPI_Datatype type, MPI_Op op)
{
    int rank, result = collsim_comm_rank(r->comm, &rank);

    if (result != MPI_SUCCESS)
        return result;
    if (!r->root)
        return collsim_allreduce(MPI_IN_PLACE, r->buffer, count, type, op, r->comm);
    if (rank == *r->root)
        return collsim_reduce(MPI_IN_PLACE, r->buffer, count, type, op, *r->root, r->comm);
    return collsim_reduce(r->buffer, NULL, count, type, op, *r->root, r->comm);
}

/* MPI tells an operator only its datatype, and under SMPI all ranks share our variables. So a
 * program's own operator travels as an attribute of a datatype that spans the whole buffer. */
static int reduction_key = MPI_KEYVAL_INVALID;

static void apply_user_op(void *in, void *inout, int *items, MPI_Datatype *whole)
{
    const reduction *r;
    int found = false;

    PMPI_Type_get_attr(*whole, reduction_key, &r, &found);
    if (found && *items > 0)
        r->op(r->count, in, inout, r->type);
}

static int reduce_by_user_op(reduction *r)
{
    MPI_Datatype whole;
    MPI_Op op;

    if (reduction_key == MPI_KEYVAL_INVALID)
        PMPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, MPI_TYPE_NULL_DELETE_FN, &reduction_key,
                                NULL);
    PMPI_Type_contiguous(r->count, datatype_of(r->type), &whole);
    PMPI_Type_commit(&whole);
    PMPI_Type_set_attr(whole, reduction_key, r);
    PMPI_Op_create(apply_user_op, true, &op);

    int result = reduce_as(r, 1, whole, op);
    PMPI_Op_free(&op);
    PMPI_Type_free(&whole);
    return result;
}

static int reduce(reduction r)
{
    if (r.count <= 0)
        return MPI_SUCCESS;
    if (r.op && r.op != HPL_sum && r.op != HPL_max && r.op != HPL_min)
        return reduce_by_user_op(&r);
    return reduce_as(&r, r.count, datatype_of(r.type),
                     r.op == HPL_sum   ? MPI_SUM
                     : r.op == HPL_max ? MPI_MAX
                     : r.op == HPL_min ? MPI_MIN
                                       : MPI_OP_NULL);
}

int HPL_barrier(MPI_Comm comm)
{
    return collsim_barrier(comm);
}

int HPL_broadcast(void *buffer, int count, HPL_T_TYPE type, int root, MPI_Comm comm)
{
    return count > 0 ? collsim_bcast(buffer, count, datatype_of(type), root, comm) : MPI_SUCCESS;
}

int HPL_reduce(void *buffer, int count, HPL_T_TYPE type, HPL_T_OP op, int root, MPI_Comm comm)
{
    return reduce((reduction){buffer, count, type, op, &root, comm});
}

int HPL_all_reduce(void *buffer, int count, HPL_T_TYPE type, HPL_T_OP op, MPI_Comm comm)
{
    return reduce((reduction){buffer, count, type, op, NULL, comm});
}
