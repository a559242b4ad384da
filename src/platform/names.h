/* Names in platforms and hostfiles: their order, and lists of them. A list is one string, with a
 * blank between names. */
#ifndef PLATFORM_NAMES_H
#define PLATFORM_NAMES_H

#include "base/words.h"

/* Like strcmp, but n2 comes before n10. */
int natural_compare(const char *a, const char *b);

bool listed(const char *name, const char *list);

/* The same, whatever the case and with - for _. */
bool among(const char *name, const char *list);

/* "a, b, c". The caller frees it. */
char *with_commas(const char *list);

/* " (did you mean 'NAME'?)" or "". The caller frees it. */
char *suggestion(const nearest_name *search);
char *suggestion_from(const char *typed, const char *list);

#endif
