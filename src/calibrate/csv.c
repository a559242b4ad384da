/* CSV whose rows are collectives, or experiments:
 *
 *   collective,algorithm,ranks,ranks_per_node,bytes,seconds       experiment,bytes,seconds
 *   allreduce,ring,16,1,4096,9.7e-5                               pingpong,4096,5.6e-6
 *   probe,pingpong,2,1,4096,5.6e-6
 */
#include "base/words.h"
#include "calibrate/dgemm.h"
#include "schedule/collective.h"

#include <string.h>

#define SCHEMA "collsim/1"

/* Pairs of quotation marks, and then one that starts a cell. */
#define OPEN_CELL "^[^\"]*(\"[^\"]*\"[^\"]*)*+(?<![^,;\t])\"[^\"]*$"

typedef enum {
    COLLECTIVE,
    ALGORITHM,
    RANKS,
    BYTES,
    SECONDS,
    RANKS_PER_NODE,
    MEAN_SECONDS,
    WINDOW,
    EXPERIMENT,
    STATUS,
    VERSION,
    SHAPE,
    WHAT_IF,
    COLUMNS
} column;

static const char *const column_names[COLUMNS] = {
    "collective", "algorithm",  "ranks",  "bytes",  "seconds", "ranks_per_node", "mean_seconds",
    "window",     "experiment", "status", "schema", "shape",   "what_if",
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
        if (l->index[c] < 0 && (c != SECONDS || l->index[MEAN_SECONDS] < 0))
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
                    "recv, reduce, copy or another that the manual lists",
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
    t->block_form = g_str_has_suffix(name, "block");
    t->label = g_intern_string(cells[ALGORITHM]);
    return source_add_timing(s, *t, error);
}

/* Its seconds are those of a round trip, or else of one message. */
static bool add_pattern(const source *s, const char *const *cells, timing *t, GError **error)
{
    pattern_kind kind = t->pattern.kind;
    bool pairs = kind != PATTERN_FAN_OUT && kind != PATTERN_SENDRECV;

    if (t->ranks < 2 || (t->ranks % 2 && pairs))
        return fault_at(error, s->path, s->line, "%s needs %s in the column ranks",
                        pattern_name(kind), pairs ? "an even number" : "2 or more");
    if (kind == PATTERN_PINGPONG || kind == PATTERN_SENDRECV) {
        t->pattern.window = 1;
        return source_add_traffic(s, *t, t->seconds / pattern_length(t->pattern, t->ranks), error);
    }
    t->pattern.window = STREAM_WINDOW;
    return (!cells[WINDOW] || !*cells[WINDOW] ||
            read_count(s, cells, WINDOW, &t->pattern.window, error)) &&
           source_add_traffic(s, *t, t->seconds, error);
}

/* A triad's bytes are those of one rank's three arrays. */
static bool add_triad(const source *s, const timing *t, GError **error)
{
    double bytes = (double)t->bytes * t->ranks;

    if (t->ranks != t->ranks_per_node || bytes > 1e18)
        return fault_at(error, s->path, s->line, "a triad's ranks and bytes must fit on one node");
    return source_add_triad(s, (triad){bytes / t->seconds, t->ranks, .bytes = (int64_t)bytes},
                            error);
}

static bool read_ranks(const source *s, const char *const *cells, timing *t, GError **error)
{
    if (!read_count(s, cells, RANKS, &t->ranks, error) ||
        !read_count(s, cells, RANKS_PER_NODE, &t->ranks_per_node, error))
        return false;
    if (!cells[RANKS_PER_NODE] && s->into->job.ranks_per_node)
        t->ranks_per_node = s->into->job.ranks_per_node;
    source_is_of_job(s, t->ranks, t->ranks_per_node);
    t->ranks_per_node = MIN(t->ranks_per_node, t->ranks);
    return true;
}

static bool add_probe(const source *s, const char *const *cells, timing *t, GError **error)
{
    const char *name = cells[cells[COLLECTIVE] ? ALGORITHM : EXPERIMENT];
    bool is_triad = spells(name, strlen(name), "triad");
    int ranks_per_node = 1;

    for (pattern_kind kind = PATTERN_PINGPONG; kind < PATTERNS; kind++)
        if (spells(name, strlen(name), pattern_name(kind)))
            t->pattern.kind = kind;
    if (t->mean)
        return fault_at(error, s->path, s->line, "an experiment's time goes in the column seconds");
    if (spells(name, strlen(name), "dgemm"))
        return read_count(s, cells, RANKS_PER_NODE, &ranks_per_node, error) &&
               source_add_dgemm(s, cells[SHAPE], ranks_per_node, t->seconds, error);
    if (is_triad || t->pattern.kind)
        return read_ranks(s, cells, t, error) &&
               (is_triad ? add_triad(s, t, error) : add_pattern(s, cells, t, error));
    if (cells[COLLECTIVE] && !read_count(s, cells, RANKS_PER_NODE, &ranks_per_node, error))
        return false;
    return add_experiment(s, name, ranks_per_node > 1 ? PROBE_INSIDE : s->path_kind,
                          (sample){t->bytes, t->seconds}, error);
}

static bool read_row(const source *s, const char *const *cells, GError **error)
{
    bool has_max = cells[SECONDS] && *cells[SECONDS];
    timing t = {.mean = !has_max && cells[MEAN_SECONDS]};
    const char *seconds = has_max ? cells[SECONDS] : t.mean ? cells[MEAN_SECONDS] : "";

    if (cells[VERSION] && *cells[VERSION] && g_ascii_strcasecmp(cells[VERSION], SCHEMA) != 0)
        return fault_at(error, s->path, s->line,
                        "this collsim reads the schema " SCHEMA ", not '%s'; use a newer one",
                        cells[VERSION]);
    if (cells[WHAT_IF] && *cells[WHAT_IF])
        return fault_at(error, s->path, s->line,
                        "this row is of a machine changed by '%s'; keep only the rows of one "
                        "machine, and remove the column what_if",
                        cells[WHAT_IF]);
    if (cells[STATUS] && !*seconds)
        return true; /* a cell that `compare` did not time */
    if (!source_size(s, cells[BYTES], &t.bytes, error) ||
        !source_positive(s, seconds, &t.seconds, error))
        return false;
    if (!cells[COLLECTIVE] || g_ascii_strcasecmp(cells[COLLECTIVE], "probe") == 0)
        return add_probe(s, cells, &t, error);
    return read_ranks(s, cells, &t, error) && add_timing(s, cells, &t, error);
}

static bool read_line(const source *s, const layout *l, const char *line, GError **error)
{
    g_auto(GStrv) fields = split_fields(line, l->separator);
    int count = (int)g_strv_length(fields);
    const char *cells[COLUMNS];

    if (count == 0 || *fields[0] == '#' || !matches("[[:alnum:]]", line)) /* a rule, say */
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
