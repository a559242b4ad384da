#include "study/replay/optimize.h"

#include "base/arith.h"
#include "base/interrupts.h"
#include "schedule/call.h"
#include "schedule/cost.h"
#include "study/replay/call_histogram.h"

/* The work, in events and messages, that all trial replays together should take: some seconds. */
#define TRIAL_BUDGET 1e7

/* An algorithm with more messages than this is not timed alone, and so not tried. */
#define MAX_MESSAGES 1e6

/* A change has to gain this share of the time, so that rules do not chase rounding. */
#define MIN_GAIN 1e-5

enum {
    MIN_TRIALS = 2 /* for a kind of call, whatever the budget */
};

typedef struct {
    choice choice;
    const cell *alone;
} option;

/* What is to be decided for one kind of call. */
typedef struct {
    call_kind kind;
    const target *target;
    GArray *options; /* fastest alone first */
    choice taken;    /* without an algorithm: as asked for */
} decision;

typedef struct {
    const optimization *question;
    const setup *setup;
    GArray *decisions;
    double seconds, effort; /* of the replay by what is taken */
} search;

static decision *decision_at(const search *s, unsigned index)
{
    return &g_array_index(s->decisions, decision, index);
}

static void decision_clear(void *d)
{
    g_array_unref(((decision *)d)->options);
}

static void add_option(decision *d, GPtrArray *cells, const machine *m, const collsim_call *call,
                       choice tried)
{
    choice ran;
    cost expected;

    if (!target_offers(d->target, &tried) ||
        !target_honours(d->target, &tried, d->kind.ranks, d->kind.bytes.least))
        return;
    if (choice_resolve(&tried, call, &ran, NULL) && cost_evaluate(&ran, call, &expected, NULL) &&
        expected.messages <= MAX_MESSAGES) {
        option added = {tried, cells_add_collective(cells, m, call, &ran, expected.messages)};
        g_array_append_val(d->options, added);
    }
}

/* An algorithm as it is, and with each of its parameters moved in turn. Each option may cost a
 * whole replay, so they are far fewer than tuning's (tune/space.h). */
static void add_options(decision *d, GPtrArray *cells, const machine *m, const collsim_call *call,
                        const collsim_algorithm *a)
{
    static const int64_t segments[] = {8 * KIB, 64 * KIB, 512 * KIB}, counts[] = {2, 4, 8};

    add_option(d, cells, m, call, choice_default(a));
    /* A plugin has been proved with its defaults only. */
    for (int i = 0; i < parameter_count(a) && !catalogue_was_added(a); i++) {
        const collsim_parameter *p = &a->parameters[i];
        for (int k = 0; k < LENGTH(counts); k++) {
            choice moved = choice_default(a);
            int64_t value = moved.parameters[i] = p->bytes ? segments[k] : counts[k];
            if (value != p->initial && value >= p->min && value <= p->max &&
                value <= (p->bytes ? call_bytes(call) / 2 : call->size))
                add_option(d, cells, m, call, moved);
        }
    }
}

static double seconds_alone(const option *o)
{
    return o->alone->result.collective ? o->alone->result.collective->seconds : G_MAXDOUBLE;
}

static int by_seconds_alone(const void *a, const void *b)
{
    return (seconds_alone(a) > seconds_alone(b)) - (seconds_alone(a) < seconds_alone(b));
}

static bool same_times(const collective_times *a, const collective_times *b)
{
    return a->seconds == b->seconds && a->min_seconds == b->min_seconds &&
           a->mean_seconds == b->mean_seconds && a->messages == b->messages &&
           a->sent_bytes == b->sent_bytes;
}

/* Options whose ranks all finish alike are one schedule under several names. */
static void rank_options(decision *d)
{
    g_array_sort(d->options, by_seconds_alone);
    for (unsigned i = d->options->len; i-- > 0;) {
        const option *o = &g_array_index(d->options, option, i);
        if (seconds_alone(o) == G_MAXDOUBLE ||
            (i && same_times(o->alone->result.collective, o[-1].alone->result.collective)))
            g_array_remove_index(d->options, i);
    }
}

