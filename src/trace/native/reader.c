/* Reads collsim's own format: a header, declarations, and lines of RANKS ACTION ARGUMENT... */
#include "trace/native/reader.h"

#include "base/format.h"
#include "base/words.h"
#include "trace/actions.h"
#include "trace/numbers.h"
#include "trace/sources.h"
#include "trace/writer.h"

enum {
    MAX_NOTES = 100,
    MAX_MEMBERS = 1 << 25 /* of all communicators that differ */
};

static const char *const key_names[KEYS] = {
    [KEY_TAG] = "tag=",     [KEY_RECVTAG] = "recvtag=", [KEY_COMM] = "comm=",
    [KEY_REQ] = "req=",     [KEY_ROOT] = "root=",       [KEY_ELEMENT] = "element=",
    [KEY_OP] = "op=",       [KEY_INPLACE] = "inplace",  [KEY_GAPS] = "gaps",
    [KEY_FROZEN] = "frozen"};

static bool is_word(const char *text, const char *word)
{
    return spells(text, strlen(text), word);
}

/* ---- Events ---------------------------------------------------------------------------------- */

static bool refuse_form(native_reader *r, const native_action *a, const char *cause)
{
    g_autoptr(GString) keys = g_string_new(NULL);

    for (int k = 0; k < KEYS; k++)
        if (a->keys & 1U << k)
            g_string_append_printf(keys, " [%s]", key_names[k]);
    return lines_fail(r->in, "%s; the form is 'RANKS %s%s%s%s'", cause, r->in->field[1],
                      *a->usage ? " " : "", a->usage, keys->str);
}

/* Returns KEYS if the field is not a key. */
static key key_of(const char *field, size_t length)
{
    key k = 0;

    while (k < KEYS &&
           !((field[0] | ' ') == key_names[k][0] && spells(field, length, key_names[k])))
        k++;
    return k;
}

/* Sorts the fields after the action into arguments and options. */
static bool sort_fields(native_reader *r, const native_action *a)
{
    lines *in = r->in;

    memset(r->value, 0, sizeof r->value);
    r->argument = in->field + 2;
    r->arguments = 0;
    for (int i = 2; i < in->fields; i++) {
        char *field = in->field[i], *end = field;

        while (*end && *end != '=')
            end++;

        bool has_value = *end;
        key k = *field > '9' ? key_of(field, end + has_value - field) : KEYS;
        if (k == KEYS && !has_value) {
            r->argument[r->arguments++] = field;
        } else if (k < KEYS && a->keys & 1U << k && !r->value[k] && (!has_value || end[1])) {
            r->value[k] = end + has_value;
        } else {
            g_autofree char *cause = g_strdup_printf("'%.40s' does not belong here", field);
            return refuse_form(r, a, cause);
        }
    }
    if (r->arguments < a->min)
        return refuse_form(r, a, "an argument is missing");
    return r->arguments <= a->max ||
           refuse_form(r, a, "there are too many arguments (write 8KiB, not 8 KiB)");
}

/* A name may stand for several communicators, of which each rank uses its own. */
static bool enter_communicator(native_reader *r)
{
    const char *name = r->value[KEY_COMM];

    r->member = r->rank;
    r->members = r->trace->ranks;
    if (!name || is_word(name, "world"))
        return true;

    const GArray *numbers = g_hash_table_lookup(r->communicators, fold_case((char *)name));
    if (!numbers)
        return lines_fail(r->in,
                          "there is no communicator '%.40s'; declare it first, as in "
                          "'comm %.40s 0-3'",
                          name, name);
    for (unsigned i = 0; i < numbers->len; i++) {
        r->event.communicator = g_array_index(numbers, int, i);
        r->members = trace_communicator_at(r->trace, r->event.communicator)->size;
        r->member = trace_rank_in(r->trace, r->event.communicator, r->rank);
        if (r->member >= 0)
            return true;
    }
    return lines_fail(r->in, "rank %d is not a member of the communicator '%.40s'", r->rank, name);
}

