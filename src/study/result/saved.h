/* Results that were saved with --json. */
#ifndef STUDY_RESULT_SAVED_H
#define STUDY_RESULT_SAVED_H

#include "base/codec.h"

typedef struct {
    const char *path;
    const json_t *result;
} saved;

/* Fails unless the file has every field of its kind of result. It stays JSON, for the reports. */
json_t *saved_load(const char *path, GError **error);

#endif
