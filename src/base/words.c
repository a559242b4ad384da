#include "base/words.h"

#include "base/arith.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Not tolower(): names must not depend on the locale. */
static int normalize(char c)
{
    if (c >= 'A' && c <= 'Z')
        return c - 'A' + 'a';
    return c == '-' ? '_' : c;
}

bool spells(const char *text, size_t length, const char *name)
{
    for (size_t i = 0; i < length; i++)
        if (!name[i] || normalize(text[i]) != normalize(name[i]))
            return false;
    return !name[length];
}

enum {
    MAX_NAME_LENGTH = 63
};

/* Levenshtein's distance, over the first MAX_NAME_LENGTH characters. */
static int edit_distance(const char *a, const char *b)
{
    int columns = (int)strnlen(b, MAX_NAME_LENGTH);
    int row[MAX_NAME_LENGTH + 1];

    for (int j = 0; j <= columns; j++)
        row[j] = j;
    for (int i = 0; i < MAX_NAME_LENGTH && a[i]; i++) {
        int diagonal = row[0]++;
        for (int j = 1; j <= columns; j++) {
            int replaced = diagonal + (normalize(a[i]) != normalize(b[j - 1]));
            diagonal = row[j];
            row[j] = min_int(replaced, min_int(row[j], row[j - 1]) + 1);
        }
    }
    return row[columns];
}

void nearest_offer(nearest_name *search, const char *name)
{
    int distance = edit_distance(search->typed, name);
    int tolerated = max_int(2, (int)strnlen(name, MAX_NAME_LENGTH) / 3);

    if (distance <= tolerated && (!search->best || distance < search->distance)) {
        search->best = name;
        search->distance = distance;
    }
}

static int64_t unit_bytes(const char *text, size_t length)
{
    static const char prefixes[] = "kmgt";

    if (length == 0 || spells(text, length, "b"))
        return 1;

    const char *prefix = memchr(prefixes, normalize(text[0]), sizeof prefixes - 1);
    bool decimal = spells(text + 1, length - 1, "b");
    if (!prefix || !(length == 1 || decimal || spells(text + 1, length - 1, "ib")))
        return 0;

    int64_t bytes = 1;
    for (const char *p = prefixes; p <= prefix; p++)
        bytes *= decimal ? 1000 : 1024;
    return bytes;
}

bool size_parse(const char *text, size_t length, int64_t *bytes)
{
    const char *end = text + length;
    int64_t digits = 0, divisor = 1;
    bool point = false, any = false;

    for (; text < end; text++) {
        if (*text == '.' && !point) {
            point = true;
            continue;
        }
        if (*text < '0' || *text > '9')
            break;
        if (__builtin_mul_overflow(digits, 10, &digits) ||
            __builtin_add_overflow(digits, *text - '0', &digits) ||
            __builtin_mul_overflow(divisor, point ? 10 : 1, &divisor))
            return false;
        any = true;
    }
    while (text < end && *text == ' ')
        text++;

    int64_t unit = unit_bytes(text, end - text);
    if (!any || !unit || __builtin_mul_overflow(digits, unit, &digits) || digits % divisor)
        return false;
    *bytes = digits / divisor;
    return true;
}

size_text size_to_text(int64_t bytes)
{
    static const char *const units[] = {"", "KiB", "MiB", "GiB", "TiB"};
    size_text word;
    int unit = 0;

    for (; bytes && bytes % KIB == 0 && unit + 1 < LENGTH(units); unit++)
        bytes /= KIB;
    snprintf(word.text, sizeof word.text, "%" PRId64 "%s", bytes, units[unit]);
    return word;
}

size_text count_to_text(int64_t count)
{
    size_text word;

    snprintf(word.text, sizeof word.text, "%" PRId64, count);
    return word;
}
