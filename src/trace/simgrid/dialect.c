/* Which of SimGrid's dialects a trace is in, and the notes that tell the user how it was read. */
#include "trace/simgrid/reader.h"

#include "trace/numbers.h"

#include <inttypes.h>
#include <math.h>

/* 14 July 2021, the day of SimGrid 3.28. Up to that version the writer counts in bytes, and names a
 * wait's ranks by process id. SimGrid's ChangeLog has the changes under 3.29 (bug FG#78). */
#define RELEASE_OF_3_28 1626220800

typedef struct {
    dialect *dialect;
    bool decided;
    file_line old_name;
    file_line only_old, only_current, either; /* messages of three fields, by what they fit */
} scan;

static bool is_one_of(const char *word, const char *const *names)
{
    for (; *names; names++)
        if (!g_ascii_strcasecmp(word, *names))
            return true;
    return false;
}

/* A message of three fields is PEER TAG COUNT, or in the old syntax PEER COUNT TYPE. */
static void weigh_message(scan *s, const lines *in)
{
    int tag, code;
    double count;

    if (!parse_int(in->field[4], -1, INT_MAX, &code) || (code >= 0 && type_size(code) < 0) ||
        !scan_real(in->field[3], &count))
        keep_first(&s->only_current, in->path, in->number);
    else if (!parse_int(in->field[3], 0, INT_MAX, &tag))
        keep_first(&s->only_old, in->path, in->number);
    else if (fabs(count * MAX(type_size(code), 1) - code) > READING_TOLERANCE * LATENCY_BYTES)
        keep_first(&s->either, in->path, in->number);
}

