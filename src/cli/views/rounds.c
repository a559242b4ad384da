/* The rounds of an explained call: a table for each if they are few, and else a line. */
#include "base/format.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "cli/views/explain.h"
#include "study/explain/block_ownership.h"

enum {
    FEW_RANKS = 12,
    FEW_ROUNDS = 24,
    FEW_BLOCKS = 8,
    FEW_LINES = 32,
    LAST_LINES = 8,
    BRIEF = 44 /* characters in a cell */
};

/* What a rank holds of a block so far. */
struct held_block {
    const char *of;
    int round; /* since which */
};

typedef struct {
    collsim_collective collective;
    data_block_list blocks;
    int ranks, count; /* the count of blocks is 0 if they were not followed */
    bool all;
    struct held_block *held; /* [rank][block] */
} rounds_view;

static struct held_block *held_by(const rounds_view *v, int64_t rank)
{
    return v->held + rank * v->count;
}

static void gain(const rounds_view *v, block_run_list gains, int round)
{
    FOR_EACH (run, gains) {
        char *end;
        long first = strtol(run->blocks, &end, 10), last = *end ? strtol(end + 1, NULL, 10) : first;

        for (long block = first; block <= last; block++)
            held_by(v, *run->rank)[block] = (struct held_block){run->of, round};
    }
}

/* Takes over the text, and cuts it short at the end of an item. */
static void brief_cell(const rounds_view *v, table *t, GString *text)
{
    if (!v->all && text_width(text->str) > BRIEF) {
        size_t length = BRIEF;
        while (length > 1 && !strchr(",; ", text->str[length]))
            length--;
        g_string_append(g_string_truncate(text, length), " …");
    }
    table_cell(t, "%s", text->str);
    g_string_free(text, TRUE);
}

/* "b0-b2 {0-3}; b5 {1}": what a rank holds, and has gained since some round. */
static GString *list_blocks(const rounds_view *v, int rank, int since)
{
    const struct held_block *h = held_by(v, rank);
    GString *text = g_string_new(NULL);

    for (int first = 0, last; first < v->count; first = last + 1) {
        for (last = first; last + 1 < v->count && g_strcmp0(h[last + 1].of, h[first].of) == 0 &&
                           (h[last + 1].round < since) == (h[first].round < since);)
            last++;
        if (h[first].of && h[first].round >= since)
            block_run_to_text(text, v->collective, v->blocks, first, last, h[first].of);
    }
    return text;
}

/* "b2 {0-1} → 3; b4 {0} → 1,2": a rank's sends in a round. */
static GString *list_sends(const round_row *round, int rank)
{
    GString *text = g_string_new(NULL);
    const round_transfer *before = NULL;

    FOR_EACH (t, *round->transfers) {
        if (t->from != rank)
            continue;
        if (t->carries && before && g_strcmp0(t->carries, before->carries) == 0)
            g_string_append_printf(text, ",%d", t->to);
        else
            g_string_append_printf(text, "%s%s → %d", before ? "; " : "",
                                   t->carries ? t->carries : format_bytes(t->bytes).text, t->to);
        before = t;
    }
    return text;
}

static string size_range(const round_row *round)
{
    quantity smallest = format_bytes(round->least_bytes);

    return round->least_bytes < round->most_bytes
               ? keep_printf("%s to %s", smallest.text, format_bytes(round->most_bytes).text)
               : keep_string(smallest.text);
}

/* ---- A table for each round ------------------------------------------------------------------ */

static bool has_columns(const rounds_view *v)
{
    return v->count > 1 && v->count <= FEW_BLOCKS && !data_is_from_root(v->collective);
}

static void block_cells(const rounds_view *v, table *t, int rank, int round)
{
    const struct held_block *h = held_by(v, rank);
    bool gained = false;

    for (int block = 0; block < v->count; block++) {
        bool fresh = round && h[block].round == round;
        gained = gained || fresh;
        if (!has_columns(v))
            continue;
        table_cell(t, "%s%s", h[block].of ? h[block].of : "·", fresh ? "*" : " ");
        if (fresh)
            table_highlight(t);
    }
    if (has_columns(v) || !v->count)
        return;
    brief_cell(v, t, g_string_append(list_blocks(v, rank, 0), gained ? " *" : ""));
    if (gained)
        table_highlight(t);
}

