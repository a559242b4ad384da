#include "study/result/saved.h"

#include "base/files.h"

#define MAX_RESULT ((size_t)256 << 20)
#define WAY_OUT "save one with a command's --json"

static bool check_fields(const json_t *result, const char *path, GError **error)
{
    static const struct {
        const char *name;
        json_type type;
    } fields[] = {{"schema", JSON_STRING},
                  {"kind", JSON_STRING},
                  {"versions", JSON_OBJECT},
                  {"settings", JSON_OBJECT},
                  {"results", JSON_ARRAY}};
    const char *schema = text_field(result, "schema");
    const json_t *row;
    size_t i;

    if (schema && strcmp(schema, "collsim/1") != 0)
        return fault_at(error, path, 0,
                        "has the schema '%s', and this collsim reads only 'collsim/1'", schema);
    for (i = 0; i < G_N_ELEMENTS(fields); i++) {
        const json_t *value = json_object_get(result, fields[i].name);
        if (!value || json_typeof(value) != fields[i].type)
            return fault_at(error, path, 0, "is not a result: its field '%s' is %s; " WAY_OUT,
                            fields[i].name, value ? "of the wrong type" : "missing");
    }
    json_array_foreach (json_object_get(result, "results"), i, row)
        if (!json_is_object(row))
            return fault_at(error, path, 0, "is not a result: its row %zu is no object; " WAY_OUT,
                            i + 1);
    return true;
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
