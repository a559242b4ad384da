#include "sim/why/traffic.h"

#include "sim/why/timeline.h"

enum {
    MAX_LINKS_NAMED = 16
};

typedef struct {
    const engine_link *link;
    int64_t messages, bytes;
    double own_load; /* of the program's own messages */
} load;

struct traffic {
    int ranks_per_row, rows;
    int64_t *bytes;    /* [from][to] */
    GHashTable *loads; /* by link */
};

traffic *traffic_new(const world *w)
{
    int group = ranks_per_group(w->size), rows = (w->size + group - 1) / group;
    size_t pairs = (size_t)rows * rows;
    traffic *t = g_new(traffic, 1);

    *t = (traffic){group, rows, g_new0(int64_t, pairs), g_hash_table_new(NULL, NULL)};
    return t;
}

void traffic_add(traffic *t, const sim_rank *from, const sim_rank *to, int64_t bytes,
                 const message_cost *cost, bool own)
{
    engine_route route = engine_find_route(from->node, to->node);

    t->bytes[from->index / t->ranks_per_row * t->rows + to->index / t->ranks_per_row] += bytes;
    for (int i = 0; i < route.length; i++) {
        const engine_link *link = route.links[i];
        if (!link_is_shared(link))
            continue;

        load *l = g_hash_table_lookup(t->loads, link);
        if (!l)
            g_hash_table_insert(t->loads, (void *)link, l = g_new0(load, 1));
        l->link = link;
        l->messages++;
        l->bytes += cost->wire_bytes;
        l->own_load += own ? message_load(cost) : 0;
    }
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
    return (double)l->bytes / link_bandwidth(l->link);
}

static int busier_first(const void *a, const void *b)
{
    const load *x = a, *y = b;
    double first = busy_seconds(x), second = busy_seconds(y);

    if (first != second)
        return first > second ? -1 : 1;
    return strverscmp(link_name(x->link), link_name(y->link));
}

link_usage traffic_links(const traffic *t, double seconds)
{
    g_autoptr(GList) loads = g_list_sort(g_hash_table_get_values(t->loads), busier_first);
    link_usage usage = {.used = (int)g_hash_table_size(t->loads)};

    for (const GList *next = loads; next; next = next->next) {
        const load *l = next->data;
        usage.bytes += l->bytes;
        if (usage.busiest.count < MAX_LINKS_NAMED)
            APPEND(usage.busiest,
                   {link_name(l->link), l->messages, l->bytes, link_bandwidth(l->link),
                    seconds > 0 ? busy_seconds(l) / seconds : 0});
    }
    return usage;
}

double traffic_own_seconds(const traffic *t)
{
    GHashTableIter loads;
    double longest = 0;

    g_hash_table_iter_init(&loads, t->loads);
    for (void *l; g_hash_table_iter_next(&loads, NULL, &l);)
        longest = MAX(longest, ((load *)l)->own_load / link_bandwidth(((load *)l)->link));
    return longest;
}
