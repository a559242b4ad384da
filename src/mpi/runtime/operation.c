#include "mpi/runtime/operation.h"

#include "model/gpu.h"
#include "mpi/runtime/transport.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    struct collsim_request_state request;
    binding binding;
    transport transport;
    problem why;
    char *refusal;
    bool staged; /* its stages may have used up their tables, so each run needs a new schedule */
    bool pinned; /* it failed while sending: its memory must outlive it */
} operation;

static bool build(operation *o, const choice *algorithm)
{
    collsim_schedule *s = schedule_build(algorithm, &o->binding.call, &o->why);

    if (!s)
        return false;
    schedule_free(o->transport.executor.schedule);
    o->transport.executor = (executor){&transport_backend, s, .why = &o->why};
    o->staged = s->next_stage;
    return true;
}

static bool give_up(operation *o)
{
    error_from_problem(&o->request.error, &o->why);
    o->pinned = transport_abandon(&o->transport);
    return false;
}

static bool advance(operation *o)
{
    outcome reached = executor_advance(&o->transport.executor);

    if (reached == OUTCOME_FAILED)
        return give_up(o);
    if (reached == OUTCOME_DONE)
        binding_store(&o->binding, &o->request.error);
    return reached == OUTCOME_BLOCKED;
}

static bool begin(collsim_request r)
{
    operation *o = (operation *)r;
    executor *e = &o->transport.executor;

    if (o->staged && e->prepared && !build(o, &e->schedule->ran))
        return give_up(o);
    e->next = 0;
    return binding_load(&o->binding, &r->error) && advance(o);
}

static bool resume(collsim_request r, MPI_Request *finished, const MPI_Status *status)
{
    operation *o = (operation *)r;

    if (r->error.code != MPI_SUCCESS || !transport_arrive(&o->transport, finished, status))
        return give_up(o);
    return advance(o);
}

static void clear(collsim_request r)
{
    operation *o = (operation *)r;

    free(o->refusal);
    if (o->pinned)
        return;
    transport_close(&o->transport);
    schedule_free(o->transport.executor.schedule);
    binding_close(&o->binding);
}

static const request_kind operation_kind = {begin, resume, clear};

static bool choose(operation *o, bool falls_back, collsim_error *error)
{
    collsim_collective collective = o->binding.call.collective;
    choice automatic;

    if (build(o, context_choose(o->request.context, &o->binding.call)))
        return true;
    if (falls_back && o->why.kind == PROBLEM_REFUSED)
        o->refusal = strdup(o->why.text);
    if (o->refusal && choice_parse(collective, "auto", &automatic, &o->why) && build(o, &automatic))
        return true;
    return error_from_problem(error, &o->why);
}

static operation *allocate(context *c, operation_form form, collsim_error *error)
{
    operation *o = request_new(&operation_kind, sizeof *o, c, error);

    if (o)
        o->transport = (transport){.owner = &o->request,
                                   .binding = &o->binding,
                                   .tag = context_take_tags(c, (traffic)form, 1),
                                   .blocking = form == FORM_BLOCKING};
    return o;
}

/* A GPU would go on with such a call by itself, but the library moves only inside MPI's calls. */
static bool check_progress(const operation *o, operation_form form, collsim_error *error)
{
    const collsim_schedule *s = o->transport.executor.schedule;

    return form == FORM_BLOCKING || !gpu_runs_as_kernel(o->request.context->process->node, s) ||
           error_set(
               error, MPI_ERR_ARG,
               "%s is nonblocking here, and 'collsim run' cannot overlap it with the program; "
               "record a trace with --record, and replay it with this algorithm",
               s->ran.algorithm->name);
}

collsim_request operation_new(const arguments *given, operation_options how, collsim_error *error)
{
    context *c = (how.form == FORM_BLOCKING ? context_attach : context_find)(given->comm, error);
    operation *o = c ? allocate(c, how.form, error) : NULL;

    if (!o)
        return NULL;
    own_work_begin(c->process);

    bool ready = binding_open(&o->binding, given, c, error) && choose(o, how.falls_back, error) &&
                 check_progress(o, how.form, error);
    own_work_end(c->process);
    if (!ready) {
        request_free(&o->request);
        return NULL;
    }
    if (o->transport.executor.schedule->streams)
        o->transport.tag = context_take_tags(c, (traffic)how.form, COLLSIM_STREAM_TAGS);
    o->request.persistent = how.form == FORM_PERSISTENT;
    o->request.value = o->binding.out.block_count ? (void *)given->out.address : NULL;
    return &o->request;
}

collsim_request operation_of_schedule(context *c, collsim_schedule *s, char *in, char *out,
                                      operation_form form, collsim_error *error)
{
    operation *o = allocate(c, form, error);

    if (!o) {
        schedule_free(s);
        return NULL;
    }
    o->binding = (binding){.call.element_size = 1, .in.data = in, .out.data = out};
    o->transport.executor = (executor){&transport_backend, s, .why = &o->why};
    return &o->request;
}

int operation_run(const char *routine, arguments given)
{
    collsim_error error = {.routine = routine};
    collsim_request r = operation_new(&given, (operation_options){.form = FORM_BLOCKING}, &error);

    if (!r)
        return error_report(&error);

    const interposer_hooks *hooks = r->context->process->hooks;
    return hooks ? hooks->run(r, &given) : request_run(r, NULL);
}

algorithm_used operation_algorithm(collsim_request r)
{
    const operation *o = (const operation *)r;

    return (algorithm_used){o->transport.executor.schedule->ran, o->refusal};
}
