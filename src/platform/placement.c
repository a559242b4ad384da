#include "platform/placement.h"

#include "base/format.h"
#include "platform/hostfile.h"

#include <limits.h>

const char *const placement_orders[] = {"block", "cyclic", "random", NULL};

/* A host's slots, and the number of ranks that it gets. */
typedef struct {
    int host;
    int slots;
    int limit; /* even when oversubscribed */
    int ranks;
} allocation;

typedef struct {
    const platform *platform;
    const placement_options *options;
    int ranks;
    int nodes; /* that decide the ranks, or 0 */
    allocation *allocations;
    int count;
    bool counted; /* the slots are a hostfile's, not the cores */
} plan;

static const platform_host *host_at(const plan *p, int index)
{
    return platform_host_at(p->platform, index);
}

static const char *origin(const plan *p)
{
    return p->options->hostfile ? p->options->hostfile : p->platform->name;
}

static int64_t total_slots(const plan *p)
{
    int64_t total = 0;

    for (int i = 0; i < p->count; i++)
        total += p->allocations[i].slots;
    return total;
}

static int add_capped(int a, int b)
{
    return (int)MIN((int64_t)a + b, INT_MAX);
}

static void merge_repeats(plan *p)
{
    g_autofree allocation **first = g_new0(allocation *, p->platform->hosts->len);
    int kept = 0;

    for (int i = 0; i < p->count; i++) {
        allocation s = p->allocations[i], *earlier = first[s.host];
        if (earlier) {
            earlier->slots = add_capped(earlier->slots, s.slots);
            earlier->limit = add_capped(earlier->limit, s.limit);
            earlier->ranks += s.ranks;
        } else {
            p->allocations[kept] = s;
            first[s.host] = &p->allocations[kept++];
        }
    }
    p->count = kept;
}

static void list_all_hosts(plan *p)
{
    p->count = (int)p->platform->hosts->len;
    p->allocations = g_new(allocation, p->count);
    for (int i = 0; i < p->count; i++)
        p->allocations[i] = (allocation){i, host_at(p, i)->cores, INT_MAX, 0};
}

/* A file that only lists hosts, each once, chooses and orders them. Any other also counts the
 * slots, and a bare line is then one slot. */
static bool list_hostfile(plan *p, GError **error)
{
    g_autoptr(GArray) lines = hostfile_read(p->options->hostfile, p->platform, error);
    if (!lines)
        return false;

    g_autofree bool *seen = g_new0(bool, p->platform->hosts->len);
    p->allocations = g_new(allocation, lines->len);
    for (guint i = 0; i < lines->len; i++) {
        hostfile_line line = g_array_index(lines, hostfile_line, i);

        p->counted |= line.slots >= 0 || seen[line.host];
        seen[line.host] = true;
        if (line.slots != 0)
            p->allocations[p->count++] = (allocation){
                line.host, MAX(line.slots, 1), line.max_slots < 0 ? INT_MAX : line.max_slots, 0};
    }
    for (int i = 0; i < p->count && !p->counted; i++)
        p->allocations[i].slots = host_at(p, p->allocations[i].host)->cores;
    return p->count > 0 ||
           fault_at(error, p->options->hostfile, 0, "every host has 0 slots; give them some");
}

static bool allocate_per_node(plan *p, int each, GError **error)
{
    int nodes = (p->ranks - 1) / each + 1;

    if (nodes > p->count)
        return fault_set(error, FAULT_INPUT,
                         "%s ranks at %d per node need %s hosts, but %s has %s; raise "
                         "--ranks-per-node or use fewer ranks",
                         format_count(p->ranks).text, each, format_count(nodes).text, origin(p),
                         format_count(p->count).text);
    for (int i = 0; i < nodes; i++) {
        allocation *s = &p->allocations[i];
        const platform_host *host = host_at(p, s->host);

        s->ranks = MIN(each, p->ranks - i * each);
        if (s->ranks > s->limit)
            return fault_at(error, origin(p), 0, "%s has max_slots=%d; lower --ranks-per-node",
                            host->name, s->limit);
        if (s->ranks > MAX(s->slots, host->cores) && !p->options->oversubscribe)
            return fault_set(error, FAULT_INPUT,
                             "%d ranks per node do not fit on %s, which has %d core%s; lower "
                             "--ranks-per-node or add --oversubscribe",
                             each, host->name, host->cores, host->cores == 1 ? "" : "s");
    }
    return true;
}

/* Gives `ranks` to the hosts one at a time, up to each one's `capacity`, and notes the hosts in
 * `host_of` unless that is NULL. Returns how many ranks are left over. */
static int round_robin(plan *p, int ranks, int (*capacity)(const allocation *), int *host_of)
{
    g_autofree allocation **open = g_new(allocation *, p->count);
    int count = p->count, dealt = 0;

    for (int i = 0; i < count; i++)
        open[i] = &p->allocations[i];
    while (dealt < ranks && count > 0) {
        int kept = 0;
        for (int i = 0; i < count && dealt < ranks; i++) {
            if (open[i]->ranks >= capacity(open[i]))
                continue;
            open[i]->ranks++;
            if (host_of)
                host_of[dealt] = open[i]->host;
            dealt++;
            open[kept++] = open[i];
        }
        count = kept;
    }
    return ranks - dealt;
}

