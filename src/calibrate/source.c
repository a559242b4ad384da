#include "calibrate/source.h"

#include "base/words.h"
#include "platform/units.h"

#include <math.h>
#include <string.h>

enum {
    MAX_LINES = 1 << 22
};

#define GROUPED(mark) "^[1-9]\\d{0,2}(" mark ")\\d{3}(\\1\\d{3})*"

#define MAX_SIZE 1e12
#define SHORTEST_TIME 1e-10
#define MAX_TIME 1e5

bool source_split_lines(source *s, char *text, GError **error)
{
    for (int number = 1; text; number++) {
        source_line line = {strsep(&text, "\n"), number};

        if (!line.text[strspn(line.text, " \t")])
            continue;
        if (s->lines->len == MAX_LINES)
            return fault_at(error, s->path, number,
                            "the file exceeds the limit of %s lines that are not blank; keep "
                            "fewer repeats of each measurement",
                            format_count(MAX_LINES).text);
        g_array_append_val(s->lines, line);
    }
    return true;
}

const char *source_seek(source *s, unsigned index)
{
    const source_line *line = &g_array_index(s->lines, source_line, index);

    s->line = line->number;
    return line->text;
}

void source_place(source *s, bool inside)
{
    s->placed = true;
    s->path_kind = inside ? PROBE_INSIDE : s->asked == PROBE_FAR ? PROBE_FAR : PROBE_NEAR;
}

static void leave_out(source *s, const char *what, const char *cause)
{
    s->left_out = s->left_out ? s->left_out : keep_printf("%s:%d: %s", s->path, s->line, cause);
    note_add(&s->into->notes, "%s of %s are left out: %s", what, s->path, cause);
}

void source_leave_out(source *s, const char *cause)
{
    leave_out(s, "tables", cause);
}

void source_leave_out_rows(source *s, const char *cause)
{
    leave_out(s, "rows", cause);
}

const GRegex *regex_for(const char *pattern)
{
    static GHashTable *compiled;

    if (!compiled)
        compiled = g_hash_table_new(g_str_hash, g_str_equal);

    GRegex *regex = g_hash_table_lookup(compiled, pattern);
    if (!regex) {
        regex = g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
        g_hash_table_insert(compiled, g_strdup(pattern), regex);
    }
    return regex;
}

bool matches(const char *pattern, const char *text)
{
    return g_regex_match(regex_for(pattern), text, 0, NULL);
}

