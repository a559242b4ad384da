/* The job of replaying a trace. */
#include "sim/held_trace.h"
#include "sim/jobs.h"
#include "sim/reply.h"
#include "sim/traced_rank.h"

#include <inttypes.h>

enum {
    MAX_STUCK_NAMED = 1024
};

static void require_clean_end(const world *w)
{
    GString *text = g_string_new(NULL);
    stray_message stray;
    int stuck = 0;

    for (int i = 0; i < w->size; i++)
        if (!traced_rank_finished(&w->ranks[i]) && stuck++ < MAX_STUCK_NAMED)
            traced_rank_describe(&w->ranks[i], text);
    for (int i = 0; i < w->size; i++)
        if (traced_rank_finished(&w->ranks[i]) && find_stray(&w->ranks[i], &stray))
            reply_fault(
                FAULT_INPUT,
                "%s:%" PRId64 ": rank %d sends rank %d a message (%" PRId64
                " bytes, tag %d) that it never receives; add the receive or drop the send%s",
                stray.origin.file, stray.origin.line, stray.from, stray.to, stray.bytes, stray.tag,
                text->str);
    if (stuck > MAX_STUCK_NAMED)
        g_string_append_printf(text, "\n  and %d more", stuck - MAX_STUCK_NAMED);
    if (stuck)
        reply_fault(FAULT_RUN, "deadlock: %d of %d ranks cannot go on%s", stuck, w->size,
                    text->str);
}

static replay open_replay(const world *w, const replay_job *job)
{
    replay r = {
        .use = selection_auto(),
        .otherwise = selection_auto(),
        .time_profile = time_profile_new(w->size),
        .poll_seconds = engine_number("smpi/test"),
        .polls_grow = engine_flag("smpi/grow-injected-times"),
    };
    problem why;
    GError *error = NULL;

    if (!selection_parse(&r.use, job->use, &why) ||
        (job->rules && !rules_parse(&r.rules, job->rules, "rules", &why)))
        reply_problem(&why);
    r.trace = held_trace(job, &error);
    if (error)
        reply_fault(error->code, "%s", error->message);
    if (!r.trace || trace_ranks(r.trace) != w->size)
        reply_fault(FAULT_INPUT, "%s: changed while it was being replayed", job->trace);
    r.communicators = g_new0(communicator, trace_communicator_count(r.trace));
    return r;
}

replay_profile simulate_replay(world *w, const replay_job *job)
{
    replay r = open_replay(w, job);

    for (int i = 0; i < w->size; i++)
        traced_rank_start(&w->ranks[i], &r);
    world_run(w);
    require_clean_end(w);
    return time_profile_report(r.time_profile);
}
