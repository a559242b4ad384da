#include "study/checking.h"

#include "base/diagnostics.h"

static int_list rank_counts(int64_t_list given)
{
    int_list all = {0};

    FOR_EACH (ranks, given)
        APPEND(all, (int)*ranks);
    for (int ranks = 0; !given.count && (ranks = sweep_next_ranks(ranks));)
        APPEND(all, ranks);
    return all;
}

static void add_row(check_result *result, verify_sweep *sweep, choice asked, bool vary)
{
    progress_show("proving %s %s", collective_name(asked.algorithm->collective),
                  choice_to_text(&asked).text);
    APPEND(result->results,
           check_algorithm(&result->header.notes, sweep, &asked, vary, result->settings.ranks));
    progress_clear();
}

check_result *study_check(const collsim_collective *only, const char *algorithm, int64_t_list ranks,
                          GError **error)
{
    choice named;
    problem why;

    if (algorithm && !choice_parse(*only, algorithm, &named, &why)) {
        fault_from(error, &why);
        return NULL;
    }
    if (ranks.count && ranks.at[ranks.count - 1] > SWEEP_MAX_RANKS) {
        fault_set(error, FAULT_INPUT, "a proof takes at most %d ranks; name fewer with -n",
                  SWEEP_MAX_RANKS);
        return NULL;
    }

    check_result *result =
        KEEP(check_result, {result_header_new("check", NULL), .settings = {rank_counts(ranks)}});
    bool plugins_only = result->header.settings.plugins && !only;
    for (collsim_collective c = 0; c < COLLSIM_COLLECTIVES; c++) {
        verify_sweep sweep = {0};

        if (only && *only != c)
            continue;
        if (algorithm)
            add_row(result, &sweep, named, !strchr(algorithm, ':'));
        for (const collsim_algorithm *a = NULL; !algorithm && (a = catalogue_next(c, a));)
            if (!plugins_only || plugin_of(a))
                add_row(result, &sweep, choice_default(a), true);
        sweep_clear(&sweep);
    }
    return result;
}
