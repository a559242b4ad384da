/* Results that are built as JSON, by the commands that have no RESULT record. */
#ifndef STUDY_RESULT_UNTYPED_H
#define STUDY_RESULT_UNTYPED_H

#include "study/result/fields.h"
#include "study/result/result.h"

/* The header, and no rows yet. */
json_t *result_new(const char *kind, const setup *s);

/* Each takes over the JSON. */
void result_add(json_t *result, json_t *row);
void result_set(json_t *result, const char *setting, json_t *value);

void result_notes(json_t *result, string_list notes);
#define result_note(result, ...)                                                                   \
    result_notes(result, (string_list){(string[]){keep_printf(__VA_ARGS__)}, 1, 1})

#endif
