#include "base/text.h"

#include <criterion/criterion.h>
#include <glib.h>

#define BYTES(literal) literal, sizeof(literal) - 1

/* Decodes a first block of `first` bytes, and then the others one by one. */
static char *decode(const char *file, size_t size, size_t first)
{
    g_autofree char *text = g_malloc0(TEXT_GROWTH * size + 1), *block = g_malloc(size);
    text_decoder d = {0};
    char *end = text;

    for (size_t at = 0, held = 0, step = first; end && at < size; at += step, step = 1) {
        memcpy(block + held, file + at, step);
        held += step;
        end = text_decode(&d, block, &held, at + step == size, end);
    }
    return end ? g_strndup(text, end - text) : NULL;
}

Test(text, the_result_does_not_depend_on_where_blocks_end)
{
    static const struct {
        const char *file;
        size_t size;
        const char *text;
    } cases[] = {
        {BYTES("a\r\nb\r\rc\n\r\n"), "a\nb\n\nc\n\n"},
        {BYTES("\xef\xbb\xbf€ é 𝄞"), "€ é 𝄞"},
        {BYTES("\xff\xfe\xb5\0\r\0\n\0\x34\xd8\x1e\xdd"), "µ\n𝄞"},
        {BYTES("\xfe\xff\0\xb5\0\r\0\n\xd8\x34\xdd\x1e"), "µ\n𝄞"},
        {BYTES("5\xb5s \x80 caf\xe9"), "5µs € café"},
        {BYTES("é \xe9 \x81"), "é é \ufffd"},
        {BYTES("more than thirty-two bytes, \xe9 inside"), "more than thirty-two bytes, é inside"},
        {BYTES("abc\0d"), NULL},
        {BYTES("\xff\xfe\x34\xd8x\0"), NULL},
        {BYTES("\xff\xfex\0y"), NULL},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        for (size_t first = 3; first <= cases[i].size; first++) {
            g_autofree char *text = decode(cases[i].file, cases[i].size, first);
            cr_expect_eq(g_strcmp0(text, cases[i].text), 0, "case %zu, first block %zu", i, first);
        }
    }
}

Test(text, what_glib_takes_for_utf8_stays_and_all_else_becomes_that)
{
    static const unsigned char edges[] = {0x41, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc0};

    for (int i = 0; i < 128 * 8 * 4; i++) {
        const char file[] = {'a',
                             (char)(0x80 + i / 32),
                             (char)edges[i / 4 % 8],
                             i & 1 ? 'b' : '\xa5',
                             i & 2 ? 'c' : '\xa5',
                             '\0'};
        g_autofree char *text = decode(file, strlen(file), strlen(file));
        if (!g_utf8_validate(text, -1, NULL) ||
            g_utf8_validate(file, -1, NULL) != !strcmp(text, file))
            cr_assert_fail("%s", g_strescape(file, NULL));
    }
}
