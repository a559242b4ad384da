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
    int64_t_list cuts;        /* ascending: where the blocks begin, and the last ends */
    int blocks, words;
    uint64_t *sets;
    data_block_list labels;
    int64_t_list gained, carried; /* the places in `sets` that a round, and a message, changed */
} ownership;

/* ---- Blocks ---------------------------------------------------------------------------------- */

static bool input_has_blocks(const collsim_call *call)
{
    return has_blocks(collective_of(call->collective)->input);
}

static int64_t_list find_cuts(data_arrival_list arrivals, const collsim_call *call)
{
    int64_t_list cuts = {0};

    FOR_EACH (a, arrivals) {
        APPEND(cuts, a->start);
        APPEND(cuts, a->end);
    }
    for (int64_t offset = 0; input_has_blocks(call) && offset < call->input.count;
         offset += call->count)
        APPEND(cuts, offset);
    sort_unique(&cuts);
    return cuts;
}

/* The block that starts at a cut. */
static int block_from(const ownership *g, int64_t offset)
{
    const int64_t *cut = bsearch(&offset, g->cuts.at, g->cuts.count, sizeof offset, compare_int64);

    return (int)(cut - g->cuts.at);
}

/* Where the input has a block for each rank, "b2" is rank 2's and "b2.0" the first part of it. */
static data_block describe_block(const ownership *g, int index)
{
    const int64_t *cut = &g->cuts.at[index], count = g->call->count;
    int64_t element = g->call->collective == COLLSIM_BARRIER ? 0 : g->call->element_size;
    int owner = input_has_blocks(g->call) ? (int)(cut[0] / count) : index;
    string label = input_has_blocks(g->call) && cut[1] - cut[0] < count
                       ? keep_printf("b%d.%d", owner, index - block_from(g, owner * count))
                       : keep_printf("b%d", owner);

    return (data_block){label, cut[0] * element, (cut[1] - cut[0]) * element};
}

/* ---- Sets of ranks --------------------------------------------------------------------------- */

static uint64_t *set_at(const ownership *g, int64_t place)
{
    return g->sets + place * g->words;
}

static bool has(const uint64_t *set, int rank)
{
    return set[rank / 64] >> rank % 64 & 1;
}

static int set_size(const ownership *g, const uint64_t *set)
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

static string set_to_text(const ownership *g, const uint64_t *set)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (int rank = 0; rank < g->call->size; rank++) {
        int first = rank;
        if (!has(set, rank))
            continue;
        while (rank + 1 < g->call->size && has(set, rank + 1))
            rank++;
        append_run(text, first, rank);
    }
    return keep_string(text->str);
}

/* A scan's rank may pass on totals that are no part of its own result. */
static bool is_part_of_result(const ownership *g, int rank, const uint64_t *set)
{
    collsim_collective collective = g->call->collective;

    if (collective != COLLSIM_SCAN && collective != COLLSIM_EXSCAN)
        return true;
    for (int other = rank + (collective == COLLSIM_SCAN); other < g->call->size; other++)
        if (has(set, other))
            return false;
    return true;
}

/* Enters an arrival in a row, and lists the places that it changes. */
static void enter(const ownership *g, int row, const data_arrival *arrival, const uint64_t *set,
                  int64_t_list *changed)
{
    bool replaces = row < g->call->size && collective_of(g->call->collective)->reduces;
    int64_t base = (int64_t)row * g->blocks, end = base + block_from(g, arrival->end);

    for (int64_t place = base + block_from(g, arrival->start); place < end; place++) {
        uint64_t *held = set_at(g, place);
        int before = set_size(g, held);

        if (replaces && set_size(g, set) <= before)
            continue;
        for (int i = 0; i < g->words; i++)
            held[i] = set[i] | (replaces ? 0 : held[i]);
        if (set_size(g, held) > before)
            APPEND(*changed, place);
    }
}

/* ---- Runs of blocks -------------------------------------------------------------------------- */

static bool continues(const ownership *g, int64_t place, int64_t next)
{
    return next == place + 1 && next % g->blocks != 0 &&
           memcmp(set_at(g, place), set_at(g, next), g->words * sizeof *g->sets) == 0;
}

