#include "platform/topology_conf.h"

#include "base/files.h"
#include "base/format.h"
#include "platform/hostlist.h"
#include "platform/names.h"
#include "platform/platform.h"

#include <string.h>

#define BLANKS " \t"
#define IN_YAML "^[ \\t]*- topology:"
#define EXAMPLE "SwitchName=leaf1 Nodes=node[01-16] or SwitchName=spine Switches=leaf[1-4]"

enum {
    MAX_SWITCHES = 4096,
    MAX_ENTRIES = 4 * PLATFORM_MAX_HOSTS /* in all the lists of a file */
};

/* Keys from FIRST_UNUSED on are accepted and ignored: they add nothing about the wiring. */
typedef enum {
    SWITCH_NAME,
    BLOCK_NAME,
    RING_NAME,
    NODES,
    SWITCHES,
    LINK_SPEED,
    FIRST_UNUSED,
    KEYS = FIRST_UNUSED + 5
} key;

static const char *const key_names[KEYS] = {"SwitchName", "BlockName", "RingName",       "Nodes",
                                            "Switches",   "LinkSpeed", "BlockSizes",     "Level",
                                            "BlockIndex", "BlockSize", "AggregatedBlock"};

typedef struct {
    topology_conf *conf;
    int line;
    GHashTable *named;    /* slurm_switch by name */
    GHashTable *children; /* a slurm_switch's list of them, as text */
    size_t entries;
} reader;

static bool has_line(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_MULTILINE | G_REGEX_CASELESS | G_REGEX_RAW,
                                0);
}

bool is_slurm_topology(const char *text)
{
    return text[strspn(text, BLANKS "\n")] != '<' &&
           has_line("^[ \\t]*(Switch|Block|Ring)Name[ \\t]*=|" IN_YAML, text);
}

static void switch_free(void *data)
{
    slurm_switch *s = data;

    g_free(s->name);
    g_ptr_array_unref(s->nodes);
    g_ptr_array_unref(s->children);
    g_free(s);
}

void topology_conf_free(topology_conf *conf)
{
    g_ptr_array_unref(conf->switches);
    g_free(conf);
}

static slurm_switch *switch_new(topology_conf *conf, const char *name, int line)
{
    slurm_switch *s = g_new(slurm_switch, 1);

    *s = (slurm_switch){g_strdup(name), line, g_ptr_array_new_with_free_func(g_free),
                        g_ptr_array_new(), .level = -1};
    g_ptr_array_add(conf->switches, s);
    return s;
}

/* ---- Lines ---------------------------------------------------------------------------------- */

/* The next line without its comment, joined to those that it continues on with a backslash. */
static char *next_line(char **rest, int *lines_read)
{
    GString *joined = g_string_new(NULL);

    for (bool continues = true; continues && *rest; ++*lines_read) {
        char *part = strsep(rest, "\n");

        part[strcspn(part, "#")] = '\0';
        g_string_append(joined, g_strchomp(part));
        continues = g_str_has_suffix(part, "\\");
        g_string_truncate(joined, joined->len - continues);
    }
    return g_string_free(joined, FALSE);
}

static bool starts_pair(const char *text)
{
    text += strspn(text, G_CSET_a_2_z G_CSET_A_2_Z);
    return text[strspn(text, BLANKS)] == '=';
}

/* Ends the value at `*rest`, and moves on. It reaches up to the next KEY=, so that a list may have
 * blanks after its commas. */
static char *take_value(char **rest)
{
    char *value = *rest, *end = value;

    while (*end && !(strchr(BLANKS, *end) && g_ascii_isalpha(end[1]) && starts_pair(end + 1)))
        end++;
    *rest = end + (*end != '\0');
    *end = '\0';

    size_t length = strlen(g_strstrip(value));
    if (length < 2 || value[0] != '"' || value[length - 1] != '"')
        return strcmp(value, "(null)") == 0 ? value + length : value;
    value[length - 1] = '\0';
    return value + 1;
}

