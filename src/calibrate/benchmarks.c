/* Tables of sizes and times among other output. A banner says which benchmark follows, and a
 * heading what its columns hold; of tables with neither, only NetPIPE's is known by its rows. */
#include "base/text.h"
#include "calibrate/source.h"
#include "platform/units.h"

#include <math.h>
#include <string.h>

#define BANNER                                                                                     \
    "(OSU .* Test|Benchmarking \\S+\\s*$|(Send|RDMA_\\w+|Atomic) .*(Latency|BW) Test|nThread \\d)"
#define SIZE_NAME "size|length|(?<![a-z])(msg)?len(?![a-z])|bytes?(?![a-z/]|.per)"
#define RANKS_NAME                                                                                 \
    "(?<![a-z])(n|num)?(ranks|procs?|processes|tasks|nodes|pes|gpus)(?![a-z])(?!.per)|^(np|p)$|"   \
    "(comm|world).?size"
#define COLLECTIVE_NAME "bcast|broadcast|reduce|gather|scatter|all.?to.?all|barrier"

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
    int ranks_column;  /* or -1 */
    bool counts_nodes; /* that column does */
    string unclear;    /* why its rows cannot be read, or NULL */
} table;

static const table untitled = {TABLE_UNKNOWN, .value_column = 1, .legs = 1, .ranks_column = -1,
                               .unclear = "no heading says what these columns are"};

static table times_in(int column, double unit)
{
    return (table){TABLE_TIMES, .value_column = column, .unit = unit, .legs = 1,
                   .ranks_column = -1};
}

