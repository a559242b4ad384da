#include "study/export/han.h"

#include "algorithms/common/nodes.h"
#include "base/arith.h"
#include "schedule/collective.h"
#include "study/export/layout.h"

#include <inttypes.h>

/* han also has an allgather, which is never passed on: tuned takes one in place for 0 bytes, and
 * would run its algorithm for short blocks on long ones. */
static const collsim_collective passed_on[] = {COLLSIM_BARRIER,   COLLSIM_BCAST,  COLLSIM_REDUCE,
                                               COLLSIM_ALLREDUCE, COLLSIM_GATHER, COLLSIM_SCATTER};

int han_reserved_ranks(const target *t, collsim_collective collective)
{
    if (t->version < VERSION(5, 0))
        return 0;
    switch (collective) {
    case COLLSIM_BARRIER:
    case COLLSIM_BCAST:
    case COLLSIM_GATHER:
    case COLLSIM_SCATTER:
        return max_int(t->most_per_node, t->most_nodes);
    case COLLSIM_REDUCE:
        return t->most_per_node;
    case COLLSIM_ALLGATHER:
        return t->most_nodes;
    default:
        return 0;
    }
}

/* Whether the algorithm calls other collectives, which han may serve. Each that does also has an
 * entry under openmpi5/. */
static bool calls_han(const collsim_algorithm *a)
{
    g_autofree char *name = g_strconcat("openmpi5", strchr(a->name, '/'), NULL);
    return choice_parse(a->collective, name, &(choice){0}, NULL);
}

bool han_allows(const target *t, const choice *c, const collsim_call *call)
{
    if (t->version >= VERSION(5, 0) && is_hierarchical(call) &&
        (call->collective == COLLSIM_ALLGATHER || calls_han(c->algorithm) ||
         (call->collective == COLLSIM_ALLREDUCE && call->size <= t->most_per_node)))
        return false;
    return call->size > han_reserved_ranks(t, call->collective);
}

/* A rule that was found on one node, or with one rank on each, says nothing of han. */
static rule_list rules_for_full_nodes(const target *t, rule_list all)
{
    rule_list kept = {0};

    FOR_EACH (r, all)
        if (t->most_nodes && r->ranks.max > t->most_per_node)
            APPEND(
                kept,
                {{max64(r->ranks.min, t->most_per_node + 1), r->ranks.max}, r->bytes, r->choice});
    return kept;
}

static void append_block(GString *text, int64_t ranks, size_band_list bands)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    int count = 0;

    FOR_EACH (band, bands) {
        if (band == bands.at || !band->choice != !band[-1].choice) {
            g_string_append_printf(lines, "    %-12" PRId64 " %s\n", band->from,
                                   band->choice ? "tuned" : "han");
            count++;
        }
    }
    g_string_append_printf(text, "  %" PRId64 " # ranks or more\n  %d # rules\n%s", ranks, count,
                           lines->str);
}

char *han_to_text(const target *t, rule_list ruled, const char *comment)
{
    GString *text = g_string_new(comment);

    g_string_append_printf(text,
                           "# Dynamic rules for han. A rule is: least bytes, component.\n"
                           "%d # collectives\n",
                           LENGTH(passed_on));
    for (int i = 0; i < LENGTH(passed_on); i++) {
        rank_block_list blocks =
            layout_new(rules_for_full_nodes(t, ruled), passed_on[i],
                       target_sees_size(t, passed_on[i]) ? MEASURES_BYTES : MEASURES_NOTHING);

        g_string_append_printf(text, "\n%s\n1 # level\nglobal_communicator\n%zu # blocks\n",
                               collective_name(passed_on[i]), blocks.count);
        FOR_EACH (block, blocks)
            append_block(text, block->ranks.min, block->bands);
    }
    return g_string_free(text, FALSE);
}
