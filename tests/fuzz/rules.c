/* Rules that are accepted must be written as text that reads back the same. */
#include "schedule/rules.h"
#include "fuzz.h"

bool fuzz(const fuzz_input *input, GError **error)
{
    rules read = {0}, again = {0};
    problem why;

    if (!rules_load(&read, input->path, &why))
        return fault_from(error, &why);

    g_autofree char *text = rules_to_text(&read, input->text);
    g_assert_true(rules_parse(&again, text, "again", &why));

    g_autofree char *respelt = rules_to_text(&again, input->text);
    g_assert_cmpstr(respelt, ==, text);
    rules_clear(&read);
    rules_clear(&again);
    return true;
}
