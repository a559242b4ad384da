/* A file of measurements being read: what the readers of its kinds share. */
#ifndef CALIBRATE_SOURCE_H
#define CALIBRATE_SOURCE_H

#include "calibrate/measurements.h"

#define COLLECTIVES_HINT                                                                           \
    "give collectives as a CSV of collective,algorithm,ranks,ranks_per_node,bytes,seconds"

typedef struct {
    const char *text;
    int number; /* from 1 */
} source_line;

typedef struct {
    measurements *into;
    const char *path;
    probe asked;          /* where its ping-pongs ran, by the command line, */
    probe path_kind;      /* and by the file so far */
    bool placed;          /* whether the file has said where */
    const char *hosts[2]; /* of ranks 0 and 1, interned, until both are known */
    GArray *lines;        /* source_line: those that are not blank */
    int line;             /* the number of the one being read */
    const char *skipped;  /* the first benchmark that is no ping-pong, or NULL */
} source;

/* Cuts the text into the source's lines, in place. */
bool source_split_lines(source *s, char *text, GError **error);

/* Makes a line the current one, and returns its text. */
const char *source_seek(source *s, unsigned index);

/* Records that the rows to come were timed inside one node, or between two. */
void source_place(source *s, bool inside);

/* A pattern that ignores case. Each is compiled once, and kept. */
const GRegex *regex_for(const char *pattern);
bool matches(const char *pattern, const char *text);

/* The first of tab, semicolon and comma that a line has; else a blank. */
char separator_of(const char *line);

/* The fields of a line, stripped and unquoted, without empty ones at the end. A blank as the
 * separator stands for any run of white space. */
GStrv split_fields(const char *line, char separator);

/* Each reads a field of the current line, and quotes it if it is wrong. */
bool source_size(const source *s, const char *text, int64_t *bytes, GError **error);
bool source_positive(const source *s, const char *text, double *value, GError **error);

/* Fails unless a time of the current line is one that a computer could have taken. */
bool source_plausible(const source *s, double seconds, GError **error);

bool source_add(const source *s, probe kind, sample taken, GError **error);

/* The index of the line that heads a CSV of collectives or experiments, or -1. */
int find_csv_header(const source *s);
bool read_csv(source *s, int header, GError **error);

/* OSU's and Intel's benchmarks, perftest, NetPIPE, and tables of sizes and times. */
bool read_benchmark(source *s, GError **error);

#endif
