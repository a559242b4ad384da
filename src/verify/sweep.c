#include "verify/sweep.h"

#include "base/arith.h"
#include "schedule/call.h"
#include "schedule/collective.h"
#include "schedule/cost.h"
#include "schedule/schedule.h"
#include "schedule/topology.h"
#include "verify/proof.h"

#include <math.h>
#include <search.h>
#include <string.h>

typedef enum {
    COUNT_INDIVISIBLE,
    COUNT_FEW, /* fewer than the ranks */
    COUNT_SEGMENTS,
    COUNT_ONE,
    COUNT_DIVISIBLE,
    COUNT_SEGMENTS_EACH, /* several segments for each rank */
    COUNT_ZERO,
    COUNT_KINDS /* coprime to the number of roots, 3, so every count meets every root */
} count_kind;

enum {
    EVERY_COUNT_UP_TO = 64,
    HUGE_UP_TO = 5,      /* ranks with which messages past 2 GiB are tried */
    DRAWS_PER_CALL = 12, /* to find a call that a restricted algorithm accepts */
    MAX_SEGMENTED_MESSAGES = 1000000
};

int sweep_next_ranks(int ranks)
{
    static const int awkward[] = {65, 96, 127, 130};

    for (int i = 0; ranks >= EVERY_COUNT_UP_TO && i < LENGTH(awkward); i++)
        if (awkward[i] > ranks)
            return awkward[i];
    return ranks < EVERY_COUNT_UP_TO ? ranks + 1 : 0;
}

/* ---- Drawing calls --------------------------------------------------------------------------- */

choice choice_vary(const collsim_algorithm *algorithm, int ranks, uint64_t *state)
{
    choice result = choice_default(algorithm);

    for (int i = 0; i < parameter_count(algorithm); i++) {
        const collsim_parameter *p = &algorithm->parameters[i];
        int64_t near = p->bytes ? 1 + draw(state, 1000) : ranks - 1 + draw(state, 3);
        const int64_t values[] = {p->min,     p->min + 1, p->min + 2, p->min + draw(state, 8),
                                  p->initial, near,       p->max};
        result.parameters[i] = max64(p->min, min64(p->max, values[draw(state, LENGTH(values))]));
    }
    return result;
}

/* Half of the cases have GPUs, with any number of rails. */
static collsim_gpus draw_gpus(int per_node, uint64_t seed)
{
    collsim_gpus gpus =
        typical_gpus(per_node, 1 + (int)draw(&seed, min_int(per_node, COLLSIM_MAX_RAILS)));

    gpus.generation = 7 + (int)draw(&seed, 4);
    gpus.nvlinks = 6 * (int)draw(&seed, 4);
    return draw(&seed, 2) ? gpus : (collsim_gpus){0};
}

/* All but the count. What a collective ignores keeps its plain value. */
static test_case draw_case(collsim_collective collective, int ranks, int index, uint64_t *state)
{
    static const int element_sizes[] = {1, 4, 8, 12};
    const collective_info *info = collective_of(collective);
    const int roots[] = {0, ranks - 1, ranks / 2};
    test_case t = test_case_plain(collective, ranks, 0, 1);

    t.seed = draw(state, INT32_MAX);
    if (info->rooted)
        t.root = roots[index % LENGTH(roots)];
    if (collective != COLLSIM_BARRIER && collective != COLLSIM_BCAST)
        t.in_place = draw(state, 2);
    if (info->reduces) {
        t.element_size = element_sizes[draw(state, LENGTH(element_sizes))];
        t.commutative = draw(state, 2);
        t.builtin_op = t.commutative && draw(state, 3);
        t.integers = t.builtin_op && t.seed % 2;
    }
    if (info->input == SHAPE_LISTED || info->output == SHAPE_LISTED)
        t.blocks = (block_layout)min64(draw(state, BLOCK_LAYOUTS + 1), BLOCKS_SCATTERED);
    t.nodes = (node_layout)draw(state, NODE_LAYOUTS);
    if (t.nodes != NODES_NONE) {
        int most = draw(state, 3) ? min_int(ranks, 8) : ranks;
        t.per_node = 1 + (int)draw(state, most);
        t.dimensions = (int)draw(state, 4);
        t.gpus = draw_gpus(t.per_node, t.seed);
    }
    return t;
}

/* The elements in a segment of the algorithm that `asked` stands for. */
static int64_t segment_elements(const choice *asked, const test_case *t)
{
    collsim_call probe = call_uniform(t->collective, 0, t->ranks, 0, t->ranks, t->element_size);
    choice resolved;
    int64_t bytes =
        choice_segment(choice_resolve(asked, &probe, &resolved, NULL) ? &resolved : asked);

    return bytes ? max64(1, min64(bytes, 16 * MIB) / t->element_size) : 50;
}

