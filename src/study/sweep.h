/* Sweeps: lists and ranges of values, and the settings that take them. */
#ifndef STUDY_SWEEP_H
#define STUDY_SWEEP_H

#include "base/error.h"
#include "base/record.h"

enum {
    MAX_SERIES = 100000,
    MAX_SWEEP_POINTS = 1000
};

typedef struct {
    double min, max;
    bool whole;    /* counts or sizes, as size_parse() reads them; otherwise factors */
    bool with_end; /* a range has its end, even if no step lands on it */
} series_kind;

/* Appends a number, or the numbers of a range such as "8..16MiB". A range doubles, unless it ends
 * in ":xFACTOR" or ":+STEP", and stops at or before its end. Adds at most one past MAX_SERIES. */
bool series_add(double_list *series, const char *item, const series_kind *kind);

/* Reads "0.5" or "2x". */
bool factor_parse(const char *text, double *factor);

/* A point of a sweep has one value, as text, for each setting's name. */
PLAIN_LIST(point_list, string_map)

/* Expands "fanout=2,4:segment=4KiB..64KiB" or "latency=2..8,placement=block,cyclic" into every
 * combination of the values, with the last setting varying fastest. Only ranges are checked here;
 * a name without a value gets "". Errors name the `option` that gave the text. */
bool sweep_expand(const char *text, bool whole, const char *option, point_list *points,
                  GError **error);

/* "fanout=2:segment=8KiB", for the separator ":". */
string point_to_text(string_map point, const char *separator);

// clang-format off
/* A what-if's own factors, and the placement under it. */
RECORD(machine_changes,
    FIELD(double, latency_factor) FIELD(double, bandwidth_factor) FIELD(double, speed_factor)
    FIELD(int, ranks_per_node) FIELD(string, placement) FIELD(int64_t, seed))

MAP(int64_t_map, int64_t)

/* The fields by which a result's row says where it stands in a sweep.
 *
 * A result's `axes` name the fields of its rows that were swept, such as "ranks",
 * "changes.latency_factor" and "parameters.segment". The CSV has a column for each, and a report
 * has a chart over each. */
RECORD(sweep_fields,
    OPTIONAL(string, what_if)
    OPTIONAL(machine_changes, changes) /* in every row, if any has a what-if */
    OPTIONAL(int64_t_map, parameters)  /* the algorithm's, */
    OPTIONAL(string_map, named_parameters)) /* and those whose values are names */
// clang-format on

/* Adds an axis, unless it is there already. */
void axis_add(string_list *axes, string field);

#endif
