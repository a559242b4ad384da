/* collsim validate */
#include "study/calibrate/validate.h"
#include "cli/commands.h"
#include "cli/measurement_options.h"
#include "cli/output.h"
#include "cli/views/views.h"

bool command_validate(char **words, GError **error)
{
    static const usage help = {
        "FILE... -p PLATFORM",
        "Compares a platform's predictions with measurements of the real machine. It reports the "
        "error, and the regret: how much slower the algorithm that collsim picks really is than "
        "the best measured one. It reads the output of OSU's benchmarks, IMB, nccl-tests or "
        "'collsim measure', or a CSV with the columns collective, algorithm, ranks, "
        "ranks_per_node, bytes and seconds.",
        "collsim validate measured.csv -p ours.xml --report errors.png",
        1,
        G_MAXINT,
        TAKES_STUDY,
    };
    measurements measured = {0};
    job_options job = {0};
    const GOptionEntry entries[] = {MEASUREMENT_ENTRIES(measured, job), G_OPTION_ENTRY_NULL};
    g_auto(options) o = {0};

    if (!options_parse(&o, &help, entries, words, error))
        return false;
    if (o.setup.platforms->len > 1)
        return fault_set(error, FAULT_INPUT, "measurements are of one machine; give one platform");
    if (!read_job_options(&measured.job, &job, o.setup.placement.ranks_per_node, error))
        return false;
    measured.on_gpus = ((const platform *)o.setup.platforms->pdata[0])->gpus.count;
    for (char **path = o.arguments; *path; path++)
        if (!measurements_read(&measured, *path, PROBE_NEAR, error))
            return false;
    if (!measurements_settle(&measured, error))
        return false;

    const accuracy_result *result = study_validate(&measured, &o.setup, error);
    return result && output_record(accuracy_result_type(), result, view_validate,
                                   validation_columns(result), &o, error);
}