static int64_t draw_count(const choice *asked, const test_case *t, count_kind kind, uint64_t *state)
{
    int64_t few = 1 + draw(state, max_int(t->ranks - 1, 1)), several = 1 + draw(state, 4);

    switch (kind) {
    case COUNT_INDIVISIBLE:
        return several * t->ranks + few;
    case COUNT_FEW:
        return few;
    case COUNT_SEGMENTS:
        return (several + 1) * segment_elements(asked, t) + draw(state, 3);
    case COUNT_ONE:
        return 1;
    case COUNT_DIVISIBLE:
        return several * t->ranks;
    case COUNT_SEGMENTS_EACH:
        return (2 + several / 4) * t->ranks * segment_elements(asked, t) + few;
    default:
        return 0;
    }
}

/* ---- Proving them ---------------------------------------------------------------------------- */

/* The seed and the count identify a test case. */
typedef struct {
    choice resolved;
    int64_t ranks, count;
    uint64_t seed;
} proof_key;

static int by_bytes(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(proof_key));
}

static bool prove_once(verify_sweep *v, const proof_key *key, const collsim_call *calls,
                       problem *why)
{
    if (!tfind(key, &v->known, by_bytes)) {
        if (!prove_call(&key->resolved, calls, why))
            return false;
        tsearch(g_memdup2(key, sizeof *key), &v->known, by_bytes);
    }
    v->proved++;
    return true;
}

/* Counts the sends in all ranks' first stages, with equal blocks of `count`. Stops past `most`. */
static double count_sends(const choice *resolved, const collsim_call *like, int64_t count,
                          double most)
{
    test_case t = test_case_like(like);
    g_auto(test_case_calls) all = {0};
    double sends = 0;

    t.count = count;
    test_case_set_up(&t, &all);
    for (int rank = 0; rank < t.ranks && sends <= most; rank++) {
        collsim_schedule *s = schedule_build(resolved, &all.calls[rank], NULL);
        for (int i = 0; s && i < s->length; i++)
            sends += s->steps[i].kind == STEP_SEND;
        schedule_free(s);
    }
    return sends;
}

double sweep_messages(const choice *resolved, const collsim_call *call, double most)
{
    cost estimate;

    if (!catalogue_was_added(resolved->algorithm))
        return cost_evaluate(resolved, call, &estimate, NULL) ? estimate.messages : 0;

    /* Starts with small counts, so as never to build a schedule that is far too long. */
    int64_t count = call_bytes(call) / call->element_size;
    for (int64_t tried = min64(count, KIB);; tried = min64(count, 8 * tried)) {
        double sends = count_sends(resolved, call, tried, most);
        if (tried == count || sends > most)
            return sends;
    }
}

static bool serves_every_call(const collsim_algorithm *a)
{
    return !strcmp(a->name, "auto") || !strcmp(a->name, "openmpi/default") ||
           !strcmp(a->name, "openmpi5/default") || !strcmp(a->name, "mpich/default");
}

/* One algorithm at one number of ranks. */
typedef struct {
    verify_sweep *sweep;
    choice asked;
    choice seen[32]; /* what a sweep over sizes has proved so far */
    int seen_count;
    bool over_sizes;
    problem why;
} sweep_state;

typedef enum {
    VERDICT_PASSED,
    VERDICT_REFUSED,
    VERDICT_TOO_LONG,
    VERDICT_FAILED
} verdict;

static bool first_seen(sweep_state *q, const choice *resolved)
{
    for (int i = 0; i < q->seen_count; i++)
        if (choice_equal(&q->seen[i], resolved))
            return false;
    if (q->seen_count < LENGTH(q->seen))
        q->seen[q->seen_count++] = *resolved;
    return true;
}

/* The most messages worth proving in one call: a few times an all-to-all's. Also capped for
 * segmented calls, whose further segments would all take the same path. */
static double message_budget(const choice *resolved, const test_case *t)
{
    int64_t segment = choice_segment(resolved);
    bool segmented = segment > 0 && t->count * t->element_size > segment;

    return fmin(2000 + 5.0 * t->ranks * t->ranks,
                segmented ? MAX_SEGMENTED_MESSAGES : SWEEP_MAX_MESSAGES);
}

static verdict check_calls(sweep_state *q, const test_case *t, const collsim_call *calls)
{
    proof_key key = {.ranks = t->ranks, .count = t->count, .seed = t->seed};

    if (!prove_agreement(&q->asked, calls, &key.resolved, &q->why)) {
        if (q->why.kind != PROBLEM_REFUSED || serves_every_call(q->asked.algorithm))
            return VERDICT_FAILED;
        q->sweep->refused++;
        q->sweep->refusal = q->why;
        return VERDICT_REFUSED;
    }

    double budget = message_budget(&key.resolved, t);
    double messages =
        sweep_messages(&key.resolved, &calls[t->root], t->count > 1 ? budget : SWEEP_MAX_MESSAGES);
    if (t->count > 1 && messages > budget)
        return VERDICT_TOO_LONG;
    if (messages > SWEEP_MAX_MESSAGES) {
        q->sweep->skipped++;
        return VERDICT_PASSED;
    }
    if (q->over_sizes && !first_seen(q, &key.resolved))
        return VERDICT_PASSED;
    return prove_once(q->sweep, &key, calls, &q->why) ? VERDICT_PASSED : VERDICT_FAILED;
}

