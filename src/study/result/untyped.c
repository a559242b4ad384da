#include "study/result/untyped.h"

json_t *result_new(const char *kind, const setup *s)
{
    result_header header = result_header_new(kind, s);
    json_t *result = record_encode(result_header_type(), &header);

    json_object_set_new(result, "results", json_array());
    return result;
}

void result_add(json_t *result, json_t *row)
{
    json_array_append_new(json_object_get(result, "results"), row);
}

void result_set(json_t *result, const char *setting, json_t *value)
{
    json_object_set_new(json_object_get(result, "settings"), setting, value);
}

void result_notes(json_t *result, string_list notes)
{
    string_list all;

    if (!notes.count)
        return;
    record_decode(string_list_type(), json_object_get(result, "notes"), &all, NULL);
    FOR_EACH (note, notes)
        note_add(&all, "%s", *note);
    json_object_set_new(result, "notes", record_encode(string_list_type(), &all));
}
