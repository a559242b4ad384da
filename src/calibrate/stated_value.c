#include "calibrate/stated_value.h"

#include "calibrate/source.h"

#include <string.h>

#define VALUE "[^=:]+(?::\\w+(?:=[^=:/]*)?)*"

static stated_value parse(const char *text)
{
    const char *valid = keep_string(text);
    const char *value =
        matches("^" VALUE "$", valid) ? NULL : captured_word("^.+?=(" VALUE ")$", valid);

    if (!value || !g_str_has_suffix(text, value))
        return (stated_value){.value = valid};
    return (stated_value){keep_block(g_strndup(text, strlen(text) - strlen(value) - 1)),
                          .value = value};
}

static stated_value *find(const stated_value_list *list, const char *file)
{
    FOR_EACH (stated, *list)
        if (g_strcmp0(stated->file, file) == 0)
            return stated;
    return NULL;
}

void stated_add(stated_value_list *list, const char *text)
{
    stated_value added = parse(text), *earlier = find(list, added.file);

    if (earlier)
        *earlier = added;
    else
        APPEND(*list, added);
}

stated_value *stated_for(const stated_value_list *list, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    stated_value *found = find(list, path);

    found = found ? found : find(list, name);
    return found ? found : find(list, NULL);
}

const char *stated_use(stated_value *stated)
{
    stated->used = true;
    return g_intern_string(stated->value);
}

string stated_to_text(const stated_value *stated)
{
    return stated->file ? keep_printf("%s=%s", stated->file, stated->value) : stated->value;
}
