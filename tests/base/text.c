#include "base/text.h"

#include <criterion/criterion.h>
#include <glib.h>

Test(text, loses_its_marks_and_carriage_returns)
{
    static const char *const cases[][2] = {
        {"a\r\nb\r\rc\n\r\n\r", "a\nb\n\nc\n\n\n"},
        {"\ufeffone\n\ufeffjoined", "one\njoined"},
        {"€ \uff21 caf\xe9 \xef\xbb", "€ \uff21 caf\xe9 \xef\xbb"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strdup(cases[i][0]);
        cr_expect_str_eq(text_normalise(text), cases[i][1]);
    }
}
