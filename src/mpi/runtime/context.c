#include "mpi/runtime/context.h"

#include "collsim/communicator.h"
#include "model/gpu.h"
#include "mpi/runtime/request.h"
#include "schedule/topology.h"

#include <stdlib.h>

enum {
    MIN_TAG_BOUND = 32767 /* the least MPI_TAG_UB that the standard allows */
};

static int context_key = MPI_KEYVAL_INVALID; /* the same for all ranks */

context *context_hold(context *c)
{
    c->holders++;
    return c;
}

void context_release(context *c)
{
    if (!c || --c->holders > 0)
        return;
    if (c->inner != MPI_COMM_NULL)
        PMPI_Comm_free(&c->inner);
    if (c->user_comm != MPI_COMM_NULL)
        PMPI_Comm_free(&c->user_comm);
    rules_clear(&c->rules);
    free(c->topology);
    free(c);
}

static int delete_context(MPI_Comm comm, int key, void *attribute, void *unused)
{
    (void)comm;
    (void)key;
    (void)unused;
    context_release(attribute);
    return MPI_SUCCESS;
}

/* The rank's state; NULL if MPI is not running or `comm` is null. */
static process *process_of(MPI_Comm comm, collsim_error *error)
{
    process *self = process_self(error);

    if (self && comm == MPI_COMM_NULL) {
        error_set(error, MPI_ERR_COMM, "the communicator is MPI_COMM_NULL");
        return NULL;
    }
    return self;
}

static context *look_up(const process *self, MPI_Comm comm)
{
    context *c = NULL;
    int found = false;

    if (comm == MPI_COMM_WORLD)
        return self->world;
    if (context_key != MPI_KEYVAL_INVALID)
        PMPI_Comm_get_attr(comm, context_key, &c, &found);
    return found ? c : NULL;
}

static bool store(context *c, MPI_Comm comm, collsim_error *error)
{
    if (comm == MPI_COMM_WORLD) {
        c->process->world = c;
        return true;
    }
    if (context_key == MPI_KEYVAL_INVALID &&
        !mpi_ok(PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, delete_context, &context_key, NULL),
                error))
        return false;
    return mpi_ok(PMPI_Comm_set_attr(comm, context_key, c), error);
}

context *context_find(MPI_Comm comm, collsim_error *error)
{
    process *self = process_of(comm, error);
    context *c = self ? look_up(self, comm) : NULL;

    if (!c)
        error_set(error, MPI_ERR_COMM,
                  "the communicator is not attached; call collsim_attach on all its ranks first");
    return c;
}

static bool read_rules(process *self, collsim_error *error)
{
    const char *path = getenv("COLLSIM_RULES");
    problem why;

    if (!self->rules_read && path && *path && !rules_load(&self->rules, path, &why))
        return error_set(error, MPI_ERR_ARG, "COLLSIM_RULES: %s", why.text);
    self->rules_read = true;
    return true;
}

static bool describe(context *c, MPI_Comm comm, collsim_error *error)
{
    const char *list = getenv("COLLSIM_USE");
    int is_inter, found, *bound;
    problem why;

    if (!comm_describe(comm, &c->rank, &c->size, error) ||
        !mpi_ok(PMPI_Comm_test_inter(comm, &is_inter), error))
        return false;
    if (is_inter)
        return error_set(error, MPI_ERR_COMM, "intercommunicators are not supported");
    PMPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &bound, &found);
    c->largest_tag = found ? *bound : MIN_TAG_BOUND;
    c->chosen = selection_auto();
    if (list && !selection_parse(&c->chosen, list, &why))
        return error_set(error, MPI_ERR_ARG, "COLLSIM_USE: %s", why.text);
    return read_rules(c->process, error) && (c->process->node = mpi_backend_node(error));
}

/* A barrier that advances the open requests, since another rank may need them before it can enter.
 * It takes two MPI barriers, because SMPI's releases a rank as soon as rank 0 has entered. It
 * polls, because SMPI's MPI_Waitany blocks on a barrier. */
static bool barrier_with_progress(process *self, MPI_Comm comm, collsim_error *error)
{
    for (int round = 0; round < 2; round++) {
        MPI_Request barrier;
        MPI_Status status;
        int index = MPI_UNDEFINED;

        if (!mpi_ok(PMPI_Ibarrier(comm, &barrier), error))
            return false;
        while (self->open && index == MPI_UNDEFINED)
            if (!progress_poll(self, error) ||
                !mpi_ok(mpi_backend_test_any(1, &barrier, &index, &status), error))
                return false;
        if (index == MPI_UNDEFINED && !mpi_ok(PMPI_Wait(&barrier, &status), error))
            return false;
    }
    return true;
}

static bool find_nodes(context *c, MPI_Comm comm, collsim_error *error)
{
    int *labels = reallocarray(NULL, c->size, sizeof *labels); /* of nodes, and then rails */
    collsim_gpus gpus = model_gpus(c->process->node->model);

    if (!labels)
        return error_no_memory(error);
    if (mpi_backend_node_labels(comm, c->size, labels, error) &&
        !(c->topology = topology_new(c->size, labels)))
        error_no_memory(error);
    if (c->topology && gpus.count)
        topology_set_gpus(c->topology, gpus,
                          mpi_backend_rails(comm, c->size, labels) ? labels : NULL);
    free(labels);
    return c->topology;
}

