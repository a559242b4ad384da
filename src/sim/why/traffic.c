#include "sim/why/traffic.h"

#include "sim/resources.h"
#include "sim/scaling.h"
#include "sim/why/link_places.h"
#include "sim/why/timeline.h"

enum {
    MAX_LINKS_NAMED = 16,
    PAIR_BITS = 13
};

/* A shared link, or else a resource of a rank or of its node. */
typedef struct {
    const engine_link *link;
    const node_model *from, *to; /* whose route has the link */
    const sim_rank *rank;
    node_resource part;
    int end;
    int64_t messages, bytes;
    double seconds;     /* in which a resource was busy */
    double own_seconds; /* that the program's own messages need of it */
} load;

/* Messages between two nodes that are yet to be added to the links, as finding a route is slow. */
typedef struct {
    const node_model *from, *to;
    int64_t messages, bytes;
    double own_load;
} node_pair;

struct traffic {
    bool all_routes;
    int ranks, ranks_per_row, rows;
    int64_t *messages; /* [rank][end] */
    int64_t *bytes;    /* [from][to] */
    GHashTable *links; /* loads, by link */
    GPtrArray *parts;  /* loads or NULL, by resource_index */
    node_pair pending[1 << PAIR_BITS];
};

traffic *traffic_new(const world *w, bool all_routes)
{
    traffic *t = g_new0(traffic, 1);

    t->all_routes = all_routes;
    t->ranks = w->size;
    t->messages = g_new0(int64_t, (size_t)ENDS * w->size);
    t->ranks_per_row = ranks_per_group(w->size);
    t->rows = (w->size + t->ranks_per_row - 1) / t->ranks_per_row;
    t->bytes = g_new0(int64_t, (size_t)t->rows * t->rows);
    t->links = g_hash_table_new(NULL, NULL);
    t->parts = g_ptr_array_new();
    g_ptr_array_set_size(t->parts, w->size * ENDS * RESOURCES);
    return t;
}

static load *link_load(traffic *t, const engine_link *link, const node_pair *pair)
{
    load *l = g_hash_table_lookup(t->links, link);

    if (!l)
        g_hash_table_insert(t->links, (void *)link,
                            l = KEEP(load, {.link = link, pair->from, pair->to}));
    return l;
}

static load *part_load(traffic *t, const sim_rank *rank, node_resource part, int end)
{
    void **l = &t->parts->pdata[resource_index(rank, part, end)];

    if (!*l)
        *l = KEEP(load, {.rank = rank, .part = part, .end = end});
    return *l;
}

static void settle_pair(traffic *t, node_pair *pair)
{
    if (pair->messages == 0)
        return;

    engine_route route = engine_find_route(pair->from, pair->to);
    for (const engine_link *const *link = route.links; link < route.links + route.length; link++) {
        if (!link_is_shared(*link))
            continue;

        load *l = link_load(t, *link, pair);
        l->messages += pair->messages;
        l->bytes += pair->bytes;
        l->own_seconds += pair->own_load / link_bandwidth(*link);
    }
    *pair = (node_pair){0};
}

static void settle_links(traffic *t)
{
    for (size_t i = 0; i < G_N_ELEMENTS(t->pending); i++)
        settle_pair(t, &t->pending[i]);
}

static void add_to_links(traffic *t, const sim_rank *from, const sim_rank *to,
                         const message_cost *cost, bool own)
{
    const collsim_topology *nodes = from->world->topology;
    uint32_t key = (uint32_t)nodes->node_of[from->index] * nodes->nodes + nodes->node_of[to->index];
    node_pair *pair = &t->pending[key * 0x9E3779B9 >> (32 - PAIR_BITS)]; /* Fibonacci hashing */

    if (pair->from != from->node || pair->to != to->node)
        settle_pair(t, pair);
    *pair = (node_pair){from->node, to->node, pair->messages + 1, pair->bytes + cost->wire_bytes,
                        pair->own_load + (own ? message_load(cost) : 0)};
}

