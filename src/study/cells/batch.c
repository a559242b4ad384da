#include "study/cells/batch.h"

#include "base/diagnostics.h"

static void keep(const batch *b, const task *t)
{
    static bool warned;
    g_autoptr(GError) error = NULL;

    if (cache_put(b->cache, t->key, t->result, &error) || warned)
        return;
    warned = true;
    diagnose(
        "warning",
        "finished cells are not kept: %s; set XDG_CACHE_HOME to another folder, or pass --no-cache",
        error->message);
}

bool batch_answer(batch *b, task *t, json_t *answer, int max_losses, GError **error)
{
    if (field_is(answer, "status", "killed")) {
        if (++t->losses < max_losses) {
            json_decref(answer);
            return true;
        }
        json_object_set_new(answer, "status", json_string("failed"));
    }
    t->result = answer;
    b->finished++;
    if (field_is(answer, "status", "bad-input"))
        return fault_set(error, FAULT_INPUT, "%s", text_field(answer, "reason"));
    if (b->cache && field_is(answer, "status", "ok"))
        keep(b, t);
    return true;
}

GPtrArray *batch_remaining(const batch *b)
{
    GPtrArray *remaining = g_ptr_array_new();

    for (unsigned i = 0; i < b->tasks->len; i++)
        if (!((task *)b->tasks->pdata[i])->result)
            g_ptr_array_add(remaining, b->tasks->pdata[i]);
    return remaining;
}

void batch_show_progress(const batch *b, const char *doing)
{
    progress_show("%s: %u of %u cells done", doing, b->finished, b->tasks->len);
}
