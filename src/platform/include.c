/* <include>, which SimGrid had until 3.17: the other file's elements take its place. */
#include "base/files.h"
#include "platform/reading.h"

#include <string.h>

enum {
    MAX_INCLUDES = 256
};

typedef struct {
    int files;
    size_t bytes;
} totals;

/* Beside the file that names it, or else in the working folder. */
static char *locate(const element *include, const char *name)
{
    g_autofree char *folder = g_path_get_dirname(element_path(include));
    g_autofree char *beside = g_build_filename(folder, name, NULL);

    if (!g_path_is_absolute(name) && g_file_test(beside, G_FILE_TEST_IS_REGULAR))
        return strcmp(folder, ".") == 0 ? g_strdup(name) : g_steal_pointer(&beside);
    return g_file_test(name, G_FILE_TEST_IS_REGULAR) ? g_strdup(name) : NULL;
}

/* An included file is a sequence of elements without a root, or else a whole platform. */
static char *with_root(char *text)
{
    for (char *c = text; *(c += strspn(c, " \t\n"));) {
        if (!g_str_has_prefix(c, "<?xml") && !g_str_has_prefix(c, "<!DOCTYPE"))
            break;
        for (bool ended = false; *c && !ended; c++) {
            ended = *c == '>';
            *c = *c == '\n' ? '\n' : ' ';
        }
    }
    return g_strconcat("<include>", text, "</include>", NULL);
}

static bool paste(reading *r, element *include, totals *so_far, GError **error)
{
    const char *name = element_get(include, "file", "");
    g_autofree char *path = locate(include, name);
    if (!path)
        return element_fault(include, "file", error,
                             "the included file '%s' is missing; put it beside this one", name);

    g_autofree char *text = read_text(path, PLATFORM_MAX_BYTES, error);
    if (!text)
        return false;
    if (++so_far->files > MAX_INCLUDES || (so_far->bytes += strlen(text)) > PLATFORM_MAX_BYTES)
        return element_fault(include, "file", error,
                             "the included files exceed the limit of %d, or of %d MiB; check that "
                             "'%s' does not include itself",
                             MAX_INCLUDES, PLATFORM_MAX_BYTES >> 20, name);

    g_autofree char *rooted = with_root(text);
    document *part = document_parse(rooted, platform_keep(r->platform, path), error);
    if (!part)
        return false;
    g_ptr_array_add(r->doc->included, part);

    const element *first = element_first(part->root);
    const element *content =
        first && element_is(first, "platform") && !element_next(first) ? first : part->root;
    if (layout_of(content)->text_line)
        return fault_at(error, path, layout_of(content)->text_line,
                        "stray text; remove it, or put it between <!-- and -->");
    element_insert_children(include, include);
    element_insert_children(include, content);
    element_drop(include);
    note_change(r, CHANGE_FORMAT, "<include> to the contents of %s", name);
    return true;
}

bool paste_includes(reading *r, GError **error)
{
    totals so_far = {0};

    for (element *e = r->doc->root; e; e = element_after(e))
        if (element_is(e, "include") && !paste(r, e, &so_far, error))
            return false;
    return true;
}