/* The seconds of the work in a message's calls are added as the ranks do it. */
static void add_to_parts(traffic *t, const sim_rank *const ranks[ENDS], const message_cost *cost,
                         bool own)
{
    const core_work calls[ENDS] = {cost->send_work, cost->recv_work};
    const sim_rank *from = ranks[END_SENDER], *to = ranks[END_RECEIVER];
    bool relayed = is_relayed(from, to);
    const sim_rank *const nic_users[ENDS] = {relayed ? first_on_rail(from, to->rail) : from, to};

    if (relayed && cost->load[END_SENDER][RESOURCE_FLOW] == 0) {
        load *l = part_load(t, from, RESOURCE_FLOW, END_SENDER);

        l->messages++;
        l->bytes += cost->wire_bytes;
        l->seconds += cost->relay_load;
    }
    for (node_resource part = 0; part < RESOURCES; part++) {
        const load *counted = NULL;

        for (int end = 0; end < ENDS; end++) {
            double seconds = cost->load[end][part] * resource_share(ranks[end], part);
            double work = work_load(calls[end], part) * resource_share(ranks[end], part);
            if (seconds + work <= 0)
                continue;

            load *l = part_load(t, part == RESOURCE_NIC ? nic_users[end] : ranks[end], part, end);
            if (!counted || l != counted) { /* both ends may share it */
                l->messages++;
                l->bytes += cost->wire_bytes;
            }
            l->seconds += seconds;
            l->own_seconds += own ? certain_load(seconds) + certain_load(work) : 0;
            counted = l;
        }
    }
}

void traffic_add(traffic *t, const sim_rank *from, const sim_rank *to, int64_t bytes,
                 const message_cost *cost, bool own)
{
    t->bytes[from->index / t->ranks_per_row * t->rows + to->index / t->ranks_per_row] += bytes;
    t->messages[from->index * ENDS + END_SENDER]++;
    t->messages[to->index * ENDS + END_RECEIVER]++;
    if (cost->way != WAY_MEMORY)
        add_to_links(t, from, to, cost, own);
    add_to_parts(t, (const sim_rank *[]){from, to}, cost, own);
}

void traffic_add_work(traffic *t, const sim_rank *rank, core_work work)
{
    for (node_resource part = 0; part < RESOURCES; part++)
        if (work_load(work, part) > 0)
            part_load(t, rank, part, END_SENDER)->seconds +=
                work_load(work, part) * resource_share(rank, part);
}

static void scale_load_up(load *sample, const load *ends, double share)
{
    static const load unused;

    ends = ends ? ends : &unused;
    sample->messages = scale_count_up(ends->messages, sample->messages, share);
    sample->bytes = scale_count_up(ends->bytes, sample->bytes, share);
    sample->seconds = scale_up(ends->seconds, sample->seconds, share);
}

void traffic_scale_up(traffic *sample, traffic *ends, double share)
{
    GHashTableIter each;

    settle_links(sample);
    settle_links(ends);
    g_hash_table_iter_init(&each, sample->links);
    for (void *link, *l; g_hash_table_iter_next(&each, &link, &l);)
        scale_load_up(l, g_hash_table_lookup(ends->links, link), share);
    for (unsigned i = 0; i < sample->parts->len; i++)
        if (sample->parts->pdata[i])
            scale_load_up(sample->parts->pdata[i], ends->parts->pdata[i], share);
    for (int i = 0; i < sample->rows * sample->rows; i++)
        sample->bytes[i] = scale_count_up(ends->bytes[i], sample->bytes[i], share);
    for (int i = 0; i < sample->ranks * ENDS; i++)
        sample->messages[i] = scale_count_up(ends->messages[i], sample->messages[i], share);
}

busiest_rank traffic_busiest_rank(const traffic *t)
{
    busiest_rank busiest = {.sends = true};

    for (int i = 0; i < t->ranks * ENDS; i++) {
        if (t->messages[i] > busiest.messages)
            busiest = (busiest_rank){i / ENDS, i % ENDS == END_SENDER, t->messages[i], busiest.of};
        busiest.of += i % ENDS == END_SENDER ? t->messages[i] : 0;
    }
    return busiest;
}

traffic_matrix traffic_between_groups(const traffic *t)
{
    traffic_matrix matrix = {.ranks_per_row = t->ranks_per_row};

    for (int from = 0; from < t->rows; from++)
        APPEND(matrix.bytes, {.at = &t->bytes[from * t->rows], .count = t->rows});
    return matrix;
}

static double busy_seconds(const load *l)
{
    return l->link ? (double)l->bytes / link_bandwidth(l->link) : l->seconds;
}

