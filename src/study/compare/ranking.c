#include "study/compare/ranking.h"

#include "study/compare/cases.h"

#include <math.h>

const library_default library_defaults[] = {{"nccl/default", "NCCL"},
                                            {"openmpi/default", "Open MPI"},
                                            {"openmpi5/default", "Open MPI 5"},
                                            {"mpich/default", "MPICH"},
                                            {NULL, NULL}};

/* The rows of one case. */
typedef struct {
    compare_row *rows; /* one for each candidate */
    candidate_list candidates;
    int winner;  /* a candidate, or -1 */
    bool skewed; /* they are ranked by their times under skew */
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

static case_fields case_fields_of(const compare_row *row)
{
    return (case_fields){collective_name(row->collective), KEEP(int, row->ranks_per_node),
                         row->swept.what_if};
}

bool crossover_is_on(const compare_crossover *c, const compare_row *row)
{
    return c->ranks == row->ranks && *c->of.ranks_per_node == row->ranks_per_node &&
           strcmp(c->platform, row->platform) == 0 &&
           strcmp(c->of.collective, collective_name(row->collective)) == 0 &&
           g_strcmp0(c->of.what_if, row->swept.what_if) == 0;
}

double model_error_of(const compare_result *result, const compare_row *row)
{
    const result_platform *described = result->header.platforms->at;

    while (strcmp(described->name, row->platform) != 0)
        described++;
    return *described->model_error;
}

static double seconds_of(const comparison_group *g, int index)
{
    const compare_row *row = &g->rows[index];

    if (row->status != ROW_OK)
        return INFINITY;
    return g->skewed ? row->late->skewed_seconds : row->times->seconds;
}

static bool as_fast(const comparison_group *g, int index, double seconds)
{
    return isfinite(seconds_of(g, index)) && times_tie(seconds_of(g, index), seconds);
}

static int fastest_above(const comparison_group *g, double floor)
{
    int best = -1;

    for (int i = 0; i < (int)g->candidates.count; i++)
        if (isfinite(seconds_of(g, i)) && seconds_of(g, i) > floor && !as_fast(g, i, floor) &&
            (best < 0 || seconds_of(g, i) < seconds_of(g, best)))
            best = i;
    return best;
}

/* The name under which a tie with `some` is reported: a fixed algorithm goes before one that
 * chooses among others, and then collsim's own before a library's. */
static int preferred_equal(const comparison_group *g, int some)
{
    int best = some, best_score = -1;

    for (int i = 0; some >= 0 && i < (int)g->candidates.count; i++) {
        const collsim_algorithm *a = g->candidates.at[i].choice.algorithm;
        int score = 2 * !a->choose + !strchr(a->name, '/');
        if (as_fast(g, i, seconds_of(g, some)) && score > best_score) {
            best = i;
            best_score = score;
        }
    }
    return best;
}

/* The winner's equals, or else its other rivals. */
static string_list rivals_of(const comparison_group *g, bool equal)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    double best = seconds_of(g, g->winner);
    string_list rivals = {0};

    g_hash_table_add(seen, (char *)g->rows[g->winner].ran);
    for (int i = 0; i < (int)g->candidates.count; i++)
        if (time_rivals(seconds_of(g, i), best, g->model_error) && as_fast(g, i, best) == equal &&
            !g->candidates.at[i].choice.algorithm->choose &&
            g_hash_table_add(seen, (char *)g->rows[i].ran))
            APPEND(rivals, g->rows[i].algorithm);
    return rivals;
}

static int draws_held(const comparison_group *g)
{
    double_list own = g->rows[g->winner].late->skewed_draws;
    int held = 0;

    for (size_t draw = 0; draw < own.count; draw++) {
        double best = INFINITY;
        for (int i = 0; i < (int)g->candidates.count; i++)
            if (g->rows[i].late)
                best = fmin(best, g->rows[i].late->skewed_draws.at[draw]);
        held += time_rivals(own.at[draw], best, g->model_error);
    }
    return held;
}

