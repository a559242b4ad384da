/* Tables of sizes and times among other output. A banner says which benchmark follows, and a
 * heading what its columns hold; of tables with neither, only NetPIPE's is known by its rows. */
#include "calibrate/suites.h"
#include "calibrate/table.h"
#include "calibrate/triad.h"
#include "platform/units.h"
#include "schedule/collective.h"

#include <math.h>
#include <string.h>

typedef struct {
    benchmark benchmark;
    table table;
    stream_run stream;
} reader;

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
        s->hosts_known = true;
    }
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

/* A rate is that of all pairs, and of both directions. */
static bool add_traffic(const source *s, const reader *r, int64_t bytes, const char *text,
                        GError **error)
{
    const table *t = &r->table;
    bool rate = t->kind == TABLE_RATES;
    timing row = r->benchmark.common;
    double value;

    if (r->benchmark.kind == BENCHMARK_TWO_RANKS) {
        /* Neither tells the speed of a node's memory. */
        if (rate && s->path_kind == PROBE_INSIDE && (t->perftest || r->benchmark.on_gpu))
            return true;
        row.pattern = rate ? (traffic_pattern){PATTERN_STREAM, STREAM_WINDOW}
                           : (traffic_pattern){PATTERN_PINGPONG, 1};
        row.ranks = 2;
    }
    if (rate == (row.pattern.kind == PATTERN_PINGPONG))
        return fault_at(error, s->path, s->line, "the heading is not that of this benchmark");
    if (rate && bytes == 0)
        return true;
    if (!source_positive(s, text, &value, error))
        return false;

    double senders = row.pattern.kind == PATTERN_BIDIRECTIONAL ? row.ranks : row.ranks / 2.0;
    double each = rate ? senders * (double)bytes / (value * t->unit) : value * t->unit / t->legs;
    row.bytes = bytes;
    return source_add_traffic(s, row, each, error);
}

/* A call with less than one element for each rank is left out: libraries return at once. */
static bool add_collective(const source *s, const reader *r, int64_t bytes, const char *text,
                           GError **error)
{
    timing row = r->benchmark.common;
    int64_t element = collective_of(row.collective)->reduces ? MEASURED_ELEMENT : 1;

    row.bytes = (r->benchmark.whole_vector ? bytes / row.ranks : bytes) / element * element;
    row.mean = r->table.mean;
    if (row.bytes == 0 && row.collective != COLLSIM_BARRIER)
        return true;
    if (!source_positive(s, text, &row.seconds, error))
        return false;
    row.seconds *= r->table.unit;
    return source_add_timing(s, row, error);
}

static bool check_row(source *s, reader *r, char **fields, GError **error)
{
    table *t = &r->table;

    if (r->benchmark.kind == BENCHMARK_TWO_RANKS)
        return check_pair(s, t, fields, error) && clarify(s, t, fields, error) &&
               check_columns(s, t, fields, error);
    if (t->unclear || (t->size_column < 0) != (r->benchmark.kind == BENCHMARK_COLLECTIVE &&
                                               r->benchmark.common.collective == COLLSIM_BARRIER))
        return fault_at(error, s->path, s->line,
                        "the heading of this table is missing or changed; keep all of the "
                        "benchmark's output");
    if (g_strv_contains((const char *const *)fields, "Fail"))
        return fault_at(error, s->path, s->line, "the benchmark failed its validation");
    return check_columns(s, t, fields, error);
}

static bool read_row(source *s, reader *r, char **fields, GError **error)
{
    benchmark *b = &r->benchmark;
    const table *t = &r->table;

    if (!b->started && !benchmark_start(s, b, error))
        return false;
    if (b->kind == BENCHMARK_SKIPPED)
        return true;
    if (!check_row(s, r, fields, error))
        return false;
    if (t->size_column < 0) {
        b->kind = BENCHMARK_SKIPPED; /* a barrier has one row */
        return add_collective(s, r, 0, fields[t->value_column], error);
    }

    g_autofree char *size = g_strconcat(fields[t->size_column], t->size_unit, NULL);
    int64_t bytes;

    return source_size(s, size, &bytes, error) &&
           (b->kind == BENCHMARK_COLLECTIVE ? add_collective : add_traffic)(
               s, r, bytes, fields[t->value_column], error);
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

static bool read_line(source *s, reader *r, const char *line, const char *above, GError **error)
{
    const char *progress = "^ *\\d+: +(\\d+) bytes +\\d+ times --> +\\S+ Mbps in +(\\S+) usec *$";
    benchmark *b = &r->benchmark;
    table *t = &r->table;

    if (matches(progress, line)) { /* NetPIPE 3's, on the terminal */
        g_auto(GStrv) shown = g_regex_split(regex_for(progress), line, 0);
        *t = times_in(1, 1e-6);
        if (b->kind != BENCHMARK_TWO_RANKS)
            *b = (benchmark){.imb = b->imb};
        return read_row(s, r, (char *[]){shown[1], shown[2], NULL}, error);
    }
    if (is_stream_line(line))
        return read_stream_line(s, &r->stream, line, error);
    read_host(s, line);
    if (read_banner(s, line, b)) {
        *t = matches("OSU MPI(-\\w+)? Latency Test", line) ? times_in(1, 1e-6) : untitled;
        return true;
    }
    if (!benchmark_describe(s, line, b, error))
        return false;
    if (b->kind == BENCHMARK_SKIPPED)
        return true;

    char separator = separator_of(line);
    bool blanks = separator == '\t' || (separator == ',' && matches("^ *[\\d,]*\\d +\\d", line));
    if (blanks)
        separator = ' ';

    g_auto(GStrv) fields = split_fields(line, separator);
    if (is_row(t, fields, separator != ' '))
        return read_row(s, r, fields, error);
    if (b->kind == BENCHMARK_COLLECTIVE)
        read_collective_heading(line, benchmark_wants_mean(b), t);
    else
        read_heading(line, above, t);
    s->placed |= t->perftest;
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
    reader r = {benchmark_first(s), .table = untitled};

    for (unsigned i = 0; i < s->lines->len; i++) {
        const char *above = i > 0 ? source_seek(s, i - 1) : "";

        if (!read_line(s, &r, without_label(source_seek(s, i), &label), above, error))
            return false;
    }
    return benchmark_finish(s, &r.benchmark, error);
}
