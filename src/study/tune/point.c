#include "study/tune/point.h"

#include "schedule/cost.h"
#include "study/timed_call.h"

#include <math.h>

point *point_new(const machine *m, collsim_collective collective, bool listed, int64_t bytes)
{
    call_terms terms = {collective, !listed, 0, bytes, DEFAULT_ELEMENT_SIZE};
    point *p = g_new(point, 1);

    *p = (point){
        .machine = m,
        .bytes = bytes,
        .max_messages = INFINITY,
        .contenders = g_ptr_array_new_with_free_func(g_free),
        .by_spelling = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    p->call = timed_call(&terms, m, &p->blocks);
    return p;
}

void point_free(point *p)
{
    g_free(p->blocks);
    g_ptr_array_unref(p->contenders);
    g_hash_table_unref(p->by_spelling);
    g_free(p);
}

contender *point_contender(point *p, const choice *c)
{
    choice ran;
    cost expected;

    if (!choice_resolve(c, &p->call, &ran, NULL))
        return NULL;

    choice_word spelling = choice_spell(&ran);
    contender *t = g_hash_table_lookup(p->by_spelling, spelling.text);
    if (t || !cost_evaluate(&ran, &p->call, &expected, NULL))
        return t;
    if (expected.messages > p->max_messages) {
        p->skipped = true;
        return NULL;
    }
    t = g_new(contender, 1);
    *t = (contender){.ran = ran, .messages = expected.messages};
    g_ptr_array_add(p->contenders, t);
    g_hash_table_insert(p->by_spelling, g_strdup(spelling.text), t);
    return t;
}

contender *point_enter(point *p, const choice *c)
{
    contender *t = point_contender(p, c);

    if (t && !t->name.algorithm)
        t->name = *c;
    return t;
}

const contender *point_best(const point *p)
{
    const contender *best = NULL;

    for (unsigned i = 0; i < p->contenders->len; i++) {
        const contender *t = p->contenders->pdata[i];
        if (t->name.algorithm && t->timed && (!best || t->seconds < best->seconds))
            best = t;
    }
    return best;
}

double point_floor(const point *p)
{
    double least = INFINITY;

    for (unsigned i = 0; i < p->contenders->len; i++) {
        const contender *t = p->contenders->pdata[i];
        if (t->name.algorithm && !t->failed)
            least = fmin(least, t->seconds);
    }
    return least;
}