static int slots_of(const allocation *s)
{
    return s->slots;
}

static int limit_of(const allocation *s)
{
    return s->limit;
}

static bool allocate_slots(plan *p, GError **error)
{
    int left = p->ranks;

    if (p->options->order == PLACE_CYCLIC || (!p->counted && p->ranks <= p->count))
        left = round_robin(p, left, slots_of, NULL);
    else
        for (int i = 0; i < p->count; i++)
            left -= p->allocations[i].ranks = MIN(left, p->allocations[i].slots);

    if (left > 0 && !p->options->oversubscribe)
        return fault_set(error, FAULT_INPUT,
                         "%s ranks do not fit on the %s %s of %s; use fewer ranks or add "
                         "--oversubscribe",
                         format_count(p->ranks).text, format_count(p->ranks - left).text,
                         p->counted ? "slots" : "cores", origin(p));
    left = round_robin(p, left, limit_of, NULL);
    return left == 0 || fault_at(error, origin(p), 0,
                                 "max_slots allows %s ranks, not %s; raise it or use fewer ranks",
                                 format_count(p->ranks - left).text, format_count(p->ranks).text);
}

static void shuffle(int *values, int count, uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);

    for (int i = count - 1; i > 0; i--) {
        int j = g_rand_int_range(random, 0, i + 1), value = values[i];
        values[i] = values[j];
        values[j] = value;
    }
}

static void number_ranks(plan *p, int *host_of)
{
    if (p->options->order == PLACE_CYCLIC) {
        for (allocation *s = p->allocations; s < p->allocations + p->count; s++)
            *s = (allocation){.host = s->host, .slots = s->ranks};
        round_robin(p, p->ranks, slots_of, host_of);
        return;
    }

    for (int i = 0, rank = 0; i < p->count; i++)
        for (int k = 0; k < p->allocations[i].ranks; k++)
            host_of[rank++] = p->allocations[i].host;
    if (p->options->order == PLACE_RANDOM)
        shuffle(host_of, p->ranks, p->options->seed);
}

static void keep_fewest_hosts(plan *p)
{
    int kept = 0;

    for (int64_t slots = 0; kept < p->count && slots < p->ranks;)
        slots += p->allocations[kept++].slots;
    p->count = kept;
}

static bool fill_first_hosts(plan *p, GError **error)
{
    int64_t each = p->options->ranks_per_node;

    merge_repeats(p);
    if (p->nodes > p->count)
        return fault_set(error, FAULT_INPUT, "%s has only %s; lower --nodes", origin(p),
                         format_plural(p->count, "host").text);
    p->count = p->nodes;

    int64_t ranks = each ? each * p->nodes : total_slots(p);
    p->ranks = (int)MIN(ranks, MAX_RANKS);
    return ranks <= MAX_RANKS ||
           fault_set(error, FAULT_INPUT, "%s hold %s ranks, over the limit of %s; lower --nodes",
                     format_plural(p->nodes, "node").text, format_count(ranks).text,
                     format_count(MAX_RANKS).text);
}

static bool allocate(plan *p, GError **error)
{
    const placement_options *options = p->options;

    if (MAX(p->ranks, p->nodes) < 1 || options->ranks_per_node < 0)
        return fault_set(error, FAULT_INPUT, "the number of ranks must be at least 1");
    if (!options->hostfile)
        list_all_hosts(p);
    else if (!list_hostfile(p, error))
        return false;

    if (p->nodes && !fill_first_hosts(p, error))
        return false;
    if (options->full_nodes && !options->ranks_per_node && !p->counted)
        keep_fewest_hosts(p);

    int each = options->ranks_per_node;
    if (!each && !p->counted && p->ranks <= total_slots(p))
        each = p->platform->gpus.count; /* GPU jobs take whole nodes */

    /* Otherwise ranks follow the lines, as under smpirun. */
    if (each || options->order == PLACE_CYCLIC || p->ranks > total_slots(p))
        merge_repeats(p);
    return each ? allocate_per_node(p, each, error) : allocate_slots(p, error);
}

static placement *place(plan draft, GError **error)
{
    placement *where = NULL;

    if (allocate(&draft, error)) {
        where = g_malloc0(sizeof *where + draft.ranks * sizeof *where->host_of);
        where->ranks = draft.ranks;
        number_ranks(&draft, where->host_of);

        merge_repeats(&draft);
        for (const allocation *s = draft.allocations; s < draft.allocations + draft.count; s++) {
            where->nodes += s->ranks > 0;
            where->ranks_per_node = MAX(where->ranks_per_node, s->ranks);
        }
    }
    g_free(draft.allocations);
    return where;
}

placement *placement_new(const platform *p, int ranks, const placement_options *options,
                         GError **error)
{
    return place((plan){p, options, .ranks = ranks}, error);
}

placement *placement_on_nodes(const platform *p, int nodes, const placement_options *options,
                              GError **error)
{
    return place((plan){p, options, .nodes = nodes}, error);
}