/* Whether NICs spend more time on the number of their messages than on the bytes. */
static bool is_message_rate(const load *l)
{
    node_model from = *l->rank->node, to = from;
    message_cost empty = message_price(&from, &to, lone_message(0, SEND_STANDARD, false));

    return (double)l->messages * empty.load[l->end][RESOURCE_NIC] > l->seconds / 2;
}

/* A resource's kind in a result, and its name after "node-3's" or "rank 5's". */
typedef struct {
    string kind, noun;
} part_words;

static part_words words_for(const load *l)
{
    static const part_words words[RESOURCES] = {
        [RESOURCE_CORE] = {"core", "core"},
        [RESOURCE_FLOW] = {"flow", "share of the NIC"},
        [RESOURCE_MEMORY] = {"memory", "memory"},
        [RESOURCE_NIC] = {"nics", "NIC"},
        [RESOURCE_DUPLEX] = {"duplex", "NIC, both ways"},
    };

    const node_model *node = l->rank->node;

    if (l->part == RESOURCE_NIC)
        return (part_words){is_message_rate(l) ? "message_rate" : words[l->part].kind,
                            node->rails > 1 ? keep_printf("NIC %d", l->rank->rail) : "NIC"};
    if (l->part == RESOURCE_FLOW && node->gpus)
        return (part_words){"gpu_link", node->model->nvlinks ? "NVLink" : "PCIe link"};
    if (l->part == RESOURCE_CORE && is_oversubscribed(l->rank->node))
        return (part_words){"core", "CPU"};
    return words[l->part];
}

static string place_of(const traffic *t, const load *l)
{
    if (l->link)
        return link_place(l->link, l->from, l->to, t->all_routes);

    bool own =
        l->part == RESOURCE_FLOW || (l->part == RESOURCE_CORE && !is_oversubscribed(l->rank->node));
    bool directed = resource_end(l->part, END_RECEIVER) == END_RECEIVER;
    return keep_printf("%s's %s%s",
                       own ? keep_printf("rank %d", l->rank->index) : node_name(l->rank->node),
                       words_for(l).noun, directed ? direction_words(l->end) : "");
}

/* Times that differ only by the rounding of their sums are equal. */
static int busier_first(const void *a, const void *b)
{
    const load *x = a, *y = b;
    float first = (float)busy_seconds(x), second = (float)busy_seconds(y);

    if (first != second)
        return first > second ? -1 : 1;
    if (x->link && y->link)
        return strverscmp(link_name(x->link), link_name(y->link));
    if (x->link || y->link)
        return x->link ? -1 : 1;
    return resource_index(x->rank, x->part, x->end) < resource_index(y->rank, y->part, y->end) ? -1
                                                                                               : 1;
}

static GList *busiest_first(traffic *t)
{
    settle_links(t);

    GList *loads = g_hash_table_get_values(t->links);
    for (unsigned i = 0; i < t->parts->len; i++)
        if (t->parts->pdata[i])
            loads = g_list_prepend(loads, t->parts->pdata[i]);
    return g_list_sort(loads, busier_first);
}

/* Only the busiest part of each kind is named, or those of all nodes would hide everything else. */
link_usage traffic_links(traffic *t, double seconds)
{
    g_autoptr(GList) loads = busiest_first(t);
    link_usage usage = {.used = (int)g_hash_table_size(t->links)};
    int named[RESOURCES] = {0}, links = 0;

    for (const GList *next = loads; next; next = next->next) {
        const load *l = next->data;
        double busy = busy_seconds(l);

        usage.bytes += l->link ? MIN(l->bytes, INT64_MAX - usage.bytes) : 0;
        if (!(l->link ? links++ < MAX_LINKS_NAMED : busy > 0 && named[l->part]++ == 0))
            continue;

        string place = place_of(t, l);
        APPEND(usage.busiest,
               {l->link ? link_name(l->link) : place, place, l->link ? NULL : words_for(l).kind,
                l->messages, l->bytes, l->link ? link_bandwidth(l->link) : (double)l->bytes / busy,
                seconds > 0 ? busy / seconds : 0});
    }
    return usage;
}

bottleneck traffic_own_limit(traffic *t)
{
    g_autoptr(GList) loads = busiest_first(t);
    const load *longest = NULL;

    for (const GList *next = loads; next; next = next->next)
        if (!longest || ((const load *)next->data)->own_seconds > longest->own_seconds)
            longest = next->data;
    if (!longest)
        return (bottleneck){0};
    return (bottleneck){longest->own_seconds, place_of(t, longest)};
}
