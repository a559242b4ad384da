/* collsim validate */
#include "study/calibrate/validate.h"
#include "cli/commands.h"
#include "cli/measurement_options.h"
#include "cli/output.h"
#include "cli/views/views.h"

bool command_validate(char **words, GError **error)
{
    static const usage help = {
        "MEASURED.csv... -p PLATFORM",
        "Predicts measured collectives or a ping-pong, and reports the error and the regret: how "
        "much slower the algorithm that collsim picks really is than the best measured one. The "
        "columns are collective,algorithm,ranks,ranks_per_node,bytes,seconds.",
        "collsim validate measured.csv -p ours.xml --report errors.png",
        1,
        G_MAXINT,
        TAKES_STUDY,
    };
    measurements measured = {0};
    const GOptionEntry entries[] = {MEASUREMENT_ENTRIES(measured), G_OPTION_ENTRY_NULL};
    g_auto(options) o = {0};

    if (!options_parse(&o, &help, entries, words, error))
        return false;
    if (o.setup.platforms->len > 1)
        return fault_set(error, FAULT_INPUT, "measurements are of one machine; give one platform");
    if (o.setup.placement.ranks_per_node)
        return fault_set(error, FAULT_INPUT,
                         "the measurements say their ranks per node; leave out --ranks-per-node");
    for (char **path = o.arguments; *path; path++)
        if (!measurements_read(&measured, *path, PROBE_NEAR, error))
            return false;
    if (!measurements_settle(&measured, error))
        return false;

    const accuracy_result *result = study_validate(&measured, &o.setup, error);
    return result && output_record(accuracy_result_type(), result, view_validate,
                                   VALIDATION_COLUMNS, &o, error);
}
