/* CSV whose rows are collectives, or experiments on one or two ranks:
 *
 *   collective,algorithm,ranks,ranks_per_node,bytes,seconds       experiment,bytes,seconds
 *   allreduce,ring,16,1,4096,9.7e-5                               pingpong,4096,5.6e-6
 *   probe,pingpong,2,1,4096,5.6e-6
 */
#include "base/words.h"
#include "calibrate/source.h"
#include "schedule/collective.h"

#include <string.h>

#define SCHEMA "collsim/1"

/* Pairs of quotation marks, and then one that starts a cell. */
#define OPEN_CELL "^[^\"]*(\"[^\"]*\"[^\"]*)*+(?<![^,;\t])\"[^\"]*$"

enum {
    MAX_MEASURED_RANKS = 1 << 24
};

typedef enum {
    COLLECTIVE,
    ALGORITHM,
    RANKS,
    BYTES,
    SECONDS,
    RANKS_PER_NODE,
    EXPERIMENT,
    STATUS,
    VERSION,
    COLUMNS
} column;

static const char *const column_names[COLUMNS] = {
    "collective",     "algorithm",  "ranks",  "bytes",  "seconds",
    "ranks_per_node", "experiment", "status", "schema",
};

typedef struct {
    char separator;
    int width;
    int index[COLUMNS]; /* or -1 */
    bool repeats;       /* it names a column twice */
} layout;

static layout layout_of(const char *header)
{
    layout l = {.separator = separator_of(header)};

    memset(l.index, -1, sizeof l.index);
    if (!strcasestr(header, column_names[COLLECTIVE]) &&
        !strcasestr(header, column_names[EXPERIMENT]))
        return l;

    g_auto(GStrv) names = split_fields(header + strspn(header, "# "), l.separator);
    for (; names[l.width]; l.width++) {
        const char *name = g_strdelimit(names[l.width], " ", '_');
        for (int c = 0; c < COLUMNS; c++) {
            if (spells(name, strlen(name), column_names[c])) {
                l.repeats |= l.index[c] >= 0;
                l.index[c] = l.width;
            }
        }
    }
    return l;
}

static bool is_header(const layout *l)
{
    int known = 0;

    for (int c = 0; c < COLUMNS; c++)
        known += l->index[c] >= 0;
    return (l->index[COLLECTIVE] >= 0 || l->index[EXPERIMENT] >= 0) && known >= 2 &&
           (l->separator != ' ' || known == l->width);
}

int find_csv_header(const source *s)
{
    for (unsigned i = 0; i < s->lines->len; i++) {
        const char *line = g_array_index(s->lines, source_line, i).text;
        layout l = layout_of(line);

        if (g_ascii_isdigit(*line))
            break;
        if (is_header(&l))
            return (int)i;
    }
    return -1;
}

static bool check_layout(const source *s, const layout *l, GError **error)
{
    if (l->repeats)
        return fault_at(error, s->path, s->line, "a column is named twice; remove one");
    for (int c = l->index[COLLECTIVE] >= 0 ? ALGORITHM : BYTES; c <= SECONDS; c++)
        if (l->index[c] < 0)
            return fault_at(error, s->path, s->line,
                            "there is no column '%s'; the header is collective,algorithm,ranks,"
                            "ranks_per_node,bytes,seconds or else experiment,bytes,seconds",
                            column_names[c]);
    return true;
}

static bool add_experiment(const source *s, const char *name, probe path_kind, sample taken,
                           GError **error)
{
    for (probe kind = 0; kind < PROBES; kind++) {
        if (!spells(name, strlen(name), probe_name(kind)))
            continue;
        if (kind <= PROBE_INSIDE)
            taken.seconds /= 2;
        else if (kind < PROBE_REDUCE && path_kind != PROBE_NEAR)
            return true; /* SMPI has one set of overheads: those between near nodes */
        return source_add(s, kind == PROBE_NEAR ? path_kind : kind, taken, error);
    }
    return fault_at(error, s->path, s->line,
                    "there is no experiment '%s'; write pingpong (a round trip), send, isend, "
                    "recv, reduce or copy",
                    name);
}

