/* Tables of sizes and times among other output. A banner says which benchmark follows, and a
 * heading what its columns hold; a table with neither is known by its rows. */
#include "base/text.h"
#include "calibrate/source.h"
#include "platform/units.h"

#include <math.h>
#include <string.h>

/* A first time without a unit is in seconds if it is below this, and else in microseconds. */
#define SECONDS_OR_MICROSECONDS 0.02

#define BANNER "(OSU .* Test|Benchmarking \\S+\\s*$)"
#define SIZE_NAME "size|length|(?<![a-z])bytes?(?![a-z/])"

typedef struct {
    enum {
        TABLE_UNKNOWN,
        TABLE_TIMES,
        TABLE_RATES,
        TABLE_SKIPPED /* of a benchmark that is no ping-pong */
    } kind;
    int size_column, value_column;
    int named;         /* columns in a heading that only blanks separate, or 0 */
    int width;         /* of its rows so far, or 0 */
    char size_unit[4]; /* as "KiB", if the heading has one */
    double unit;       /* in seconds or bytes per second; 0 while unknown */
    double legs;       /* in one time: 2 for a round trip */
} table;

static const table untitled = {TABLE_UNKNOWN, .value_column = 1, .legs = 1};

static table times_in(int column, double unit)
{
    return (table){TABLE_TIMES, .value_column = column, .unit = unit, .legs = 1};
}

