#include "study/compare/ranking.h"

#include "study/candidates.h"

#include <math.h>

/* The rows of one machine and size. */
typedef struct {
    const json_t *rows;
    size_t first;
    const GArray *candidates;
    int winner;       /* a candidate, or -1 */
    const char *time; /* the field by which they are ranked */
    double model_error;
} comparison_group;

bool times_tie(double a, double b)
{
    return fabs(a - b) <= 1e-9 * fmax(a, b);
}

bool time_rivals(double seconds, double best, double model_error)
{
    return isfinite(seconds) && (seconds <= best * (1 + model_error) || times_tie(seconds, best));
}

double model_error_of(const json_t *result, const json_t *row)
{
    const json_t *described;
    size_t i;

    json_array_foreach (json_object_get(result, "platforms"), i, described)
        if (field_is(described, "name", text_field(row, "platform")))
            return number_field(described, "model_error");
    return 0;
}

static json_t *row_of(const comparison_group *h, int index)
{
    return json_array_get(h->rows, h->first + index);
}

static double seconds_of(const comparison_group *h, int index)
{
    const json_t *row = row_of(h, index);
    return field_is(row, "status", "ok") ? number_field(row, h->time) : INFINITY;
}

static bool as_fast(const comparison_group *h, int index, double seconds)
{
    return isfinite(seconds_of(h, index)) && times_tie(seconds_of(h, index), seconds);
}

static int fastest_above(const comparison_group *h, double floor)
{
    int best = -1;

    for (int i = 0; i < (int)h->candidates->len; i++)
        if (isfinite(seconds_of(h, i)) && seconds_of(h, i) > floor && !as_fast(h, i, floor) &&
            (best < 0 || seconds_of(h, i) < seconds_of(h, best)))
            best = i;
    return best;
}

/* Of those as fast as `some`, the first with a schedule of its own, or else with a fixed one. */
static int plainest(const comparison_group *h, int some)
{
    int best = some, best_score = -1;

    for (int i = 0; some >= 0 && i < (int)h->candidates->len; i++) {
        const collsim_algorithm *a = g_array_index(h->candidates, candidate, i).choice.algorithm;
        int score = 2 * !a->choose + !strchr(a->name, '/');
        if (as_fast(h, i, seconds_of(h, some)) && score > best_score) {
            best = i;
            best_score = score;
        }
    }
    return best;
}

static json_t *located(const comparison_group *h)
{
    const json_t *row = row_of(h, h->winner);
    return json_pack("{sO sO}", "platform", json_object_get(row, "platform"), "ranks",
                     json_object_get(row, "ranks"));
}

/* The winner's equals, or else its other rivals. */
static json_t *rivals_of(const comparison_group *h, bool equal)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    double best = seconds_of(h, h->winner);
    json_t *rivals = json_array();

    g_hash_table_add(seen, (char *)text_field(row_of(h, h->winner), "ran"));
    for (int i = 0; i < (int)h->candidates->len; i++) {
        const json_t *row = row_of(h, i);
        if (time_rivals(seconds_of(h, i), best, h->model_error) && as_fast(h, i, best) == equal &&
            !g_array_index(h->candidates, candidate, i).choice.algorithm->choose &&
            g_hash_table_add(seen, (char *)text_field(row, "ran")))
            json_array_append(rivals, json_object_get(row, "algorithm"));
    }
    return rivals;
}

static double seconds_in_draw(const comparison_group *h, int index, size_t draw)
{
    const json_t *time = json_array_get(json_object_get(row_of(h, index), "skewed_draws"), draw);
    return time ? json_number_value(time) : INFINITY;
}

static int draws_held(const comparison_group *h)
{
    int held = 0;

    for (size_t draw = 0; isfinite(seconds_in_draw(h, h->winner, draw)); draw++) {
        double best = INFINITY;
        for (int i = 0; i < (int)h->candidates->len; i++)
            best = fmin(best, seconds_in_draw(h, i, draw));
        held += time_rivals(seconds_in_draw(h, h->winner, draw), best, h->model_error);
    }
    return held;
}

