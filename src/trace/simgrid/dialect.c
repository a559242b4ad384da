/* Which of SimGrid's dialects a trace is in, and the notes that tell the user how it was read. */
#include "trace/simgrid/reader.h"

#include "trace/numbers.h"

#include <inttypes.h>

typedef struct {
    dialect *dialect;
    bool decided;
    file_line old_name;
} scan;

static bool is_one_of(const char *word, const char *const *names)
{
    for (; *names; names++)
        if (!g_ascii_strcasecmp(word, *names))
            return true;
    return false;
}

/* The number of a line's fields decides. Failing that, a name in the old spelling does. */
static void detect_syntax(scan *s, lines *in)
{
    static const char *const transfers[] = {"send", "recv", "isend", "irecv", NULL};
    static const char *const waits[] = {"wait", "test", NULL};
    static const char *const old_names[] = {"Isend",     "Irecv",      "waitAll",       "allReduce",
                                            "allToAll",  "allToAllV",  "gatherV",       "scatterV",
                                            "allGather", "allGatherV", "reduceScatter", NULL};

    lines_split(in);
    if (in->fields < 2)
        return;

    const char *name = in->field[1];
    int arguments = in->fields - 2;
    if (((arguments == 2 || arguments == 4) && is_one_of(name, transfers)) ||
        ((arguments == 0 || arguments == 3) && is_one_of(name, waits))) {
        s->decided = true;
        s->dialect->old = arguments <= 2;
        s->dialect->evidence = (file_line){in->path, in->number};
    } else if (!s->old_name.file && strpbrk(name, "AGIRSV") && g_strv_contains(old_names, name)) {
        s->old_name = (file_line){in->path, in->number};
    }
}

/* Reads all of a file that ranks share; of a rank's own file, only until the syntax is known. */
static bool scan_file(scan *s, const char *path, bool shared, GError **error)
{
    g_autoptr(lines) in = lines_open(path, error);

    if (!in)
        return false;
    for (bool first = true; (first || shared || !s->decided) && lines_next(in); first = false) {
        int64_t rank;
        if (scan_integer(in->text, &rank) && rank >= s->dialect->ranks && rank < TRACE_MAX_RANKS)
            s->dialect->ranks = (int)rank + 1;
        if (!s->decided)
            detect_syntax(s, in);
    }
    return !in->failed;
}

bool dialect_detect(const trace_sources *sources, const trace_options *options, dialect *d,
                    GError **error)
{
    scan s = {.dialect = d, .decided = options->syntax != SYNTAX_DETECT};
    bool shared = sources->files->len == sources->first + 1;

    *d = (dialect){.ranks = MAX(sources->listed, 1), .old = options->syntax == SYNTAX_OLD};
    for (unsigned i = sources->first; i < sources->files->len; i++)
        if (!scan_file(&s, sources->files->pdata[i], shared, error))
            return false;
    if (!s.decided && s.old_name.file) {
        d->old = true;
        d->evidence = s.old_name;
    }
    return true;
}

static void note_at(const simgrid_reader *r, caveat which, const char *text)
{
    file_line at = r->caveats[which];

    if (at.file)
        store_note(r->trace, "%s (first at %s:%" PRId64 ")", text, at.file, at.line);
}

static void note_dialect(const simgrid_reader *r, const trace_options *options)
{
    const dialect *d = &r->dialect;

    if (d->old)
        note_at(
            r, CAVEAT_AMBIGUOUS_SYNTAX,
            "read in SimGrid's old syntax, where a message is PEER COUNT TYPE; --syntax current "
            "reads PEER TAG COUNT");
    else if (!d->evidence.file)
        note_at(r, CAVEAT_AMBIGUOUS_SYNTAX,
                "read in SimGrid's current syntax, where a message is PEER TAG COUNT; --syntax old "
                "reads PEER COUNT TYPE");

    if (d->waits == WAITS_FROM_ONE)
        store_note(r->trace, "the waits number ranks from 1, as SimGrid wrote them in 2018, and "
                             "were read so; SimGrid's own replay skips them");
    if (d->waits == WAITS_SWAPPED)
        store_note(r->trace, "the waits name their own rank first, as simgrid_convert_TI_traces "
                             "writes them, and were read so; SimGrid's own replay skips some");

    if (d->null_sources)
        note_at(r, CAVEAT_UNDEFINED_SOURCE,
                "no message is left for any irecv from -333, so that was read as MPI_PROC_NULL; "
                "SimGrid writes the same for MPI_ANY_SOURCE");

    if (!d->counts_in_bytes)
        note_at(r, CAVEAT_AMBIGUOUS_COUNTS,
                "counts were read as elements; SimGrid of 2018 wrote bytes for alltoallv and for "
                "types above code 6, and such a trace needs --counts bytes");
    else if (options->counts == COUNTS_DETECT)
        note_at(r, CAVEAT_AMBIGUOUS_COUNTS,
                "counts of alltoallv and of types above code 6 were read as bytes, as SimGrid "
                "wrote them in 2018; --counts elements reads them as elements");
    else
        note_at(r, CAVEAT_AMBIGUOUS_COUNTS,
                "counts of alltoallv and of types above code 6 were read as bytes, as asked; "
                "--counts elements reads them as elements");
}

void dialect_notes(const simgrid_reader *r, const trace_options *options)
{
    static const char *const texts[CAVEATS] = {
        [CAVEAT_DERIVED_TYPE] =
            "this format does not give the size of a derived datatype; each element was taken as 1 "
            "byte, so times may be far too short; 'collsim record' keeps true sizes",
        [CAVEAT_COMMUNICATOR] =
            "this format does not say on which communicator a collective ran; each "
            "is replayed on all ranks; 'collsim record' keeps communicators",
        [CAVEAT_WILDCARD] = "this format does not say which message a wildcard receive took; it "
                            "takes the first to arrive, which may differ from the recorded run",
        [CAVEAT_TEST] = "this format does not say whether a test succeeded; each is one poll that "
                        "never blocks, so the time of a polling loop may be too short",
        [CAVEAT_TEST_MANY] =
            "testany, testall and testsome do not say what they completed; each is "
            "one poll of the oldest request, so times may be too short",
        [CAVEAT_WAITANY] = "waitAny does not say which request completed; it waits for the oldest, "
                           "which may take longer than the program did, or deadlock",
        [CAVEAT_PARTIAL_WAITALL] = "a waitall counts fewer requests than are open, without naming "
                                   "them; it waits for all, as in SimGrid's own replay",
        [CAVEAT_NEVER_WAITED] = "some requests have no wait (SimGrid does not write MPI_Waitsome); "
                                "they are waited for at the rank's end, so times may be too short",
        [CAVEAT_BLOCK_AS_ZEROS] = "a reducescatter of nothing but zeros was read as SimGrid writes "
                                  "MPI_Reduce_scatter_block: one zero for each element of a block",
    };

    note_dialect(r, options);
    for (int which = 0; which < CAVEATS; which++)
        if (texts[which])
            note_at(r, which, texts[which]);
}
