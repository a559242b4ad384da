#include "base/format.h"

#include <criterion/criterion.h>
#include <glib.h>

Test(format, rounding_up_moves_to_the_next_unit_or_drops_a_decimal)
{
    cr_expect_str_eq(format_seconds(999.4e-6).text, "999 µs");
    cr_expect_str_eq(format_seconds(999.6e-6).text, "1.00 ms");
    cr_expect_str_eq(format_seconds(9.996).text, "10.0 s");
    cr_expect_str_eq(format_seconds(99.96e-9).text, "100 ns");
    cr_expect_str_eq(format_rate(999.6e6, "B/s").text, "1.00 GB/s");
}

Test(format, whole_sizes_have_no_decimals)
{
    cr_expect_str_eq(format_bytes(1023).text, "1023 B");
    cr_expect_str_eq(format_bytes(65536).text, "64 KiB");
    cr_expect_str_eq(format_bytes(65537).text, "64.0 KiB");
    cr_expect_str_eq(format_bytes(3 << 19).text, "1.50 MiB");
}

Test(format, counts_are_grouped)
{
    cr_expect_str_eq(format_count(-999).text, "-999");
    cr_expect_str_eq(format_count(1000).text, "1,000");
    cr_expect_str_eq(format_count(INT64_MIN).text, "-9,223,372,036,854,775,808");
}

Test(format, a_shell_reads_a_word_back)
{
    const char *const texts[] = {"", "a b", "it's", "$HOME", "#", "*", "\"\\\n", "ring:segment=8K"};

    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autofree char *word = shell_word(texts[i]);
        g_autofree char *script = g_strconcat("printf '[%s]' x ", word, NULL);
        g_autofree char *expected = g_strconcat("[x][", texts[i], "]", NULL);
        g_autofree char *printed = NULL;

        cr_assert(g_spawn_sync(NULL, (char *[]){"/bin/sh", "-c", script, NULL}, NULL, 0, NULL, NULL,
                               &printed, NULL, NULL, NULL));
        cr_expect_str_eq(printed, expected);
    }
}
