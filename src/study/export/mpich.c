/* Each key of the tree is a condition. MPICH follows the first sibling that holds, and does not
 * backtrack. It runs the leaf that it reaches without checking that it can serve the call. */
#include "study/export/mpich.h"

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

/* Both take ownership of their subtrees. */

static json_t *leaf(const char *collective, const char *scope, const char *algorithm)
{
    /* MPICH 4.1 renamed this barrier, and each version aborts on the other's name. All versions
     * have `nb`, which sends the same messages by way of MPI_Ibarrier. */
    if (strcmp(algorithm, "dissemination") == 0)
        return json_pack("{s{}}", "algorithm=MPIR_Barrier_allcomm_nb");

    g_autofree char *key =
        g_strdup_printf("algorithm=MPIR_%c%s_%s_%s", g_ascii_toupper(*collective), collective + 1,
                        scope, algorithm);
    return json_pack("{s{}}", key);
}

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
    const char *collective, *scope;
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
        return leaf(d->collective, d->scope, *word);
    if (among(d->failed, *word))
        return decide(d, cases + 1);

    g_ptr_array_add(d->held, *word);
    json_t *then = decide(d, cases);
    g_ptr_array_add(d->failed, g_ptr_array_steal_index(d->held, d->held->len - 1));
    json_t *otherwise = decide(d, cases + 1);
    g_ptr_array_steal_index(d->failed, d->failed->len - 1);
    return branch(*word, then, otherwise);
}

static json_t *default_tree(const char *collective, const char *scope, const char *text)
{
    g_auto(GStrv) cases = g_strsplit(text, ";", -1);
    g_autoptr(GPtrArray) held = g_ptr_array_new();
    g_autoptr(GPtrArray) failed = g_ptr_array_new();

    return decide(&(tree_path){collective, scope, held, failed}, cases);
}

/* ---- What the rules say ---------------------------------------------------------------------- */

typedef struct {
    const char *name, *scope;
    size_measure measure;
    json_t *defaults;
} tuned_collective;

/* For any other collective, a condition on the size aborts MPICH or differs between ranks. */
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
    json_t *tree = leaf(s->name, s->scope, algorithm);

    if (g_str_has_suffix(s->name, "_block"))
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

/* The steps of an `smp` algorithm are collectives on communicators of MPICH's own. They were timed
 * with the default choices, and keep them. */
static json_t *tuned_tree(const tuned_collective *s, rank_block_list blocks)
{
    json_t *chain = NULL;

    FOR_EACH (block, blocks)
        chain_add(&chain, "comm_size", block->ranks.max, by_size(s, block->bands));
    return json_pack("{sO sO so}", "comm_hierarchy=node", s->defaults, "comm_hierarchy=node_roots",
                     s->defaults, "comm_hierarchy=any", chain);
}

static json_t *intra_tree(const default_choice *entry, rule_list offered)
{
    const char *scope = entry->inter ? "intra" : "allcomm";
    g_autoptr(json_t) defaults = default_tree(entry->collective, scope, entry->intra);

    for (collsim_collective c = 0; c < COLLSIM_COLLECTIVES; c++) {
        g_autofree char *block_form = g_strconcat(collective_name(c), "_block", NULL);
        if (strcmp(entry->collective, collective_name(c)) != 0 &&
            strcmp(entry->collective, block_form) != 0)
            continue;

        rank_block_list blocks = layout_new(offered, c, measure_of(c));
        if (blocks.count)
            return tuned_tree(
                &(tuned_collective){entry->collective, scope, measure_of(c), defaults}, blocks);
    }
    return g_steal_pointer(&defaults);
}

char *mpich_to_text(rule_list offered)
{
    g_autoptr(json_t) root = json_object();

    for (const default_choice *entry = mpich_defaults; entry->collective; entry++) {
        g_autofree char *key = g_strconcat("collective=", entry->collective, NULL);
        json_t *tree = intra_tree(entry, offered);
        if (entry->inter && *entry->inter)
            tree = json_pack("{so so}", "comm_type=intra", tree, "comm_type=inter",
                             default_tree(entry->collective, "inter", entry->inter));
        json_object_set_new(root, key, tree);
    }

    /* MPICH maps the file and reads it as a string, so it must not fill its last page. */
    g_autofree char *text = json_dumps(root, JSON_INDENT(1));
    return g_strconcat(text, (strlen(text) + 1) % SMALLEST_PAGE ? "\n" : "\n\n", NULL);
}