/* What a pattern's first group takes of a text, or NULL. */
static char *captured(const char *pattern, const char *text)
{
    g_autoptr(GMatchInfo) match = NULL;

    return g_regex_match(regex_for(pattern), text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

/* OSU's MPI-CUDA is a ping-pong still, but its MPI_Put and MPI_Get are one-sided. */
static bool read_banner(source *s, const char *line, table *t)
{
    if (!matches("^\\W*" BANNER, line))
        return false;
    *t = untitled;
    if (matches("OSU MPI(-\\w+)? (Latency|Bandwidth) Test|Benchmarking PingPong\\s*$", line))
        return true;
    t->kind = TABLE_SKIPPED;
    s->skipped = s->skipped ? s->skipped : line + strspn(line, "# \t");
    return true;
}

/* Whether a heading names a measured quantity; if so, sets the table's kind and unit. */
static bool read_quantity(const char *heading, table *t)
{
    static const struct {
        const char *pattern;
        bool rate;
        double unit;
    } units[] = {
        /* No prefix but µ can be a stray byte, and without it the unit would be seconds. */
        {"(u|µ|μ|" STRAY_BYTE ")s(ecs?)?|microseconds?", false, 1e-6},
        {"ns(ecs?)?|nanoseconds?", false, 1e-9},
        {"ms(ecs?)?|milliseconds?", false, 1e-3},
        {"(?-i)MB(/s|ps)|(?i)Mbytes/s(ec)?", true, 1e6},
        {"(?-i)GB(/s|ps)", true, 1e9},
        {"MiB/s", true, 1 << 20},
        {"GiB/s", true, 1 << 30},
        {"(?-i)Mb(it)?(/s|ps)", true, 1e6 / 8},
        {"(?-i)Gb(it)?(/s|ps)", true, 1e9 / 8},
        {"bandwidth|bw|throughput", true, 0},
        {"s|secs?|seconds?", false, 1},
        {"time|latency|rtt|round.?trip", false, 0},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        g_autofree char *word = g_strdup_printf("(?<![a-z/])(%s)(?![a-z])", units[i].pattern);
        if (matches(word, heading)) {
            t->kind = units[i].rate ? TABLE_RATES : TABLE_TIMES;
            t->unit = units[i].unit;
            t->legs = matches("round.?trip|rtt", heading) && !matches("half|/ ?2", heading) ? 2 : 1;
            return true;
        }
    }
    return false;
}

/* Names with blanks in them are separated by a delimiter or by several blanks. If those were
 * squeezed into one, OSU's names are still known: "Avg Latency(us) P50 Tail Lat(us)". */
static GStrv split_heading(const char *line)
{
    g_autofree char *text = g_strstrip(g_strdup(line + strspn(line, "# \t")));
    const char *gap = "(?!(?<=Avg|Min|Max|Tail) (?:Lat|BW|Band)) ++(?![[(]|Tail )";

    if (separator_of(text) == ';' || separator_of(text) == ',')
        return split_fields(text, separator_of(text));
    if (separator_of(text) == '\t')
        gap = " *\t\\s*"; /* in the rows too, several tabs are one gap */
    else if (strstr(text, "  ") && !strstr(text, "#repetitions"))
        gap = " {2,}";
    return g_regex_split(regex_for(gap), text, 0);
}

/* Which column to read: a typical time, else an extreme one, else a rate. 0 is of no use. */
static int preference_for(const char *name, const table *t)
{
    if (matches("(?<![a-z])(std|st_?dev|(sd|dev|deviation)(?![a-z])|err|jitter)", name))
        return 0;
    if (t->kind == TABLE_RATES)
        return 1;
    return matches("(?<![a-z])(min|max|tail|p(?!50)\\d\\d)", name) ? 2 : 3;
}

static void read_heading(const char *line, table *t)
{
    if (strpbrk(line, ":=") || !matches(SIZE_NAME, line))
        return;

    g_auto(GStrv) names = split_heading(line);
    table found = untitled;
    int size_column = -1, best = 0;

    for (int i = 0; names[i]; i++) {
        table other = {.value_column = i};

        if (size_column < 0 && matches(SIZE_NAME, names[i])) {
            size_column = i;
        } else if (read_quantity(names[i], &other) && preference_for(names[i], &other) > best) {
            best = preference_for(names[i], &other);
            found = other;
        }
    }
    if (size_column < 0 || best == 0)
        return;

    g_autofree char *unit = captured("(?<![a-z])([kmg]i?b)(ytes?)?(?![a-z/])", names[size_column]);
    g_strlcpy(found.size_unit, unit ? unit : "", sizeof found.size_unit);
    found.size_column = size_column;
    found.named = separator_of(line) == ' ' ? (int)g_strv_length(names) : 0;
    *t = found;
}

/* NetPIPE writes no heading, but its rate and its time must agree. Version 3 has Mbit/s and
 * seconds; version 5 has three rates in Gbit/s, to three decimals, and microseconds. */
static bool is_netpipe(char **fields, table *t)
{
    int last = (int)g_strv_length(fields) - 1;
    double bytes, rate, time, unit = last == 2 ? 1 : 1e-6;

    if ((last != 2 && last != 4) || !number_parse(fields[0], &bytes) ||
        !number_parse(fields[1], &rate) || !number_parse(fields[last], &time) || time <= 0)
        return false;

    double implied = 8 * bytes / (time * unit) / (last == 2 ? 1e6 : 1e9);
    if (fabs(rate - implied) > implied / 2 + (last == 2 ? 0 : 0.0005))
        return false;
    *t = times_in(last, unit);
    return true;
}

static bool guess_unit(const source *s, table *t, double value, GError **error)
{
    if (t->kind == TABLE_RATES)
        return fault_at(error, s->path, s->line,
                        "the bandwidth has no unit; put MB/s or Gbit/s in its heading");
    t->kind = TABLE_TIMES;
    t->unit = value < SECONDS_OR_MICROSECONDS ? 1 : 1e-6;
    note_add(&s->into->notes,
             "%s: its times have no unit, and are taken as %s; a heading such as "
             "'bytes,round_trip_ms' would say otherwise",
             s->path, t->unit == 1 ? "seconds" : "microseconds");
    return true;
}

static bool check_columns(const source *s, table *t, char **fields, GError **error)
{
    int count = (int)g_strv_length(fields), needed = MAX(t->size_column, t->value_column) + 1;

    if (t->kind == TABLE_UNKNOWN && count > 2 && !is_netpipe(fields, t))
        return fault_at(error, s->path, s->line,
                        "nothing says what these %d columns are; put a heading above them, such "
                        "as 'bytes seconds'",
                        count);
    if (!t->width && needed > 2 && t->named > count)
        return fault_at(error, s->path, s->line,
                        "the heading has %d names for %d columns; put two blanks between its "
                        "names, and one inside a name",
                        t->named, count);
    if (count < needed || (t->width && count != t->width))
        return fault_at(error, s->path, s->line,
                        "the row does not have the columns of its table; correct or remove it");
    t->width = count;
    return true;
}

static bool read_row(const source *s, table *t, char **fields, GError **error)
{
    if (!check_columns(s, t, fields, error))
        return false;

    g_autofree char *size = g_strconcat(fields[t->size_column], t->size_unit, NULL);
    sample taken;
    double value;

    if (!source_size(s, size, &taken.bytes, error))
        return false;
    if (t->kind == TABLE_RATES && (taken.bytes == 0 || s->path_kind != PROBE_NEAR))
        return true;
    if (!source_positive(s, fields[t->value_column], &value, error) ||
        (t->unit == 0 && !guess_unit(s, t, value, error)))
        return false;

    bool rate = t->kind == TABLE_RATES;
    taken.seconds = rate ? (double)taken.bytes / (value * t->unit) : value * t->unit / t->legs;
    return source_add(s, rate ? PROBE_STREAM : s->path_kind, taken, error);
}

/* Batch systems and mpirun put their own lines among the rows, some of which start with a digit. */
static bool is_row(const table *t, char **fields, bool delimited)
{
    int count = (int)g_strv_length(fields);
    int width = t->width ? t->width : MAX(t->size_column, t->value_column) + 1;

    if (count == 0 || *fields[0] == '#')
        return false;
    if (!matches("^[-+]?\\d[\\d.,'\\p{Zs}]*(e[-+]?\\d+|[kmg]?i?b?)$", fields[0]))
        return count == t->width && matches("^[\\d.,]+(e.\\d+)?$", fields[count - 1]);
    if (count == 1)
        return t->kind != TABLE_UNKNOWN;
    return delimited || matches("^[-+]?[.,]?\\d", fields[1]) ||
           (count == width && t->kind != TABLE_UNKNOWN);
}

static bool read_line(source *s, table *t, const char *line, GError **error)
{
    const char *progress = "^ *\\d+: +(\\d+) bytes +\\d+ times --> +\\S+ Mbps in +(\\S+) usec *$";

    if (matches(progress, line)) { /* NetPIPE 3's, on the terminal */
        g_auto(GStrv) shown = g_regex_split(regex_for(progress), line, 0);
        *t = times_in(1, 1e-6);
        return read_row(s, t, (char *[]){shown[1], shown[2], NULL}, error);
    }
    if (read_banner(s, line, t) || t->kind == TABLE_SKIPPED)
        return true;

    char separator = separator_of(line);
    bool blanks = separator == '\t' || (separator == ',' && matches("^ *[\\d,]*\\d +\\d", line));
    if (blanks)
        separator = ' ';

    g_auto(GStrv) fields = split_fields(line, separator);
    if (is_row(t, fields, separator != ' '))
        return read_row(s, t, fields, error);
    read_heading(line, t);
    return true;
}

/* Strips a launcher's label, such as "0: " or "[1,0]<stdout>:". It is learnt from the banner. */
static const char *without_label(const char *line, char **label)
{
    char *found = strchr(line, '#') ? captured("^([^#]*[]:>]|)\\s*#\\s*" BANNER, line) : NULL;

    if (found) {
        g_free(*label);
        *label = found;
    }
    return *label && g_str_has_prefix(line, *label) ? line + strlen(*label) : line;
}

bool read_benchmark(source *s, GError **error)
{
    g_autofree char *label = NULL;
    table t = untitled;

    for (unsigned i = 0; i < s->lines->len; i++)
        if (!read_line(s, &t, without_label(source_seek(s, i), &label), error))
            return false;
    return true;
}
