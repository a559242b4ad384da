/* Records (base/record.h) as JSON. This is for where data enters or leaves a process. */
#ifndef BASE_CODEC_H
#define BASE_CODEC_H

#include "base/error.h"
#include "base/record.h"

#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Fields come in the order of their declaration; two records of one name make one object. JSON has
 * no infinity or NaN: such a number is left out if it is optional, and is otherwise null. */
json_t *record_encode(const record_type *type, const void *value);

/* A field that is missing or of another type is an error that names it. Fields that the record
 * does not have are ignored. */
bool record_decode(const record_type *type, const json_t *json, void *value, GError **error);

/* The same as text: one line with its newline, from which every number is read back exactly. */
char *record_to_line(const record_type *type, const void *value);
bool record_from_text(const record_type *type, const char *text, size_t length, void *value,
                      GError **error);

#endif
