/* collsim trace info, collsim trace convert */
#include "base/format.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "cli/views/views.h"
#include "study/replay/program.h"
#include "trace/convert.h"
#include "trace/matching.h"
#include "trace/tally.h"

#define CSV_COLUMNS "operation,calls,bytes,smallest,largest,flops,seconds"

static tally_row row_of(int operation, const operation_tally *tally)
{
    bool countable = tally->bytes < 0x1p63;

    return (tally_row){
        .operation = tally_name(operation),
        .calls = tally->calls,
        .bytes = tally->sized && countable ? KEEP(int64_t, (int64_t)tally->bytes) : NULL,
        .bytes_ = countable ? NULL : KEEP(double, tally->bytes),
        .smallest = tally->sized ? KEEP(int64_t, tally->smallest) : NULL,
        .largest = tally->sized ? KEEP(int64_t, tally->largest) : NULL,
        .flops = operation == TALLY_COMPUTE ? KEEP(double, tally->flops) : NULL,
        .seconds = operation == TALLY_COMPUTE || operation == TALLY_SLEEP
                       ? KEEP(double, tally->seconds)
                       : NULL,
    };
}

static string total_of(const tally_row *row)
{
    string_list parts = {0};

    if (row->bytes)
        return keep_string(format_bytes(*row->bytes).text);
    if (row->bytes_)
        return keep_printf("%.3g B", *row->bytes_);
    if (row->flops && *row->flops > 0)
        APPEND(parts, keep_printf("%.3g flop", *row->flops));
    if (row->seconds && *row->seconds > 0)
        APPEND(parts, keep_string(format_seconds(*row->seconds).text));
    return join_strings(parts, " + ");
}

static string most_data(tally_row_list rows)
{
    const tally_row *most = NULL;

    FOR_EACH (row, rows)
        if (row->bytes && *row->bytes > (most ? *most->bytes : 0))
            most = row;
    return most ? keep_printf("; %s moves the most data, %s", most->operation, total_of(most)) : "";
}

static void view_info(const void *result)
{
    const trace_result *r = result;
    table *t = table_new("operation|>calls|>smallest|>largest|>in all");

    view_unmodelled(&r->trace);
    heading("The trace is valid, with %s and %s%s.", format_plural(r->trace.ranks, "rank").text,
            format_plural(r->trace.events, "event").text, most_data(r->results));
    say("It is in the %s format, and has %s.", r->trace.format,
        format_plural(*r->trace.communicators, "communicator").text);
    if (r->trace.frozen)
        say("In %s, such as wildcard receives, a replay keeps the choice that was recorded.",
            format_plural(r->trace.frozen, "event").text);
    heading("Summed over the ranks");
    FOR_EACH (row, r->results)
        table_cells(t, row->operation, format_count(row->calls).text,
                    row->smallest ? format_bytes(*row->smallest).text : "",
                    row->largest ? format_bytes(*row->largest).text : "", total_of(row));
    table_print(t);
}

static bool command_info(char **words, GError **error)
{
    static const usage help = {
        "TRACE",
        "Summarises a trace. It also checks that all ranks make the same collective calls, and "
        "that each message is received.",
        "collsim trace info run.trace",
        .min_arguments = 1,
        .max_arguments = 1,
        .takes = TAKES_FORMATS | TAKES_REPORT | TAKES_READING,
    };
    g_auto(options) o = {0};
    operation_tally tallies[TALLY_OPERATIONS];

    if (!options_parse(&o, &help, NULL, words, error))
        return false;

    g_auto(program) p = {.path = o.arguments[0], .reading = o.reading};
    trace_result result = {.header = result_header_new("trace", NULL)};
    if (!program_open(&p, &result.header.notes, error) || !trace_check_messages(p.trace, error) ||
        !trace_tally(p.trace, tallies, error))
        return false;
    result.trace = p.facts;
    result.trace.path = NULL;
    result.trace.communicators = KEEP(int, trace_communicator_count(p.trace));
    for (int operation = 0; operation < TALLY_OPERATIONS; operation++)
        if (tallies[operation].calls > 0)
            APPEND(result.results, row_of(operation, &tallies[operation]));
    return output_record(trace_result_type(), &result, view_info, CSV_COLUMNS, &o, error);
}

static bool command_convert(char **words, GError **error)
{
    static const usage help = {
        "TRACE -o FILE",
        "Converts an OTF2 archive or a SimGrid trace to one file in collsim's format.",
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

    g_auto(program) p = {.path = o.arguments[0], .reading = o.reading};
    string_list notes = {0};
    if (!program_open(&p, &notes, error))
        return false;
    FOR_EACH (note, notes)
        diagnose("note", "%s", *note);
    return trace_convert(p.trace, output, error);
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