static void keep_if_failing(sweep_state *q, test_case *failed, test_case simpler)
{
    g_auto(test_case_calls) all = {0};
    problem why;

    test_case_set_up(&simpler, &all);
    if (!prove_call(&q->asked, all.calls, &why) && why.kind == PROBLEM_ALGORITHM) {
        *failed = simpler;
        q->why = why;
    }
}

/* Simplifies a failing case as far as it still fails, so that what is left points to the fault. */
static test_case minimize_failure(sweep_state *q, test_case failed)
{
    test_case t = failed;
    t.nodes = NODES_NONE;
    keep_if_failing(q, &failed, t);

    t = failed;
    t.root = 0;
    keep_if_failing(q, &failed, t);

    t = failed;
    t.blocks = BLOCKS_EQUAL;
    keep_if_failing(q, &failed, t);

    t = failed;
    t.in_place = false;
    keep_if_failing(q, &failed, t);

    t = failed;
    t.commutative = t.builtin_op = true;
    keep_if_failing(q, &failed, t);

    t = failed;
    t.integers = false;
    keep_if_failing(q, &failed, t);
    return failed;
}

static verdict check_case(sweep_state *q, const test_case *t)
{
    g_auto(test_case_calls) all = {0};

    test_case_set_up(t, &all);

    verdict result = check_calls(q, t, all.calls);
    if (result == VERDICT_FAILED) {
        /* For a simpler call, `choose` might pick an algorithm with far more messages. */
        bool strip = q->why.kind == PROBLEM_ALGORITHM && q->asked.algorithm->build;
        test_case shown = strip ? minimize_failure(q, *t) : *t;

        q->sweep->algorithm = choice_to_text(&q->asked);
        q->sweep->call = test_case_to_text(&shown);
    }
    return result;
}

static verdict check_within_budget(sweep_state *q, test_case t)
{
    verdict result;

    while ((result = check_case(q, &t)) == VERDICT_TOO_LONG)
        t.count = ceil_div(t.count, 3);
    return result;
}

static uint64_t seed_of(int ranks, int series, int index)
{
    return (uint64_t)ranks << 32 | (uint64_t)series << 16 | (uint64_t)index;
}

static bool try_calls(sweep_state *q, const choice *asked, bool vary, int ranks)
{
    collsim_collective collective = asked->algorithm->collective;
    int calls = COUNT_KINDS * (ranks <= 16                  ? 9
                               : ranks <= 32                ? 3
                               : ranks <= EVERY_COUNT_UP_TO ? 2
                                                            : 1);

    for (int index = 0; index < calls; index++) {
        verdict result = VERDICT_REFUSED;
        for (int again = 0; again < DRAWS_PER_CALL && result == VERDICT_REFUSED; again++) {
            uint64_t state = seed_of(ranks, again, index), own = ~state;
            test_case t = draw_case(collective, ranks, index + ranks, &state);

            q->asked = vary && draw(&own, 2) ? choice_vary(asked->algorithm, ranks, &own) : *asked;
            t.count = draw_count(&q->asked, &t, (count_kind)(index % COUNT_KINDS), &state);
            result = check_within_budget(q, t);
        }
        if (result == VERDICT_FAILED)
            return false;
    }
    q->asked = *asked;
    return true;
}

static bool try_huge(sweep_state *q, int ranks)
{
    uint64_t state = seed_of(ranks, DRAWS_PER_CALL, 0);
    test_case t = draw_case(q->asked.algorithm->collective, ranks, ranks, &state);

    t.commutative = t.builtin_op = true;
    t.integers = choice_needs_integers(&q->asked);
    t.count = 5 * GIB / t.element_size + 1;
    return check_within_budget(q, t) != VERDICT_FAILED;
}

/* At every size the ranks must choose alike; each choice is proved where it first appears. */
static bool sweep_sizes(sweep_state *q, int ranks)
{
    q->over_sizes = true;
    for (int power = 0; INT64_C(1) << power <= 8 * GIB; power++) {
        uint64_t state = seed_of(ranks, DRAWS_PER_CALL + 1, power);
        test_case t = draw_case(q->asked.algorithm->collective, ranks, power, &state);

        t.count = ceil_div(INT64_C(1) << power, t.element_size);
        if (check_case(q, &t) == VERDICT_FAILED)
            return false;
    }
    return true;
}

bool sweep_run(verify_sweep *v, const choice *asked, bool vary, int ranks, problem *why)
{
    sweep_state q = {.sweep = v};

    return (try_calls(&q, asked, vary, ranks) && (ranks > HUGE_UP_TO || try_huge(&q, ranks)) &&
            (!asked->algorithm->choose || sweep_sizes(&q, ranks))) ||
           fail(why, q.why.kind, "%s", q.why.text);
}

void sweep_clear(verify_sweep *v)
{
    tdestroy(v->known, g_free);
    *v = (verify_sweep){0};
}
