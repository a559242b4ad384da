/* A file of measurements being read: what the readers of its kinds share. */
#ifndef CALIBRATE_SOURCE_H
#define CALIBRATE_SOURCE_H

#include "calibrate/measurements.h"

#define COLLECTIVES_HINT                                                                           \
    "give collectives as a CSV of collective,algorithm,ranks,ranks_per_node,bytes,seconds"

enum {
    MAX_MEASURED_RANKS = 1 << 24
};

typedef struct {
    const char *text;
    int number; /* from 1 */
} source_line;

typedef struct {
    measurements *into;
    const char *path;
    probe asked;           /* where its ping-pongs ran, by the command line, */
    probe path_kind;       /* and by the file so far */
    bool placed;           /* whether the file has said where */
    bool placed_by_option; /* or else --ranks-per-node has */
    const char *hosts[2];  /* of ranks 0 and 1, interned, until both are known */
    bool hosts_known;
    bool one_node;        /* the file says that its job had no more */
    bool hints_inside;    /* something in it suggests as much of its ping-pong */
    int other_mpi;        /* the first line that names an MPI other than Open MPI, or 0 */
    GArray *lines;        /* source_line: those that are not blank */
    int line;             /* the number of the one being read */
    const char *unknown;  /* the first benchmark that no reader knows, or NULL */
    const char *left_out; /* why the first of those that are known was left out, or NULL */
    bool dispensable;     /* it is no error if that leaves nothing, while other files have enough */
} source;

/* Cuts the text into the source's lines, in place. */
bool source_split_lines(source *s, char *text, GError **error);

/* Makes a line the current one, and returns its text. */
const char *source_seek(source *s, unsigned index);

/* Each tells the user why a table, or some of its rows, is not used. */
void source_leave_out(source *s, const char *cause);
void source_leave_out_rows(source *s, const char *cause);

/* Whether the options describe a run on so many ranks. `ranks_per_node` is 0 if it is open. */
bool source_is_of_job(const source *s, int ranks, int ranks_per_node);

/* Records that the rows to come were timed inside one node, or between two. */
void source_place(source *s, bool inside);

bool is_nccl_algorithm(const char *name);

/* A pattern that ignores case. Each is compiled once, and kept. */
const GRegex *regex_for(const char *pattern);
bool matches(const char *pattern, const char *text);

/* What a pattern's first group takes of a text, or NULL. */
char *captured(const char *pattern, const char *text);
const char *captured_word(const char *pattern, const char *text); /* interned */

/* The same as a number, or 0. */
int captured_int(const char *pattern, const char *text);

/* The whole match and then each group, up to the last that took part; or NULL. */
GStrv captures(const char *pattern, const char *text);

/* Whether the pattern matches, and between which bytes. */
bool find_match(const char *pattern, const char *text, int *start, int *end);

/* The digits that a text starts with, up to MAX_MEASURED_RANKS; or 0. */
int whole_number(const char *text);

/* The first of bar, tab, semicolon and comma that a line has; else a blank. */
char separator_of(const char *line);

/* The fields of a line, stripped and unquoted, without empty ones at the end. A blank as the
 * separator stands for any run of white space. */
GStrv split_fields(const char *line, char separator);

/* Each reads a field of the current line, and quotes it if it is wrong. */
bool source_size(const source *s, const char *text, int64_t *bytes, GError **error);
bool source_positive(const source *s, const char *text, double *value, GError **error);

/* Reads the count that a pattern's first group takes of the line, if the pattern matches. */
bool source_count_in(const source *s, const char *pattern, const char *line, int *count,
                     GError **error);

/* Reads a time that is followed by its unit, as "2.5 us". */
bool time_parse(const char *text, double *seconds);

/* Each adds what the current line holds, unless no computer could have measured that. */
bool source_add(const source *s, probe kind, sample taken, GError **error);
bool source_add_timing(const source *s, timing measured, GError **error);
bool source_add_triad(const source *s, triad measured, GError **error);

/* Adds a pattern whose messages took `each` seconds, as a probe if there is one for it. Two ranks
 * without `ranks_per_node` are where the file's ping-pongs are. */
bool source_add_traffic(const source *s, timing measured, double each, GError **error);

/* The index of the line that heads a CSV of collectives or experiments, or -1. */
int find_csv_header(const source *s);
bool read_csv(source *s, int header, GError **error);

/* OSU's and Intel's benchmarks, perftest, NetPIPE, STREAM, and tables of sizes and times. */
bool read_benchmark(source *s, GError **error);

#endif