static bool unknown_key(const reader *r, const char *name, GError **error)
{
    nearest_name search = {.typed = name};

    for (key k = 0; k < KEYS; k++)
        nearest_offer(&search, key_names[k]);

    g_autofree char *hint = suggestion(&search);
    return fault_at(error, r->conf->path, r->line,
                    "topology.conf has no parameter '%s'%s; write, for example, " EXAMPLE, name,
                    hint);
}

static bool read_pairs(const reader *r, char *text, const char *values[KEYS], GError **error)
{
    for (char *rest = g_strchug(text); *rest;) {
        char *name = rest;
        size_t length = strcspn(name, BLANKS "=");
        key k = 0;

        if (spells(name, length, "Include"))
            return fault_at(error, r->conf->path, r->line,
                            "Include is not followed; paste that file here, or give the output "
                            "of 'scontrol show topology'");
        rest += length + strspn(name + length, BLANKS);
        if (*rest++ != '=')
            return fault_at(error, r->conf->path, r->line,
                            "'%.60s' is not a line of topology.conf; write, for example, " EXAMPLE,
                            name);
        name[length] = '\0';
        while (k < KEYS && !spells(name, length, key_names[k]))
            k++;
        if (k == KEYS)
            return unknown_key(r, name, error);
        if (values[k])
            return fault_at(error, r->conf->path, r->line,
                            "the line has %s twice; give each switch a line, and one list on it",
                            key_names[k]);
        values[k] = take_value(&rest);
    }
    return true;
}

static bool expand(reader *r, const char *list, int line, GPtrArray *names, GError **error)
{
    return hostlist_expand(list, names, r->conf->path, line, error) &&
           ((r->entries += names->len) <= MAX_ENTRIES ||
            fault_at(error, r->conf->path, line,
                     "the lists exceed the limit of %s names; remove some",
                     format_count(MAX_ENTRIES).text));
}

static bool check_new_name(const reader *r, const char *name, bool is_block, GError **error)
{
    const topology_conf *conf = r->conf;
    const slurm_switch *earlier = g_hash_table_lookup(r->named, name);
    bool plain = *name && !strpbrk(name, BLANKS "[],=\"");

    for (const char *c = name; *c; c++)
        plain = plain && g_ascii_isgraph(*c);
    if (!plain)
        return fault_at(error, conf->path, r->line,
                        "'%s' is not the name of one %s; write, for example, " EXAMPLE, name,
                        is_block ? "block" : "switch");
    if (earlier)
        return fault_at(error, conf->path, r->line, "line %d already has '%s'; rename one",
                        earlier->line, name);
    if (conf->switches->len && is_block != conf->has_blocks)
        return fault_at(error, conf->path, r->line,
                        "the file has both switches and blocks; keep those of one kind");
    return conf->switches->len < MAX_SWITCHES ||
           fault_at(error, conf->path, r->line, "the switches exceed the limit of %s; remove some",
                    format_count(MAX_SWITCHES).text);
}

static bool read_line(reader *r, char *text, GError **error)
{
    const char *values[KEYS] = {0};
    topology_conf *conf = r->conf;

    if (!read_pairs(r, text, values, error))
        return false;
    if (values[RING_NAME])
        return fault_at(error, conf->path, r->line,
                        "rings are not read, as the file does not say what joins them; for one "
                        "ring, give --topology torus --dimensions N");

    const char *name = values[SWITCH_NAME] ? values[SWITCH_NAME] : values[BLOCK_NAME];
    if (!name)
        return values[KEYS - 1] || !(values[NODES] || values[SWITCHES]) ||
               fault_at(error, conf->path, r->line,
                        "the line has no SwitchName; add one, or end the line above with \\");
    if (!check_new_name(r, name, values[BLOCK_NAME], error))
        return false;

    slurm_switch *s = switch_new(conf, name, r->line);
    g_hash_table_insert(r->named, s->name, s);
    conf->has_blocks = values[BLOCK_NAME];
    conf->has_link_speeds |= values[LINK_SPEED] != NULL;
    if (values[SWITCHES])
        g_hash_table_insert(r->children, s, g_strdup(values[SWITCHES]));
    if (values[NODES] && !expand(r, values[NODES], r->line, s->nodes, error))
        return false;
    for (guint i = 0; i < s->nodes->len; i++)
        if (!check_host_name(s->nodes->pdata[i], conf->path, r->line, error))
            return false;
    return true;
}