bool data_is_from_root(collsim_collective collective)
{
    return collective_of(collective)->rooted && !collective_of(collective)->root_output;
}

void block_run_to_text(GString *text, collsim_collective collective, data_block_list blocks,
                       int first, int last, const char *ranks)
{
    bool from_root = data_is_from_root(collective), named = from_root || blocks.count > 1;

    g_string_append_printf(text, "%s%s", text->len ? "; " : "",
                           named ? blocks.at[first].label : "");
    if (last > first)
        g_string_append_printf(text, "-%s", blocks.at[last].label);
    if (!from_root)
        g_string_append_printf(text, "%s{%s}", named ? " " : "", ranks);
}

/* Empties `places` into runs: a message's if there are `words` to fill, and else the ranks'. */
static block_run_list *take_runs(const ownership *g, int64_t_list *places, GString *words)
{
    block_run_list *runs = KEEP(block_run_list, {0});
    const int64_t *place = places->at;

    sort_unique(places);
    for (size_t i = 0, last; i < places->count; i = last + 1) {
        for (last = i; last + 1 < places->count && continues(g, place[last], place[last + 1]);)
            last++;

        int first_block = (int)(place[i] % g->blocks), last_block = (int)(place[last] % g->blocks);
        g_autoptr(GString) blocks = g_string_new(NULL);
        string ranks = set_to_text(g, set_at(g, place[i]));
        append_run(blocks, first_block, last_block);
        APPEND(*runs, {words ? NULL : KEEP(int, (int)(place[i] / g->blocks)),
                       keep_string(blocks->str), ranks});
        if (words) {
            block_run_to_text(words, g->call->collective, g->labels, first_block, last_block,
                              ranks);
            memset(set_at(g, place[i]), 0, (last - i + 1) * sizeof *g->sets * g->words);
        }
    }
    places->count = 0;
    return runs;
}

static void describe_payload(ownership *g, round_transfer *transfer)
{
    g_autoptr(GString) words = g_string_new(NULL);

    transfer->data = take_runs(g, &g->carried, words);
    transfer->carries = keep_string(words->str);
}

/* Takes the arrivals of one round, from `*next` on, and returns its gains. NULL is the start. */
static block_run_list *play_round(ownership *g, data_arrivals *all, unsigned *next,
                                  const round_row *row)
{
    g_autofree uint64_t *set = g_new(uint64_t, g->words);
    const data_arrival *list = all->list.at, *end = list + all->list.count;
    int number = row ? row->round : 0;

    for (const data_arrival *s = list + *next; s < end && s->round == number; s++, ++*next) {
        memset(set, 0, g->words * sizeof *set);
        terms_ranks(all->flow.terms, s->term, set);
        if (is_part_of_result(g, s->rank, set))
            enter(g, s->rank, s, set, &g->gained);
        if (!row || s->message < 0)
            continue;
        enter(g, g->call->size, s, set, &g->carried);
        if (s + 1 == end || s[1].round != number || s[1].message != s->message)
            describe_payload(g, &row->transfers->at[s->message]);
    }
    return take_runs(g, &g->gained, NULL);
}

bool block_ownership_add(call_rounds *all, const choice *ran, const collsim_call *calls,
                         problem *why)
{
    g_auto(data_arrivals) arrivals = {0};
    if (!data_arrivals_collect(&arrivals, ran, calls, why))
        return false;

    int64_t_list cuts = find_cuts(arrivals.list, &calls[calls->root]);
    ownership g = {&calls[calls->root], cuts, (int)cuts.count - 1,
                   .words = (int)ceil_div(calls->size, 64)};
    int64_t words = (int64_t)(calls->size + 1) * g.blocks * g.words;
    if (g.blocks < 1 || arrivals.list.count == MAX_DATA_ARRIVALS || words > MAX_WORDS)
        return true;

    g.sets = g_new0(uint64_t, words);
    unsigned next = 0;
    for (int i = 0; i < g.blocks; i++)
        APPEND(g.labels, describe_block(&g, i));
    all->data = KEEP(initial_blocks, {g.labels, *play_round(&g, &arrivals, &next, NULL)});
    FOR_EACH (row, all->rounds)
        row->gains = play_round(&g, &arrivals, &next, row);
    g_free(g.sets);
    return true;
}
