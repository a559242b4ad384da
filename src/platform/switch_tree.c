#include "platform/switch_tree.h"

#include "base/format.h"
#include "platform/hostlist.h"
#include "platform/platform.h"
#include "platform/topology_conf.h"

#include <string.h>

/* The tree has an entry for each switch of the file, with the same index. Where switches are
 * merged, only the first is filled in. */
typedef struct {
    const topology_conf *conf;
    switch_tree *tree;
    int count;
    int *twin;          /* [switch]: the earlier one that it was merged with, or itself */
    guint64 *above;     /* [switch]: a bit for itself, and for each that the file has above it */
    int words;          /* in each of those sets */
    GHashTable *homes;  /* the slurm_switch that a node is plugged into, by its name */
    GHashTable *chosen; /* names of nodes and switches, or NULL for all */
} builder;

static const slurm_switch *in_file(const builder *b, int index)
{
    return b->conf->switches->pdata[index];
}

static G_GNUC_PRINTF(2, 3) void add_note(const builder *b, const char *format, ...)
{
    g_autofree char *note = FORMAT_ARGUMENTS(format);

    g_ptr_array_add(b->tree->notes, g_strdup_printf("%s: %s", b->conf->path, note));
}

static guint64 *above(const builder *b, int index)
{
    return b->above + (size_t)index * b->words;
}

static bool is_above(const builder *b, int upper, int lower)
{
    return above(b, lower)[upper / 64] >> upper % 64 & 1;
}

static void find_ancestors(const builder *b)
{
    for (int i = b->count; i-- > 0;) {
        const GPtrArray *children = in_file(b, i)->children;

        above(b, i)[i / 64] |= (guint64)1 << i % 64;
        for (guint k = 0; k < children->len; k++)
            for (int word = i / 64; word < b->words; word++)
                above(b, ((const slurm_switch *)children->pdata[k])->index)[word] |=
                    above(b, i)[word];
    }
}

/* The lowest switch that the file has above both, or -1. */
static int meeting_in_file(const builder *b, int one, int other)
{
    for (int word = 0; word < b->words; word++) {
        guint64 both = above(b, one)[word] & above(b, other)[word];
        if (both)
            return 64 * word + __builtin_ctzll(both);
    }
    return -1;
}

static int first_twin(const builder *b, int index)
{
    while (b->twin[index] != index)
        index = b->twin[index];
    return index;
}

static void make_twins(const builder *b, int one, int other)
{
    one = first_twin(b, one), other = first_twin(b, other);
    b->twin[MAX(one, other)] = MIN(one, other);
}

static int parent_of(const builder *b, int index)
{
    int parent = switch_at(b->tree, index)->parent;

    return parent < 0 ? -1 : first_twin(b, parent);
}

/* ---- Nodes ---------------------------------------------------------------------------------- */

static bool is_chosen(const builder *b, const char *node, int home)
{
    return !b->chosen || g_hash_table_contains(b->chosen, node) ||
           g_hash_table_contains(b->chosen, in_file(b, home)->name);
}

/* Choosing a switch chooses those below it. */
static bool choose(builder *b, const char *list, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);

    if (!hostlist_expand(list, names, "--nodes", 0, error))
        return false;
    for (int i = 0; i < b->count; i++) {
        g_hash_table_add(known, in_file(b, i)->name);
        for (guint k = 0; k < in_file(b, i)->nodes->len; k++)
            g_hash_table_add(known, in_file(b, i)->nodes->pdata[k]);
    }
    for (guint i = 0; i < names->len; i++) {
        if (!g_hash_table_contains(known, names->pdata[i]))
            return fault_at(error, b->conf->path, 0, "has no node or switch '%s'; correct --nodes",
                            (const char *)names->pdata[i]);
        g_hash_table_add(b->chosen, g_strdup(names->pdata[i]));
    }
    for (int i = b->count; i-- > 0;) {
        const slurm_switch *s = in_file(b, i);

        for (guint k = 0; k < s->children->len && g_hash_table_contains(b->chosen, s->name); k++)
            g_hash_table_add(b->chosen, g_strdup(((slurm_switch *)s->children->pdata[k])->name));
    }
    return true;
}

/* A leaf with exactly the nodes of an earlier leaf is a second rail. Returns the earlier leaf, or
 * NULL. */
