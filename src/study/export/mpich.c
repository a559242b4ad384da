/* Each key of the tree is a condition. MPICH follows the first sibling that holds, and does not
 * backtrack. It runs the leaf that it reaches without checking that it can serve the call. */
#include "study/export/mpich.h"

#include "algorithms/common/nodes.h"
#include "base/arith.h"
#include "base/codec.h"
#include "schedule/collective.h"
#include "study/export/layout.h"
#include "study/export/mpich_defaults.h"

#include <inttypes.h>
#include <limits.h>

enum {
    SMALLEST_PAGE = 4096
};

/* What one collective's part of a tree is written for. */
typedef struct {
    const target *target;
    const char *name, *scope;
    const device_choice *device; /* in the device's tree; otherwise NULL */
} subject;

static json_t *leaf(const subject *s, const char *algorithm)
{
    /* MPICH 4.1 gave this barrier a radix, and each version aborts on the other's name. */
    if (strcmp(algorithm, "dissemination") == 0 && s->target->version >= VERSION(4, 1))
        return json_pack("{s{s{}}}", "algorithm=MPIR_Barrier_intra_k_dissemination", "k=2");

    g_autofree char *key =
        g_strdup_printf("%s_%c%s_%s_%s%s", s->device ? "composition=MPIDI" : "algorithm=MPIR",
                        g_ascii_toupper(*s->name), s->name + 1, s->scope,
                        s->device ? "composition_" : "", algorithm);
    return json_pack("{s{}}", key);
}

/* Takes ownership of the subtrees. */
static json_t *branch(const char *condition, json_t *then, json_t *otherwise)
{
    const char *rest = "any";

    if (g_str_has_suffix(condition, "=yes"))
        rest = "no";
    else if (g_str_has_suffix(condition, "=no"))
        rest = "yes";

    g_autofree char *other =
        g_strdup_printf("%.*s=%s", (int)strcspn(condition, "<="), condition, rest);
    return json_pack("{so so}", condition, then, other, otherwise);
}

/* ---- MPICH's default choices ----------------------------------------------------------------- */

typedef struct {
    const subject *subject;
    GPtrArray *held, *failed; /* the conditions on the way here */
} tree_path;

static bool among(GPtrArray *conditions, const char *condition)
{
    return g_ptr_array_find_with_equal_func(conditions, condition, g_str_equal, NULL);
}

static json_t *decide(tree_path *d, char **cases)
{
    g_auto(GStrv) words = g_strsplit(g_strstrip(*cases), " ", -1);
    char **word = words;

    while (word[1] && among(d->held, *word))
        word++;
    if (!word[1])
        return leaf(d->subject, *word);
    if (among(d->failed, *word))
        return decide(d, cases + 1);

    g_ptr_array_add(d->held, *word);
    json_t *then = decide(d, cases);
    g_ptr_array_add(d->failed, g_ptr_array_steal_index(d->held, d->held->len - 1));
    json_t *otherwise = decide(d, cases + 1);
    g_ptr_array_steal_index(d->failed, d->failed->len - 1);
    return branch(*word, then, otherwise);
}

static json_t *default_tree(const subject *s, const char *text)
{
    g_auto(GStrv) cases = g_strsplit(text, ";", -1);
    g_autoptr(GPtrArray) held = g_ptr_array_new();
    g_autoptr(GPtrArray) failed = g_ptr_array_new();

    return decide(&(tree_path){s, held, failed}, cases);
}

/* ---- What the rules say ---------------------------------------------------------------------- */

typedef struct {
    const subject *subject;
    size_measure measure;
    json_t *defaults;
} tuned_collective;

/* How MPICH measures a call. For the collectives that are not listed, a condition on the size
 * aborts MPICH or differs between ranks. */
static size_measure measure_of(collsim_collective collective)
{
    switch (collective) {
    case COLLSIM_BCAST:
    case COLLSIM_REDUCE:
    case COLLSIM_ALLREDUCE:
    case COLLSIM_ALLTOALL:
        return MEASURES_BYTES;
    case COLLSIM_ALLGATHER:
    case COLLSIM_ALLGATHERV:
    case COLLSIM_REDUCE_SCATTER:
        return MEASURES_TOTAL;
    default:
        return MEASURES_NOTHING;
    }
}

