#include "platform/names.h"

#include <glib.h>
#include <string.h>

int natural_compare(const char *a, const char *b)
{
    const char *x = a, *y = b;

    while (*x && *y) {
        if (!g_ascii_isdigit(*x) || !g_ascii_isdigit(*y)) {
            if (*x != *y)
                break;
            x++, y++;
            continue;
        }
        x += strspn(x, "0");
        y += strspn(y, "0");

        size_t m = strspn(x, G_CSET_DIGITS), n = strspn(y, G_CSET_DIGITS);
        int order = m == n ? memcmp(x, y, n) : m < n ? -1 : 1;
        if (order)
            return order;
        x += n, y += n;
    }
    return *x == *y ? strcmp(a, b) : (unsigned char)*x - (unsigned char)*y;
}

static bool is_exactly(const char *text, size_t length, const char *name)
{
    return strncmp(text, name, length) == 0 && !name[length];
}

static bool any(const char *name, const char *list,
                bool (*matches)(const char *, size_t, const char *))
{
    for (size_t length; (length = strcspn(list, " ")); list += length + (list[length] == ' '))
        if (matches(list, length, name))
            return true;
    return false;
}

bool listed(const char *name, const char *list)
{
    return any(name, list, is_exactly);
}

bool among(const char *name, const char *list)
{
    return any(name, list, spells);
}

char *with_commas(const char *list)
{
    g_auto(GStrv) names = g_strsplit(list, " ", -1);

    return g_strjoinv(", ", names);
}

char *suggestion(const nearest_name *search)
{
    return search->best ? g_strdup_printf(" (did you mean '%s'?)", search->best) : g_strdup("");
}

char *suggestion_from(const char *typed, const char *list)
{
    g_auto(GStrv) names = g_strsplit(list, " ", -1);
    nearest_name search = {.typed = typed};

    for (char **name = names; *name; name++)
        nearest_offer(&search, *name);
    return suggestion(&search);
}
