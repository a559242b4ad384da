#include "calibrate/nccl_log.h"

#include "calibrate/nccl_lines.h"

#include <math.h>
#include <string.h>

/* The parts of a test's output, in their order. Any may be missing. */
typedef enum {
    PART_NONE,
    PART_VERSION,
    PART_NAME,
    PART_SETTINGS,
    PART_HEADING,
    PART_ROWS
} part;

/* A half's columns start with these. Others may follow. */
enum {
    TIME,
    ALGBW,
    BUSBW,
    WRONG,
    HALF
};

typedef struct {
    int width;         /* the columns from the first time on; 0 before the heading */
    int in_place;      /* the column of the second time, or 0 */
    bool cpu_time;     /* the times are those of queueing the calls */
    bool counts_wrong; /* older logs give the largest rounding error instead */
    bool has_tuning;
} layout;

typedef struct {
    source *s;
    nccl_test_list tests;
    nccl_test test;
    part reached;
    layout columns;
    const char *command; /* for the next test; "" if several were named */
    nccl_request echoed, exported;
} parser;

static void reach(parser *p, part next)
{
    if (p->reached >= next) {
        APPEND(p->tests, p->test);
        p->test = (nccl_test){0};
        p->columns = (layout){0};
    }
    if (!p->test.line) {
        p->test.line = p->s->line;
        p->test.command = p->command;
        p->test.echoed = p->echoed;
        p->command = NULL;
        p->echoed = p->exported;
    }
    p->reached = next;
}

static void read_settings(nccl_test *t, const char *line)
{
    t->gpus_per_process =
        captured_int("nThreads?:? (\\d{1,4})", line) * captured_int("nGpus:? (\\d{1,4})", line);
    t->iterations = captured_int("(?<!warmup |agg )iters: (\\d+)", line);
    t->aggregated = captured_int("agg iters: (\\d+)", line);
}

static bool read_gpu(parser *p, const char *line)
{
    g_auto(GStrv) parts =
        captures("\\bRank\\s+(\\d+)\\s+(?:Group\\s+(\\d+)\\s+)?(?:Pid\\s+\\d+\\s+)?"
                 "on\\s+(\\S+)\\s+device\\s+(\\d+\\s+\\[[^]]*])\\s*([^#]*)",
                 line);

    if (!parts)
        return false;
    if (p->reached == PART_ROWS || p->reached == PART_NONE)
        reach(p, PART_SETTINGS);

    const char *model = *g_strstrip(parts[5]) ? g_intern_string(parts[5]) : NULL;
    APPEND(p->test.gpus, {whole_number(parts[1]), whole_number(parts[2]), g_intern_string(parts[3]),
                          g_intern_string(parts[4]), model});
    if (model && matches("^AMD|Instinct|Radeon", model))
        p->test.debug.fork = "RCCL";
    return true;
}

static bool read_heading(parser *p, const char *line)
{
    g_auto(GStrv) parts = captures("\\bsize\\s+count\\s+type\\s+(?:redop\\s+)?(root\\s+)?"
                                   "((cpu)?time\\s+algbw\\s+busbw.*?)(?:\\s+timestamp)?\\s*$",
                                   line);

    if (!parts)
        return false;
    reach(p, PART_HEADING);

    g_auto(GStrv) names = split_fields(parts[2], ' ');
    layout *l = &p->columns;
    p->test.has_root_column = *parts[1];
    l->cpu_time = matches("^cpu", parts[2]);
    l->counts_wrong = matches("#wrong", parts[2]);
    for (l->width = 0; names[l->width]; l->width++) {
        /* A tuning column may be blank, which shifts those after it. */
        l->has_tuning |= matches("^algo", names[l->width]);
        if (!l->in_place && !l->has_tuning && matches("^(cpu)?time$", names[l->width]))
            l->in_place = l->width;
    }
    return true;
}

