#include "study/export/export.h"

#include "base/arith.h"
#include "base/files.h"
#include "base/format.h"
#include "schedule/catalogue.h"
#include "schedule/collective.h"
#include "schedule/topology.h"
#include "study/export/han.h"
#include "study/export/mpich.h"
#include "study/export/mpich_defaults.h"
#include "study/export/openmpi.h"

const char *const library_names[] = {"collsim", "openmpi", "mpich", NULL};

void target_add_job(target *t, const collsim_topology *job)
{
    if (topology_shares_nodes(job)) {
        t->most_nodes = max_int(t->most_nodes, job->nodes);
        t->most_per_node = max_int(t->most_per_node, job->fullest);
    }
}

static bool is_default(const collsim_algorithm *a)
{
    return strcmp(a->name, "auto") == 0 || g_str_has_suffix(a->name, "/default") ||
           strcmp(a->name, "mpich/generic") == 0;
}

static bool needs_same_datatypes(const target *t, const choice *c)
{
    if (t->library == FOR_OPENMPI)
        return openmpi_needs_same_datatypes(c);
    return t->library == FOR_MPICH && mpich_needs_same_datatypes(c);
}

bool target_offers(const target *t, const choice *c)
{
    if (is_default(c->algorithm) || (!t->same_datatypes && needs_same_datatypes(t, c)))
        return false;
    if (t->library == FOR_OPENMPI)
        return openmpi_offers(c, t->commutative);
    return t->library == FOR_COLLSIM || mpich_offers(c);
}

string target_missing_option(const target *t, const choice *c)
{
    target promised = *t;

    promised.commutative = promised.same_datatypes = true;
    if (target_offers(t, c) || !target_offers(&promised, c))
        return NULL;
    return needs_same_datatypes(t, c) ? "--same-datatypes" : "--commutative";
}

static bool withholds(const target *t, collsim_collective collective)
{
    for (const collsim_algorithm *a = NULL; (a = catalogue_next(collective, a));) {
        choice c = choice_default(a);
        int segment = parameter_index(a, "segment", strlen("segment"));

        if (segment >= 0)
            c.parameters[segment] = KIB;
        if (needs_same_datatypes(t, &c) && target_missing_option(t, &c))
            return true;
    }
    return false;
}

static void note_withheld(const target *t, const bool *wanted, string_list *notes)
{
    string_list names = {0};

    for (collsim_collective c = 0; c < COLLSIM_COLLECTIVES; c++)
        if (wanted[c] && withholds(t, c))
            APPEND(names, collective_name(c));
    if (names.count)
        note_add(notes,
                 "some algorithms of %s are left out, because they give wrong data or hang if the "
                 "ranks of a call pass different datatypes; if yours never do, --same-datatypes "
                 "may gain more",
                 join_strings(names, ", "));
}

bool target_honours(const target *t, const choice *c, int ranks, int64_t bytes)
{
    return t->library != FOR_OPENMPI || bytes >= openmpi_min_bytes(c, ranks);
}

bool target_allows(const target *t, const choice *c, const collsim_call *call)
{
    if (t->library == FOR_COLLSIM || !target_offers(t, c))
        return true;
    return t->library == FOR_OPENMPI ? han_allows(t, c, call) : mpich_allows(t, call);
}

bool target_sees_size(const target *t, collsim_collective collective)
{
    if (t->library == FOR_OPENMPI)
        return openmpi_sees_size(collective);
    return t->library == FOR_MPICH ? mpich_sees_size(collective) : rules_see_size(collective);
}

static bool has_han(const target *t)
{
    return t->library == FOR_OPENMPI && t->version >= VERSION(5, 0);
}

static void note_reserved_by_han(const target *t, const bool *wanted, string_list *notes)
{
    string_list limits = {0};

    for (collsim_collective c = 0; c < COLLSIM_COLLECTIVES; c++)
        if (wanted[c] && c != COLLSIM_ALLGATHER && han_reserved_ranks(t, c))
            APPEND(limits,
                   keep_printf("%s up to %d ranks", collective_name(c), han_reserved_ranks(t, c)));
    if (limits.count)
        note_add(notes,
                 "there are no rules for %s, because Open MPI's node-aware component, han, would "
                 "follow them too",
                 join_strings(limits, ", "));
    if (wanted[COLLSIM_ALLGATHER])
        note_add(notes, "on several nodes, allgather stays with Open MPI's han, since only han "
                        "knows the size of an MPI_IN_PLACE call");
}