static const slurm_switch *first_rail(const builder *b, const slurm_switch *s)
{
    g_autoptr(GHashTable) own = g_hash_table_new(g_str_hash, g_str_equal);
    const slurm_switch *first =
        s->level == 0 && s->nodes->len ? g_hash_table_lookup(b->homes, s->nodes->pdata[0]) : NULL;

    for (guint i = 0; first && i < s->nodes->len; i++) {
        g_hash_table_add(own, s->nodes->pdata[i]);
        if (g_hash_table_lookup(b->homes, s->nodes->pdata[i]) != first)
            return NULL;
    }
    return first && (int)g_hash_table_size(own) == switch_at(b->tree, first->index)->ports ? first
                                                                                           : NULL;
}

/* scontrol lists all the nodes below a switch as its own. */
static bool plug_nodes(const builder *b, const slurm_switch *s, GError **error)
{
    tree_switch *t = switch_at(b->tree, s->index);

    for (guint i = 0; i < s->nodes->len; i++) {
        char *node = s->nodes->pdata[i];
        const slurm_switch *home = g_hash_table_lookup(b->homes, node);
        bool chosen = is_chosen(b, node, s->index);

        if (home && is_above(b, s->index, home->index))
            continue;
        if (home && chosen && is_chosen(b, node, home->index))
            return fault_at(error, b->conf->path, s->line,
                            "'%s' is also on '%s', on line %d, which has other nodes than '%s'; "
                            "keep it on the switch that carries its MPI traffic",
                            node, home->name, home->line, s->name);
        t->ports++;
        if (!home || chosen)
            g_hash_table_insert(b->homes, node, (void *)s);
        if (chosen)
            g_ptr_array_add(t->hosts, g_strdup(node));
    }
    b->tree->hosts += (int)t->hosts->len;
    return b->tree->hosts <= PLATFORM_MAX_HOSTS ||
           fault_at(error, b->conf->path, s->line, "the nodes exceed the limit of %s; remove some",
                    format_count(PLATFORM_MAX_HOSTS).text);
}

static bool plug_all_nodes(const builder *b, GError **error)
{
    bool told = false;

    for (int i = 0; i < b->count; i++) {
        const slurm_switch *s = in_file(b, i), *first = first_rail(b, s);

        if (first && b->chosen && g_hash_table_contains(b->chosen, s->name) &&
            !g_hash_table_contains(b->chosen, first->name))
            first = NULL;
        if (!first && !plug_nodes(b, s, error))
            return false;
        if (!first)
            continue;
        make_twins(b, first->index, i);
        for (int word = 0; word < b->words; word++)
            above(b, first->index)[word] |= above(b, i)[word];
        if (!told)
            add_note(b,
                     "leaves with the same nodes, such as '%s' and '%s', count as one; give --nics "
                     "if MPI uses several rails",
                     first->name, s->name);
        told = true;
    }
    return b->tree->hosts > 0 ||
           fault_at(error, b->conf->path, 0,
                    "names no node; write, for example, SwitchName=leaf1 Nodes=node[01-16]");
}

/* ---- Switches ------------------------------------------------------------------------------- */

/* From the leaves up, each switch adopts the subtrees that its children are in. If one of its own
 * level has done so already, the two are merged. */
static void join_switches(const builder *b)
{
    for (int i = 0; i < b->count; i++) {
        const slurm_switch *s = in_file(b, i);

        for (guint k = 0; k < s->children->len; k++) {
            int root = first_twin(b, ((const slurm_switch *)s->children->pdata[k])->index);

            while (parent_of(b, root) >= 0)
                root = parent_of(b, root);
            if (in_file(b, root)->level == s->level)
                make_twins(b, root, i);
            else
                switch_at(b->tree, root)->parent = i;
        }
    }
    for (int i = 0; i < b->count; i++) {
        tree_switch *t = switch_at(b->tree, i), *first = switch_at(b->tree, first_twin(b, i));

        t->parent = parent_of(b, i);
        if (t != first && t->level > 0) {
            first->ports += t->ports;
            t->ports = 0;
            g_ptr_array_extend_and_steal(first->hosts, t->hosts);
            t->hosts = g_ptr_array_new_with_free_func(g_free);
        }
    }
}

/* The lowest switch that the tree has above both, or -1. */
static int meeting_in_tree(const builder *b, int one, int other)
{
    while (one != other && one >= 0 && other >= 0)
        if (one < other)
            one = parent_of(b, one);
        else
            other = parent_of(b, other);
    return one == other ? one : -1;
}