/* NULL is the start. */
static void print_round(const rounds_view *v, const round_row *round)
{
    g_autoptr(GString) headings = g_string_new(round ? ">rank|sends" : ">rank");

    if (v->count && !has_columns(v))
        g_string_append(headings, round ? "|then holds" : "|holds");
    for (int block = 0; has_columns(v) && block < v->count; block++)
        g_string_append_printf(headings, "|>%s ", v->blocks.at[block].label);
    if (round)
        heading("Round %d: %s of %s", round->round, format_plural(round->messages, "message").text,
                size_range(round));
    else
        heading("At the start");

    table *t = table_new(headings->str);
    for (int rank = 0; rank < v->ranks; rank++) {
        table_cell(t, "%d", rank);
        if (round)
            brief_cell(v, t, list_sends(round, rank));
        block_cells(v, t, rank, round ? round->round : 0);
    }
    table_print(t);
}

static void print_each(const rounds_view *v, round_row_list rounds)
{
    if (v->count) {
        say("  The tables give what each rank holds after a round; * marks what is new.");
        print_round(v, NULL);
    }
    FOR_EACH (round, rounds) {
        if (v->count)
            gain(v, *round->gains, round->round);
        print_round(v, round);
    }
}

/* ---- A line for each round ------------------------------------------------------------------- */

static string partner_of(const round_row *round, int ranks)
{
    const int *shift = round->shift;

    if (round->xor_ && (!shift || 2 * *shift == ranks))
        return keep_printf("r xor %d", *round->xor_);
    return shift
               ? keep_printf("r %c %d", 2 * *shift > ranks ? '-' : '+', MIN(*shift, ranks - *shift))
               : "various";
}

static void print_lines(const rounds_view *v, round_row_list rounds, int followed)
{
    table *t = table_new(keep_printf(">round|>messages|>each|rank r sends to%s",
                                     v->count ? keep_printf("|rank %d gains", followed) : ""));
    size_t gap = v->all || rounds.count <= FEW_LINES ? rounds.count : FEW_LINES - LAST_LINES;

    heading("Rounds");
    FOR_EACH (round, rounds) {
        size_t i = round - rounds.at;

        if (v->count)
            gain(v, *round->gains, round->round);
        for (int column = 0; i == gap && column < 4 + !!v->count; column++)
            table_cells(t, column ? "" : "…");
        if (i >= gap && i + LAST_LINES < rounds.count)
            continue;
        table_cell(t, "%d", round->round);
        table_cells(t, format_count(round->messages).text, size_range(round),
                    partner_of(round, v->ranks));
        if (v->count)
            brief_cell(v, t, list_blocks(v, followed, round->round));
    }
    table_print(t);
    if (v->count)
        say("  --all shows every rank in every round; --report FILE.html steps through them.");
}

void view_rounds(const explain_result *result, bool all)
{
    const explain_settings *s = &result->settings;
    round_row_list rounds = result->results;
    initial_blocks data = result->data ? *result->data : (initial_blocks){0};
    g_autofree struct held_block *held =
        g_new0(struct held_block, s->ranks * data.blocks.count + 1);
    rounds_view v = {s->collective, data.blocks, s->ranks, (int)data.blocks.count, all, held};
    bool listed = !rounds.count || rounds.at->transfers;
    int root = s->root ? *s->root : 0;

    if (v.count)
        say("  %s", result->legend);
    gain(&v, data.start, 0);
    if (listed && (all || (v.ranks <= FEW_RANKS && rounds.count <= FEW_ROUNDS)))
        print_each(&v, rounds);
    else if (data_is_from_root(s->collective) || !s->root)
        print_lines(&v, rounds, (root + v.ranks - 1) % v.ranks);
    else
        print_lines(&v, rounds, root);
}
