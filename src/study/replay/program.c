#include "study/replay/program.h"

#include "base/overwrite.h"

bool program_open(program *p, string_list *notes, GError **error)
{
    if (!(p->trace = trace_open(p->path, &p->reading, error)) ||
        !(p->summary = trace_scan(p->trace, error)))
        return false;
    for (const char *const *file = trace_files(p->trace); *file; file++)
        if (!protect_input(*file, error))
            return false;
    p->facts = (trace_facts){.path = keep_string(p->path),
                             .format = keep_string(trace_format(p->trace)),
                             .ranks = trace_ranks(p->trace),
                             .events = p->summary->events,
                             .frozen = p->summary->frozen};
    if (p->summary->unmodelled_call) {
        p->facts.unmodelled_share = KEEP(double, p->summary->unmodelled_share);
        p->facts.unmodelled_call = keep_string(p->summary->unmodelled_call);
    }
    for (unsigned i = 0; i < p->summary->notes->len; i++)
        note_add(notes, "%s", (const char *)p->summary->notes->pdata[i]);
    return true;
}

void program_clear(program *p)
{
    g_clear_pointer(&p->trace, trace_close);
    g_clear_pointer(&p->digest, g_free);
}

static string_list entries_between(const selection *from, const selection *to)
{
    string_list entries = {0};

    for (int c = 0; c < COLLSIM_COLLECTIVES; c++)
        if (!choice_equal(&from->choices[c], &to->choices[c]))
            APPEND(entries,
                   keep_printf("%s=%s", collective_name(c), choice_to_text(&to->choices[c]).text));
    return entries;
}

/* A short list that chooses so, as "allreduce=ring,bcast=binomial" or "nccl/default". */
static string selection_to_text(const selection *use)
{
    const selection none = selection_auto();
    string_list shortest = entries_between(&none, use);

    for (int c = 0; c < COLLSIM_COLLECTIVES; c++) {
        string_list entries = {0};
        selection library = none;

        APPEND(entries, keep_string(choice_to_text(&use->choices[c]).text));
        if (!selection_parse(&library, entries.at[0], NULL))
            continue;
        string_list exceptions = entries_between(&library, use);
        FOR_EACH (entry, exceptions)
            APPEND(entries, *entry);
        if (entries.count + 1 < shortest.count)
            shortest = entries;
    }
    return join_strings(shortest, ",");
}

cell *program_replay(const program *p, GPtrArray *cells, const machine *m, const selection *use,
                     const rules *by)
{
    g_autofree char *text = by && by->count ? rules_to_text(by, NULL) : NULL;
    g_autofree char *path = g_strescape(p->path, NULL); /* JSON holds only UTF-8 */
    replay_job job = {
        .trace = keep_string(path),
        .digest = keep_string(p->digest),
        .counts = p->reading.counts,
        .syntax = p->reading.syntax,
        .derived_size = p->reading.derived_size,
        .use = selection_to_text(use),
        .rules = keep_string(text),
    };

    for (trace_question q = 0; q < QUESTIONS; q++)
        APPEND(job.answers, p->reading.answers[q]);
    return cells_add(cells, m,
                     (job_spec){.replay = KEEP(replay_job, job), .plugins = plugins_pack()},
                     (double)p->summary->events);
}
