/* Options that say something of all files, as `--algorithm ring`, or of one, as
 * `--algorithm a.log=ring`. */
#ifndef CALIBRATE_STATED_VALUE_H
#define CALIBRATE_STATED_VALUE_H

#include "base/record.h"

typedef struct {
    string file; /* its path as given, or its name without the folder; NULL for all */
    string value;
    bool used; /* some file agrees with it */
} stated_value;
PLAIN_LIST(stated_value_list, stated_value)

/* Reads VALUE or FILE=VALUE, which replaces an earlier one for the same files. A value has = only
 * in its parameters, as in chain:fanout=2. */
void stated_add(stated_value_list *list, const char *text);

/* The one for that file, or else the one for all, or NULL. */
stated_value *stated_for(const stated_value_list *list, const char *path);

/* Marks it as used, and returns its value, interned. */
const char *stated_use(stated_value *stated);

/* As the user typed it. */
string stated_to_text(const stated_value *stated);

#endif
