/* What the fuzzing harnesses share. Each defines fuzz(); scripts/fuzz runs them. */
#ifndef FUZZ_FUZZ_H
#define FUZZ_FUZZ_H

#include "base/error.h"

/* One input, both as a file in a scratch folder and as text that ends at its first zero byte. */
typedef struct {
    const char *path;
    const char *text;
    const uint8_t *bytes;
    size_t length;
} fuzz_input;

/* Returns whether the input was accepted. A refusal must set the error, and nothing else may. */
bool fuzz(const fuzz_input *input, GError **error);

/* Makes the input, and calls fuzz(). */
bool fuzz_bytes(const uint8_t *bytes, size_t length, GError **error);

#endif