static skew_verdict skew_verdict_of(comparison_group g)
{
    g.skewed = true;

    int fastest = preferred_equal(&g, fastest_above(&g, -1));
    double best = seconds_of(&g, fastest), own = seconds_of(&g, g.winner);
    return (skew_verdict){
        .holds = time_rivals(own, best, g.model_error),
        .draws_held = draws_held(&g),
        .winner_seconds = own,
        .algorithm = g.rows[times_tie(own, best) ? g.winner : fastest].algorithm,
        .seconds = best,
    };
}

static compare_winner describe_winner(const comparison_group *g)
{
    const compare_row *row = &g->rows[g->winner];
    double seconds = seconds_of(g, g->winner);
    int next = preferred_equal(g, fastest_above(g, seconds));
    bool has_margin = next >= 0 && seconds > 0;

    return (compare_winner){
        .platform = row->platform,
        .ranks = row->ranks,
        .bytes = row->bytes,
        .algorithm = row->algorithm,
        .seconds = seconds,
        .ties = rivals_of(g, true),
        .close = rivals_of(g, false),
        .ran = row->ran,
        .runner_up = has_margin ? g->rows[next].algorithm : NULL,
        .margin = has_margin ? KEEP(double, seconds_of(g, next) / seconds) : NULL,
        .skewed = row->late ? KEEP(skew_verdict, skew_verdict_of(*g)) : NULL,
        .of = case_fields_of(row),
    };
}

static void add_slowdowns(const comparison_group *g)
{
    double best = seconds_of(g, g->winner);

    for (int i = 0; best > 0 && i < (int)g->candidates.count; i++)
        if (isfinite(seconds_of(g, i)))
            g->rows[i].slowdown = KEEP(double, as_fast(g, i, best) ? 1 : seconds_of(g, i) / best);
}

static compare_crossover describe_crossover(const comparison_group *before,
                                            const comparison_group *after)
{
    const compare_row *from = &before->rows[before->winner], *to = &after->rows[after->winner];
    double lead = seconds_of(before, after->winner) - from->times->seconds;
    double lag = seconds_of(after, before->winner) - to->times->seconds;
    compare_crossover c = {to->platform, to->ranks, from->algorithm,         to->algorithm,
                           from->bytes,  to->bytes, .of = case_fields_of(to)};

    if (isfinite(lead + lag) && lead + lag > 0)
        c.bytes = KEEP(
            int64_t, c.below + llround((double)(c.above - c.below) * fmax(lead, 0) / (lead + lag)));
    return c;
}

/* All algorithms are alike for an empty call, so none gives way after it. */
static bool tied_when_empty(const comparison_group *g, int other)
{
    return g->rows->bytes == 0 && as_fast(g, other, seconds_of(g, g->winner));
}

/* The candidate of each row. A platform need not have rows for them all. */
static candidate_list candidates_in(const compare_case *c, candidate_list all)
{
    candidate_list possible = candidates_of(all, c->rows->collective), own = {0};

    FOR_EACH (next, possible)
        if (own.count < c->count && strcmp(next->label, c->rows[own.count].algorithm) == 0)
            APPEND(own, *next);
    return own;
}

void rank_comparison(compare_result *result, candidate_list candidates)
{
    case_list cases = cases_of(result);
    comparison_group last = {.winner = -1};

    FOR_EACH (c, cases) {
        comparison_group g = {c->rows, candidates_in(c, candidates),
                              .model_error = model_error_of(result, c->rows)};

        g.winner = preferred_equal(&g, fastest_above(&g, -1));
        if (g.winner < 0)
            continue;

        bool follows = last.winner >= 0 && same_case(result, last.rows, g.rows, AXIS_BYTES);
        if (follows && as_fast(&g, last.winner, seconds_of(&g, g.winner)))
            g.winner = last.winner;
        else if (follows && !tied_when_empty(&last, g.winner))
            APPEND(result->crossovers, describe_crossover(&last, &g));
        APPEND(result->winners, describe_winner(&g));
        add_slowdowns(&g);
        last = g;
    }
}
