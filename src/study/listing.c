#include "study/listing.h"

#include "plugin/plugin.h"
#include "schedule/catalogue.h"
#include "schedule/collective.h"
#include "schedule/cost.h"
#include "study/result/untyped.h"

static json_t *restrictions(unsigned needs)
{
    json_t *texts = json_array();

    for (; needs; needs &= needs - 1)
        json_array_append_new(texts, json_string(need_text(needs & -needs)));
    return texts;
}

static json_t *parameters(const collsim_algorithm *a)
{
    json_t *all = json_array();

    for (const collsim_parameter *p = a->parameters; p < a->parameters + parameter_count(a); p++)
        json_array_append_new(all, json_pack("{ss ss? sI sI sI sb}", "name", p->name, "summary",
                                             p->summary, "default", (json_int_t)p->initial, "min",
                                             (json_int_t)p->min, "max", (json_int_t)p->max, "bytes",
                                             p->bytes));
    return all;
}

static bool is_a_sum(const char *formula)
{
    for (int depth = 0; *formula; formula++) {
        depth += (*formula == '(') - (*formula == ')');
        if (depth == 0 && strchr("+-", *formula))
            return true;
    }
    return false;
}

static void append_term(GString *text, const char *factor, const char *symbol)
{
    if (!factor || strcmp(factor, "0") == 0)
        return;
    g_string_append(text, text->len ? " + " : "");
    if (strcmp(factor, "1") != 0)
        g_string_append_printf(text, is_a_sum(factor) ? "(%s) " : "%s ", factor);
    g_string_append(text, symbol);
}

static void add_cost(json_t *row, const collsim_cost *c)
{
    g_autoptr(GString) formula = g_string_new(NULL);

    append_term(formula, c->rounds, "α");
    append_term(formula, c->bytes, "β");
    append_term(formula, c->reduced, "γ");
    json_object_set_new(row, "formula", json_string(formula->str));
    json_object_set_new(row, "cost",
                        json_pack("{ss ss ss ss ss}", "rounds", c->rounds, "messages", c->messages,
                                  "bytes", c->bytes, "reduced", c->reduced ? c->reduced : "0",
                                  "busiest", c->busiest ? c->busiest : c->bytes));
}

json_t *listing_row(const collsim_algorithm *a)
{
    const collsim_algorithm *actual = algorithm_behind(a);
    json_t *row = json_pack(
        "{ss ss ss ss* ss* so so}", "collective", collective_name(a->collective), "algorithm",
        a->name, "summary", a->summary ? a->summary : "", "source", a->source, "same_as",
        a->same_as, "parameters", parameters(a), "restrictions", restrictions(algorithm_needs(a)));

    if (plugin_of(a))
        json_object_set_new(row, "plugin", json_string(plugin_of(a)));
    if (cost_is_stated(actual))
        add_cost(row, &actual->cost);
    return row;
}

json_t *study_listing(const collsim_collective *only)
{
    json_t *result = result_new("list", NULL);

    for (int c = 0; c < COLLSIM_COLLECTIVES; c++)
        for (const collsim_algorithm *a = NULL;
             (!only || (int)*only == c) && (a = catalogue_next(c, a));)
            result_add(result, listing_row(a));
    return result;
}