static bool read_number(const char *text, rounded *number)
{
    g_auto(GStrv) parts = captures("^\\d{1,15}\\.?(\\d*)(?:e([-+]\\d\\d)|())$", text);

    if (!parts)
        return false;
    number->value = g_ascii_strtod(text, NULL);
    number->error = pow(10, g_ascii_strtod(parts[2], NULL) - (double)strlen(parts[1])) / 2;
    return true;
}

static int element_size(const char *type)
{
    int bits = captured_int("^\\D+(\\d+)", type);

    return bits                      ? MAX(bits / 8, 1)
           : matches("char", type)   ? 1
           : matches("half", type)   ? 2
           : matches("double", type) ? 8
                                     : 4;
}

/* Notes whether a half was checked, and whether it failed. */
static bool read_check(parser *p, const char *text)
{
    rounded wrong;

    if (!read_number(text, &wrong))
        return false;
    if (p->columns.counts_wrong && wrong.value > 0 && !p->test.failed)
        p->test.failed = p->s->line;
    return true;
}

static void read_checks(parser *p, char **values, int count)
{
    nccl_test *t = &p->test;
    int second = p->columns.in_place + WRONG;

    t->checked |= read_check(p, values[WRONG]);
    if (p->columns.in_place && second < count) {
        t->checked_in_place |= read_check(p, values[second]);
        t->unchecked_in_place |= t->checked && strcmp(values[second], "N/A") == 0;
    }
}

/* The bytes that algbw counts: the size, but one block less in old versions and in hypercube. */
static double counted_bytes(const nccl_row *row)
{
    bool all_blocks = row->blocks < 2 || row->algbw.value != row->busbw.value;

    return (double)(all_blocks ? row->size : row->size - row->size / row->blocks);
}

static bool bandwidth_agrees(const nccl_row *row, rounded microseconds)
{
    double rate = row->algbw.value, margin = row->algbw.error;
    double low = (rate - margin) * (microseconds.value - microseconds.error) * 1e3;
    double high = (rate + margin) * (microseconds.value + microseconds.error) * 1e3;

    return low <= 1.001 * (double)row->size && counted_bytes(row) <= 1.001 * high;
}

/* Why a row's values give no time, or NULL. */
static const char *read_time(const parser *p, nccl_row *row, char **values, bool joined)
{
    const layout *l = &p->columns;
    int count = (int)g_strv_length(values);
    rounded time;

    if (!l->width)
        return "the heading 'size count type ... time algbw busbw' is missing; keep all of the "
               "output of nccl-tests, of 2019 or later";
    if (count < HALF || !read_number(values[TIME], &time) || time.value == 0 ||
        !read_number(values[ALGBW], &row->algbw) || !read_number(values[BUSBW], &row->busbw) ||
        (!l->cpu_time && (joined || count != l->width) && !bandwidth_agrees(row, time)))
        return keep_printf("line %d is cut short or garbled", row->line);

    /* Two decimals tell a rate of 1 GB/s within 0.5%. A time with an exponent has two digits. */
    bool by_rate = row->algbw.value >= 1 && (l->cpu_time || strchr(values[TIME], 'e'));
    row->seconds = by_rate ? counted_bytes(row) / row->algbw.value / 1e9 : time.value / 1e6;
    return l->cpu_time && !by_rate ? "cputime is not how long a call took, and algbw is too coarse "
                                     "to tell; run nccl-tests without -C 1"
                                   : NULL;
}

