#include "study/listing.h"

#include "schedule/cost.h"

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

static void add_cost(listed_algorithm *row, collsim_cost c)
{
    g_autoptr(GString) formula = g_string_new(NULL);

    append_term(formula, c.rounds, "α");
    append_term(formula, c.bytes, "β");
    append_term(formula, c.reduced, "γ");
    c.reduced = c.reduced ? c.reduced : "0";
    c.busiest = c.busiest ? c.busiest : c.bytes;
    row->formula = keep_string(formula->str);
    row->cost = KEEP(collsim_cost, c);
}

static listed_parameter listing_parameter(const collsim_algorithm *a, int index)
{
    const collsim_parameter *p = &a->parameters[index];
    string_list *words = a->words[index] ? KEEP(string_list, {0}) : NULL;

    for (int64_t value = 0; words && value <= p->max; value++)
        APPEND(*words, a->words[index][value]);
    return (listed_parameter){p->name, p->summary, p->initial, p->min, p->max, p->bytes, words};
}

listed_algorithm listing_row(const collsim_algorithm *a)
{
    listed_algorithm row = {a->collective, a->name,    a->summary ? a->summary : "",
                            a->source,     a->same_as, .plugin = plugin_of(a)};

    for (int i = 0; i < parameter_count(a); i++)
        APPEND(row.parameters, listing_parameter(a, i));
    for (unsigned needs = algorithm_needs(a); needs; needs &= needs - 1)
        APPEND(row.restrictions, need_text(needs & -needs));
    if (cost_is_stated(algorithm_behind(a)))
        add_cost(&row, algorithm_behind(a)->cost);
    return row;
}

list_result study_listing(const collsim_collective *only)
{
    list_result result = {.header = result_header_new("list", NULL)};

    for (collsim_collective c = 0; c < COLLSIM_COLLECTIVES; c++)
        for (const collsim_algorithm *a = NULL;
             (!only || *only == c) && (a = catalogue_next(c, a));)
            APPEND(result.results, listing_row(a));
    return result;
}
