#include "study/tune/summary.h"

#include "base/interrupts.h"
#include "study/result/untyped.h"
#include "study/tune/space.h"

#include <math.h>

static void add_comparison(json_t *row, point *p, library other)
{
    choice own = target_fallback(&(target){.library = other}, p->call.collective);
    const contender *theirs = point_contender(p, &own);
    g_autofree char *seconds = g_strconcat(library_names[other], "_seconds", NULL);
    g_autofree char *gain = g_strconcat("gain_over_", library_names[other], NULL);

    if (!theirs || !theirs->timed)
        return;
    json_object_set_new(row, seconds, json_real(theirs->seconds));
    if (number_field(row, "seconds") > 0 && theirs->seconds > 0)
        json_object_set_new(row, gain, json_real(theirs->seconds / number_field(row, "seconds")));
}

static json_t *describe_point(const column *c, point *p)
{
    const contender *chosen = point_contender(p, &p->chosen), *best = point_best(p);
    json_t *row = json_pack(
        "{ss ss si si sI so}", "collective", c->name, "algorithm", choice_spell(&p->chosen).text,
        "ranks", c->machine->ranks, "ranks_per_node", c->machine->ranks_per_node, "bytes",
        (json_int_t)p->bytes, "platform", json_text(c->machine->platform->name));

    if (choice_segment(&p->chosen))
        json_object_set_new(row, "segment", json_integer(choice_segment(&p->chosen)));
    if (chosen && chosen->timed)
        json_object_set_new(row, "seconds", json_real(chosen->seconds));
    if (best)
        json_object_update_new(row, json_pack("{ss sf}", "best", choice_spell(&best->name).text,
                                              "best_seconds", best->seconds));
    add_comparison(row, p, FOR_OPENMPI);
    add_comparison(row, p, FOR_MPICH);
    return row;
}

static void add_gain(json_t *result, const json_t *rows, library other)
{
    g_autofree char *field = g_strconcat("gain_over_", library_names[other], NULL);
    const json_t *row, *greatest = NULL;
    double logarithms = 0, least = INFINITY;
    size_t i, count = 0;

    json_array_foreach (rows, i, row) {
        double gain = number_field(row, field);
        if (gain <= 0)
            continue;
        count++;
        logarithms += log(gain);
        least = fmin(least, gain);
        greatest = gain > number_field(greatest, field) ? row : greatest;
    }
    if (count)
        json_array_append_new(json_object_get(result, "gains"),
                              json_pack("{ss ss+ sf sf sf sI sI}", "collective",
                                        text_field(greatest, "collective"), "over",
                                        library_names[other], "/default", "mean",
                                        exp(logarithms / (double)count), "least", least, "most",
                                        number_field(greatest, field), "ranks",
                                        (json_int_t)integer_field(greatest, "ranks"), "bytes",
                                        (json_int_t)integer_field(greatest, "bytes")));
}

static bool agree(const GArray *a, const GArray *b)
{
    bool same = a->len == b->len;

    for (unsigned i = 0; same && i < a->len; i++) {
        const rule *x = &g_array_index(a, rule, i), *y = &g_array_index(b, rule, i);
        same = x->bytes.most == y->bytes.most && choice_equal(&x->choice, &y->choice);
    }
    return same;
}

static json_t *describe_rule(const column *c, const rule *r)
{
    return json_pack("{ss sI sI sI so ss}", "collective", c->name, "least_ranks",
                     (json_int_t)r->ranks.least, "most_ranks", (json_int_t)r->ranks.most,
                     "least_bytes", (json_int_t)r->bytes.least, "most_bytes",
                     r->bytes.most == INT64_MAX ? json_null() : json_integer(r->bytes.most),
                     "algorithm", choice_spell(&r->choice).text);
}

static void add_rules(column *const *columns, unsigned count, json_t *result, rules *found)
{
    for (unsigned first = 0, end; first < count; first = end) {
        const column *c = columns[first];
        g_autoptr(GArray) own = column_rules(c);

        for (end = first + 1; end < count; end++) {
            g_autoptr(GArray) next = column_rules(columns[end]);
            if (!agree(own, next))
                break;
        }
        for (unsigned i = 0; i < own->len; i++) {
            rule r = g_array_index(own, rule, i);
            r.ranks.most = columns[end - 1]->ranks.most;
            json_array_append_new(json_object_get(result, "rules"), describe_rule(c, &r));
            if (target_offers(&c->question->target, &r.choice) && !rules_add(found, r, NULL))
                out_of_memory();
        }
    }
}

void summarise_columns(column *const *columns, unsigned count, json_t *result, rules *found)
{
    g_autoptr(json_t) rows = json_array();

    for (unsigned i = 0; i < count; i++)
        for (unsigned k = 0; k < columns[i]->grid->len; k++)
            json_array_append_new(rows, describe_point(columns[i], columns[i]->grid->pdata[k]));
    json_array_extend(json_object_get(result, "results"), rows);
    add_gain(result, rows, FOR_OPENMPI);
    add_gain(result, rows, FOR_MPICH);
    add_rules(columns, count, result, found);
}
