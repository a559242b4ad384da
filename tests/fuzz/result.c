/* Saved results, and what `collsim report` makes of two. */
#include "fuzz.h"
#include "study/result/change.h"

bool fuzz(const fuzz_input *input, GError **error)
{
    g_autoptr(json_t) result = saved_load(input->path, error);
    if (!result)
        return false;

    g_autoptr(json_t) shorter = json_deep_copy(result);
    json_array_remove(json_object_get(shorter, "results"), 0);
    json_object_clear(json_object_get(shorter, "settings"));

    g_autoptr(json_t) change =
        study_change((saved){"before", result}, (saved){"after", shorter}, "collsim report", error);
    return change;
}
