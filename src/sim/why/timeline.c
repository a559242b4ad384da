#include "sim/why/timeline.h"

#include "sim/time_profile.h"

#include <math.h>

enum {
    MAX_GROUPS = 64,
    SLICES = 120
};

typedef struct {
    int rank;
    charge charge;
    double start, end;
} span;

typedef struct {
    double seconds[ACTIVITIES][SLICES];
} row;

struct timeline {
    int ranks, ranks_per_row;
    double slice; /* seconds */
    row rows[MAX_GROUPS];
    GArray *spans;
    unsigned max_spans;
    unsigned *spans_before; /* [rank]: the index of its latest span, plus one */
    bool complete;
};

int ranks_per_group(int ranks)
{
    int size = 1;

    while ((int64_t)size * MAX_GROUPS < ranks)
        size *= 2;
    return size;
}

timeline *timeline_new(int ranks, double seconds, unsigned max_spans)
{
    timeline *t = g_new0(timeline, 1);

    t->ranks = ranks;
    t->ranks_per_row = ranks_per_group(ranks);
    t->slice = (seconds > 0 ? seconds : 1) / SLICES;
    t->spans = g_array_new(FALSE, FALSE, sizeof(span));
    t->max_spans = max_spans;
    t->spans_before = g_new0(unsigned, ranks);
    t->complete = true;
    return t;
}

static void add_span(timeline *t, span next)
{
    unsigned before = t->spans_before[next.rank];
    span *last = before ? &g_array_index(t->spans, span, before - 1) : NULL;

    if (last && last->end == next.start && last->charge.part == next.charge.part &&
        last->charge.activity == next.charge.activity) {
        last->end = next.end;
    } else if (t->spans->len < t->max_spans) {
        g_array_append_val(t->spans, next);
        t->spans_before[next.rank] = t->spans->len;
    } else {
        t->complete = false;
    }
}

void timeline_add(timeline *t, int rank, charge c, double start, double end)
{
    double *slices = t->rows[rank / t->ranks_per_row].seconds[c.activity];

    add_span(t, (span){rank, c, start, end});
    for (int i = (int)fmin(start / t->slice, SLICES); i < SLICES && i * t->slice < end; i++)
        slices[i] += fmax(0, fmin(end, (i + 1) * t->slice) - fmax(start, i * t->slice));
}

static activity_shares report_row(const timeline *t, int index)
{
    int ranks = MIN(t->ranks_per_row, t->ranks - index * t->ranks_per_row);
    activity_shares activities = {0};

    for (rank_activity a = 0; a < ACTIVITIES; a++) {
        double_list shares = {0};
        bool any = false;

        for (int i = 0; i < SLICES; i++) {
            double share = round(1e4 * t->rows[index].seconds[a][i] / (t->slice * ranks)) / 1e4;
            APPEND(shares, share);
            any = any || share > 0;
        }
        if (any)
            APPEND(activities, {rank_activity_name(a), shares});
    }
    return activities;
}

static span_columns report_spans(const GArray *spans)
{
    span_columns columns = {0};

    for (unsigned i = 0; i < spans->len; i++) {
        const span *s = &g_array_index(spans, span, i);
        APPEND(columns.rank, s->rank);
        APPEND(columns.start, s->start);
        APPEND(columns.end, s->end);
        APPEND(columns.activity, s->charge.activity);
        APPEND(columns.operation, part_name(s->charge.part));
    }
    return columns;
}

rank_timeline timeline_report(const timeline *t)
{
    rank_timeline report = {.ranks_per_row = t->ranks_per_row, .slices = SLICES};

    for (int i = 0; i * t->ranks_per_row < t->ranks; i++)
        APPEND(report.rows, report_row(t, i));
    *(t->complete ? &report.spans : &report.first_spans) =
        KEEP(span_columns, report_spans(t->spans));
    return report;
}