bool mpich_offers(const choice *c)
{
    return g_str_has_prefix(c->algorithm->name, "mpich/") &&
           !g_str_has_prefix(c->algorithm->name, "mpich/ch4_");
}

/* This ring cuts its segments by each rank's receive type. The broadcasts cut by bytes. */
bool mpich_needs_same_datatypes(const choice *c)
{
    return c->algorithm->collective == COLLSIM_ALLGATHERV &&
           strcmp(c->algorithm->name, "mpich/ring") == 0;
}

/* A parent communicator has several nodes, and several ranks on one. See tuned_tree. */
static bool is_only_for_parents(const target *t, const char *collective)
{
    return t->version >= VERSION(5, 0) && t->most_nodes && mpich_device_default(collective);
}

bool mpich_allows(const target *t, const collsim_call *call)
{
    return is_hierarchical(call) || !is_only_for_parents(t, collective_name(call->collective));
}

bool mpich_sees_size(collsim_collective collective)
{
    return measure_of(collective) != MEASURES_NOTHING;
}

/* The algorithm for the calls that it can serve, and the defaults for the others. */
static json_t *guarded(const tuned_collective *s, const choice *c)
{
    static const struct {
        const char *condition;
        unsigned need;
        bool meets;
    } guards[] = {
        {"comm_size=pow2", COLLSIM_NEEDS_POWER_OF_TWO, true},
        {"is_commutative=yes", COLLSIM_NEEDS_COMMUTATIVE, true},
        {"is_op_built_in=yes", COLLSIM_NEEDS_BUILTIN_OP, true},
        {"count<pow2", COLLSIM_NEEDS_COUNT_POWER_OF_TWO, false},
        {"is_block_regular=yes", COLLSIM_NEEDS_EQUAL_BLOCKS, true},
        {"is_sendbuf_inplace=yes", COLLSIM_NEEDS_IN_PLACE, true},
        {"is_sendbuf_inplace=no", COLLSIM_NEEDS_NOT_IN_PLACE, true},
        {"is_node_consecutive=yes", COLLSIM_NEEDS_CONSECUTIVE_NODES, true},
    };

    if (!c)
        return json_incref(s->defaults);

    const char *algorithm = strchr(c->algorithm->name, '/') + 1;
    unsigned needs = algorithm_needs(c->algorithm);
    json_t *tree = leaf(s->subject, s->subject->device ? s->subject->device->pass_on : algorithm);

    if (g_str_has_suffix(s->subject->name, "_block"))
        needs &= ~COLLSIM_NEEDS_EQUAL_BLOCKS; /* always true here, and MPICH aborts if asked */
    for (int i = 0; i < LENGTH(guards); i++)
        if (needs & guards[i].need)
            tree = guards[i].meets ? branch(guards[i].condition, tree, json_incref(s->defaults))
                                   : branch(guards[i].condition, json_incref(s->defaults), tree);
    if (strcmp(algorithm, "smp") == 0)
        tree = branch("comm_hierarchy=parent", tree, json_incref(s->defaults));
    return tree;
}

/* Adds the case of a quantity up to `limit`. Returns false if that ends the chain: MPICH reads
 * limits as int, so a greater one stands for all that is left. */
static bool chain_add(json_t **chain, const char *quantity, int64_t limit, json_t *tree)
{
    g_autofree char *key = limit < INT_MAX ? g_strdup_printf("%s<=%" PRId64, quantity, limit)
                                           : g_strdup_printf("%s=any", quantity);

    if (!*chain && limit >= INT_MAX) {
        *chain = tree;
        return false;
    }
    if (!*chain)
        *chain = json_object();
    json_object_set_new(*chain, key, tree);
    return limit < INT_MAX;
}

