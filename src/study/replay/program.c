#include "study/replay/program.h"

#include "base/files.h"
#include "base/format.h"
#include "plugin/plugin.h"
#include "schedule/collective.h"
#include "study/result/untyped.h"

bool program_open(program *p, const setup *s, json_t *result, GError **error)
{
    if (!(p->trace = trace_open(p->path, &p->reading, error)) ||
        !(p->summary = trace_scan(p->trace, error)) ||
        (s->pool.cache && !(p->digest = files_digest(trace_files(p->trace), error))))
        return false;

    json_object_set_new(result, "trace",
                        json_pack("{so ss si sI sI}", "path", json_text(p->path), "format",
                                  trace_format(p->trace), "ranks", trace_ranks(p->trace), "events",
                                  (json_int_t)p->summary->events, "frozen",
                                  (json_int_t)p->summary->frozen));
    for (unsigned i = 0; i < p->summary->notes->len; i++)
        result_note(result, "%s", (const char *)p->summary->notes->pdata[i]);
    if (p->summary->frozen)
        result_note(
            result,
            "choices that depend on timing (wildcard receives, MPI_Waitany, MPI_Test) are "
            "frozen as they were recorded: %s; on another machine the program may choose otherwise",
            format_count(p->summary->frozen).text);
    return true;
}

void program_clear(program *p)
{
    g_clear_pointer(&p->trace, trace_close);
    g_clear_pointer(&p->summary, trace_summary_free);
    g_clear_pointer(&p->digest, g_free);
}

/* The choices other than `auto`, as "allreduce=ring,bcast=binomial". */
static char *spell_selection(const selection *use)
{
    GString *list = g_string_new(NULL);

    for (int c = 0; c < COLLSIM_COLLECTIVES; c++)
        if (selection_names(use, c))
            g_string_append_printf(list, "%s%s=%s", list->len ? "," : "", collective_name(c),
                                   choice_spell(&use->choices[c]).text);
    return g_string_free(list, FALSE);
}

cell *program_replay(const program *p, GPtrArray *cells, const machine *m, const selection *use,
                     const rules *by)
{
    g_autofree char *list = spell_selection(use);
    g_autofree char *text = by && by->count ? rules_spell(by, NULL) : NULL;
    g_autofree char *path = g_strescape(p->path, NULL); /* JSON holds only UTF-8 */
    replay_job job = {
        .trace = keep_string(path),
        .digest = keep_string(p->digest),
        .counts = p->reading.counts,
        .syntax = p->reading.syntax,
        .use = keep_string(list),
        .rules = keep_string(text),
    };

    return cells_add(cells, m,
                     (job_spec){.replay = KEEP(replay_job, job), .plugins = plugins_pack()},
                     (double)p->summary->events);
}
