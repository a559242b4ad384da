/* Follows a rank in and out of MPI's calls, and makes computation of the time between them. */
#include "trace/otf2/timeline.h"

#include <math.h>

timeline *timeline_advance(void *data, OTF2_TimeStamp time, uint64_t position)
{
    timeline *t = data;

    if (t->started && !t->paused && !t->finalised && t->depth == 0 && !t->in_collective &&
        time > t->clock)
        t->work += time - t->clock;
    t->started = true;
    t->clock = MAX(t->clock, time);
    t->position = (int64_t)position;
    return t;
}

OTF2_CallbackCode timeline_status(const timeline *t)
{
    return t->failed ? OTF2_CALLBACK_INTERRUPT : OTF2_CALLBACK_SUCCESS;
}

void timeline_require(timeline *t, bool holds, const char *what)
{
    if (!holds && !t->failed) {
        t->failed = true;
        fault_at(t->error, t->archive->draft->file_of[t->rank], t->position,
                 "this record has an impossible %s; the archive is damaged, so record it again",
                 what);
    }
}

bool timeline_is_in(const timeline *t, const char *prefix)
{
    return g_str_has_prefix(t->call, prefix);
}

trace_event timeline_begin(timeline *t, event_kind kind)
{
    trace_event e = blocking_event(EVENT_COMPUTE, t->position);

    if (t->work > 0) {
        e.seconds = round(1e9 * (double)t->work / (double)t->archive->ticks_per_second) / 1e9;
        store_add(t->archive->draft, t->rank, &e);
        t->work = 0;
    }
    return blocking_event(kind, t->position);
}

static OTF2_CallbackCode on_enter(RECORD, OTF2_RegionRef reference)
{
    timeline *t = timeline_advance(data, time, position);
    const otf2_region *region =
        g_hash_table_lookup(t->archive->regions, GUINT_TO_POINTER(reference));

    if (region && t->depth++ == 0) {
        t->call = region->name;
        t->finalised |= !strcmp(t->call, "MPI_Finalize");
        if (!strcmp(t->call, "MPI_Init") || !strcmp(t->call, "MPI_Init_thread"))
            t->work = 0;
        t->unrecorded = region->moves_data;
    }
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_leave(RECORD, OTF2_RegionRef reference)
{
    timeline *t = timeline_advance(data, time, position);

    if (!g_hash_table_contains(t->archive->regions, GUINT_TO_POINTER(reference)) || t->depth == 0)
        return OTF2_CALLBACK_SUCCESS;
    if (--t->depth == 0) {
        if (t->holds_send)
            store_add(t->archive->draft, t->rank, &t->send);
        if (t->unrecorded)
            store_unmodelled(t->archive->draft, t->call, 1);
        t->holds_send = t->unrecorded = false;
        timeline_add_wait(t);
        t->call = "";
    }
    return OTF2_CALLBACK_SUCCESS;
}

/* Writing the archive is no part of the program. */
static OTF2_CallbackCode on_flush(RECORD, OTF2_TimeStamp stop)
{
    timeline *t = timeline_advance(data, time, position);

    t->clock = MAX(t->clock, stop);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_switch(RECORD, OTF2_MeasurementMode mode)
{
    timeline *t = timeline_advance(data, time, position);

    t->paused = mode == OTF2_MEASUREMENT_OFF;
    if (t->paused)
        store_note(t->archive->draft, "the measurement was switched off for a part of the run, "
                                      "which is left out");
    return OTF2_CALLBACK_SUCCESS;
}

/* OTF2 describes a receive or a collective only when it completes, so open ones are dropped. */
static void finish(timeline *t)
{
    timeline_add_wait(t);
    timeline_begin(t, EVENT_COMPUTE);
    for (GList *link = requests_of(t->archive->requests, t->rank)->head, *next; link; link = next) {
        open_request *r = link->data;
        next = link->next;
        if (r->event.kind != EVENT_SEND) {
            store_unmodelled(t->archive->draft, "requests that never completed", 1);
            requests_cancel(t->archive->requests, r);
        }
    }
}

bool otf2_read_events(otf2_archive *archive, OTF2_Reader *reader, OTF2_EvtReader *events, int rank,
                      GError **error)
{
    g_autoptr(GHashTable) totals_at = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    timeline t = {
        .archive = archive, .rank = rank, .call = "", .totals_at = totals_at, .error = error};
    OTF2_EvtReaderCallbacks *on = OTF2_EvtReaderCallbacks_New();
    uint64_t count;

    OTF2_EvtReaderCallbacks_SetEnterCallback(on, on_enter);
    OTF2_EvtReaderCallbacks_SetLeaveCallback(on, on_leave);
    OTF2_EvtReaderCallbacks_SetBufferFlushCallback(on, on_flush);
    OTF2_EvtReaderCallbacks_SetMeasurementOnOffCallback(on, on_switch);
    register_message_callbacks(on);
    register_collective_callbacks(on);
    OTF2_Reader_RegisterEvtCallbacks(reader, events, on, &t);
    OTF2_EvtReaderCallbacks_Delete(on);

    if (OTF2_Reader_ReadLocalEvents(reader, events, INT32_MAX, &count) != OTF2_SUCCESS ||
        t.failed || count == INT32_MAX)
        return false;
    finish(&t);
    return true;
}
