#include "study/replay/optimize.h"

#include "base/arith.h"
#include "base/interrupts.h"
#include "schedule/call.h"
#include "schedule/cost.h"
#include "study/replay/call_histogram.h"

/* The work, in events and messages, that all trial replays together should take: some seconds. */
#define TRIAL_BUDGET 1e7

/* A change has to gain this share of the time, so that rules do not chase rounding. */
#define MIN_GAIN 1e-5

/* Beyond the budget, a kind of call gets replays of its own only if it takes this share. */
#define WEIGHTY 0.01

enum {
    MIN_TRIALS = 2 /* for a kind of call, whatever the budget */
};

typedef struct {
    choice choice;
    const cell *alone;
} option;

PLAIN_LIST(option_list, option)

/* What is to be decided for one kind of call. */
typedef struct {
    call_kind kind;
    const target *target;
    const cell *usual;   /* its time alone as asked for; NULL if that is not simulated */
    option_list options; /* fastest alone first */
    choice taken;        /* without an algorithm: as asked for */
} decision;

PLAIN_LIST(decision_list, decision)

typedef struct {
    const optimization *question;
    const setup *setup;
    decision_list decisions;
    double asked_seconds;
    double seconds, effort; /* of the replay by what is taken */
} search;

static const cell *time_alone(GPtrArray *cells, const machine *m, const collsim_call *call,
                              const choice *tried)
{
    choice ran;
    cost expected;

    if (!choice_resolve(tried, call, &ran, NULL) || !cost_evaluate(&ran, call, &expected, NULL))
        return NULL;

    cell *c = cells_add_collective(cells, m, call, &ran, expected.messages);
    cell_allow_shortcuts(c);
    return c;
}

static void add_option(decision *d, GPtrArray *cells, const machine *m, const collsim_call *call,
                       choice tried)
{
    if (!target_offers(d->target, &tried) || !target_allows(d->target, &tried, call) ||
        !target_honours(d->target, &tried, d->kind.ranks, d->kind.bytes.min))
        return;

    const cell *alone = time_alone(cells, m, call, &tried);
    if (alone)
        APPEND(d->options, {tried, alone});
}

/* An algorithm as it is, and with each of its parameters changed in turn. Each option may cost a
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
            choice changed = choice_default(a);
            int64_t value = changed.parameters[i] = p->bytes ? segments[k] : counts[k];
            if (value != p->initial && value >= p->min && value <= p->max &&
                value <= (p->bytes ? call_bytes(call) / 2 : call->size))
                add_option(d, cells, m, call, changed);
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
    return a->seconds == b->seconds &&
           (!a->mean_seconds || !b->mean_seconds ||
            (*a->min_seconds == *b->min_seconds && *a->mean_seconds == *b->mean_seconds)) &&
           a->messages == b->messages && a->sent_bytes == b->sent_bytes;
}

/* Options whose ranks all finish alike are one schedule under several names. */
static void rank_options(decision *d)
{
    option_list all = d->options;
    const collective_times *previous = NULL;

    SORT(all, by_seconds_alone);
    d->options = (option_list){0};
    FOR_EACH (o, all) {
        const collective_times *times = o->alone->result.collective;
        if (times && !(previous && same_times(times, previous)))
            APPEND(d->options, *o);
        previous = times;
    }
}

