#include "study/explain/explain.h"

#include "base/arith.h"
#include "base/format.h"
#include "plugin/isolate.h"
#include "plugin/plugin.h"
#include "schedule/call.h"
#include "schedule/collective.h"
#include "schedule/topology.h"
#include "study/explain/gap.h"
#include "study/explain/rounds.h"
#include "study/listing.h"
#include "study/plugin_verify.h"
#include "study/result/untyped.h"
#include "study/timed_call.h"
#include "verify/sweep.h"

enum {
    DEFAULT_ELEMENT = 4,
    DEFAULT_SEGMENTS = 4
};

/* A KiB for each rank; or a few segments, if the algorithm has them. */
static int64_t telling_size(const lesson *q)
{
    const collective_info *info = collective_of(q->asked.algorithm->collective);
    int64_t segment = choice_segment(&q->asked);

    if (segment > 0 && segment <= GIB)
        return DEFAULT_SEGMENTS * segment;
    return has_blocks(info->input) || has_blocks(info->output) ? KIB : q->ranks * KIB;
}

/* Without a platform, nodes are as full as --ranks-per-node says. */
static collsim_topology *imagine_nodes(int ranks, const placement_options *placing)
{
    int per_node = MAX(placing->ranks_per_node, 1), nodes = (int)ceil_div(ranks, per_node);
    g_autofree int *labels = g_new(int, ranks);

    for (int rank = 0; rank < ranks; rank++)
        labels[rank] = placing->order == PLACE_CYCLIC ? rank % nodes : rank / per_node;
    return topology_new(ranks, labels);
}

static bool resolve(const lesson *q, const machine *m, collsim_call *call, choice *ran,
                    GError **error)
{
    collsim_collective collective = q->asked.algorithm->collective;
    int64_t bytes = collective == COLLSIM_BARRIER ? 0 : q->bytes < 0 ? telling_size(q) : q->bytes;
    call_terms terms = {collective, q->block_form, q->root, bytes, DEFAULT_ELEMENT};
    g_autofree int64_t *listed = NULL;
    problem why;

    *call = timed_call(&terms, m, &listed);
    if (choice_resolve(&q->asked, call, ran, &why))
        return true;
    fault_set(error, why.kind == PROBLEM_REFUSED ? FAULT_INPUT : FAULT_RUN, "%s", why.text);
    return false;
}

/* As a cell makes them. */
static collsim_call *every_call(const collsim_call *like)
{
    collsim_call *calls = g_new(collsim_call, like->size);

    g_assert(like->size > 0);
    for (int rank = 0; rank < like->size; rank++) {
        calls[rank] = call_uniform(like->collective, rank, like->size, like->root, like->count,
                                   like->element_size);
        calls[rank].topology = like->topology;
    }
    return calls;
}

static const char *legend_of(collsim_collective collective)
{
    const collective_info *info = collective_of(collective);

    if (collective == COLLSIM_BARRIER)
        return "{0-2} is the news that ranks 0 to 2 have entered.";
    if (collective == COLLSIM_BCAST)
        return "b0, b1, … are the parts of the root's vector.";
    if (info->reduces)
        return "{0-2} is the reduction of the contributions of ranks 0 to 2, and b0, b1, … are "
               "the parts of the vector. A rank is shown with its fullest partial result.";
    if (info->root_input)
        return "b2 is the root's block for rank 2.";
    if (has_blocks(info->input))
        return "b2 {0-1} is the blocks that ranks 0 and 1 have for rank 2.";
    return "{0-2} is the blocks of ranks 0 to 2; if they travel in parts, b0, b1, … are those.";
}

