#include "study/compare/cases.h"

#include "base/format.h"

bool is_swept(const compare_result *result, case_axis axis)
{
    FOR_EACH (field, *result->axes)
        if (strcmp(*field, case_axis_name(axis)) == 0)
            return true;
    return false;
}

bool same_case(const compare_result *result, const compare_row *a, const compare_row *b,
               case_axis but_for)
{
    const bool differs[CASE_AXES] = {
        [AXIS_COLLECTIVE] = a->collective != b->collective,
        [AXIS_PLATFORM] = strcmp(a->platform, b->platform) != 0,
        [AXIS_RANKS] = a->ranks != b->ranks,
        [AXIS_RANKS_PER_NODE] = a->ranks_per_node != b->ranks_per_node,
        [AXIS_WHAT_IF] = g_strcmp0(a->swept.what_if, b->swept.what_if) != 0,
        [AXIS_BYTES] = a->bytes != b->bytes,
    };

    /* What is not swept may still follow from what is, as the ranks per node do from the ranks. */
    for (case_axis axis = 0; axis < CASE_AXES; axis++)
        if (differs[axis] && axis != but_for && is_swept(result, axis))
            return false;
    return true;
}

case_list cases_of(const compare_result *result)
{
    case_list cases = {0};
    compare_case *last = NULL;
    size_t winners = 0;

    FOR_EACH (row, result->results) {
        if (!last || !same_case(result, last->rows, row, CASE_AXES))
            last = APPEND(cases, {.rows = row});
        last->count++;
        if (row->status == ROW_OK && !last->winner && winners < result->winners.count)
            last->winner = &result->winners.at[winners++];
    }
    return cases;
}

string case_conditions(const compare_result *result, const compare_row *row, case_axis but_for)
{
    string_list parts = {0};

    if (but_for != AXIS_RANKS_PER_NODE && is_swept(result, AXIS_RANKS_PER_NODE))
        APPEND(parts, keep_printf("at %d per node", row->ranks_per_node));
    if (but_for != AXIS_WHAT_IF && row->swept.what_if)
        APPEND(parts, keep_printf("with %s", row->swept.what_if));
    return parts.count ? join_strings(parts, " ") : NULL;
}

string case_to_text(const compare_result *result, const compare_row *row, case_axis but_for)
{
    GString *text = g_string_new(collective_name(row->collective));
    string conditions = case_conditions(result, row, but_for);

    if (but_for != AXIS_BYTES && row->collective != COLLSIM_BARRIER)
        g_string_append_printf(text, " of %s", format_bytes(row->bytes).text);
    g_string_append(text, " on ");
    if (but_for != AXIS_RANKS)
        g_string_append_printf(text, "%s%s", format_plural(row->ranks, "rank").text,
                               but_for == AXIS_PLATFORM ? "" : " of ");
    if (but_for != AXIS_PLATFORM)
        g_string_append(text, row->platform);
    if (conditions)
        g_string_append_printf(text, " %s", conditions);
    return keep_block(g_string_free(text, FALSE));
}