static void plan_decision(search *s, const call_kind *kind, GPtrArray *cells, GPtrArray *machines)
{
    const trace_communicator *group =
        trace_communicator_at(s->question->program->trace, kind->communicator);
    machine *m = machine_part(s->question->machine, group->members, group->size);
    collsim_call call = call_uniform(kind->collective, kind->root, kind->ranks, kind->root,
                                     kind->largest / kind->element_size, kind->element_size);
    decision d = {*kind, s->question->target, .options = g_array_new(FALSE, FALSE, sizeof(option))};

    g_ptr_array_add(machines, m);
    call.topology = m->topology;
    call.commutative = kind->commutative;
    call.builtin_op = kind->builtin_op;
    for (const collsim_algorithm *a = NULL; (a = catalogue_next(kind->collective, a));)
        if (a->build || d.target->library != FOR_COLLSIM)
            add_options(&d, cells, m, &call, a);
    g_array_append_val(s->decisions, d);
}

static void add_rule(rules *all, rule added)
{
    if (!rules_add(all, added, NULL))
        out_of_memory();
}

/* Neighbouring kinds with one choice share a rule, which then covers the sizes between them too. */
static void write_rules(const search *s, rules *all)
{
    const optimization *q = s->question;

    for (unsigned i = 0; i < s->decisions->len; i++) {
        const decision *d = decision_at(s, i);
        if (!d->taken.algorithm)
            continue;
        if (i && d[-1].kind.ranks == d->kind.ranks && choice_equal(&d[-1].taken, &d->taken))
            all->list[all->count - 1].bytes.most = d->kind.bytes.most;
        else
            add_rule(all, (rule){{d->kind.ranks, d->kind.ranks}, d->kind.bytes, d->taken});
    }
    for (int c = 0; c < COLLSIM_COLLECTIVES; c++)
        if (selection_names(q->use, c))
            add_rule(all, (rule){EVERYTHING, EVERYTHING, q->use->choices[c]});
    for (int i = 0; i < q->start->count; i++)
        if (!selection_names(q->use, q->start->list[i].choice.algorithm->collective))
            add_rule(all, q->start->list[i]);
    for (int c = 0; q->target->library != FOR_COLLSIM && c < COLLSIM_COLLECTIVES; c++)
        if (q->program->summary->collectives[c])
            add_rule(all, (rule){EVERYTHING, EVERYTHING, target_fallback(q->target, c)});
}

static void add_trial(const search *s, GPtrArray *trials)
{
    selection by_rules = selection_auto();
    rules all = {0};

    write_rules(s, &all);
    program_replay(s->question->program, trials, s->question->machine, &by_rules, &all);
    rules_clear(&all);
}

/* Runs trials. Sets `best` to the first that beats all before it and the time so far, or to -1. */
static bool run_trials(search *s, GPtrArray *trials, int *best, GError **error)
{
    *best = -1;
    if (!pool_run(trials, &s->setup->pool, error))
        return false;
    for (unsigned i = 0; i < trials->len; i++) {
        const replay_profile *run = ((cell *)trials->pdata[i])->result.replay;
        if (run && run->seconds < s->seconds * (1 - MIN_GAIN)) {
            s->seconds = run->seconds;
            s->effort = (double)(s->question->program->summary->events + run->messages);
            *best = (int)i;
        }
    }
    return true;
}

typedef enum {
    AS_ASKED,
    AS_OPEN_MPI,
    FASTEST_ALONE,
    OPENINGS
} opening;

static void open_with(search *s, opening how)
{
    for (unsigned i = 0; i < s->decisions->len; i++) {
        decision *d = decision_at(s, i);
        d->taken = (choice){0};
        if (how == AS_OPEN_MPI && d->target->library == FOR_COLLSIM)
            choice_parse(d->kind.collective, "openmpi/default", &d->taken, NULL);
        else if (how == FASTEST_ALONE && d->options->len)
            d->taken = g_array_index(d->options, option, 0).choice;
    }
}

