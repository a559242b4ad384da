/* The neighbourhood collective of collsim's format: TO SIZES [FROM SIZES]. */
#include "trace/native/reader.h"

#include "base/format.h"

enum {
    MAX_NEIGHBORS = TRACE_MAX_RANKS /* so that the sum of their sizes cannot overflow */
};

/* Appends the peers and sizes from argument `index` on. */
static bool read_list(native_reader *r, int index, GArray *list)
{
    if (!g_ascii_strcasecmp(r->argument[index], "none"))
        return value_size(r, r->argument[index + 1], false, &(int64_t){0});

    g_auto(GStrv) peers = g_strsplit(r->argument[index], ",", -1);
    int count = (int)g_strv_length(peers);
    if (count > MAX_NEIGHBORS || (int64_t)r->named * count > MAX_EXPANDED)
        return lines_fail(r->in,
                          "a line may list at most %s neighbours for one rank, and %s for all its "
                          "ranks together; use fewer",
                          format_count(MAX_NEIGHBORS).text, format_count(MAX_EXPANDED).text);

    g_autofree int64_t *sizes = g_new(int64_t, count);
    if (!value_sizes(r, r->argument[index + 1], count, sizes))
        return false;
    for (int i = 0; i < count; i++) {
        neighbor next = {.bytes = sizes[i]};

        if (!value_peer(r, peers[i], false, &next.peer))
            return false;
        g_array_append_val(list, next);
    }
    return true;
}

/* A block that a rank sends to itself is copied, so the matching of messages would not check it. */
static bool check_own_blocks(native_reader *r, const neighborhood *n)
{
    for (int i = 0, k = 0;; i++, k++) {
        while (i < n->destinations && n->to[i].peer != r->member)
            i++;
        while (k < n->sources && n->from[k].peer != r->member)
            k++;
        if (i == n->destinations && k == n->sources)
            return true;
        if (i == n->destinations || k == n->sources || n->to[i].bytes != n->from[k].bytes)
            return lines_fail(r->in,
                              "rank %d is its own neighbour, but does not receive from itself the "
                              "sizes that it sends to itself",
                              r->rank);
    }
}

bool read_neighbor(native_reader *r, const native_action *a)
{
    g_autoptr(GArray) list = g_array_sized_new(false, false, sizeof(neighbor), 16);

    if (r->arguments == 3)
        return lines_fail(r->in, "the sources '%.40s' need their sizes, as in '%s +1 8 -1 8'",
                          r->argument[2], a->name);
    if (!read_list(r, 0, list))
        return false;

    int destinations = (int)list->len;
    if (!read_list(r, r->arguments - 2, list))
        return false;

    const neighbor *all = (const neighbor *)list->data;
    r->event.neighbors =
        (neighborhood){all, all + destinations, destinations, (int)list->len - destinations};
    return check_own_blocks(r, &r->event.neighbors) && native_add(r, a, EVENT_NEIGHBOR);
}
