/* The rounds of an explained call: a table for each if they are few, and else a line. */
#include "base/format.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "cli/views/explain.h"

enum {
    FEW_RANKS = 12,
    FEW_ROUNDS = 24,
    FEW_BLOCKS = 8,
    FEW_LINES = 32,
    LAST_LINES = 8,
    BRIEF = 44 /* characters in a cell */
};

/* What the ranks hold so far. */
struct holding {
    const char *of;
    int round; /* since which */
};

typedef struct {
    const json_t *blocks;
    int ranks, count;
    bool from_root; /* all data is the root's, so it need not be named */
    bool all;
    struct holding *held; /* [rank][block] */
} board;

static struct holding *held_by(const board *b, int64_t rank)
{
    return b->held + rank * b->count;
}

static void gain(const board *b, const json_t *gains, int round)
{
    const json_t *g;
    size_t i;

    json_array_foreach (gains, i, g) {
        char *end;
        long first = strtol(text_field(g, "blocks"), &end, 10);
        long last = *end ? strtol(end + 1, NULL, 10) : first;

        for (long block = first; block <= last; block++)
            held_by(b, integer_field(g, "rank"))[block] =
                (struct holding){text_field(g, "of"), round};
    }
}

static const char *label_of(const board *b, int block)
{
    return text_field(json_array_get(b->blocks, block), "label");
}

/* Takes over the text, and cuts it short at the end of an item. */
static void brief_cell(const board *b, table *t, GString *text)
{
    if (!b->all && text_width(text->str) > BRIEF) {
        size_t length = BRIEF;
        while (length > 1 && !strchr(",; ", text->str[length]))
            length--;
        g_string_append(g_string_truncate(text, length), " …");
    }
    table_cell(t, "%s", text->str);
    g_string_free(text, TRUE);
}

/* "b0-b2 {0-3}; b5 {1}": what a rank holds, and has gained since some round. */
static GString *list_holdings(const board *b, int rank, int since)
{
    const struct holding *h = held_by(b, rank);
    GString *text = g_string_new(NULL);

    for (int first = 0, last; first < b->count; first = last + 1) {
        for (last = first; last + 1 < b->count && g_strcmp0(h[last + 1].of, h[first].of) == 0 &&
                           (h[last + 1].round < since) == (h[first].round < since);)
            last++;
        if (!h[first].of || h[first].round < since)
            continue;

        bool named = b->from_root || b->count > 1;
        g_string_append_printf(text, "%s%s", text->len ? "; " : "",
                               named ? label_of(b, first) : "");
        if (last > first)
            g_string_append_printf(text, "-%s", label_of(b, last));
        if (!b->from_root)
            g_string_append_printf(text, "%s{%s}", named ? " " : "", h[first].of);
    }
    return text;
}

/* "b2 {0-1} → 3; b4 {0} → 1,2": a rank's sends in a round. */
static GString *list_sends(const json_t *round, int rank)
{
    GString *text = g_string_new(NULL);
    const json_t *t, *before = NULL;
    size_t i;

    json_array_foreach (json_object_get(round, "transfers"), i, t) {
        const char *carries = text_field(t, "carries");
        if (integer_field(t, "from") != rank)
            continue;
        if (carries && before && same_field(t, before, "carries"))
            g_string_append_c(text, ',');
        else
            g_string_append_printf(text, "%s%s → ", before ? "; " : "",
                                   carries ? carries
                                           : format_bytes(integer_field(t, "bytes")).text);
        g_string_append_printf(text, "%d", (int)integer_field(t, "to"));
        before = t;
    }
    return text;
}

static GString *list_sizes(const json_t *round)
{
    GString *text = g_string_new(format_bytes(integer_field(round, "least_bytes")).text);

    if (integer_field(round, "least_bytes") < integer_field(round, "most_bytes"))
        g_string_append_printf(text, " to %s",
                               format_bytes(integer_field(round, "most_bytes")).text);
    return text;
}

/* ---- A table for each round ------------------------------------------------------------------ */

static bool has_columns(const board *b)
{
    return b->count > 1 && b->count <= FEW_BLOCKS && !b->from_root;
}

static void holding_cells(const board *b, table *t, int rank, int round)
{
    const struct holding *h = held_by(b, rank);
    bool gained = false;

    for (int block = 0; block < b->count; block++) {
        bool fresh = round && h[block].round == round;
        gained = gained || fresh;
        if (!has_columns(b))
            continue;
        table_cell(t, "%s%s", h[block].of ? h[block].of : "·", fresh ? "*" : " ");
        if (fresh)
            table_highlight(t);
    }
    if (has_columns(b) || !b->count)
        return;
    brief_cell(b, t, g_string_append(list_holdings(b, rank, 0), gained ? " *" : ""));
    if (gained)
        table_highlight(t);
}

