#include "base/record.h"

#include "base/format.h"

static GPtrArray *blocks;
static GStringChunk *strings;

void *keep_block(void *block)
{
    if (!blocks)
        blocks = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(blocks, block);
    return block;
}

string keep_string(const char *text)
{
    if (!text)
        return NULL;
    if (!strings)
        strings = g_string_chunk_new(4096);

    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return g_string_chunk_insert_const(strings, valid);
}

string keep_printf(const char *format, ...)
{
    g_autofree char *text = FORMAT_ARGUMENTS(format);
    return keep_string(text);
}

void kept_free_all(void)
{
    g_clear_pointer(&blocks, g_ptr_array_unref);
    g_clear_pointer(&strings, g_string_chunk_free);
}

/* The old items stay where they are, for the copies of the list that point to them. */
void *list_append(void *list, const void *item, size_t size)
{
    any_list l;

    memcpy(&l, list, sizeof l);
    if (l.count >= l.room) {
        const char *old = l.at;

        l.room = MAX(2 * l.count, 4);
        l.at = keep_block(g_malloc_n(l.room, size));
        if (l.count)
            memcpy(l.at, old, l.count * size);
    }

    void *added = memcpy(l.at + l.count++ * size, item, size);
    memcpy(list, &l, sizeof l);
    return added;
}

void list_sort(void *items, size_t count, size_t size, GCompareFunc compare)
{
    g_autoptr(GArray) copy = g_array_append_vals(g_array_new(FALSE, FALSE, size), items, count);

    g_array_sort(copy, compare);
    if (count)
        memcpy(items, copy->data, count * size);
}

void *map_find(void *items, size_t count, size_t size, string key)
{
    for (size_t i = 0; i < count; i++) {
        string *own = (string *)((char *)items + i * size);
        if (strcmp(*own, key) == 0)
            return own + 1; /* no value is aligned more strictly than its key */
    }
    return NULL;
}

void note_add(string_list *notes, const char *format, ...)
{
    g_autofree char *text = FORMAT_ARGUMENTS(format);

    string note = keep_string(text);
    FOR_EACH (known, *notes)
        if (strcmp(*known, note) == 0)
            return;
    APPEND(*notes, note);
}

char **split_at_commas(const char *text)
{
    return g_strsplit(*text ? text : " ", ",", -1);
}

string join_strings(string_list texts, const char *separator)
{
    g_autoptr(GString) joined = g_string_new(NULL);

    FOR_EACH (text, texts)
        g_string_append_printf(joined, "%s%s", text > texts.at ? separator : "", *text);
    return keep_string(joined->str);
}

string join_clauses(string_list clauses)
{
    if (clauses.count < 2)
        return join_strings(clauses, "");

    string last = clauses.at[--clauses.count];
    return keep_printf("%s, and %s", join_strings(clauses, ", "), last);
}

int compare_int64(const void *a, const void *b)
{
    int64_t x = *(const int64_t *)a, y = *(const int64_t *)b;
    return (x > y) - (x < y);
}

void sort_unique(int64_t_list *numbers)
{
    size_t kept = 0;

    if (numbers->count)
        qsort(numbers->at, numbers->count, sizeof *numbers->at, compare_int64);
    FOR_EACH (number, *numbers)
        if (kept == 0 || numbers->at[kept - 1] != *number)
            numbers->at[kept++] = *number;
    numbers->count = kept;
}
