#include "trace/convert.h"

#include "base/files.h"
#include "trace/store.h"
#include "trace/writer.h"

#include <unistd.h>
#include <zlib.h>

static bool to_file(void *file, const char *text, size_t length)
{
    return gzwrite(file, text, length) == (int)length;
}

static bool write_events(trace *t, trace_writer *w, GError **error)
{
    for (unsigned i = 0; i < t->notes_made; i++)
        trace_writer_note(w, t->notes->pdata[i]);
    for (int i = 1; i < trace_communicator_count(t); i++) {
        const trace_communicator *group = trace_communicator_at(t, i);
        trace_writer_communicator(w, i, group->members, group->size);
    }
    unmodelled_write(t->unmodelled, w);
    trace_rewind(t);
    for (int rank = 0; rank < t->ranks && !w->failed; rank++) {
        for (const trace_event *e; (e = trace_next(t, rank));)
            trace_writer_event(w, rank, e, trace_communicator_at(t, e->communicator)->size);
        if (!trace_check_read(t, error))
            return false;
        trace_writer_end(w, rank);
    }
    return true;
}

static bool write_trace(int descriptor, const char *path, void *context, GError **error)
{
    gzFile file = gzdopen(dup(descriptor), g_str_has_suffix(path, ".gz") ? "wb" : "wbT");
    g_autofree trace_writer *w = g_new(trace_writer, 1);
    trace *t = context;

    if (!file)
        return fault_cannot_write(error, path);
    trace_writer_start(w, t->ranks, to_file, file);

    bool written =
        write_events(t, w, error) && (trace_writer_flush(w) || fault_cannot_write(error, path));
    bool closed = gzclose(file) == Z_OK;
    return written && (closed || fault_cannot_write(error, path));
}

bool trace_convert(trace *t, const char *path, GError **error)
{
    for (trace_question q = 0; q < QUESTIONS; q++)
        if (t->unanswered[q].file)
            return refuse_unanswered(q, t->unanswered[q], "and collsim's format has to say so",
                                     error);
    return write_whole_by(path, write_trace, t, error);
}