static bool read_count(const source *s, const char *const *cells, column c, int *count,
                       GError **error)
{
    int64_t value = 1;

    if (cells[c] && (!size_parse(cells[c], strlen(cells[c]), &value) || value < 1 ||
                     value > MAX_MEASURED_RANKS))
        return fault_at(error, s->path, s->line, "%s cannot be '%s'; write a whole number from 1",
                        column_names[c], cells[c]);
    *count = (int)value;
    return true;
}

static bool add_timing(const source *s, const char *const *cells, timing *t, GError **error)
{
    g_autofree char *name = g_ascii_strdown(cells[COLLECTIVE], -1);
    problem why;

    if (!collective_parse(name, strlen(name), &t->collective, &why) ||
        !choice_parse(t->collective, cells[ALGORITHM], &t->choice, &why))
        return fault_at(error, s->path, s->line, "%s", why.text);
    if (!source_plausible(s, t->seconds, error))
        return false;
    t->block_form = g_str_has_suffix(name, "block");
    t->label = g_intern_string(cells[ALGORITHM]);
    t->ranks_per_node = MIN(t->ranks_per_node, t->ranks);
    APPEND(s->into->timings, *t);
    return true;
}

static bool read_row(const source *s, const char *const *cells, GError **error)
{
    timing t = {.file = s->path, .line = s->line};

    if (cells[VERSION] && *cells[VERSION] && g_ascii_strcasecmp(cells[VERSION], SCHEMA) != 0)
        return fault_at(error, s->path, s->line,
                        "this collsim reads the schema " SCHEMA ", not '%s'; use a newer one",
                        cells[VERSION]);
    if (cells[STATUS] && !*cells[SECONDS])
        return true; /* a cell that `compare` did not time */
    if (!source_size(s, cells[BYTES], &t.bytes, error) ||
        !source_positive(s, cells[SECONDS], &t.seconds, error))
        return false;

    sample taken = {t.bytes, t.seconds};
    if (!cells[COLLECTIVE])
        return add_experiment(s, cells[EXPERIMENT], s->path_kind, taken, error);
    if (!read_count(s, cells, RANKS, &t.ranks, error) ||
        !read_count(s, cells, RANKS_PER_NODE, &t.ranks_per_node, error))
        return false;
    if (g_ascii_strcasecmp(cells[COLLECTIVE], "probe") != 0)
        return add_timing(s, cells, &t, error);
    return add_experiment(s, cells[ALGORITHM], t.ranks_per_node > 1 ? PROBE_INSIDE : s->path_kind,
                          taken, error);
}

static bool read_line(const source *s, const layout *l, const char *line, GError **error)
{
    g_auto(GStrv) fields = split_fields(line, l->separator);
    int count = (int)g_strv_length(fields);
    const char *cells[COLUMNS];

    if (count == 0 || *fields[0] == '#')
        return true;
    if (strchr(line, '"') && matches(OPEN_CELL, line))
        return fault_at(error, s->path, s->line,
                        "a quoted cell goes on in the next line; remove its line break");
    if (count > l->width)
        return fault_at(error, s->path, s->line,
                        "there are %d fields under %d headings; write numbers without commas",
                        count, l->width);
    for (int c = 0; c < COLUMNS; c++)
        cells[c] = l->index[c] < 0 ? NULL : l->index[c] < count ? fields[l->index[c]] : "";
    return read_row(s, cells, error);
}

bool read_csv(source *s, int header, GError **error)
{
    layout l = {0};

    for (unsigned i = header; i < s->lines->len; i++) {
        const char *line = source_seek(s, i);
        layout next = layout_of(line); /* files may have been joined */

        if (is_header(&next))
            l = next;
        s->placed |= l.index[RANKS_PER_NODE] >= 0;
        if (!(is_header(&next) ? check_layout(s, &l, error) : read_line(s, &l, line, error)))
            return false;
    }
    return true;
}