static void plan_decision(search *s, const call_kind *kind, GPtrArray *cells, GPtrArray *machines)
{
    const trace_communicator *group =
        trace_communicator_at(s->question->program->trace, kind->communicator);
    machine *m = machine_part(s->question->machine, group->members, group->size);
    collsim_call call = call_uniform(kind->collective, kind->root, kind->ranks, kind->root,
                                     kind->largest / kind->element_size, kind->element_size);
    decision d = {*kind, s->question->target, .options = {0}};

    g_ptr_array_add(machines, m);
    call.topology = m->topology;
    call.commutative = kind->commutative;
    call.builtin_op = kind->builtin_op;

    const choice *by_rule = rules_choose(s->question->start, &call);
    choice fallback = target_fallback(d.target, kind->collective);
    d.usual = time_alone(cells, m, &call, by_rule ? by_rule : &fallback);
    for (const collsim_algorithm *a = NULL; (a = catalogue_next(kind->collective, a));)
        if (!a->for_gpus && (a->build || d.target->library != FOR_COLLSIM))
            add_options(&d, cells, m, &call, a);
    APPEND(s->decisions, d);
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

    FOR_EACH (d, s->decisions) {
        if (!d->taken.algorithm)
            continue;
        if (all->count && d[-1].kind.ranks == d->kind.ranks &&
            choice_equal(&d[-1].taken, &d->taken))
            all->list[all->count - 1].bytes.max = d->kind.bytes.max;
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
    STARTING_POINTS
} starting_point;

static void start_from(search *s, starting_point how)
{
    FOR_EACH (d, s->decisions) {
        d->taken = (choice){0};
        if (how == AS_OPEN_MPI && d->target->library == FOR_COLLSIM)
            d->taken = target_fallback(&(target){.library = FOR_OPENMPI}, d->kind.collective);
        else if (how == FASTEST_ALONE && d->options.count)
            d->taken = d->options.at->choice;
    }
}

static bool choose_start(search *s, GError **error)
{
    g_autoptr(GPtrArray) trials = cells_new();
    int best;

    for (starting_point how = AS_ASKED; how < STARTING_POINTS; how++) {
        start_from(s, how);
        add_trial(s, trials);
    }
    if (!run_trials(s, trials, &best, error) || !cell_succeeded(trials->pdata[AS_ASKED], error))
        return false;
    s->asked_seconds = ((cell *)trials->pdata[AS_ASKED])->result.replay->seconds;
    start_from(s, best);
    return true;
}

static bool improve(search *s, decision *d, unsigned tries, GError **error)
{
    g_autoptr(GPtrArray) trials = cells_new();
    choice before = d->taken;
    int best;

    for (unsigned i = 0; i < MIN(tries, d->options.count); i++) {
        d->taken = d->options.at[i].choice;
        add_trial(s, trials);
    }
    if (!run_trials(s, trials, &best, error))
        return false;
    d->taken = best < 0 ? before : d->options.at[best].choice;
    return true;
}

/* The time that the calls of a kind would take on their own. */
static double total_seconds(const decision *d)
{
    return d->options.count ? (double)d->kind.calls * seconds_alone(d->options.at) : 0;
}

static bool is_worth_a_replay(const search *s, const decision *d)
{
    bool over_budget = s->effort * MIN_TRIALS * (double)s->decisions.count > TRIAL_BUDGET;

    return total_seconds(d) > s->seconds * (over_budget ? WEIGHTY : MIN_GAIN);
}

static int longest_first(const void *a, const void *b)
{
    double x = total_seconds(*(decision *const *)a), y = total_seconds(*(decision *const *)b);
    return (x < y) - (x > y);
}

/* The kinds that take the most time go first, and each may spend an even share of what is left of
 * the budget. */
static bool improve_all(search *s, GError **error)
{
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    double replays = TRIAL_BUDGET / MAX(s->effort, 1);

    FOR_EACH (d, s->decisions)
        if (is_worth_a_replay(s, d))
            g_ptr_array_add(order, d);
    g_ptr_array_sort(order, longest_first);
    for (unsigned i = 0; i < order->len; i++) {
        decision *d = order->pdata[i];
        unsigned tries =
            (unsigned)MIN(MAX(replays / (order->len - i), MIN_TRIALS), (double)d->options.count);
        if (!improve(s, d, tries, error))
            return false;
        replays -= tries;
    }
    return true;
}

static bool gains_alone(const decision *d, double model_error)
{
    const collective_times *usual = d->usual ? d->usual->result.collective : NULL;

    FOR_EACH (o, d->options)
        if (usual && choice_equal(&o->choice, &d->taken))
            return seconds_alone(o) * (1 + model_error + MIN_GAIN) < usual->seconds;
    return false;
}

/* A change stays if its gain exceeds the model's error: in a call on its own, or else in the
 * program, where the gain is the time saved over the time of those calls. */
static bool undo_doubtful(search *s, GError **error)
{
    double model_error = s->question->model_error;
    g_autoptr(GPtrArray) trials = cells_new();
    g_autoptr(GPtrArray) doubtful = g_ptr_array_new();

    FOR_EACH (d, s->decisions) {
        choice taken = d->taken;
        if (!taken.algorithm || gains_alone(d, model_error))
            continue;
        d->taken = (choice){0};
        if (!is_worth_a_replay(s, d))
            continue;
        add_trial(s, trials);
        g_ptr_array_add(doubtful, d);
        d->taken = taken;
    }
    if (!pool_run(trials, &s->setup->pool, error))
        return false;
    for (unsigned i = 0; i < trials->len; i++) {
        const replay_profile *without = ((cell *)trials->pdata[i])->result.replay;
        decision *d = doubtful->pdata[i];
        if (!without || without->seconds - s->seconds <=
                            MAX(model_error * total_seconds(d), MIN_GAIN * s->seconds))
            d->taken = (choice){0};
    }
    return true;
}

/* The changes that are left must still make the program faster, or all are undone. */
static bool confirm(search *s, GError **error)
{
    g_autoptr(GPtrArray) trials = cells_new();
    int best;

    s->seconds = s->asked_seconds;
    add_trial(s, trials);
    if (!run_trials(s, trials, &best, error))
        return false;
    if (best < 0)
        start_from(s, AS_ASKED);
    return true;
}

/* Open MPI has other algorithms for MPI_Reduce_scatter_block, which traces need not tell apart.
 * The best alltoallv depends on its pairs. */
static bool is_open(const optimization *q, collsim_collective collective)
{
    return !selection_names(q->use, collective) &&
           (collective != COLLSIM_ALLTOALLV ||
            !q->program->summary->unanswered[QUESTION_PAIRS].file) &&
           (collective != COLLSIM_REDUCE_SCATTER || q->target->library != FOR_OPENMPI);
}

bool optimize(const optimization *question, const setup *set_up, rules *best, optimum *found,
              GError **error)
{
    g_autoptr(GPtrArray) machines = g_ptr_array_new_with_free_func((GDestroyNotify)machine_free);
    g_autoptr(GPtrArray) alone = cells_new();
    call_kind_list kinds = {0};
    search s = {question, set_up, .seconds = G_MAXDOUBLE};

    if (!call_histogram(question->program->trace, question->target, &kinds, error))
        return false;
    FOR_EACH (kind, kinds)
        if (is_open(question, kind->collective))
            plan_decision(&s, kind, alone, machines);
    if (!pool_run(alone, &set_up->pool, error))
        return false;
    FOR_EACH (d, s.decisions)
        rank_options(d);
    if (!choose_start(&s, error) || !improve_all(&s, error) || !undo_doubtful(&s, error) ||
        !confirm(&s, error))
        return false;
    write_rules(&s, best);
    *found = (optimum){s.asked_seconds, 0};
    FOR_EACH (d, s.decisions)
        found->changes += d->taken.algorithm != NULL;
    return true;
}
