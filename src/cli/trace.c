/* collsim trace info, collsim trace convert */
#include "base/format.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "study/result/untyped.h"
#include "trace/convert.h"
#include "trace/matching.h"
#include "trace/tally.h"

static json_t *row_of(int operation, const operation_tally *tally)
{
    json_t *row =
        json_pack("{ss sI}", "operation", tally_name(operation), "calls", (json_int_t)tally->calls);

    if (tally->sized) {
        json_object_set_new(row, "bytes",
                            tally->bytes < 0x1p63 ? json_integer((json_int_t)tally->bytes)
                                                  : json_real(tally->bytes));
        json_object_set_new(row, "smallest", json_integer(tally->smallest));
        json_object_set_new(row, "largest", json_integer(tally->largest));
    }
    if (operation == TALLY_COMPUTE)
        json_object_set_new(row, "flops", json_real(tally->flops));
    if (operation == TALLY_COMPUTE || operation == TALLY_SLEEP)
        json_object_set_new(row, "seconds", json_real(tally->seconds));
    return row;
}

static json_t *info_result(const trace *t, const trace_summary *summary,
                           const operation_tally *tallies)
{
    json_t *result = result_new("trace", NULL);

    json_object_set_new(result, "trace",
                        json_pack("{ss si si sI sI}", "format", trace_format(t), "ranks",
                                  trace_ranks(t), "communicators", trace_communicator_count(t),
                                  "events", (json_int_t)summary->events, "frozen",
                                  (json_int_t)summary->frozen));
    for (unsigned i = 0; i < summary->notes->len; i++)
        result_note(result, "%s", (const char *)summary->notes->pdata[i]);
    for (int operation = 0; operation < TALLY_OPERATIONS; operation++)
        if (tallies[operation].calls > 0)
            result_add(result, row_of(operation, &tallies[operation]));
    return result;
}

static void print_amount(table *t, const json_t *row)
{
    double flops = json_number_value(json_object_get(row, "flops"));
    double seconds = json_number_value(json_object_get(row, "seconds"));
    const json_t *bytes = json_object_get(row, "bytes");

    if (json_is_integer(bytes))
        table_cell(t, "%s", format_bytes(json_integer_value(bytes)).text);
    else if (bytes)
        table_cell(t, "%.3g B", json_real_value(bytes));
    else if (flops > 0 && seconds > 0)
        table_cell(t, "%.3g flop + %s", flops, format_seconds(seconds).text);
    else if (flops > 0)
        table_cell(t, "%.3g flop", flops);
    else
        table_cell(t, "%s", seconds > 0 ? format_seconds(seconds).text : "");
}

static void print_info(const json_t *result)
{
    const json_t *facts = json_object_get(result, "trace"), *row;
    table *t = table_new("operation|>calls|>smallest|>largest|>in all");
    size_t i;

    heading("A valid trace in the %s format", text_field(facts, "format"));
    say("ranks: %s; communicators: %s; events: %s; frozen choices: %s",
        format_count(integer_field(facts, "ranks")).text,
        format_count(integer_field(facts, "communicators")).text,
        format_count(integer_field(facts, "events")).text,
        format_count(integer_field(facts, "frozen")).text);
    heading("Summed over the ranks");
    json_array_foreach (json_object_get(result, "results"), i, row) {
        bool sized = json_object_get(row, "bytes");
        table_cell(t, "%s", text_field(row, "operation"));
        table_cell(t, "%s", format_count(integer_field(row, "calls")).text);
        table_cell(t, "%s", sized ? format_bytes(integer_field(row, "smallest")).text : "");
        table_cell(t, "%s", sized ? format_bytes(integer_field(row, "largest")).text : "");
        print_amount(t, row);
    }
    table_print(t);
}

static bool command_info(char **words, GError **error)
{
    static const usage help = {
        "TRACE",
        "Summarises a trace, and checks that its collectives agree and its messages pair up.",
        "collsim trace info run.trace",
        .min_arguments = 1,
        .max_arguments = 1,
        .takes = TAKES_FORMATS | TAKES_REPORT | TAKES_READING,
    };
    static const presentation how = {print_info,
                                     "operation,calls,bytes,smallest,largest,flops,seconds"};
    g_auto(options) o = {0};
    operation_tally tallies[TALLY_OPERATIONS];

    if (!options_parse(&o, &help, NULL, words, error))
        return false;

    g_autoptr(trace) t = trace_open(o.arguments[0], &o.reading, error);
    g_autoptr(trace_summary) summary = t ? trace_scan(t, error) : NULL;
    if (!summary || !trace_check_messages(t, error) || !trace_tally(t, tallies, error))
        return false;

    g_autoptr(json_t) result = info_result(t, summary, tallies);
    return output_result(result, &o, &how, error);
}

static bool command_convert(char **words, GError **error)
{
    static const usage help = {
        "TRACE -o FILE",
        "Writes a trace of any format as one file in collsim's own.",
        "collsim trace convert scorep/traces.otf2 -o run.trace.gz",
        .min_arguments = 1,
        .max_arguments = 1,
        .takes = TAKES_READING,
    };
    char *output = NULL;
    const GOptionEntry own[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
         "The file to write; compressed if it ends in .gz", "FILE"},
        {0},
    };
    g_auto(options) o = {0};

    if (!options_parse(&o, &help, own, words, error) || !option_required(output, "-o", error))
        return false;

    g_autoptr(trace) t = trace_open(o.arguments[0], &o.reading, error);
    g_autoptr(trace_summary) summary = t ? trace_scan(t, error) : NULL;
    if (!summary)
        return false;
    for (unsigned i = 0; i < summary->notes->len; i++)
        diagnose("note", "%s", (const char *)summary->notes->pdata[i]);
    return trace_convert(t, output, error);
}

bool command_trace(char **words, GError **error)
{
    static const command commands[] = {
        {"info", "summarise and check a trace", command_info},
        {"convert", "write a trace in collsim's format", command_convert},
        {0},
    };

    return dispatch("collsim trace", commands, words, error);
}