static json_t *by_size(const tuned_collective *s, size_band_list bands)
{
    const char *quantity = s->measure == MEASURES_TOTAL ? "total_msg_size" : "avg_msg_size";
    json_t *chain = NULL;

    for (const size_band *band = bands.at;; band++) {
        int64_t limit = band + 1 < bands.at + bands.count ? band[1].from - 1 : INT_MAX;
        if (!chain_add(&chain, quantity, limit, guarded(s, band->choice)))
            return chain;
    }
}

/* The steps of a node-aware algorithm are collectives on communicators of MPICH's own: a node's
 * ranks, and one rank of each node. They were timed with the default choices, and keep them.
 * MPICH 5 no longer tells them from other communicators that have one node or one rank on each. */
static json_t *tuned_tree(const tuned_collective *s, rank_block_list blocks)
{
    const target *t = s->subject->target;
    json_t *chain = NULL;

    FOR_EACH (block, blocks)
        chain_add(&chain, "comm_size", block->ranks.max, by_size(s, block->bands));
    if (t->version < VERSION(5, 0))
        return json_pack("{sO sO so}", "comm_hierarchy=node", s->defaults,
                         "comm_hierarchy=node_roots", s->defaults, "comm_hierarchy=any", chain);
    if (is_only_for_parents(t, s->subject->name))
        return branch("comm_hierarchy=parent", chain, json_incref(s->defaults));
    return chain;
}

static json_t *intra_tree(const subject *s, const char *default_cases, rule_list offered)
{
    g_autoptr(json_t) defaults = default_tree(s, default_cases);

    for (collsim_collective c = 0; c < COLLSIM_COLLECTIVES; c++) {
        g_autofree char *block_form = g_strconcat(collective_name(c), "_block", NULL);
        if (strcmp(s->name, collective_name(c)) != 0 && strcmp(s->name, block_form) != 0)
            continue;

        rank_block_list blocks = layout_new(offered, c, measure_of(c));
        if (blocks.count)
            return tuned_tree(&(tuned_collective){s, measure_of(c), defaults}, blocks);
    }
    return g_steal_pointer(&defaults);
}

/* ---- The files ------------------------------------------------------------------------------- */

static void set_collective(json_t *root, const char *name, json_t *tree)
{
    g_autofree char *key = g_strconcat("collective=", name, NULL);
    json_object_set_new(root, key, tree);
}

/* MPICH maps the file and reads it as a string, so it must not fill its last page. */
static char *dump(const json_t *root)
{
    g_autofree char *text = json_dumps(root, JSON_INDENT(1));
    return g_strconcat(text, (strlen(text) + 1) % SMALLEST_PAGE ? "\n" : "\n\n", NULL);
}

char *mpich_to_text(const target *t, rule_list offered, const char *comment)
{
    static const char first[] = "collective=neighbor_allgather";
    g_autoptr(json_t) root = json_pack("{sn}", first);
    g_autofree char *valid = g_utf8_make_valid(comment, -1);

    for (const default_choice *entry = mpich_defaults; entry->collective; entry++) {
        subject intra = {t, entry->collective, entry->inter ? "intra" : "allcomm", NULL};
        json_t *tree = intra_tree(&intra, entry->intra, offered);
        if (entry->inter && *entry->inter)
            tree = json_pack(
                "{so so}", "comm_type=intra", tree, "comm_type=inter",
                default_tree(&(subject){t, entry->collective, "inter", NULL}, entry->inter));
        set_collective(root, entry->collective, tree);
    }

    /* JSON has no comments, but MPICH ignores the parameters of an algorithm that has none. */
    json_object_set_new(json_object_iter_value(json_object_iter(json_object_get(root, first))),
                        "comment", json_string(valid));
    return dump(root);
}

char *mpich_device_to_text(const target *t, rule_list offered)
{
    g_autoptr(json_t) root = json_object();

    for (collsim_collective c = 0; c < COLLSIM_COLLECTIVES; c++) {
        subject s = {t, collective_name(c), "intra", mpich_device_default(collective_name(c))};
        if (s.device)
            set_collective(
                root, s.name,
                json_pack("{so}", "comm_type=intra", intra_tree(&s, s.device->cases, offered)));
    }
    return dump(root);
}