static bool act(native_reader *r, const native_action *a)
{
    static const trace_event blocking = {.request = TRACE_BLOCKING};
    native_rank *state = &r->states[r->rank];

    if (!store_claim(r->trace, r->rank, r->in->path, r->in->number, r->in->error))
        return false;
    if (state->ended)
        return lines_fail(r->in, "rank %d goes on after its 'end'", r->rank);
    state->last_line = r->in->number;
    r->event = blocking;
    r->event.line = r->in->number;
    r->event.frozen = r->value[KEY_FROZEN];
    return enter_communicator(r) && a->read(r, a);
}

/* Checks MAX_EXPANDED on the whole file first, so that it is not refused only after gigabytes of
 * events. Other mistakes are found when their lines are read. */
static bool count_expansion(native_reader *r)
{
    g_autoptr(lines) ahead = lines_open(r->in->path, NULL);

    r->counted = true;
    while (ahead && lines_next(ahead)) {
        ahead->text[strcspn(ahead->text, " \t")] = '\0';

        int64_t named = count_ranks(ahead->text, r->trace->ranks);
        r->expanded += named > 1 ? named : 0;
        if (r->expanded > MAX_EXPANDED)
            return fault_at(r->in->error, ahead->path, ahead->number,
                            "the lines for several ranks exceed the limit of %s events; use fewer "
                            "ranks or fewer iterations",
                            format_count(MAX_EXPANDED).text);
    }
    return true;
}

static bool read_events(native_reader *r)
{
    lines *in = r->in;
    bool single = parse_int(in->field[0], 0, r->trace->ranks - 1, &r->rank);
    native_action a;

    if (!single && !value_ranks(r, in->field[0]))
        return false;
    if (in->fields < 2)
        return lines_fail(in, "the ranks are not followed by an action");
    if (!native_action_find(in, fold_case(in->field[1]), &a) || !sort_fields(r, &a))
        return false;
    r->named = single ? 1 : (int)r->ranks->len;
    if (single)
        return act(r, &a);
    if (!r->counted && !count_expansion(r))
        return false;
    for (unsigned i = 0; i < r->ranks->len; i++) {
        r->rank = g_array_index(r->ranks, int, i);
        if (!act(r, &a))
            return false;
    }
    return true;
}

/* ---- Declarations ---------------------------------------------------------------------------- */

static bool read_communicator(native_reader *r)
{
    lines *in = r->in;

    if (in->fields < 3)
        return lines_fail(in, "the form is 'comm NAME MEMBERS...', as in 'comm row 0-3 4-7'");

    const char *name = fold_case(in->field[1]);
    if (is_word(name, "world") || g_hash_table_contains(r->communicators, name))
        return lines_fail(in, "there is already a communicator '%.40s'; use another name", name);

    GArray *numbers = g_array_new(false, false, sizeof(int));
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(r->communicators, g_strdup(name), numbers);
    for (int i = 2; i < in->fields; i++) {
        if (!value_ranks(r, in->field[i]))
            return false;

        const int *members = (const int *)r->ranks->data;
        int size = (int)r->ranks->len;
        int number = communicators_declare(r->trace->communicators, members, size);
        for (int j = 0; in->fields > 3 && j < size; j++)
            if (!g_hash_table_add(taken, GINT_TO_POINTER(members[j])))
                number = -1;
        if (number < 0)
            return lines_fail(in, "the communicator '%.40s' names a rank twice", name);
        if (communicators_members(r->trace->communicators) > MAX_MEMBERS)
            return lines_fail(
                in, "the communicators exceed the limit of %s members in all; declare fewer",
                format_count(MAX_MEMBERS).text);
        g_array_append_val(numbers, number);
    }
    return true;
}

static bool read_line(native_reader *r)
{
    lines *in = r->in;
    bool declares = !g_ascii_isdigit(in->text[0]);

    if (r->recorded && in->unended && !g_str_has_suffix(fold_case(in->text), "end"))
        return lines_fail(in, "the file stops in the middle of a line: the trace is cut short; "
                              "record it again");
    if (declares && spells(in->text, strcspn(in->text, " \t"), "note")) {
        const char *text = g_strchug(in->text + strlen("note"));
        if (*text)
            store_note(r->trace, "%s",
                       r->trace->notes->len < MAX_NOTES ? text : "further notes are left out");
        return true;
    }
    if (declares && spells(in->text, strcspn(in->text, " \t"), "refuse"))
        return lines_fail(in, "%s", g_strchug(in->text + strlen("refuse")));
    lines_split(in);
    return declares && is_word(in->field[0], "comm") ? read_communicator(r) : read_events(r);
}