/* What a pattern's first group takes of a text, or NULL. */
static char *captured(const char *pattern, const char *text)
{
    g_autoptr(GMatchInfo) match = NULL;

    return g_regex_match(regex_for(pattern), text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

/* OSU's MPI-CUDA is a ping-pong still, but its MPI_Put and MPI_Get are one-sided. So are perftest's
 * reads and atomics, whose latency is that of a request and its answer. */
static bool read_banner(source *s, const char *line, table *t)
{
    bool nccl = matches("^\\W*nThread \\d|algbw\\W+busbw", line);

    if (!nccl && !matches("^\\W*" BANNER, line))
        return false;
    *t = matches("OSU MPI(-\\w+)? Latency Test", line) ? times_in(1, 1e-6) : untitled;
    if (matches("OSU MPI(-\\w+)? (Latency|Bandwidth) Test|Benchmarking PingPong\\s*$|"
                "(Send|RDMA_Write\\w*) (Latency|BW) Test|RDMA_Read BW Test",
                line))
        return true;
    t->kind = TABLE_SKIPPED;
    if (!s->skipped)
        s->skipped = nccl ? "a log of nccl-tests times collectives on GPUs, and"
                          : keep_printf("'%s'", line + strspn(line, "# \t"));
    return true;
}

/* Notes the host of rank 0 or 1, as Open MPI, Intel MPI, Cray MPICH and NetPIPE print it. */
static void read_host(source *s, const char *line)
{
    static const char pattern[] =
        "(?J)^\\[(?<host>[^]:]+):\\d+] (MCW )?rank (?<rank>[01]) (is not )?bound|"
        "MPI startup\\(\\): +(?<rank>[01])\\s+\\d+\\s+(?<host>\\S+)|"
        "\\brank (?<rank>[01]) (is |runs |running )?on (host |node )?(?<host>[\\w.-]+)\\s*$|"
        "^(?<rank>[01]): (?<host>[a-z][\\w.-]*)$";
    g_autoptr(GMatchInfo) match = NULL;

    if (!g_regex_match(regex_for(pattern), line, 0, &match))
        return;

    g_autofree char *rank = g_match_info_fetch_named(match, "rank");
    g_autofree char *host = g_match_info_fetch_named(match, "host");
    s->hosts[*rank - '0'] = g_intern_string(host);
    if (s->hosts[0] && s->hosts[1]) {
        source_place(s, s->hosts[0] == s->hosts[1]);
        s->hosts[0] = s->hosts[1] = NULL;
    }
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
        {"(?-i)MB(/s(ec)?|ps)|(?i)Mbytes/s(ec)?", true, 1e6},
        {"(?-i)GB(/s(ec)?|ps)", true, 1e9},
        {"MiB/s(ec)?", true, 1 << 20},
        {"GiB/s(ec)?", true, 1 << 30},
        {"(?-i)Mb(it)?(/s(ec)?|ps)", true, 1e6 / 8},
        {"(?-i)Gb(it)?(/s(ec)?|ps)", true, 1e9 / 8},
        {"bandwidth|bw|throughput|per.s(ec(ond)?)?|[kmg]i?b_s(ec)?", true, 0},
        {"s|secs?|seconds?", false, 1},
        {"time|lat(ency)?|rtt|round.?trip", false, 0},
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
    if (matches("^bytes +#(iterations|repetitions)", text)) /* perftest's, or IMB's */
        gap = "(?<!%|BW|tps|\\s)\\s+";
    else if (separator_of(text) == '\t')
        gap = " *\t\\s*"; /* in the rows too, several tabs are one gap */
    else if (strstr(text, "  "))
        gap = " {2,}";
    return g_regex_split(regex_for(gap), text, 0);
}

/* Which column to read: the more typical a time the better, and else a rate. 0 is of no use. */
static int preference_for(const char *name, const table *t)
{
    if (matches("(?<![a-z])(std|st_?dev|(sd|dev|deviation)(?![a-z])|err|jitter|max|peak|tail|"
                "total|p(?!50)\\d\\d|percentile)",
                name))
        return 0;
    if (t->kind == TABLE_RATES)
        return t->unit > 0 ? 2 : 1;
    if (matches("(?<![a-z])min", name))
        return 3;
    return matches("typical|median|p50", name) ? 6 : matches("avg|average|mean", name) ? 5 : 4;
}

static void choose_value_column(char **names, table *t)
{
    int best = 0;

    for (int i = 0; names[i]; i++) {
        table other = *t;

        if (matches(SIZE_NAME, names[i]) || !read_quantity(names[i], &other))
            continue;

        int preference = preference_for(names[i], &other);
        if (preference > best) {
            best = preference;
            *t = other;
            t->value_column = i;
            t->unclear = t->unit > 0 ? NULL : keep_printf("'%s' has no unit", names[i]);
        } else if (preference == best && best > 0) {
            t->unclear = keep_printf("both '%s' and '%s' could be the measurement",
                                     names[t->value_column], names[i]);
        }
    }
}

/* Of the kind TABLE_UNKNOWN if no name is that of a time or a rate. */
static table table_under(char **names)
{
    table t = untitled;
    const char *size = NULL;

    choose_value_column(names, &t);
    for (int i = 0; names[i]; i++) {
        if (matches(RANKS_NAME, names[i])) {
            t.ranks_column = t.ranks_column < 0 || t.counts_nodes ? i : t.ranks_column;
            t.counts_nodes = matches("nodes", names[t.ranks_column]);
        } else if (matches(SIZE_NAME, names[i]) && size) {
            t.unclear = keep_printf("both '%s' and '%s' could be the size", size, names[i]);
        } else if (matches(SIZE_NAME, names[i])) {
            size = names[t.size_column = i];
        }
    }
    if (size && !matches("elem|word|double|float|(?<![a-z])(int|bit|log)", size)) {
        g_autofree char *unit = captured("(?<![a-z])([kmg]i?b)(ytes?)?(?![a-z/])", size);
        g_strlcpy(t.size_unit, unit ? unit : "", sizeof t.size_unit);
    } else if (t.kind != TABLE_UNKNOWN) {
        t.unclear = "no column of the heading is named as a size in bytes";
    }
    return t;
}

/* Any line of text may be a heading. One that is unclear ends a clear table only if that has rows,
 * and as many columns as the line has names. */
static void read_heading(const char *line, const char *title, table *t)
{
    if (strpbrk(line, ":=") || !strpbrk(line, " \t,;"))
        return;

    g_auto(GStrv) names = split_heading(line);
    table found = table_under(names);
    int count = (int)g_strv_length(names);

    if ((found.kind == TABLE_UNKNOWN && !matches(SIZE_NAME, line)) ||
        (found.unclear && !t->unclear && count != t->width))
        return;
    if (found.kind == TABLE_RATES && matches("#iterations.*MB/sec", line))
        found.unit = 1 << 20; /* perftest's megabyte */
    if (!matches(COLLECTIVE_NAME, title) || matches("ping", title))
        title = names[found.value_column];
    if (!found.unclear && matches(COLLECTIVE_NAME, title))
        found.unclear = keep_printf("'%s' is not a ping-pong", title);
    found.named = separator_of(line) == ' ' ? count : 0;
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

/* Rows under no clear heading are NetPIPE's, or as the user says. */
static bool clarify(const source *s, table *t, char **fields, GError **error)
{
    const char *columns = s->into->columns;

    if (!t->unclear || (t->kind == TABLE_UNKNOWN && is_netpipe(fields, t)))
        return true;
    if (!columns)
        return fault_at(error, s->path, s->line,
                        "%s; if this is a ping-pong, name its columns in a heading or with "
                        "--columns, as in 'bytes,time_us'",
                        t->unclear);

    g_auto(GStrv) names = split_fields(columns, ',');
    *t = table_under(names);
    if (t->unclear)
        return fault_set(error, FAULT_INPUT, "--columns %s: %s; write as in 'bytes,time_us'",
                         columns, t->unclear);
    return g_strv_length(names) == g_strv_length(fields) ||
           fault_at(error, s->path, s->line,
                    "--columns has %u names for %u columns; write '-' for one to leave out",
                    g_strv_length(names), g_strv_length(fields));
}

/* A row may say that it is of a collective, or of other than two ranks. */
static bool check_pair(source *s, const table *t, char **fields, GError **error)
{
    for (int i = 0; fields[i]; i++) {
        double count = 0;

        if (g_ascii_isalpha(*fields[i]) && matches(COLLECTIVE_NAME, fields[i]))
            return fault_at(error, s->path, s->line, "'%s' is not a ping-pong; " COLLECTIVES_HINT,
                            fields[i]);
        if (i != t->ranks_column)
            continue;
        if (!number_parse(fields[i], &count) || !(count == 2 || (count == 1 && t->counts_nodes)))
            return fault_at(error, s->path, s->line,
                            "a time on %s %s is not a ping-pong, which has two; " COLLECTIVES_HINT,
                            fields[i], t->counts_nodes ? "nodes" : "ranks");
        if (t->counts_nodes)
            source_place(s, count == 1);
    }
    return true;
}

static bool check_columns(const source *s, table *t, char **fields, GError **error)
{
    int count = (int)g_strv_length(fields), needed = MAX(t->size_column, t->value_column) + 1;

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

static bool read_row(source *s, table *t, char **fields, GError **error)
{
    if (!check_pair(s, t, fields, error) || !clarify(s, t, fields, error) ||
        !check_columns(s, t, fields, error))
        return false;

    g_autofree char *size = g_strconcat(fields[t->size_column], t->size_unit, NULL);
    sample taken;
    double value;

    if (!source_size(s, size, &taken.bytes, error))
        return false;
    if (t->kind == TABLE_RATES && (taken.bytes == 0 || s->path_kind != PROBE_NEAR))
        return true;
    if (!source_positive(s, fields[t->value_column], &value, error))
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
    if (t->size_column > 0 && count >= width && matches("^\\d+$", fields[t->size_column]) &&
        matches("^[\\d.,]+(e.\\d+)?$", fields[t->value_column]))
        return true; /* after a label */
    if (!matches("^[-+]?\\d[\\d.,'\\p{Zs}]*(e[-+]?\\d+|[kmg]?i?b?)$", fields[0]))
        return count == t->width && matches("^[\\d.,]+(e.\\d+)?$", fields[count - 1]);
    if (count == 1)
        return t->kind != TABLE_UNKNOWN;
    return delimited || matches("^[-+]?[.,]?\\d", fields[1]) ||
           (count == width && t->kind != TABLE_UNKNOWN);
}

static bool read_line(source *s, table *t, const char *line, const char *above, GError **error)
{
    const char *progress = "^ *\\d+: +(\\d+) bytes +\\d+ times --> +\\S+ Mbps in +(\\S+) usec *$";

    if (matches(progress, line)) { /* NetPIPE 3's, on the terminal */
        g_auto(GStrv) shown = g_regex_split(regex_for(progress), line, 0);
        *t = times_in(1, 1e-6);
        return read_row(s, t, (char *[]){shown[1], shown[2], NULL}, error);
    }
    read_host(s, line);
    if (read_banner(s, line, t) || t->kind == TABLE_SKIPPED)
        return true;

    char separator = separator_of(line);
    bool blanks = separator == '\t' || (separator == ',' && matches("^ *[\\d,]*\\d +\\d", line));
    if (blanks)
        separator = ' ';

    g_auto(GStrv) fields = split_fields(line, separator);
    if (is_row(t, fields, separator != ' '))
        return read_row(s, t, fields, error);
    s->placed |= matches("#iterations.*t_(typical|avg)", line); /* perftest always uses the NIC */
    read_heading(line, above, t);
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

    for (unsigned i = 0; i < s->lines->len; i++) {
        const char *above = i > 0 ? source_seek(s, i - 1) : "";

        if (!read_line(s, &t, without_label(source_seek(s, i), &label), above, error))
            return false;
    }
    return true;
}