/* NULL is the start. */
static void print_round(const board *b, const json_t *round)
{
    g_autoptr(GString) sizes = list_sizes(round);
    g_autoptr(GString) headings = g_string_new(round ? ">rank|sends" : ">rank");
    int number = (int)integer_field(round, "round");
    int64_t messages = integer_field(round, "messages");

    if (b->count && !has_columns(b))
        g_string_append(headings, round ? "|then holds" : "|holds");
    for (int block = 0; has_columns(b) && block < b->count; block++)
        g_string_append_printf(headings, "|>%s ", label_of(b, block));
    if (round)
        heading("Round %d: %s message%s of %s", number, format_count(messages).text,
                messages == 1 ? "" : "s", sizes->str);
    else
        heading("At the start");

    table *t = table_new(headings->str);
    for (int rank = 0; rank < b->ranks; rank++) {
        table_cell(t, "%d", rank);
        if (round)
            brief_cell(b, t, list_sends(round, rank));
        holding_cells(b, t, rank, number);
    }
    table_print(t);
}

static void print_each(const board *b, const json_t *rounds)
{
    const json_t *round;
    size_t i;

    if (b->count) {
        say("  The tables give what each rank holds after a round; * marks what is new.");
        print_round(b, NULL);
    }
    json_array_foreach (rounds, i, round) {
        gain(b, json_object_get(round, "gains"), (int)i + 1);
        print_round(b, round);
    }
}

/* ---- A line for each round ------------------------------------------------------------------- */

static void partner_cell(const board *b, table *t, const json_t *round)
{
    int shift = (int)integer_field(round, "shift");

    if (json_object_get(round, "xor") &&
        (!json_object_get(round, "shift") || 2 * shift == b->ranks))
        table_cell(t, "r xor %d", (int)integer_field(round, "xor"));
    else if (json_object_get(round, "shift"))
        table_cell(t, "r %c %d", 2 * shift > b->ranks ? '-' : '+', MIN(shift, b->ranks - shift));
    else
        table_cell(t, "various");
}

static void print_lines(const board *b, const json_t *rounds, int followed)
{
    g_autofree char *own = g_strdup_printf("|rank %d gains", followed);
    g_autofree char *headings =
        g_strconcat(">round|>messages|>each|rank r sends to", b->count ? own : "", NULL);
    table *t = table_new(headings);
    size_t length = json_array_size(rounds), i;
    size_t gap = b->all || length <= FEW_LINES ? length : FEW_LINES - LAST_LINES;
    const json_t *round;

    heading("Rounds");
    json_array_foreach (rounds, i, round) {
        gain(b, json_object_get(round, "gains"), (int)i + 1);
        for (int column = 0; i == gap && column < 4 + !!b->count; column++)
            table_cell(t, "%s", column ? "" : "…");
        if (i >= gap && i + LAST_LINES < length)
            continue;
        table_cell(t, "%zu", i + 1);
        table_cell(t, "%s", format_count(integer_field(round, "messages")).text);
        brief_cell(b, t, list_sizes(round));
        partner_cell(b, t, round);
        if (b->count)
            brief_cell(b, t, list_holdings(b, followed, (int)i + 1));
    }
    table_print(t);
    if (b->count)
        say("  --all shows every rank in every round; --report FILE.html steps through them.");
}

void view_rounds(const json_t *result, bool all)
{
    const json_t *settings = json_object_get(result, "settings");
    const json_t *rounds = json_object_get(result, "results");
    board b = {
        .blocks = json_object_get(result, "blocks"),
        .ranks = (int)integer_field(settings, "ranks"),
        .count = (int)json_array_size(json_object_get(result, "blocks")),
        .from_root = field_is(settings, "collective", "bcast") ||
                     g_str_has_prefix(text_field(settings, "collective"), "scatter"),
        .all = all,
    };
    bool listed =
        !json_array_size(rounds) || json_object_get(json_array_get(rounds, 0), "transfers");
    int root = (int)integer_field(settings, "root");

    b.held = g_new0(struct holding, (size_t)b.ranks * b.count + 1);
    if (b.count)
        say("  %s", text_field(result, "legend"));
    gain(&b, json_object_get(result, "start"), 0);
    if (listed && (all || (b.ranks <= FEW_RANKS && json_array_size(rounds) <= FEW_ROUNDS)))
        print_each(&b, rounds);
    else if (b.from_root || !json_object_get(settings, "root"))
        print_lines(&b, rounds, (root + b.ranks - 1) % b.ranks);
    else
        print_lines(&b, rounds, root);
    g_free(b.held);
}