static bool next_is(lines *in, const char *word, int max_fields)
{
    if (!lines_next(in))
        return false;
    lines_split(in);
    return is_word(in->field[0], word) && in->fields >= 2 && in->fields <= max_fields;
}

/* Returns the number of ranks, or 0. */
static int read_header(native_reader *r)
{
    lines *in = r->in;
    int version, ranks;

    if (!next_is(in, "collsim-trace", 2) || !parse_int(in->field[1], 1, INT_MAX, &version))
        return lines_fail(in, "the first line must be 'collsim-trace %d'", TRACE_VERSION);
    if (version > TRACE_VERSION)
        return lines_fail(in,
                          "the trace has version %d, and this collsim reads up to %d; use a "
                          "newer one",
                          version, TRACE_VERSION);
    if (!next_is(in, "ranks", 3) || !parse_int(in->field[1], 1, TRACE_MAX_RANKS, &ranks) ||
        (in->fields == 3 && !is_word(in->field[2], "recorded")))
        return lines_fail(in, "the second line must be 'ranks N', with N from 1 to %d",
                          TRACE_MAX_RANKS);
    r->recorded |= in->fields == 3;
    return ranks;
}

/* The first file begins the trace, and the others must fit it. */
static bool start_or_join_trace(native_reader *r, const trace_sources *sources, int ranks)
{
    if (!r->trace) {
        r->trace = store_new("collsim", ranks, sources->files);
        r->requests = requests_new(r->trace);
        r->states = g_new0(native_rank, ranks);
        r->lists = g_new(int64_t, 2 * ranks);
    }
    return ranks == r->trace->ranks ||
           lines_fail(r->in,
                      "this file has %d ranks, but %s has %d; keep each recording in a folder "
                      "of its own",
                      ranks, (const char *)sources->files->pdata[sources->first], r->trace->ranks);
}

static bool read_file(native_reader *r, const trace_sources *sources, unsigned index,
                      GError **error)
{
    g_autoptr(lines) in = lines_open(sources->files->pdata[index], error);

    r->in = in;
    r->counted = false;

    int ranks = in ? read_header(r) : 0;
    if (ranks == 0 || !start_or_join_trace(r, sources, ranks))
        return false;
    g_hash_table_remove_all(r->communicators);
    communicators_restart(r->trace->communicators);
    while (lines_next(in))
        if (!read_line(r))
            return false;
    return !in->failed;
}

static bool check_complete(const native_reader *r, const char *path, GError **error)
{
    const trace *t = r->trace;

    for (int rank = 0; r->recorded && rank < t->ranks; rank++) {
        if (!t->file_of[rank])
            return store_refuse_missing(t, rank, path, error);
        if (!r->states[rank].ended)
            return fault_at(error, t->file_of[rank], r->states[rank].last_line,
                            "rank %d stops here without 'end': the trace is cut short, as when a "
                            "program is killed or skips MPI_Finalize; record it again",
                            rank);
    }
    return true;
}

trace *native_read(const trace_sources *sources, GError **error)
{
    g_autoptr(GArray) ranks = g_array_new(false, false, sizeof(int));
    g_autoptr(GHashTable) names =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    native_reader r = {.ranks = ranks, .communicators = names};
    bool good = true;

    for (unsigned i = sources->first; good && i < sources->files->len; i++)
        good = read_file(&r, sources, i, error);
    if (!r.trace)
        return NULL;

    g_autoptr(trace) t = r.trace;
    good = good && check_complete(&r, sources->path, error);
    requests_free(r.requests);
    g_free(r.states);
    g_free(r.lists);
    return good ? g_steal_pointer(&t) : NULL;
}