char *captured(const char *pattern, const char *text)
{
    g_autoptr(GMatchInfo) match = NULL;

    return g_regex_match(regex_for(pattern), text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

const char *captured_word(const char *pattern, const char *text)
{
    g_autofree char *word = captured(pattern, text);

    return g_intern_string(word);
}

int captured_int(const char *pattern, const char *text)
{
    g_autofree char *digits = captured(pattern, text);

    return digits ? whole_number(digits) : 0;
}

GStrv captures(const char *pattern, const char *text)
{
    g_autoptr(GMatchInfo) match = NULL;

    return g_regex_match(regex_for(pattern), text, 0, &match) ? g_match_info_fetch_all(match)
                                                              : NULL;
}

bool find_match(const char *pattern, const char *text, int *start, int *end)
{
    g_autoptr(GMatchInfo) match = NULL;

    return g_regex_match(regex_for(pattern), text, 0, &match) &&
           g_match_info_fetch_pos(match, 0, start, end);
}

int whole_number(const char *text)
{
    guint64 value = g_ascii_strtoull(text, NULL, 10);

    return (int)MIN(value, MAX_MEASURED_RANKS);
}

char separator_of(const char *line)
{
    for (const char *mark = "|\t;,"; *mark; mark++)
        if (strchr(line, *mark))
            return *mark;
    return ' ';
}

GStrv split_fields(const char *line, char separator)
{
    GPtrArray *fields = g_ptr_array_new_null_terminated(8, g_free, TRUE);
    g_autoptr(GString) field = g_string_new(NULL);
    bool quoted = false;

    for (const char *c = line;; c++) {
        bool separates = separator == ' ' ? g_ascii_isspace(*c) : *c == separator;

        if (*c == '"') {
            quoted = !quoted;
        } else if (*c && (quoted || !separates)) {
            g_string_append_c(field, *c);
        } else if (field->len > 0 || separator != ' ') {
            g_ptr_array_add(fields, g_strstrip(g_strdup(field->str)));
            g_string_truncate(field, 0);
        }
        if (!*c)
            break;
    }
    while (fields->len > 0 && !*(char *)fields->pdata[fields->len - 1])
        g_ptr_array_remove_index(fields, fields->len - 1);
    return (GStrv)g_ptr_array_free(fields, FALSE);
}

/* A number without its thousands separators, if `pattern` matches it. Its first group is one. */
static char *ungrouped(const char *pattern, const char *text)
{
    g_autofree char *mark = captured(pattern, text);
    GString *plain = g_string_new(text);

    if (mark)
        g_string_replace(plain, mark, "", 0);
    return g_string_free(plain, FALSE);
}

/* Bytes are whole, so 4.096 is not a fraction. 4.000 may be 4 or 4000. */
bool source_size(const source *s, const char *text, int64_t *bytes, GError **error)
{
    g_autofree char *plain = ungrouped(GROUPED("[.,'\\p{Zs}]") "$", text);
    double value = -1;

    if (!number_parse(plain, &value))
        value = size_parse(plain, strlen(plain), bytes) ? (double)*bytes : -1;
    if (matches("^[1-9]\\d{0,2}[.,]000$", text) || value < 0 || value > MAX_SIZE ||
        value != floor(value))
        return fault_at(error, s->path, s->line,
                        "'%s' is not a size; write whole bytes without separators, as 4096 or 4KiB",
                        text);
    *bytes = (int64_t)value;
    return true;
}

/* A point or a comma separates thousands only if the other one follows. */
bool source_positive(const source *s, const char *text, double *value, GError **error)
{
    g_autofree char *plain =
        ungrouped(GROUPED("['\\p{Zs}]|\\.(?=.*,)|,(?=.*\\.)") "([.,]\\d+)?$", text);

    if (matches("^[1-9]\\d{0,2},\\d{3}$", text))
        return fault_at(error, s->path, s->line,
                        "the comma in '%s' may mark decimals or thousands; write a decimal point, "
                        "and no separators",
                        text);
    return (number_parse(g_strdelimit(plain, ",", '.'), value) && *value > 0) ||
           fault_at(error, s->path, s->line,
                    "'%s' is not a number above 0; correct it or remove the line", text);
}

bool time_parse(const char *text, double *seconds)
{
    g_autofree char *time = captured("^(.*\\d ?\\D?s)(ecs?)?$", text);

    return time && unit_parse_typed(UNIT_TIME, time, seconds);
}

bool source_count_in(const source *s, const char *pattern, const char *line, int *count,
                     GError **error)
{
    g_autofree char *text = captured(pattern, line);
    gint64 value = *count;

    if (text && !g_ascii_string_to_signed(text, 10, 1, MAX_MEASURED_RANKS, &value, NULL))
        return fault_at(error, s->path, s->line, "%s is no plausible count", text);
    *count = (int)value;
    return true;
}

static bool source_plausible(const source *s, double seconds, GError **error)
{
    return (seconds >= SHORTEST_TIME && seconds <= MAX_TIME) ||
           fault_at(error, s->path, s->line, "%g seconds is no plausible time; check the unit",
                    seconds);
}

bool source_add(const source *s, probe kind, sample taken, GError **error)
{
    if (!source_plausible(s, taken.seconds, error))
        return false;
    APPEND(s->into->probes[kind], taken);
    return true;
}

bool source_add_timing(const source *s, timing measured, GError **error)
{
    if (!source_plausible(s, measured.seconds, error))
        return false;
    measured.file = s->path;
    measured.line = s->line;
    APPEND(s->into->timings, measured);
    return true;
}

/* Where the file's two ranks were. The user is told if the command line says otherwise. */
static probe route_of_pair(const source *s)
{
    if (s->path_kind != s->asked)
        note_add(&s->into->notes,
                 s->placed_by_option ? "by --ranks-per-node, the two ranks of %s were timed %s"
                                     : "%s says that it was timed %s, and is used so",
                 s->path, s->path_kind == PROBE_INSIDE ? "inside one node" : "between two nodes");
    return s->path_kind;
}

bool source_add_traffic(const source *s, timing measured, double each, GError **error)
{
    traffic_pattern p = measured.pattern;

    if (!measured.ranks_per_node) {
        probe route = route_of_pair(s);
        sample taken = {measured.bytes, each};

        if (p.kind == PATTERN_PINGPONG)
            return source_add(s, route, taken, error);
        if (route == PROBE_FAR)
            return true;
        if (route == PROBE_NEAR && p.kind == PATTERN_STREAM && p.window == STREAM_WINDOW)
            return source_add(s, PROBE_STREAM, taken, error);
        measured.ranks_per_node = route == PROBE_INSIDE ? 2 : 1;
    }
    measured.label = pattern_name(p.kind);
    measured.seconds = each * pattern_length(p, measured.ranks);
    return source_add_timing(s, measured, error);
}
