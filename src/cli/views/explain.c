#include "cli/views/explain.h"

#include "base/format.h"
#include "cli/table.h"
#include "cli/terminal.h"

#include <math.h>

/* Less of the simulated time than this is the clock's rounding, or not worth a line. */
#define MIN_SHARE 5e-4

static void print_title(const explain_result *result)
{
    const explain_settings *s = &result->settings;
    cost counted = result->counted.cost;

    heading("%s%s by %s on %s%s%s takes %s in %s%s.", collective_name(s->collective),
            s->collective == COLLSIM_BARRIER ? ""
                                             : keep_printf(" of %s", format_bytes(s->bytes).text),
            s->algorithm, format_plural(s->ranks, "rank").text,
            s->nodes < s->ranks ? keep_printf(" in %s", format_plural(s->nodes, "node").text) : "",
            s->root ? keep_printf(", with root %d,", *s->root) : "",
            format_plural(llround(counted.messages), "message").text,
            format_plural(llround(counted.rounds), "round").text,
            result->time ? keep_printf(", and %s on %s", format_seconds(result->time->seconds).text,
                                       result->header.platform->name)
                         : "");
    if (strcmp(s->algorithm, result->ran) != 0)
        say("  It runs %s.", result->ran);
    if (*result->algorithm.summary)
        say("  Method: %s.", result->algorithm.summary);
}

static void print_cost(const explain_result *result)
{
    bool stated = result->formula;
    cost counted = result->counted.cost, values = stated ? *result->formula : counted;
    collsim_cost formulas = stated ? *result->algorithm.cost : (collsim_cost){0};
    const struct term {
        const char *name;
        quantity (*format)(int64_t);
        double counted, value;
        const char *formula;
    } terms[] = {
        {"rounds (α)", format_count, counted.rounds, values.rounds, formulas.rounds},
        {"bytes moved in turn (β)", format_bytes, counted.bytes, values.bytes, formulas.bytes},
        {"bytes reduced in turn (γ)", format_bytes, counted.reduced, values.reduced,
         formulas.reduced},
        {"messages of all ranks", format_count, counted.messages, values.messages,
         formulas.messages},
        {"bytes of the busiest rank", format_bytes, counted.busiest, values.busiest,
         formulas.busiest},
    };
    table *t = table_new(stated ? "term|>counted|>by formula|formula" : "term|>counted");

    heading("Cost%s%s", stated ? ": " : "", stated ? result->algorithm.formula : "");
    for (const struct term *term = terms; term < terms + G_N_ELEMENTS(terms); term++) {
        table_cells(t, term->name, term->format(llround(term->counted)).text);
        if (stated)
            table_cells(t, term->format(llround(term->value)).text, term->formula);
    }
    table_print(t);
    if (stated)
        say("  p ranks, n bytes, lg = ceil(log2 p), q = 2^floor(log2 p), s segments, m nodes of c "
            "ranks, r NICs in use on a node with GPUs");
}

static void print_time(const explain_result *result, const time_gap *time)
{
    table *t = table_new("step|>time|what changes");

    heading("From the formula to the simulated time on %s", result->header.platform->name);
    say("  From rank 0 to rank %d, α = %s and 1/β = %s; %s%s.", time->peer,
        format_seconds(time->alpha).text, format_rate(1 / time->beta, "B/s").text,
        time->gamma > 0 ? "1/γ = " : "γ = 0",
        time->gamma > 0 ? format_rate(1 / time->gamma, "B/s").text : "");
    table_cells(t, result->formula ? "formula" : "counts",
                format_seconds(time->formula_seconds).text, "");
    FOR_EACH (c, time->causes)
        if (fabs(c->seconds) > MIN_SHARE * time->seconds)
            table_cells(t, c->cause,
                        keep_printf("%c%s", c->seconds < 0 ? '-' : '+',
                                    format_seconds(fabs(c->seconds)).text),
                        c->meaning);
    table_cells(t, "simulated", format_seconds(time->seconds).text);
    table_highlight(t);
    table_cells(t, time->simulated ? "from a sample, within about 3% of what compare --full gives"
                                   : "");
    table_print(t);
}

static void print_explanation(const explain_result *result, bool all)
{
    print_title(result);
    view_rounds(result, all);
    print_cost(result);
    if (result->time)
        print_time(result, result->time);
}

void view_explain(const void *result)
{
    print_explanation(result, false);
}

void view_explain_all(const void *result)
{
    print_explanation(result, true);
}
