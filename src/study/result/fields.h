/* Reading our own JSON, in which a missing field is NULL, 0 or false. */
#ifndef STUDY_RESULT_FIELDS_H
#define STUDY_RESULT_FIELDS_H

#include "base/codec.h"

static inline const char *text_field(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static inline int64_t integer_field(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static inline double number_field(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static inline bool field_is(const json_t *object, const char *key, const char *text)
{
    return g_strcmp0(text_field(object, key), text) == 0;
}

static inline bool same_field(const json_t *a, const json_t *b, const char *key)
{
    return json_equal(json_object_get(a, key), json_object_get(b, key));
}

/* A string for text that may not be UTF-8, such as a path. */
static inline json_t *json_text(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

#endif
