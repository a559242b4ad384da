#include "study/explain/explain.h"

#include "base/arith.h"
#include "base/format.h"
#include "base/interrupts.h"
#include "plugin/isolate.h"
#include "schedule/call.h"
#include "schedule/topology.h"
#include "study/plugin_verify.h"
#include "study/timed_call.h"

enum {
    DEFAULT_SEGMENTS = 4
};

/* A KiB for each rank; or a few segments, if the algorithm has them. */
static int64_t default_size(const explain_question *q)
{
    const collective_info *info = collective_of(q->asked.algorithm->collective);
    int64_t segment = choice_segment(&q->asked);

    if (segment > 0 && segment <= GIB)
        return DEFAULT_SEGMENTS * segment;
    return has_blocks(info->input) || has_blocks(info->output) ? KIB : q->ranks * KIB;
}

/* Without a platform, nodes are as full as --ranks-per-node says. For an algorithm of GPUs they
 * have A100s, each with a NIC. */
static collsim_topology *topology_without_platform(int ranks, const placement_options *placing,
                                                   bool for_gpus)
{
    int per_node = MAX(placing->ranks_per_node, 1), nodes = (int)ceil_div(ranks, per_node);
    g_autofree int *labels = g_new(int, ranks);

    for (int rank = 0; rank < ranks; rank++)
        labels[rank] = placing->order == PLACE_CYCLIC ? rank % nodes : rank / per_node;

    collsim_topology *topology = topology_new(ranks, labels);
    if (!topology)
        out_of_memory();
    if (for_gpus)
        topology_set_gpus(topology, typical_gpus(per_node, MIN(per_node, COLLSIM_MAX_RAILS)), NULL);
    return topology;
}

static bool resolve(const explain_question *q, const machine *m, collsim_call *call, choice *ran,
                    GError **error)
{
    collsim_collective collective = q->asked.algorithm->collective;
    int64_t bytes = collective == COLLSIM_BARRIER ? 0 : q->bytes < 0 ? default_size(q) : q->bytes;
    call_terms terms = {collective, q->block_form, q->root, bytes, DEFAULT_ELEMENT_SIZE};
    g_autofree int64_t *listed = NULL;
    problem why;

    *call = timed_call(&terms, m, &listed);
    call->integers = choice_needs_integers(&q->asked);
    if (choice_resolve(&q->asked, call, ran, &why))
        return true;
    fault_set(error, why.kind == PROBLEM_REFUSED ? FAULT_INPUT : FAULT_RUN, "%s", why.text);
    return false;
}

/* Every rank's call, as a cell makes them. */
static collsim_call *every_call(const collsim_call *like)
{
    collsim_call *calls = g_new(collsim_call, like->size);

    g_assert(like->size > 0);
    for (int rank = 0; rank < like->size; rank++) {
        calls[rank] = call_uniform(like->collective, rank, like->size, like->root, like->count,
                                   like->element_size);
        calls[rank].topology = like->topology;
        calls[rank].integers = like->integers;
    }
    return calls;
}

static const char *legend_of(collsim_collective collective)
{
    const collective_info *info = collective_of(collective);

    if (collective == COLLSIM_BARRIER)
        return "{0-2} means that a rank knows that ranks 0 to 2 have entered the barrier.";
    if (collective == COLLSIM_BCAST)
        return "b0, b1, … are the parts of the root's vector.";
    if (info->reduces)
        return "b0, b1, … are the parts of the vector, and {0-2} is the reduction of the data of "
               "ranks 0 to 2. Each rank is shown with its most complete partial result.";
    if (info->root_input)
        return "b2 is the root's block for rank 2.";
    if (has_blocks(info->input))
        return "b2 {0-1} is the blocks that ranks 0 and 1 have for rank 2.";
    return "{0-2} is the blocks of ranks 0 to 2. If a block travels in parts, these are b0, b1, …";
}

