#include "base/record.h"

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
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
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

void *map_find(void *items, size_t count, size_t size, string key)
{
    for (size_t i = 0; i < count; i++) {
        string *own = (string *)((char *)items + i * size);
        if (strcmp(*own, key) == 0)
            return own + 1; /* no value is aligned more strictly than its key */
    }
    return NULL;
}
