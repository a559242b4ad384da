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

static json_t *report_row(const timeline *t, int index)
{
    int ranks = MIN(t->ranks_per_row, t->ranks - index * t->ranks_per_row);
    json_t *activities = json_object();

    for (int a = 0; a < ACTIVITIES; a++) {
        json_t *shares = json_array();
        bool any = false;

        for (int i = 0; i < SLICES; i++) {
            double share = round(1e4 * t->rows[index].seconds[a][i] / (t->slice * ranks)) / 1e4;
            json_array_append_new(shares, json_real(share));
            any = any || share > 0;
        }
        if (any)
            json_object_set(activities, activity_name(a), shares);
        json_decref(shares);
    }
    return activities;
}

static json_t *report_spans(const GArray *spans)
{
    json_t *ranks = json_array(), *starts = json_array(), *ends = json_array();
    json_t *activities = json_array(), *operations = json_array();

    for (unsigned i = 0; i < spans->len; i++) {
        const span *s = &g_array_index(spans, span, i);
        json_array_append_new(ranks, json_integer(s->rank));
        json_array_append_new(starts, json_real(s->start));
        json_array_append_new(ends, json_real(s->end));
        json_array_append_new(activities, json_string(activity_name(s->charge.activity)));
        json_array_append_new(operations, json_string(part_name(s->charge.part)));
    }
    return json_pack("{so so so so so}", "rank", ranks, "start", starts, "end", ends, "activity",
                     activities, "operation", operations);
}

json_t *timeline_report(const timeline *t)
{
    json_t *rows = json_array();

    for (int i = 0; i * t->ranks_per_row < t->ranks; i++)
        json_array_append_new(rows, report_row(t, i));
    return json_pack("{si si so sb so}", "ranks_per_row", t->ranks_per_row, "slices", SLICES,
                     "rows", rows, "complete", t->complete, "spans", report_spans(t->spans));
}
