#include "sim/crowding.h"

#include <math.h>

typedef struct {
    int node[ENDS];
} node_pair;

/* The nodes that send over a link, and those that receive over it. */
typedef struct {
    int count[ENDS], latest[ENDS];
} link_users;

/* By sender. */
static GArray *pairs_with_messages(const world *w, collsim_schedule *const *schedules)
{
    const collsim_topology *t = w->topology;
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(node_pair));
    g_autofree int *listed_for = g_new0(int, t->nodes); /* a sender, plus 1 */

    for (int i = 0; i < w->size; i++) {
        const collsim_schedule *s = schedules[t->members[i]];
        int from = t->node_of[t->members[i]];

        for (const step *send = s->steps; send < s->steps + s->length; send++) {
            int to = send->kind == STEP_SEND ? t->node_of[send->peer] : from;

            if (to != from && listed_for[to] != from + 1) {
                listed_for[to] = from + 1;
                g_array_append_val(pairs, ((node_pair){{from, to}}));
            }
        }
    }
    return pairs;
}

static int by_receiver(const void *a, const void *b)
{
    return ((const node_pair *)a)->node[END_RECEIVER] - ((const node_pair *)b)->node[END_RECEIVER];
}

/* The pairs must be in the order of that end. */
static void count_users(const world *w, const GArray *pairs, int end, GHashTable *links)
{
    for (unsigned i = 0; i < pairs->len; i++) {
        const int *node = g_array_index(pairs, node_pair, i).node;
        engine_route route =
            engine_find_route(world_node(w, node[END_SENDER]), world_node(w, node[END_RECEIVER]));

        for (int k = 0; k < route.length; k++) {
            link_users *users = g_hash_table_lookup(links, route.links[k]);

            if (!users)
                g_hash_table_insert(links, (void *)route.links[k], users = g_new0(link_users, 1));
            users->count[end] += users->count[end] == 0 || users->latest[end] != node[end];
            users->latest[end] = node[end];
        }
    }
}

/* Acknowledgements load other links than a route's, and TCP's window slows a flow by itself. */
static bool only_links_limit_flows(const world *w)
{
    return w->fixed_speeds && !engine_flag("network/crosstraffic") &&
           engine_number("network/TCP-gamma") <= 0;
}

static bool has_stages(const world *w, collsim_schedule *const *schedules)
{
    for (int i = 0; i < w->size; i++)
        if (schedules[i]->next_stage)
            return true;
    return false;
}

crowding crowding_of(const world *w, collsim_schedule *const *schedules)
{
    g_autoptr(GArray) pairs = pairs_with_messages(w, schedules);
    g_autoptr(GHashTable) links = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    double alone = 0, together = 0;
    GHashTableIter each;

    count_users(w, pairs, END_SENDER, links);
    g_array_sort(pairs, by_receiver);
    count_users(w, pairs, END_RECEIVER, links);
    g_hash_table_iter_init(&each, links);
    for (void *link, *users; g_hash_table_iter_next(&each, &link, &users);) {
        const int *count = ((link_users *)users)->count;
        int rivals = link_is_shared(link) ? MIN(count[END_SENDER], count[END_RECEIVER]) : 1;

        alone = fmax(alone, 1 / link_bandwidth(link));
        together = fmax(together, rivals / link_bandwidth(link));
    }

    bool known = only_links_limit_flows(w) && !has_stages(w, schedules);
    return (crowding){known ? together : INFINITY, together > alone * (1 + 1e-6)};
}