static json_t *describe_under_skew(comparison_group h)
{
    h.time = "skewed_seconds";

    int fastest = plainest(&h, fastest_above(&h, -1));
    double best = seconds_of(&h, fastest), own = seconds_of(&h, h.winner);
    const json_t *row = row_of(&h, times_tie(own, best) ? h.winner : fastest);
    return json_pack("{sb si sf sO sf}", "holds", time_rivals(own, best, h.model_error),
                     "draws_held", draws_held(&h), "winner_seconds", own, "algorithm",
                     json_object_get(row, "algorithm"), "seconds", best);
}

static json_t *describe_winner(const comparison_group *h)
{
    const json_t *row = row_of(h, h->winner);
    double seconds = seconds_of(h, h->winner);
    int next = plainest(h, fastest_above(h, seconds));
    json_t *winner = located(h);

    json_object_update_new(
        winner, json_pack("{sO sO sf so so}", "bytes", json_object_get(row, "bytes"), "algorithm",
                          json_object_get(row, "algorithm"), "seconds", seconds, "ties",
                          rivals_of(h, true), "close", rivals_of(h, false)));
    json_object_set(winner, "ran", json_object_get(row, "ran"));
    if (next >= 0 && seconds > 0) {
        json_object_set(winner, "runner_up", json_object_get(row_of(h, next), "algorithm"));
        json_object_set_new(winner, "margin", json_real(seconds_of(h, next) / seconds));
    }
    if (json_object_get(row, "skewed_seconds"))
        json_object_set_new(winner, "skewed", describe_under_skew(*h));
    return winner;
}

static void add_slowdowns(const comparison_group *h)
{
    double best = seconds_of(h, h->winner);

    for (int i = 0; best > 0 && i < (int)h->candidates->len; i++)
        if (isfinite(seconds_of(h, i)))
            json_object_set_new(row_of(h, i), "slowdown",
                                json_real(as_fast(h, i, best) ? 1 : seconds_of(h, i) / best));
}

static json_t *describe_crossover(const comparison_group *before, const comparison_group *after)
{
    int from = before->winner, to = after->winner;
    int64_t below = integer_field(row_of(before, from), "bytes");
    int64_t above = integer_field(row_of(after, to), "bytes");
    double lead = seconds_of(before, to) - seconds_of(before, from);
    double lag = seconds_of(after, from) - seconds_of(after, to);
    json_t *crossover = located(after);

    json_object_update_new(crossover,
                           json_pack("{sO sO sI sI}", "from",
                                     json_object_get(row_of(before, from), "algorithm"), "to",
                                     json_object_get(row_of(after, to), "algorithm"), "below",
                                     (json_int_t)below, "above", (json_int_t)above));
    if (isfinite(lead + lag) && lead + lag > 0)
        json_object_set_new(
            crossover, "bytes",
            json_integer(below + llround((double)(above - below) * fmax(lead, 0) / (lead + lag))));
    return crossover;
}

void rank_comparison(json_t *result, const GArray *candidates)
{
    const json_t *rows = json_object_get(result, "results");
    json_t *winners = json_array(), *crossovers = json_array();
    comparison_group last = {.winner = -1};

    for (size_t first = 0; first < json_array_size(rows); first += candidates->len) {
        comparison_group h = {rows, first,     candidates,
                              -1,   "seconds", model_error_of(result, json_array_get(rows, first))};
        h.winner = plainest(&h, fastest_above(&h, -1));
        if (h.winner < 0)
            continue;

        bool follows = last.winner >= 0 && same_field(row_of(&last, 0), row_of(&h, 0), "ranks") &&
                       same_field(row_of(&last, 0), row_of(&h, 0), "platform");
        if (follows && as_fast(&h, last.winner, seconds_of(&h, h.winner)))
            h.winner = last.winner;
        else if (follows)
            json_array_append_new(crossovers, describe_crossover(&last, &h));
        json_array_append_new(winners, describe_winner(&h));
        add_slowdowns(&h);
        last = h;
    }
    json_object_set_new(result, "winners", winners);
    json_object_set_new(result, "crossovers", crossovers);
}