static void describe_question(json_t *result, const lesson *q, const collsim_call *call,
                              const choice *ran)
{
    result_set(result, "collective", json_string(collective_name(call->collective)));
    result_set(result, "algorithm", json_string(choice_spell(&q->asked).text));
    result_set(result, "ranks", json_integer(q->ranks));
    result_set(result, "nodes", json_integer(call->topology->nodes));
    result_set(result, "bytes", json_integer(call_bytes(call)));
    if (collective_of(call->collective)->rooted)
        result_set(result, "root", json_integer(q->root));
    json_object_set_new(result, "ran", json_string(choice_spell(ran).text));
    json_object_set_new(result, "algorithm", listing_row(ran->algorithm));
    json_object_set_new(result, "legend", json_string(legend_of(call->collective)));
}

static bool add_formula(json_t *result, const choice *ran, const collsim_call *call, GError **error)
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
    json_object_set_new(result, "formula", cost_value(&expected));
    return true;
}

typedef struct {
    const choice *ran;
    const collsim_call *calls;
} telling;

/* The story, or else a "fault" and its "reason". */
static json_t *tell_story(const void *data)
{
    const telling *t = data;
    problem why;
    json_t *story = rounds_tell(t->ran, t->calls, &why);

    return story
               ? story
               : json_pack("{si ss}", "fault", why.kind == PROBLEM_INPUT ? FAULT_INPUT : FAULT_RUN,
                           "reason", why.text);
}

static json_t *tell_plugins_story(json_t *result, const telling *t, GError **error)
{
    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(test_case));
    g_auto(isolation) seen = {0};
    test_case asked = test_case_like(t->calls);
    string_list notes = {0};
    int64_t skipped = 0;

    if (!plugin_verify(&notes, t->ran, g_array_append_val(calls, asked), &skipped, error))
        return NULL;
    result_notes(result, notes);
    if (skipped)
        fault_set(error, FAULT_INPUT, "this call is too large; take fewer ranks or a smaller size");
    else if (!isolate(tell_story, t, false, &seen))
        fault_set(error, FAULT_RUN, "%s: %s", plugin_of(t->ran->algorithm), seen.failure.cause);
    return json_incref(seen.answer);
}

static bool add_story(json_t *result, const choice *ran, const collsim_call *calls, GError **error)
{
    telling t = {ran, calls};
    g_autoptr(json_t) story =
        plugin_of(ran->algorithm) ? tell_plugins_story(result, &t, error) : tell_story(&t);

    if (!story)
        return false;
    if (text_field(story, "reason"))
        return fault_set(error, integer_field(story, "fault"), "%s", text_field(story, "reason"));
    json_object_update(result, story);
    if (!json_object_get(result, "blocks") &&
        (calls->count || calls->collective == COLLSIM_BARRIER))
        result_note(result, "this call is too large to follow its blocks; fewer ranks or segments "
                            "show them");
    return true;
}

static bool add_time(json_t *result, gap_question q, const setup *s, GError **error)
{
    q.story = result;
    q.formula = json_object_get(result, "formula");

    json_t *time = gap_measure(&q, s, error);
    return time && json_object_set_new(result, "time", time) == 0;
}

json_t *study_explain(const lesson *q, const setup *s, GError **error)
{
    g_autoptr(machine) m = NULL;
    if (s->platforms && !(m = machine_new(s, s->platforms->pdata[0], q->ranks, error)))
        return NULL;

    g_autofree collsim_topology *imagined = m ? NULL : imagine_nodes(q->ranks, &s->placement);
    const machine without_platform = {.ranks = q->ranks, .topology = imagined};
    collsim_call asked;
    choice ran = q->asked;
    if (!resolve(q, m ? m : &without_platform, &asked, &ran, error))
        return NULL;

    g_autofree collsim_call *calls = every_call(&asked);
    const collsim_call *at_root = &calls[q->root];
    g_autoptr(json_t) result = result_new("explain", m ? s : NULL);
    describe_question(result, q, at_root, &ran);
    if (!add_formula(result, &ran, at_root, error) || !add_story(result, &ran, calls, error) ||
        (m && !add_time(result, (gap_question){m, at_root, .ran = &ran}, s, error)))
        return NULL;
    return g_steal_pointer(&result);
}