static bool read_row(parser *p, const nccl_line *line)
{
    g_auto(GStrv) parts = captures(NCCL_ROW_START "\\s*([a-z]*)(.*)", line->text);

    if (!parts)
        return false;
    if (p->reached < PART_ROWS)
        reach(p, PART_ROWS);

    g_auto(GStrv) fields = split_fields(parts[5], ' ');
    char **values = fields + (p->test.has_root_column && fields[0]);
    int64_t size = g_ascii_strtoll(parts[1], NULL, 10);
    int64_t block = g_ascii_strtoll(parts[2], NULL, 10) * MIN(element_size(parts[3]), 8);
    nccl_row row = {line->number, size, block && size % block == 0 ? size / block : 0,
                    .reduces = *parts[4] && g_ascii_strcasecmp(parts[4], "none") != 0,
                    .rooted = values > fields && g_ascii_isdigit(*fields[0])};
    if (size == 0)
        return true;

    const char *cause = read_time(p, &row, values, line->joined);
    if (cause) {
        source_leave_out_rows(p->s, cause);
        return true;
    }
    read_checks(p, values, (int)g_strv_length(values));
    if (p->columns.has_tuning)
        row.choice =
            (nccl_choice){captured_word("\\s([a-z]\\w*)\\s+(LL|LL128|Simple)\\b", parts[5]),
                          captured_word("\\s(LL|LL128|Simple)\\b", parts[5])};
    APPEND(p->test.rows, row);
    return true;
}

/* A line that only sets the variable holds for all later tests, and any other for the next. */
static void read_variable(const char *name, const char *line, const char **next, const char **all)
{
    g_autofree char *setting = g_strconcat("\\b", name, "=[\"']?([\\w^,:;]*)(?:[\"'\\s]|$)", NULL);
    g_autofree char *alone = g_strconcat("(^|\\+ |export |declare -x )", name, "=\\S*\\s*$", NULL);
    g_autofree char *unset = g_strconcat("\\bunset .*\\b", name, "\\b", NULL);
    const char *value = captured_word(setting, line);

    if (matches(unset, line))
        *next = *all = NULL;
    if (!value || matches("#\\s*(export|mpirun|srun)", line))
        return;
    *next = *value ? value : NULL;
    if (matches(alone, line))
        *all = *next;
}

/* What a job's script prints between tests. */
static void read_script_line(parser *p, const char *line)
{
    const char *program = captured_word("\\b(\\w+)_perf(?:_mpi)?(?![\\w.])", line);

    if (program && !matches("concluded", line))
        p->command = (p->command && p->command != program) || matches("_perf\\b.*_perf\\b", line)
                         ? ""
                         : program;
    if (strstr(line, "NCCL_")) {
        read_variable("NCCL_ALGO", line, &p->echoed.algorithm, &p->exported.algorithm);
        read_variable("NCCL_PROTO", line, &p->echoed.protocol, &p->exported.protocol);
    }
}

static void read_text_line(parser *p, const char *line)
{
    nccl_test *t = &p->test;

    if (matches("#\\s*[nr]ccl-tests version", line))
        reach(p, PART_VERSION);
    nccl_debug_read_version(&t->debug, line);
    if (matches("Collective test starting", line)) {
        reach(p, PART_NAME);
        t->program = captured_word("\\b(\\w+)_perf", line);
    } else if (matches(NCCL_SETTINGS, line)) {
        reach(p, PART_SETTINGS);
        read_settings(t, line);
    } else if (matches("Out of bounds values\\s*:\\s*[1-9]", line)) {
        t->failed = t->failed ? t->failed : p->s->line;
    } else if (p->reached == PART_SETTINGS && matches("^[#\\s<[(]*(\\.\\.\\.|…)", line)) {
        t->abridged = true;
    } else if (matches("# Blocking Enabled", line)) {
        t->blocking = true;
    } else {
        read_script_line(p, line);
    }
}

nccl_test_list nccl_tests(source *s)
{
    nccl_line_list lines = nccl_lines(s);
    parser p = {.s = s};

    FOR_EACH (line, lines) {
        s->line = line->number;
        if (line->host)
            nccl_debug_read(&p.test.debug, line->host, line->text);
        else if (!read_row(&p, line) && !read_gpu(&p, line->text) && !read_heading(&p, line->text))
            read_text_line(&p, line->text);
    }
    APPEND(p.tests, p.test);
    return p.tests;
}