static const char *root_name(const builder *b, int index)
{
    while (parent_of(b, index) >= 0)
        index = parent_of(b, index);
    return in_file(b, index)->name;
}

/* Merging switches must not bring any two hosts closer than the file has them. */
static bool check_pair(const builder *b, int one, int other, GError **error)
{
    int in_tree = meeting_in_tree(b, one, other), given = meeting_in_file(b, one, other);
    const slurm_switch *first = in_file(b, one), *second = in_file(b, other);

    if (in_tree < 0)
        return fault_at(
            error, b->conf->path, second->line,
            "no switch is above both '%s' and '%s', so their nodes cannot talk; add a line such as "
            "SwitchName=top Switches=%s,%s, or choose one fabric with --nodes %s",
            first->name, second->name, root_name(b, one), root_name(b, other), root_name(b, one));
    b->tree->top = MAX(b->tree->top, in_tree);
    return (given >= 0 && in_file(b, given)->level == in_file(b, in_tree)->level) ||
           fault_at(error, b->conf->path, in_file(b, in_tree)->line,
                    "the switches do not form a tree: those at the level of '%s' overlap, but none "
                    "is above both '%s' and '%s'; list the same switches below each, or none in "
                    "common",
                    in_file(b, in_tree)->name, first->name, second->name);
}

static bool check_routes(const builder *b, GError **error)
{
    for (int one = 0; one < b->count; one++) {
        if (switch_at(b->tree, one)->hosts->len == 0)
            continue;
        b->tree->top = MAX(b->tree->top, one);
        for (int other = one + 1; other < b->count; other++)
            if (switch_at(b->tree, other)->hosts->len && !check_pair(b, one, other, error))
                return false;
    }
    return true;
}

static void mark_used(const builder *b)
{
    for (int i = 0; i <= b->tree->top; i++) {
        tree_switch *t = switch_at(b->tree, i);

        t->used |= t->hosts->len > 0;
        if (t->used && i < b->tree->top)
            switch_at(b->tree, t->parent)->used = true;
    }
}

static void add_notes(const builder *b)
{
    for (int i = 0; i < b->count; i++) {
        const tree_switch *first = switch_at(b->tree, first_twin(b, i));

        if (b->twin[i] != i && first->level > 0 && first->used) {
            add_note(b,
                     "parallel switches, such as '%s' and '%s', count as one, as if traffic were "
                     "spread evenly over them",
                     first->name, in_file(b, i)->name);
            break;
        }
    }
    if (b->conf->has_blocks)
        add_note(b, "the file does not say what joins its blocks; each is taken for a leaf switch, "
                    "with one switch above them all");
    if (b->conf->has_link_speeds)
        add_note(b, "LinkSpeed has no unit and is not used, as in Slurm");
}

void switch_tree_free(switch_tree *tree)
{
    for (guint i = 0; i < tree->switches->len; i++) {
        g_free(switch_at(tree, (int)i)->name);
        g_ptr_array_unref(switch_at(tree, (int)i)->hosts);
    }
    g_array_unref(tree->switches);
    g_ptr_array_unref(tree->notes);
    g_free(tree);
}

switch_tree *switch_tree_read(const char *path, const char *chosen, GError **error)
{
    g_autoptr(topology_conf) conf = topology_conf_read(path, error);
    if (!conf)
        return NULL;

    int count = (int)conf->switches->len, words = count / 64 + 1;
    g_autoptr(switch_tree) tree = g_new0(switch_tree, 1);
    g_autofree int *twin = g_new(int, count);
    g_autofree guint64 *sets = g_new0(guint64, (size_t)count * words);
    g_autoptr(GHashTable) homes = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    builder b = {conf, tree, count, twin, sets, words, homes, chosen ? names : NULL};

    tree->switches = g_array_new(FALSE, FALSE, sizeof(tree_switch));
    tree->notes = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < count; i++) {
        tree_switch t = {g_strdup(in_file(&b, i)->name), -1, in_file(&b, i)->level,
                         .hosts = g_ptr_array_new_with_free_func(g_free)};

        g_array_append_val(tree->switches, t);
        twin[i] = i;
    }
    find_ancestors(&b);
    if ((chosen && !choose(&b, chosen, error)) || !plug_all_nodes(&b, error))
        return NULL;
    join_switches(&b);
    if (!check_routes(&b, error))
        return NULL;
    mark_used(&b);
    add_notes(&b);
    return g_steal_pointer(&tree);
}
