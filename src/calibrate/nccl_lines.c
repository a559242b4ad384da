#include "calibrate/nccl_lines.h"

#include <string.h>

/* Colours, and Open MPI's tags, which it also puts before each piece of a line. */
#define DECORATION "\\e\\[[\\d;]*m|\\[[^][]*,\\d+]<std(out|err)>:"

/* What follows the host's name in a message of NCCL's. People cut out the process's numbers. */
#define MESSAGE_START "(?::\\w+:\\w+ \\[-?\\d+] (?:\\S+ ){0,3}?)?NCCL (?:INFO|WARN|TRACE) ?"

#define COMMENT "#(\\s|$)"
#define VALUE "(-?[\\d.]+(e[-+]\\d+)?|N/A)"

enum {
    MAX_NAME = 256, /* of a host */
    MAX_LINE = 1000 /* that nccl-tests prints */
};

typedef struct {
    nccl_line_list lines;
    GHashTable *hosts; /* interned */
    int label_words;   /* that the launcher puts before each line */
    size_t last;       /* the index of the last row or comment, */
    bool is_row;       /* which may get more values, */
    bool cut;          /* or any text if a message has cut it short */
} joiner;

static const char *after_word(const char *text)
{
    text += strspn(text, " \t");
    return text + strcspn(text, " \t");
}

static bool is_blank(const char *text)
{
    return !text[strspn(text, " \t")];
}

static const char *without_label(const joiner *j, const char *text)
{
    for (int i = 0; i < j->label_words; i++)
        text = after_word(text);
    return text;
}

/* Labels may differ from line to line, as time stamps do, but not in their number of words. */
static void learn_from_comment(joiner *j, const char *text)
{
    g_autofree char *label = captured("^([^#]*)#\\s+(nThread|Using devices|size\\s+count)", text);
    const char *host = captured_word("\\son\\s+(\\S+)\\s+device\\s", text);

    if (host)
        g_hash_table_add(j->hosts, (char *)host);
    if (!label)
        return;
    j->label_words = 0;
    for (const char *rest = label; !is_blank(rest); rest = after_word(rest))
        j->label_words++;
}

static bool continues(const joiner *j, const char *text)
{
    const char *piece = without_label(j, text);

    if ((!j->cut && !j->is_row) || matches(COMMENT, text))
        return false;
    if (matches(NCCL_ROW_START, text))
        return matches("^\\s*\\d+$", without_label(j, j->lines.at[j->last].text)); /* half a size */
    return matches("^\\s*" VALUE "(\\s+" VALUE "(\\s|$)|\\s*$)", piece) ||
           (j->cut && !matches("^\\S*: |^\\[", piece));
}

/* `cut` tells that a message followed on the same line. */
static void add_piece(joiner *j, const char *text, int number, bool cut)
{
    const char *piece = without_label(j, text);
    bool own =
        matches(COMMENT "|" NCCL_ROW_START, text) || (cut && matches("^[\\s\\d]*\\d", piece));

    if (!own && is_blank(piece))
        return;
    if (continues(j, text)) {
        nccl_line *open = &j->lines.at[j->last];

        if (strlen(open->text) < MAX_LINE)
            open->text = keep_printf("%s%s%s", open->text, j->cut ? "" : " ", piece);
        open->joined = true;
    } else {
        APPEND(j->lines, {keep_string(text), .number = number});
        if (!own)
            return;
        j->last = j->lines.count - 1;
        learn_from_comment(j, text);
    }
    j->is_row = matches(NCCL_ROW_START, j->lines.at[j->last].text);
    j->cut = cut;
}

/* The text ends in a host's name, which may be glued to what came before. Returns where it starts.
 */
static char *find_host(joiner *j, char *text)
{
    char *end = text + strlen(text), *word = end;

    while (word > text && end - word < MAX_NAME && !strchr(" \t:]", word[-1]))
        word--;
    for (char *name = word; *name; name++)
        if (g_hash_table_contains(j->hosts, name))
            return name;
    if (word <= without_label(j, text) + 1) {
        g_hash_table_add(j->hosts, (char *)g_intern_string(word));
        return word;
    }

    g_autofree char *value = captured("^" VALUE, word);
    return word + (value ? strlen(value) : 0);
}

static void add_line(joiner *j, char *text, int number)
{
    int start, end, row;

    if (!strstr(text, "NCCL ") || !find_match(MESSAGE_START, text, &start, &end)) {
        add_piece(j, text, number, false);
        return;
    }

    char *message = text + end;
    text[start] = '\0';

    char *name = find_host(j, text);
    const char *host = g_intern_string(name);
    *name = '\0';
    if (find_match("\\[\\d[-\\d :.]*] $", text, &start, &end)) /* NCCL's time stamp */
        text[start] = '\0';
    add_piece(j, text, number, true);
    if (find_match(NCCL_ROW_START, message, &row, &end)) { /* the row has cut the message short */
        add_piece(j, message + row, number, false);
        message[row] = '\0';
    }
    APPEND(j->lines, {keep_string(message), number, .host = host});
}

nccl_line_list nccl_lines(const source *s)
{
    g_autoptr(GHashTable) hosts = g_hash_table_new(g_str_hash, g_str_equal);
    joiner j = {.hosts = hosts};

    for (unsigned i = 0; i < s->lines->len; i++) {
        const source_line *line = &g_array_index(s->lines, source_line, i);
        g_autofree char *text =
            g_regex_replace_literal(regex_for(DECORATION), line->text, -1, 0, "", 0, NULL);

        if (text)
            add_line(&j, text, line->number);
    }
    return j.lines;
}
