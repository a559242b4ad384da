#include "study/explain/block_ownership.h"

#include "base/arith.h"
#include "schedule/collective.h"
#include "study/explain/data_arrivals.h"

enum {
    MAX_WORDS = 1 << 23 /* in all sets of ranks together */
};

/* A set of ranks for each rank and block. One more row holds what a message carries. */
typedef struct {
    const collsim_call *call; /* the root's */
    GArray *cuts;             /* int64_t, ascending: where the blocks begin, and the last ends */
    int blocks, words;
    uint64_t *sets;
    json_t *labels;
} grid;

static int ascending(const void *a, const void *b)
{
    int64_t x = *(const int64_t *)a, y = *(const int64_t *)b;
    return (x > y) - (x < y);
}

static void sort_without_repeats(GArray *numbers)
{
    int64_t *all = (int64_t *)numbers->data;
    unsigned kept = 0;

    g_array_sort(numbers, ascending);
    for (unsigned i = 0; i < numbers->len; i++)
        if (kept == 0 || all[kept - 1] != all[i])
            all[kept++] = all[i];
    g_array_set_size(numbers, kept);
}

/* ---- Blocks ---------------------------------------------------------------------------------- */

static bool input_has_blocks(const collsim_call *call)
{
    return has_blocks(collective_of(call->collective)->input);
}

static GArray *find_cuts(const GArray *seen, const collsim_call *call)
{
    GArray *cuts = g_array_new(FALSE, FALSE, sizeof(int64_t));

    for (unsigned i = 0; i < seen->len; i++) {
        g_array_append_val(cuts, g_array_index(seen, data_arrival, i).start);
        g_array_append_val(cuts, g_array_index(seen, data_arrival, i).end);
    }
    for (int64_t offset = 0; input_has_blocks(call) && offset < call->input.count;
         offset += call->count)
        g_array_append_val(cuts, offset);
    sort_without_repeats(cuts);
    return cuts;
}

static int block_from(const grid *g, int64_t offset)
{
    unsigned index = 0;

    g_array_binary_search(g->cuts, &offset, ascending, &index);
    return (int)index;
}

/* Where the input has a block for each rank, "b2" is rank 2's and "b2.0" the first part of it. */
static json_t *describe_block(const grid *g, int index)
{
    const int64_t *cut = &g_array_index(g->cuts, int64_t, index), count = g->call->count;
    int64_t element = g->call->collective == COLLSIM_BARRIER ? 0 : g->call->element_size;
    int owner = input_has_blocks(g->call) ? (int)(cut[0] / count) : index;
    json_t *label = input_has_blocks(g->call) && cut[1] - cut[0] < count
                        ? json_sprintf("b%d.%d", owner, index - block_from(g, owner * count))
                        : json_sprintf("b%d", owner);

    return json_pack("{so sI sI}", "label", label, "offset", (json_int_t)cut[0] * element, "bytes",
                     (json_int_t)(cut[1] - cut[0]) * element);
}

/* ---- Sets of ranks --------------------------------------------------------------------------- */

static uint64_t *set_at(const grid *g, int64_t place)
{
    return g->sets + place * g->words;
}

static bool has(const uint64_t *set, int rank)
{
    return set[rank / 64] >> rank % 64 & 1;
}

static int set_size(const grid *g, const uint64_t *set)
{
    int size = 0;

    for (int i = 0; i < g->words; i++)
        size += __builtin_popcountll(set[i]);
    return size;
}

static void append_run(GString *text, int first, int last)
{
    g_string_append_printf(text, "%s%d", text->len ? "," : "", first);
    if (last > first)
        g_string_append_printf(text, "-%d", last);
}

static char *spell_set(const grid *g, const uint64_t *set)
{
    GString *text = g_string_new(NULL);

    for (int rank = 0; rank < g->call->size; rank++) {
        int first = rank;
        if (!has(set, rank))
            continue;
        while (rank + 1 < g->call->size && has(set, rank + 1))
            rank++;
        append_run(text, first, rank);
    }
    return g_string_free(text, FALSE);
}

/* A scan's rank may pass on totals that are no part of its own result. */
static bool is_of_use(const grid *g, int rank, const uint64_t *set)
{
    collsim_collective collective = g->call->collective;

    if (collective != COLLSIM_SCAN && collective != COLLSIM_EXSCAN)
        return true;
    for (int other = rank + (collective == COLLSIM_SCAN); other < g->call->size; other++)
        if (has(set, other))
            return false;
    return true;
}

/* Enters a sighting in a row, and notes the places that it changes. */
static void enter(const grid *g, int row, const data_arrival *seen, const uint64_t *set,
                  GArray *changed)
{
    bool replaces = row < g->call->size && collective_of(g->call->collective)->reduces;
    int64_t base = (int64_t)row * g->blocks, end = base + block_from(g, seen->end);

    for (int64_t place = base + block_from(g, seen->start); place < end; place++) {
        uint64_t *held = set_at(g, place);
        int before = set_size(g, held);

        if (replaces && set_size(g, set) <= before)
            continue;
        for (int i = 0; i < g->words; i++)
            held[i] = set[i] | (replaces ? 0 : held[i]);
        if (set_size(g, held) > before)
            g_array_append_val(changed, place);
    }
}

