#include "cli/views/explain.h"

#include "base/format.h"
#include "cli/table.h"
#include "cli/terminal.h"

#include <math.h>

/* Less of the simulated time than this is the clock's rounding, or not worth a line. */
#define MIN_SHARE 5e-4

static void print_title(const json_t *result)
{
    const json_t *settings = json_object_get(result, "settings");
    const json_t *algorithm = json_object_get(result, "algorithm");
    int64_t ranks = integer_field(settings, "ranks"), nodes = integer_field(settings, "nodes");
    g_autoptr(GString) call = g_string_new(NULL);

    g_string_printf(call, "%s rank%s", format_count(ranks).text, ranks == 1 ? "" : "s");
    if (nodes < ranks)
        g_string_append_printf(call, " on %s node%s", format_count(nodes).text,
                               nodes == 1 ? "" : "s");
    if (!field_is(settings, "collective", "barrier"))
        g_string_append_printf(call, ", %s", format_bytes(integer_field(settings, "bytes")).text);
    if (json_object_get(settings, "root"))
        g_string_append_printf(call, ", root %d", (int)integer_field(settings, "root"));
    heading("%s %s: %s", text_field(settings, "collective"), text_field(settings, "algorithm"),
            call->str);
    if (!field_is(settings, "algorithm", text_field(result, "ran")))
        say("  runs %s", text_field(result, "ran"));
    if (*text_field(algorithm, "summary"))
        say("  %s", text_field(algorithm, "summary"));
}

static quantity amount(const json_t *terms, const char *term, bool bytes)
{
    return (bytes ? format_bytes : format_count)(llround(number_field(terms, term)));
}

static void print_cost(const json_t *result)
{
    static const struct {
        const char *key, *name;
        bool bytes;
    } terms[] = {
        {"rounds", "rounds (α)", false},
        {"bytes", "bytes moved in turn (β)", true},
        {"reduced", "bytes reduced in turn (γ)", true},
        {"messages", "messages of all ranks", false},
        {"busiest", "bytes of the busiest rank", true},
    };
    const json_t *algorithm = json_object_get(result, "algorithm");
    const json_t *values = json_object_get(result, "formula");
    const json_t *counted = json_object_get(result, "counted");
    table *t = table_new(values ? "term|>counted|>by formula|formula" : "term|>counted");

    heading("Cost%s%s", values ? ": " : "", values ? text_field(algorithm, "formula") : "");
    for (size_t i = 0; i < G_N_ELEMENTS(terms); i++) {
        table_cell(t, "%s", terms[i].name);
        table_cell(t, "%s", amount(counted, terms[i].key, terms[i].bytes).text);
        if (!values)
            continue;
        table_cell(t, "%s", amount(values, terms[i].key, terms[i].bytes).text);
        table_cell(t, "%s", text_field(json_object_get(algorithm, "cost"), terms[i].key));
    }
    table_print(t);
    if (values)
        say("  p ranks, n bytes, lg = ceil(log2 p), q = 2^floor(log2 p), s segments, m nodes of c "
            "ranks");
}

static void print_gauges(const json_t *time)
{
    double beta = number_field(time, "beta"), gamma = number_field(time, "gamma");

    say("  From rank 0 to rank %d, α = %s and 1/β = %s; %s%s.", (int)integer_field(time, "peer"),
        format_seconds(number_field(time, "alpha")).text, format_rate(1 / beta, "B/s").text,
        gamma > 0 ? "1/γ = " : "γ = 0", gamma > 0 ? format_rate(1 / gamma, "B/s").text : "");
}

static void print_time(const json_t *result, const json_t *time)
{
    double simulated = number_field(time, "seconds");
    table *t = table_new("step|>time|what changes");
    const json_t *cause;
    size_t i;

    heading("Time on %s", text_field(json_object_get(result, "platform"), "name"));
    print_gauges(time);
    table_cell(t, "%s", json_object_get(result, "formula") ? "formula" : "counts");
    table_cell(t, "%s", format_seconds(number_field(time, "formula_seconds")).text);
    table_cell(t, "%s", "");
    json_array_foreach (json_object_get(time, "causes"), i, cause) {
        double added = number_field(cause, "seconds");
        if (fabs(added) <= MIN_SHARE * simulated)
            continue;
        table_cell(t, "%s", text_field(cause, "cause"));
        table_cell(t, "%c%s", added < 0 ? '-' : '+', format_seconds(fabs(added)).text);
        table_cell(t, "%s", text_field(cause, "meaning"));
    }
    table_cell(t, "simulated");
    table_cell(t, "%s", format_seconds(simulated).text);
    table_highlight(t);
    table_cell(t, "%s", "");
    table_print(t);
}

static void print_lesson(const json_t *result, bool all)
{
    print_title(result);
    view_rounds(result, all);
    print_cost(result);
    if (json_object_get(result, "time"))
        print_time(result, json_object_get(result, "time"));
}

void view_explain(const json_t *result)
{
    print_lesson(result, false);
}

void view_explain_all(const json_t *result)
{
    print_lesson(result, true);
}