static bool choose_opening(search *s, GError **error)
{
    g_autoptr(GPtrArray) trials = cells_new();
    int best;

    for (opening how = AS_ASKED; how < OPENINGS; how++) {
        open_with(s, how);
        add_trial(s, trials);
    }
    if (!run_trials(s, trials, &best, error) || !cell_succeeded(trials->pdata[AS_ASKED], error))
        return false;
    open_with(s, best);
    return true;
}

static bool improve(search *s, decision *d, unsigned tries, GError **error)
{
    g_autoptr(GPtrArray) trials = cells_new();
    choice incumbent = d->taken;
    int best;

    for (unsigned i = 0; i < MIN(tries, d->options->len); i++) {
        d->taken = g_array_index(d->options, option, i).choice;
        add_trial(s, trials);
    }
    if (!run_trials(s, trials, &best, error))
        return false;
    d->taken = best < 0 ? incumbent : g_array_index(d->options, option, best).choice;
    return true;
}

/* The time that the calls of a kind would take on their own. */
static double weight_of(const decision *d)
{
    if (d->options->len == 0)
        return 0;
    return (double)d->kind.calls * seconds_alone(&g_array_index(d->options, option, 0));
}

static int by_weight(const void *a, const void *b)
{
    double x = weight_of(*(decision *const *)a), y = weight_of(*(decision *const *)b);
    return (x < y) - (x > y);
}

/* The weightiest kinds go first, and each may spend an even share of what is left of the budget. */
static bool improve_all(search *s, GError **error)
{
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    double replays = TRIAL_BUDGET / MAX(s->effort, 1);

    for (unsigned i = 0; i < s->decisions->len; i++)
        if (weight_of(decision_at(s, i)) > s->seconds * MIN_GAIN)
            g_ptr_array_add(order, decision_at(s, i));
    g_ptr_array_sort(order, by_weight);
    for (unsigned i = 0; i < order->len; i++) {
        decision *d = order->pdata[i];
        unsigned tries =
            (unsigned)MIN(MAX(replays / (order->len - i), MIN_TRIALS), d->options->len);
        if (!improve(s, d, tries, error))
            return false;
        replays -= tries;
    }
    return true;
}

/* Open MPI has other algorithms for MPI_Reduce_scatter_block, which traces need not tell apart. */
static bool is_open(const optimization *q, collsim_collective collective)
{
    return !selection_names(q->use, collective) &&
           (collective != COLLSIM_REDUCE_SCATTER || q->target->library != FOR_OPENMPI);
}

bool optimize(const optimization *question, const setup *set_up, rules *best, GError **error)
{
    g_autoptr(GArray) kinds = call_histogram(question->program->trace, question->target, error);
    g_autoptr(GPtrArray) machines = g_ptr_array_new_with_free_func((GDestroyNotify)machine_free);
    g_autoptr(GPtrArray) alone = cells_new();
    g_autoptr(GArray) decisions = g_array_new(FALSE, FALSE, sizeof(decision));
    search s = {question, set_up, decisions, G_MAXDOUBLE, 0};

    if (!kinds)
        return false;
    g_array_set_clear_func(decisions, decision_clear);
    for (unsigned i = 0; i < kinds->len; i++)
        if (is_open(question, g_array_index(kinds, call_kind, i).collective))
            plan_decision(&s, &g_array_index(kinds, call_kind, i), alone, machines);
    if (!pool_run(alone, &set_up->pool, error))
        return false;
    for (unsigned i = 0; i < decisions->len; i++)
        rank_options(decision_at(&s, i));
    if (!choose_opening(&s, error) || !improve_all(&s, error))
        return false;
    write_rules(&s, best);
    return true;
}