/* ---- What is below what --------------------------------------------------------------------- */

static bool undefined(const reader *r, const slurm_switch *s, const char *name, GError **error)
{
    const GPtrArray *all = r->conf->switches;
    nearest_name search = {.typed = name};

    for (guint i = 0; i < all->len; i++)
        nearest_offer(&search, ((const slurm_switch *)all->pdata[i])->name);

    g_autofree char *hint = suggestion(&search);
    return fault_at(error, r->conf->path, s->line,
                    "no line defines the switch '%s'%s; add one, or remove it from Switches", name,
                    hint);
}

/* Finds the children and the level of `s`, which is `depth` switches below where the walk began. */
static bool descend(reader *r, slurm_switch *s, int depth, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    const char *list = g_hash_table_lookup(r->children, s);
    int level = 0;

    if (s->level >= 0)
        return true;
    if (s->children->len)
        return fault_at(error, r->conf->path, s->line,
                        "'%s' is below itself, through '%s'; Switches lists only those below a "
                        "switch",
                        s->name,
                        ((const slurm_switch *)s->children->pdata[s->children->len - 1])->name);
    if (list && depth < MAX_LEVELS && !expand(r, list, s->line, names, error))
        return false;
    for (guint i = 0; i < names->len; i++) {
        slurm_switch *child = g_hash_table_lookup(r->named, names->pdata[i]);
        if (!child)
            return undefined(r, s, names->pdata[i], error);

        g_ptr_array_add(s->children, child);
        if (!descend(r, child, depth + 1, error))
            return false;
        level = MAX(level, child->level + 1);
    }
    s->level = level;
    return MAX(level, depth) < MAX_LEVELS ||
           fault_at(error, r->conf->path, s->line,
                    "the switches exceed the limit of %d levels, or form a loop; list only those "
                    "below a switch",
                    MAX_LEVELS);
}

static void join_blocks(topology_conf *conf)
{
    guint blocks = conf->switches->len;
    slurm_switch *top = switch_new(conf, "above blocks", 0);

    top->level = 1;
    for (guint i = 0; i < blocks; i++)
        g_ptr_array_add(top->children, conf->switches->pdata[i]);
}

static int by_level(const void *a, const void *b)
{
    return (*(slurm_switch *const *)a)->level - (*(slurm_switch *const *)b)->level;
}

topology_conf *topology_conf_read(const char *path, GError **error)
{
    g_autofree char *text = read_text(path, PLATFORM_MAX_BYTES, error);
    if (!text)
        return NULL;
    if (has_line(IN_YAML, text)) {
        fault_at(error, path, 0,
                 "topology.yaml is not read; give the output of 'scontrol show topology'");
        return NULL;
    }

    g_autoptr(topology_conf) conf = g_new(topology_conf, 1);
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) children = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    reader r = {conf, .named = named, .children = children};
    int lines_read = 0;

    *conf = (topology_conf){path, .switches = g_ptr_array_new_with_free_func(switch_free)};
    for (char *rest = text; rest;) {
        r.line = lines_read + 1;

        g_autofree char *line = next_line(&rest, &lines_read);
        if (!read_line(&r, line, error))
            return NULL;
    }
    for (guint i = 0; i < conf->switches->len; i++)
        if (!descend(&r, conf->switches->pdata[i], 0, error))
            return NULL;
    if (conf->has_blocks)
        join_blocks(conf);
    g_ptr_array_sort(conf->switches, by_level);
    for (guint i = 0; i < conf->switches->len; i++)
        ((slurm_switch *)conf->switches->pdata[i])->index = (int)i;
    return g_steal_pointer(&conf);
}
