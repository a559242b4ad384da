#include "study/tune/space.h"

#include "base/arith.h"
#include "schedule/collective.h"

#include <math.h>

enum {
    SHORTEST_SEGMENT = 1024,
    MAX_SEGMENTS = 1024,
    WIDEST_STEP = 32,
    WIDEST_PIPELINE = 8, /* children to which a rank passes segments */
    WORD = 8             /* thresholds fall between whole doubles */
};

static int64_t prime_up_to(int64_t n)
{
    for (int64_t divisor = 2; divisor * divisor <= n; divisor++)
        if (n % divisor == 0)
            return prime_up_to(n - 1);
    return n;
}

int64_t_list space_counts(int64_t_list given)
{
    int64_t_list ranks = {0};

    for (size_t i = 0; i < given.count; i++) {
        int low = (int)given.at[i], high = (int)given.at[MIN(i + 1, given.count - 1)];

        APPEND(ranks, low);
        if (is_power_of_two(low) && is_power_of_two(high))
            for (int64_t between = 3 * max_int(low, 2) / 2; between < high; between *= 2)
                APPEND(ranks, prime_up_to(between));
    }
    return ranks;
}

interval space_ranks_around(int64_t_list ranks, int64_t_list counts, size_t index)
{
    int64_t own = ranks.at[index];
    interval around = {own, own};

    if (is_power_of_two((int)counts.at[index]))
        return around;
    if (index > 0) {
        int64_t below = ranks.at[index - 1], midway = (int64_t)sqrt((double)(below * own));
        around.min = 1 + (is_power_of_two((int)counts.at[index - 1]) ? below : midway);
    }
    if (index + 1 < ranks.count) {
        int64_t above = ranks.at[index + 1], midway = (int64_t)sqrt((double)(own * above));
        around.max = is_power_of_two((int)counts.at[index + 1]) ? above - 1 : midway;
    }
    return around;
}

int64_t_list space_default_sizes(const target *t, collsim_collective collective)
{
    const collective_info *info = collective_of(collective);
    int64_t largest = has_blocks(info->input) || has_blocks(info->output) ? MIB : 64 * MIB;
    int64_t_list sizes = {0};

    for (int64_t bytes = 4; bytes <= largest; bytes *= target_sees_size(t, collective) ? 4 : 16)
        APPEND(sizes, bytes);
    return sizes;
}

bool space_is_too_fine(const choice *c, int64_t bytes)
{
    int64_t segment = choice_segment(c);
    return segment > 0 && ceil_div(bytes, segment) > MAX_SEGMENTS;
}

bool differ_in_segment_only(const choice *a, const choice *b)
{
    choice like_b = *a;
    int index = parameter_index(a->algorithm, "segment", strlen("segment"));

    if (index >= 0)
        like_b.parameters[index] = b->parameters[index];
    return choice_equal(&like_b, b);
}

/* Segments double from a kibibyte, after 0 for none. Counts go 1, 2, 3, 4, 8, 16, 32, and
 * then to all ranks at once. Leaders go 1, 4, 16, and then to their default, a whole node. */
static int64_t next_value(const collsim_parameter *p, int64_t value, int ranks)
{
    if (p->bytes)
        return max64(SHORTEST_SEGMENT, 2 * value);
    if (strcmp(p->name, "leaders") == 0)
        return value < 16 ? 4 * value : max64(2 * value, p->initial);
    if (value >= WIDEST_STEP)
        return max64(2 * value, INT64_C(1) << ceil_log2(ranks));
    return value < 4 ? value + 1 : 2 * value;
}

static bool is_worth_trying(const choice *c, int64_t bytes)
{
    const collsim_algorithm *a = c->algorithm;
    int fanout = parameter_index(a, "fanout", strlen("fanout"));

    if (fanout >= 0 && strstr(a->name, "chain") &&
        c->parameters[fanout] == 1) /* it is `pipeline` */
        return false;
    for (int i = 0; choice_segment(c) > 0 && i < parameter_count(a); i++)
        if (!a->parameters[i].bytes &&
            (c->parameters[i] > WIDEST_PIPELINE || !is_power_of_two((int)c->parameters[i])))
            return false;
    return !space_is_too_fine(c, bytes);
}

typedef struct {
    const target *target;
    int ranks;
    int64_t bytes;
    choice_list found;
} enumeration;

/* Tries all values of the parameters from `index` on. A segment of the whole size, or a second
 * count that reaches all ranks, would only repeat a schedule. */
static void vary(enumeration *e, choice c, int index)
{
    if (index == parameter_count(c.algorithm)) {
        if (is_worth_trying(&c, e->bytes) && target_offers(e->target, &c))
            APPEND(e->found, c);
        return;
    }

    const collsim_parameter *p = &c.algorithm->parameters[index];
    int64_t last = min64(p->max, p->bytes ? e->bytes - 1 : max64(p->initial, 2 * e->ranks - 1));
    for (int64_t value = p->min; value <= max64(last, p->min);
         value = next_value(p, value, e->ranks)) {
        c.parameters[index] = value;
        vary(e, c, index + 1);
    }
}

choice_list space_candidates(const target *t, collsim_collective collective, int ranks,
                             int64_t bytes)
{
    enumeration e = {t, ranks, bytes, {0}};

    for (const collsim_algorithm *a = NULL; (a = catalogue_next(collective, a));)
        if (!a->for_gpus)
            vary(&e, choice_default(a), 0);
    return e.found;
}

int64_t size_midway(int64_t low, int64_t high)
{
    double middle = sqrt((double)max64(low, 1) * (double)high);
    double step = fmax(WORD, exp2(floor(log2(middle)) - 2));
    int64_t rounded = (int64_t)(round(middle / step) * step);

    return low < rounded && rounded < high && 4 * high > 5 * low ? rounded : high;
}
