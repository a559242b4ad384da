#include "study/result/saved.h"

#include "base/files.h"
#include "study/calibrate/calibrate.h"
#include "study/checking.h"
#include "study/compare/compare.h"
#include "study/explain/explain.h"
#include "study/grid/grids.h"
#include "study/platforms.h"
#include "study/replay/replay.h"
#include "study/run/recording.h"
#include "study/run/run.h"
#include "study/tune/tune.h"

#define MAX_RESULT ((size_t)256 << 20)
#define WAY_OUT "save one with a command's --json"

/* A result of a kind that this version does not know still gets a plain report of its rows. */
// clang-format off
RECORD(any_object, OPTIONAL(string, label))
RECORD(unknown_result,
    FIELD(string, schema) FIELD(string, kind)
    FIELD(any_object, versions) FIELD(any_object, settings)
    FIELD(any_object_list, results))
// clang-format on

static const record_type *type_of(const char *kind)
{
    const struct {
        const char *kind;
        const record_type *type;
    } known[] = {
        {"calibrate", calibrate_result_type()},
        {"check", check_result_type()},
        {"compare", compare_result_type()},
        {"explain", explain_result_type()},
        {"hpl", grid_result_type()},
        {"list", list_result_type()},
        {"matmul", grid_result_type()},
        {"platform", platform_result_type()},
        {"record", record_result_type()},
        {"replay", replay_result_type()},
        {"run", run_result_type()},
        {"trace", trace_result_type()},
        {"tune", tune_result_type()},
        {"validate", accuracy_result_type()},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        if (g_strcmp0(known[i].kind, kind) == 0)
            return known[i].type;
    return unknown_result_type();
}

static bool check_fields(const json_t *result, const char *path, GError **error)
{
    const char *schema = json_string_value(json_object_get(result, "schema"));
    const record_type *type = type_of(json_string_value(json_object_get(result, "kind")));
    g_autofree void *decoded = g_malloc(type->size);
    g_autoptr(GError) cause = NULL;

    if (schema && strcmp(schema, RESULT_SCHEMA) != 0)
        return fault_at(error, path, 0,
                        "has the schema '%s', and this collsim reads only '" RESULT_SCHEMA "'",
                        schema);
    return record_decode(type, result, decoded, &cause) ||
           fault_at(error, path, 0, "is not a result: %s; " WAY_OUT, cause->message);
}

json_t *saved_load(const char *path, GError **error)
{
    g_autofree char *text = read_text(path, MAX_RESULT, error);
    json_error_t cause;

    if (!text)
        return NULL;

    g_autoptr(json_t) result = json_loads(text, 0, &cause);
    if (!result) {
        fault_at(error, path, MAX(cause.line, 0), "is not JSON: %s; " WAY_OUT, cause.text);
        return NULL;
    }
    return check_fields(result, path, error) ? g_steal_pointer(&result) : NULL;
}