static bool add_formula(explain_result *result, const choice *ran, const collsim_call *call,
                        GError **error)
{
    cost expected;
    problem why;

    if (!cost_is_stated(ran->algorithm))
        return true;
    if (!cost_evaluate(ran, call, &expected, &why))
        return fault_from(error, &why);
    if (expected.messages > SWEEP_MAX_MESSAGES)
        return fault_set(error, FAULT_INPUT,
                         "this call has about %s messages, and explain follows at most %s; take "
                         "fewer ranks or a smaller size",
                         format_count((int64_t)expected.messages).text,
                         format_count(SWEEP_MAX_MESSAGES).text);
    result->formula = KEEP(cost, expected);
    return true;
}

typedef struct {
    const choice *ran;
    const collsim_call *calls;
} rounds_request;

RECORD(rounds_answer, FIELD(call_rounds, found) FIELD(int, fault) OPTIONAL(string, reason))

static void find_rounds(const void *request, void *answer)
{
    const rounds_request *r = request;
    rounds_answer *a = answer;
    problem why;

    if (!rounds_collect(r->ran, r->calls, &a->found, &why))
        *a = (rounds_answer){.fault = why.kind == PROBLEM_INPUT ? FAULT_INPUT : FAULT_RUN,
                             .reason = keep_string(why.text)};
}

static bool find_plugin_rounds(string_list *notes, const rounds_request *r, rounds_answer *answer,
                               GError **error)
{
    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(test_case));
    isolation child = {find_rounds, r, .answer_type = rounds_answer_type()};
    test_case asked = test_case_like(r->calls);
    int64_t skipped = 0;

    if (!plugin_verify(notes, r->ran, g_array_append_val(calls, asked), &skipped, error))
        return false;
    if (skipped)
        return fault_set(error, FAULT_INPUT,
                         "this call is too large; take fewer ranks or a smaller size");
    return isolate(&child, answer) ||
           fault_set(error, FAULT_RUN, "%s: %s", plugin_of(r->ran->algorithm), child.failure.cause);
}

static bool add_rounds(explain_result *result, const choice *ran, const collsim_call *calls,
                       GError **error)
{
    rounds_request request = {ran, calls};
    rounds_answer answer = {0};

    if (!plugin_of(ran->algorithm))
        find_rounds(&request, &answer);
    else if (!find_plugin_rounds(&result->header.notes, &request, &answer, error))
        return false;
    if (answer.reason)
        return fault_set(error, answer.fault, "%s", answer.reason);
    result->results = answer.found.rounds;
    result->counted = answer.found.counted;
    result->data = answer.found.data;
    if (!result->data && (calls->count || calls->collective == COLLSIM_BARRIER))
        note_add(&result->header.notes, "this call is too large to show what each rank holds; use "
                                        "fewer ranks or segments to see that");
    return true;
}

explain_result *study_explain(const explain_question *q, const setup *s, GError **error)
{
    g_autoptr(machine) m = NULL;
    if (s->platforms && !(m = machine_new(s, s->platforms->pdata[0], q->ranks, error)))
        return NULL;

    g_autofree collsim_topology *nodes =
        m ? NULL : topology_without_platform(q->ranks, &s->placement, q->asked.algorithm->for_gpus);
    const machine without_platform = {.ranks = q->ranks, .topology = nodes};
    collsim_call asked;
    choice ran = q->asked;
    if (!resolve(q, m ? m : &without_platform, &asked, &ran, error))
        return NULL;

    g_autofree collsim_call *calls = every_call(&asked);
    const collsim_call *at_root = &calls[q->root];
    explain_result result = {
        result_header_new("explain", m ? s : NULL),
        {asked.collective, keep_string(choice_to_text(&q->asked).text), q->ranks,
         asked.topology->nodes, call_bytes(at_root),
         collective_of(asked.collective)->rooted ? KEEP(int, q->root) : NULL},
        .ran = keep_string(choice_to_text(&ran).text),
        .algorithm = listing_row(ran.algorithm),
        .legend = legend_of(asked.collective),
    };
    if (!add_formula(&result, &ran, at_root, error) || !add_rounds(&result, &ran, calls, error))
        return NULL;

    gap_question gap = {m, at_root, &ran, result.results, &result.counted.cost, result.formula};
    return !m || (result.time = gap_measure(&gap, s, error)) ? KEEP(explain_result, result) : NULL;
}