/* ---- Holdings -------------------------------------------------------------------------------- */

static bool continues(const grid *g, int64_t place, int64_t next)
{
    return next == place + 1 && next % g->blocks != 0 &&
           memcmp(set_at(g, place), set_at(g, next), g->words * sizeof *g->sets) == 0;
}

static const char *label_of(const grid *g, int block)
{
    return text_field(json_array_get(g->labels, block), "label");
}

static void put_in_words(const grid *g, int first, int last, const char *ranks, GString *words)
{
    const collective_info *info = collective_of(g->call->collective);
    bool from_root = info->rooted && !info->root_output, named = from_root || g->blocks > 1;

    g_string_append(words, words->len ? "; " : "");
    if (named)
        g_string_append_printf(words, "%s%s%s", label_of(g, first), last > first ? "-" : "",
                               last > first ? label_of(g, last) : "");
    if (!from_root)
        g_string_append_printf(words, "%s{%s}", named ? " " : "", ranks);
}

/* Empties `places` into holdings: a message's if there are `words` to fill, and else ranks'. */
static json_t *take_holdings(const grid *g, GArray *places, GString *words)
{
    json_t *holdings = json_array();

    sort_without_repeats(places);
    const int64_t *place = (int64_t *)places->data;
    for (unsigned i = 0, last; i < places->len; i = last + 1) {
        for (last = i; last + 1 < places->len && continues(g, place[last], place[last + 1]);)
            last++;

        int first_block = (int)(place[i] % g->blocks), last_block = (int)(place[last] % g->blocks);
        g_autoptr(GString) blocks = g_string_new(NULL);
        g_autofree char *ranks = spell_set(g, set_at(g, place[i]));
        append_run(blocks, first_block, last_block);
        json_array_append_new(holdings, json_pack("{so* ss ss}", "rank",
                                                  words ? NULL : json_integer(place[i] / g->blocks),
                                                  "blocks", blocks->str, "of", ranks));
        if (words) {
            put_in_words(g, first_block, last_block, ranks, words);
            memset(set_at(g, place[i]), 0, (last - i + 1) * sizeof *g->sets * g->words);
        }
    }
    g_array_set_size(places, 0);
    return holdings;
}

static void load_transfer(const grid *g, json_t *transfer, GArray *carried)
{
    g_autoptr(GString) words = g_string_new(NULL);

    json_object_set_new(transfer, "data", take_holdings(g, carried, words));
    json_object_set_new(transfer, "carries", json_string(words->str));
}

/* Takes the sightings of one round, from `*next` on, and returns its gains. */
static json_t *play_round(const grid *g, data_arrivals *all, unsigned *next, const json_t *round)
{
    g_autoptr(GArray) gained = g_array_new(FALSE, FALSE, sizeof(int64_t));
    g_autoptr(GArray) carried = g_array_new(FALSE, FALSE, sizeof(int64_t));
    g_autofree uint64_t *set = g_new(uint64_t, g->words);
    const data_arrival *list = (data_arrival *)all->list->data, *end = list + all->list->len;
    int number = (int)integer_field(round, "round");

    for (const data_arrival *s = list + *next; s < end && s->round == number; s++, ++*next) {
        memset(set, 0, g->words * sizeof *set);
        terms_ranks(all->flow.terms, s->term, set);
        if (is_of_use(g, s->rank, set))
            enter(g, s->rank, s, set, gained);
        if (s->message < 0)
            continue;
        enter(g, g->call->size, s, set, carried);
        if (s + 1 == end || s[1].round != number || s[1].message != s->message)
            load_transfer(g, json_array_get(json_object_get(round, "transfers"), s->message),
                          carried);
    }
    return take_holdings(g, gained, NULL);
}

bool block_ownership_add(json_t *story, const choice *ran, const collsim_call *calls, problem *why)
{
    g_auto(data_arrivals) all = {0};
    if (!data_arrivals_collect(&all, ran, calls, why))
        return false;

    g_autoptr(GArray) cuts = find_cuts(all.list, &calls[calls->root]);
    grid g = {&calls[calls->root], cuts, (int)cuts->len - 1, (int)ceil_div(calls->size, 64),
              .sets = NULL};
    int64_t words = (int64_t)(calls->size + 1) * g.blocks * g.words;
    if (g.blocks < 1 || all.list->len == MAX_DATA_ARRIVALS || words > MAX_WORDS)
        return true;

    g.sets = g_new0(uint64_t, words);
    json_object_set_new(story, "blocks", g.labels = json_array());
    for (int i = 0; i < g.blocks; i++)
        json_array_append_new(g.labels, describe_block(&g, i));

    unsigned next = 0;
    json_t *round;
    size_t i;
    json_object_set_new(story, "start", play_round(&g, &all, &next, NULL));
    json_array_foreach (json_object_get(story, "results"), i, round)
        json_object_set_new(round, "gains", play_round(&g, &all, &next, round));
    g_free(g.sets);
    return true;
}
