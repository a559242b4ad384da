#include "platform/hostlist.h"

#include "base/format.h"
#include "platform/platform.h"

#include <string.h>

#define SEPARATORS ", \t\n"

enum {
    MAX_NAME = 255,
    MAX_DIGITS = 18,
    INT_DIGITS = 9
};

/* One item of a list, on its way into names. */
typedef struct {
    const char *item;
    GString *name; /* as far as the brackets have been expanded */
    GPtrArray *names;
    const char *origin;
    int line;
} expansion;

typedef struct {
    guint64 first, last;
    int width; /* the first number's, to which the others are padded with zeros */
} range;

size_t hostlist_span(const char *text, const char *separators)
{
    bool inside = false;
    size_t length = 0;

    for (; text[length] && (inside || !strchr(separators, text[length])); length++)
        inside = text[length] == '[' || (inside && text[length] != ']');
    return length;
}

static bool read_number(char *text, guint64 *value)
{
    return strlen(g_strstrip(text)) <= MAX_DIGITS &&
           g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, value, NULL);
}

static bool read_range(const expansion *x, const char *text, range *r, GError **error)
{
    g_auto(GStrv) ends = g_strsplit(*text ? text : " ", "-", 2);

    if (!read_number(ends[0], &r->first) || !read_number(ends[ends[1] ? 1 : 0], &r->last))
        return fault_at(error, x->origin, x->line,
                        "'%s' in '%s' is not a number or a range; write, for example, "
                        "node[01-16,20]",
                        text, x->item);
    r->width = (int)strlen(ends[0]);
    return r->first <= r->last ||
           fault_at(error, x->origin, x->line, "the range %s in '%s' runs backwards; write %s-%s",
                    text, x->item, ends[1], ends[0]);
}

static bool add_name(const expansion *x, GError **error)
{
    if (x->names->len == PLATFORM_MAX_HOSTS)
        return fault_at(error, x->origin, x->line,
                        "with '%s' the hosts exceed the limit of %s; shorten the list", x->item,
                        format_count(PLATFORM_MAX_HOSTS).text);
    g_ptr_array_add(x->names, g_strdup(x->name->str));
    return true;
}

static bool expand(const expansion *x, const char *rest, GError **error)
{
    const char *open = rest + strcspn(rest, "[]");

    g_string_append_len(x->name, rest, open - rest);
    if (x->name->len > MAX_NAME)
        return fault_at(error, x->origin, x->line,
                        "a name exceeds the limit of %d bytes; shorten it", MAX_NAME);
    if (!*open)
        return add_name(x, error);

    const char *close = open + 1 + strcspn(open + 1, "[]");
    if (*open != '[' || *close != ']')
        return fault_at(error, x->origin, x->line,
                        "the brackets of '%s' do not pair up; write, for example, node[01-16,20]",
                        x->item);

    g_autofree char *inside = g_strndup(open + 1, close - open - 1);
    size_t start = x->name->len;
    for (char *ranges = inside; ranges;) {
        range r = {0};

        if (!read_range(x, strsep(&ranges, ","), &r, error))
            return false;
        for (guint64 number = r.first; number <= r.last; number++) {
            g_string_append_printf(g_string_truncate(x->name, start), "%0*" G_GUINT64_FORMAT,
                                   r.width, number);
            if (!expand(x, close + 1, error))
                return false;
        }
    }
    return true;
}

bool hostlist_expand(const char *list, GPtrArray *names, const char *origin, int line,
                     GError **error)
{
    g_autoptr(GString) name = g_string_new(NULL);

    while (*(list += strspn(list, SEPARATORS))) {
        g_autofree char *item = g_strndup(list, hostlist_span(list, SEPARATORS));

        if (!expand(&(expansion){item, g_string_truncate(name, 0), names, origin, line}, item,
                    error))
            return false;
        list += strlen(item);
    }
    return true;
}

/* A name's last number, whose leading zeros are left to the prefix. -1 if it has no such int. */
static int last_number(const char *name, size_t *start, size_t *end)
{
    for (*end = strlen(name); *end > 0 && !g_ascii_isdigit(name[*end - 1]);)
        --*end;
    for (*start = *end; *start > 0 && g_ascii_isdigit(name[*start - 1]);)
        --*start;
    while (*start + 1 < *end && name[*start] == '0')
        ++*start;
    return *start < *end && *end - *start <= INT_DIGITS
               ? (int)g_ascii_strtoll(name + *start, NULL, 10)
               : -1;
}

bool number_names(char *const *names, int count, numbered_names *result)
{
    g_autoptr(GString) radical = g_string_new(NULL);
    size_t start, end, range_start = 0;
    int previous = last_number(names[0], &start, &end);

    *result = (numbered_names){g_strndup(names[0], start), .suffix = g_strdup(names[0] + end)};
    for (int i = 0; i < count; i++) {
        int number = last_number(names[i], &start, &end);

        if (number < 0 || start != strlen(result->prefix) ||
            !g_str_has_prefix(names[i], result->prefix) ||
            strcmp(names[i] + end, result->suffix) != 0)
            return false;
        if (number == previous + 1) {
            g_string_append_printf(g_string_truncate(radical, range_start), "-%d", number);
        } else {
            g_string_append_printf(radical, "%s%d", i ? "," : "", number);
            range_start = radical->len;
        }
        previous = number;
    }
    result->radical = g_strdup(radical->str);
    return true;
}

void numbered_names_clear(numbered_names *names)
{
    g_free(names->prefix);
    g_free(names->radical);
    g_free(names->suffix);
}

bool check_host_name(const char *name, const char *origin, int line, GError **error)
{
    return !name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-")] ||
           fault_at(error, origin, line,
                    "'%s' is not a host name, which has only letters, digits, dots, hyphens and "
                    "underscores",
                    name);
}