/* Gives the topology the machine's dimensions, if the ranks fill them with one on each node. */
static bool find_torus(context *c, collsim_error *error)
{
    const char *text = mpi_backend_torus();
    collsim_topology *t = c->topology;
    double hosts = 1;
    int n = 0;

    for (const char *rest = text; rest; n++) {
        char *end;
        long extent = strtol(rest, &end, 10);

        if (extent < 1 || n == COLLSIM_MAX_DIMENSIONS || (*end && *end != ','))
            return error_set(error, MPI_ERR_ARG,
                             "the platform's collsim/torus is '%s'; it takes up to %d extents, "
                             "as in 4,4,8",
                             text, COLLSIM_MAX_DIMENSIONS);
        t->extent[n] = (int)extent;
        hosts *= (double)extent;
        rest = *end ? end + 1 : NULL;
    }
    if (hosts == c->size && t->nodes == c->size)
        t->dimensions = n;
    return true;
}

/* Frees a topology that says nothing but that each node has one rank. That saves memory in a
 * simulation, which holds the tables of all ranks at once. */
static void trim_topology(context *c)
{
    if (c->topology->nodes == c->size && c->topology->dimensions == 0 && !c->topology->rail_of) {
        free(c->topology);
        c->topology = NULL;
    }
}

/* MPI_Comm_dup is not used, because it would copy the program's attributes and hints. */
static bool make_private(MPI_Comm comm, MPI_Comm *copy, collsim_error *error)
{
    MPI_Group group;

    if (!mpi_ok(PMPI_Comm_group(comm, &group), error))
        return false;

    int result = PMPI_Comm_create(comm, group, copy);
    PMPI_Group_free(&group);
    return mpi_ok(result, error) &&
           mpi_ok(PMPI_Comm_set_errhandler(*copy, MPI_ERRORS_RETURN), error);
}

static context *attach(MPI_Comm comm, bool local, collsim_error *error)
{
    process *self = process_of(comm, error);
    context *c = self ? look_up(self, comm) : NULL;

    if (!self || c)
        return c;
    if (!(c = malloc(sizeof *c))) {
        error_no_memory(error);
        return NULL;
    }
    *c = (context){
        .process = self, .inner = MPI_COMM_NULL, .user_comm = MPI_COMM_NULL, .holders = 1};
    if (describe(c, comm, error) && (local || barrier_with_progress(self, comm, error)) &&
        find_nodes(c, comm, error) && (local || barrier_with_progress(self, comm, error)) &&
        find_torus(c, error) && make_private(comm, &c->inner, error) &&
        make_private(comm, &c->user_comm, error) && store(c, comm, error)) {
        trim_topology(c);
        return c;
    }
    context_release(c);
    return NULL;
}

context *context_attach(MPI_Comm comm, collsim_error *error)
{
    return attach(comm, false, error);
}

context *context_attach_local(MPI_Comm comm, collsim_error *error)
{
    return attach(comm, true, error);
}

const choice *context_choose(const context *c, const collsim_call *call)
{
    return selection_choose(&c->chosen, c->has_rules ? &c->rules : &c->process->rules, call);
}

bool context_choose_as(context *c, const context *other, collsim_error *error)
{
    problem why;

    c->chosen = other->chosen;
    c->has_rules = other->has_rules;
    rules_clear(&c->rules);
    for (int i = 0; i < other->rules.count; i++)
        if (!rules_add(&c->rules, other->rules.list[i], &why))
            return error_from_problem(error, &why);
    return true;
}

/* Blocking calls follow one another and messages keep their order, so one tag serves them all. */
int context_take_tags(context *c, traffic kind, int count)
{
    int range = c->largest_tag / TRAFFIC_KINDS / 2;
    int first = c->tags_taken[kind] + count <= range ? c->tags_taken[kind] : 0;

    if (kind != TRAFFIC_BLOCKING)
        c->tags_taken[kind] = first + count;
    return 2 * ((int)kind * range + first);
}

bool comm_describe(MPI_Comm comm, int *rank, int *size, collsim_error *error)
{
    return process_of(comm, error) && mpi_ok(PMPI_Comm_rank(comm, rank), error) &&
           mpi_ok(PMPI_Comm_size(comm, size), error);
}

bool is_rank(int rank, int size, const char *name, int code, collsim_error *error)
{
    return (rank >= 0 && rank < size) ||
           error_set(error, code, "the %s is %d, but the ranks are 0 to %d", name, rank, size - 1);
}

int collsim_attach(MPI_Comm comm)
{
    collsim_error error = {.routine = __func__};

    context_attach(comm, &error);
    return error_report(&error);
}

int collsim_use(MPI_Comm comm, const char *list)
{
    collsim_error error = {.routine = __func__};
    context *c = context_attach(comm, &error);
    problem why;

    if (c && is_given(list, "list", &error) && !selection_parse(&c->chosen, list, &why))
        error_from_problem(&error, &why);
    return error_report(&error);
}

static bool replace_rules(context *c, const char *path, collsim_error *error)
{
    rules loaded = {0};
    problem why;

    if (path && !rules_load(&loaded, path, &why))
        return error_from_problem(error, &why);
    rules_clear(&c->rules);
    c->rules = loaded;
    c->has_rules = true;
    return true;
}

int collsim_use_rules(MPI_Comm comm, const char *path)
{
    collsim_error error = {.routine = __func__};
    context *c = context_attach(comm, &error);

    if (c)
        replace_rules(c, path, &error);
    return error_report(&error);
}

int collsim_comm_rank(MPI_Comm comm, int *rank)
{
    collsim_error error = {.routine = __func__};
    int size;

    if (is_given(rank, "rank", &error))
        comm_describe(comm, rank, &size, &error);
    return error_report(&error);
}

int collsim_comm_size(MPI_Comm comm, int *size)
{
    collsim_error error = {.routine = __func__};
    int rank;

    if (is_given(size, "size", &error))
        comm_describe(comm, &rank, size, &error);
    return error_report(&error);
}