/* The number of a line's fields decides. Failing that, a name in the old spelling does, and then
 * the values in messages. */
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
    } else if (arguments == 3 && is_one_of(name, transfers)) {
        weigh_message(s, in);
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

/* smpirun names a rank's file after the time of the run: 1543939172.723182_rank-1.txt */
static int64_t time_of_run(const trace_sources *sources)
{
    g_autofree char *name = g_path_get_basename(sources->files->pdata[sources->first]);
    int64_t seconds;
    const char *rest = scan_integer(name, &seconds);

    return rest && g_pattern_match_simple(".??????_rank-*", rest) && seconds > 1000000000 ? seconds
                                                                                          : 0;
}

bool dialect_detect(const trace_sources *sources, const trace_options *options, dialect *d,
                    GError **error)
{
    scan s = {.dialect = d, .decided = options->syntax != SYNTAX_DETECT};
    bool shared = sources->files->len == sources->first + 1;

    *d = (dialect){.ranks = MAX(sources->listed, 1),
                   .old = options->syntax == SYNTAX_OLD,
                   .derived_size = options->derived_size,
                   .recorded = time_of_run(sources),
                   .completion = options->answers[QUESTION_COMPLETION]};
    for (unsigned i = sources->first; i < sources->files->len; i++)
        if (!scan_file(&s, sources->files->pdata[i], shared, error))
            return false;
    if (s.decided)
        return true;
    d->old = s.old_name.file || (s.only_old.file && !s.only_current.file);
    d->evidence = s.old_name.file ? s.old_name : d->old ? s.only_old : s.only_current;
    return d->evidence.file || !s.either.file ||
           fault_at(error, s.either.file, s.either.line,
                    "no line shows whether this message is PEER TAG COUNT or PEER COUNT TYPE; give "
                    "--syntax current for the first, or --syntax old for the second");
}

/* Only an early date in the files' names tells the version, since old versions stay in use. */
void dialect_settle_counts(dialect *d, const trace_options *options)
{
    d->counts_asked = options->counts != COUNTS_DETECT || options->derived_size;
    d->counts_reason = NULL;
    if (d->counts_asked)
        d->counts_reason = "as asked";
    else if (d->waits == WAITS_FROM_ONE)
        d->counts_reason = "because the waits number ranks from 1, as SimGrid did before 3.29";
    else if (!d->old && d->waits == WAITS_PLAIN && d->recorded && d->recorded < RELEASE_OF_3_28)
        d->counts_reason = "because the date in the files' names is before SimGrid 3.29";
    d->counts_in_bytes =
        d->counts_asked ? options->counts == COUNTS_BYTES : d->counts_reason != NULL;
}

/* SimGrid counted derived datatypes in bytes in its old syntax, and so in traces converted from it.
 */
static bool derived_in_bytes(const dialect *d)
{
    return !d->counts_asked && (d->old || d->waits == WAITS_SWAPPED);
}

bool dialect_check_sizes(const simgrid_reader *r, GError **error)
{
    const dialect *d = &r->dialect;
    file_line at = r->caveats[CAVEAT_DERIVED_TYPE];

    if (at.file && !d->derived_size && !derived_in_bytes(d))
        return fault_at(
            error, at.file, at.line,
            "the trace does not give the size of this derived datatype (code -1); give "
            "its MPI_Type_size with --derived-size SIZE, or use 'collsim record', "
            "which keeps the size of each%s",
            d->counts_reason
                ? ""
                : ". SimGrid before 3.29 wrote bytes here: its traces need --counts bytes");
    return d->counts_reason || !r->doubt.file ||
           fault_at(
               error, r->doubt.file, r->doubt.line,
               "the counts here may be elements or bytes, and the time depends on which; "
               "give --counts elements for a trace by SimGrid 3.29 or later, or --counts bytes "
               "for an older one");
}

static void note_at(const simgrid_reader *r, caveat which, const char *text)
{
    file_line at = r->caveats[which];

    if (at.file)
        store_note(r->trace, "%s (first at %s:%" PRId64 ")", text, at.file, at.line);
}

static void note_dialect(const simgrid_reader *r)
{
    const dialect *d = &r->dialect;

    if (d->waits == WAITS_FROM_ONE)
        store_note(r->trace,
                   "the waits number ranks from 1, as SimGrid wrote them before 3.29, and "
                   "were read so; SimGrid's own replay skips them");
    if (d->waits == WAITS_SWAPPED)
        store_note(r->trace, "the waits name their own rank first, as simgrid_convert_TI_traces "
                             "writes them, and were read so; SimGrid's own replay skips some");

    if (d->null_sources)
        note_at(r, CAVEAT_UNDEFINED_SOURCE,
                "no message is left for any irecv from -333, so that was read as MPI_PROC_NULL; "
                "SimGrid writes the same for MPI_ANY_SOURCE");

    g_autofree char *counts = g_strdup_printf(
        "counts of alltoallv and of types above code 6 were read as %s, %s; --counts overrides "
        "this",
        d->counts_in_bytes ? "bytes" : "elements",
        d->counts_reason ? d->counts_reason : "and are too small for that to matter");
    note_at(r, CAVEAT_AMBIGUOUS_COUNTS, counts);
    note_at(r, CAVEAT_DERIVED_TYPE,
            d->derived_size ? "every derived datatype was given the size of --derived-size"
                            : "counts of derived datatypes were read as bytes, as SimGrid wrote "
                              "them in its old syntax");
}

void dialect_notes(const simgrid_reader *r)
{
    static const char *const texts[CAVEATS] = {
        [CAVEAT_COMMUNICATOR] =
            "this format does not say on which communicator a collective ran; each "
            "is replayed on all ranks; 'collsim record' keeps communicators",
        [CAVEAT_WILDCARD] = "this format does not say which message a wildcard receive took; it "
                            "takes the first to arrive, which may differ from the recorded run",
        [CAVEAT_LOST_SEND] = "some sends have no wait, as after MPI_Request_free; they are waited "
                             "for at the rank's end",
        [CAVEAT_BLOCK_AS_ZEROS] = "a reducescatter of nothing but zeros was read as SimGrid writes "
                                  "MPI_Reduce_scatter_block: one zero for each element of a block",
    };

    note_dialect(r);
    for (int which = 0; which < CAVEATS; which++)
        if (texts[which])
            note_at(r, which, texts[which]);
}