static void note_reserved_by_mpich(const bool *wanted, string_list *notes)
{
    string_list names = {0};

    for (collsim_collective c = 0; c < COLLSIM_COLLECTIVES; c++)
        if (wanted[c] && mpich_device_default(collective_name(c)))
            APPEND(names, collective_name(c));
    if (names.count)
        note_add(notes,
                 "jobs with one node or one rank per node get no rules for %s, because MPICH's "
                 "node-aware algorithms would follow them too",
                 join_strings(names, ", "));
}

void target_note_limits(const target *t, const bool wanted[COLLSIM_COLLECTIVES], string_list *notes)
{
    note_withheld(t, wanted, notes);
    if (!t->most_nodes || t->version < VERSION(5, 0))
        return;
    if (t->library == FOR_MPICH)
        note_reserved_by_mpich(wanted, notes);
    else
        note_reserved_by_han(t, wanted, notes);
}

choice target_fallback(const target *t, collsim_collective collective)
{
    static const char *const names[] = {"auto", "openmpi/default", "mpich/default"};
    choice fallback = {0};

    choice_parse(collective, has_han(t) ? "openmpi5/default" : names[t->library], &fallback, NULL);
    return fallback;
}

string export_companion(const target *t, const char *path)
{
    if (t->library == FOR_MPICH)
        return keep_printf("%s.ch4", path);
    return has_han(t) ? keep_printf("%s.han", path) : NULL;
}

/* Takes ownership of the text. */
static bool write_text(const char *path, char *taken, GError **error)
{
    g_autofree char *text = taken;

    return text ? write_whole(path, text, strlen(text), error)
                : fault_set(error, FAULT_RUN, "out of memory");
}

/* Each line of the text as a comment of Open MPI's. */
static string commented(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    return keep_printf("# %s\n", (string)keep_block(g_strjoinv("\n# ", lines)));
}

bool export_rules(const target *t, const rules *all, const char *comment, const char *path,
                  GError **error)
{
    string companion = export_companion(t, path);
    rule_list offered = {0};

    if (t->library == FOR_COLLSIM)
        return write_text(path, rules_to_text(all, comment), error);
    for (int i = 0; i < all->count; i++)
        if (target_offers(t, &all->list[i].choice))
            APPEND(offered, all->list[i]);
    if (t->library == FOR_MPICH)
        return write_text(path, mpich_to_text(t, offered, comment), error) &&
               write_text(companion, mpich_device_to_text(t, offered), error);

    rule_list ruled = openmpi_safe_rules(t, offered);
    return write_text(path, openmpi_to_text(ruled, commented(comment)), error) &&
           (!companion || write_text(companion, han_to_text(t, ruled, commented(comment)), error));
}

/* The ranks may start in another folder, and Open MPI says nothing of a missing file. */
static string full_path_word(const char *path)
{
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    return keep_block(shell_word(whole));
}

string export_command(const target *t, const char *path)
{
    string file = full_path_word(path), companion = export_companion(t, path);
    string tuned = keep_printf(
        "--mca coll_tuned_use_dynamic_rules 1 --mca coll_tuned_dynamic_rules_filename %s", file);

    if (has_han(t))
        return keep_printf("mpirun %s --mca coll_han_use_dynamic_file_rules 1 "
                           "--mca coll_han_dynamic_rules_filename %s ./program",
                           tuned, full_path_word(companion));
    /* han is off by default in 4.1. Turning it off makes a later version run what was timed too. */
    if (t->library == FOR_OPENMPI)
        return keep_printf("mpirun --mca coll_han_priority 0 %s ./program", tuned);
    if (t->library == FOR_MPICH)
        return keep_printf("mpiexec -genv MPIR_CVAR_COLL_SELECTION_TUNING_JSON_FILE %s "
                           "-genv MPIR_CVAR_CH4_COLL_SELECTION_TUNING_JSON_FILE %s ./program",
                           file, full_path_word(companion));
    /* Open MPI's mpirun does not pass its own environment on to the ranks of other nodes. */
    return keep_printf("mpirun env COLLSIM_RULES=%s ./program", file);
}
