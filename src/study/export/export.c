#include "study/export/export.h"

#include "base/files.h"
#include "base/format.h"
#include "schedule/catalogue.h"
#include "study/export/mpich.h"
#include "study/export/openmpi.h"

const char *const library_names[] = {"collsim", "openmpi", "mpich", NULL};

static bool is_default(const collsim_algorithm *a)
{
    return strcmp(a->name, "auto") == 0 || g_str_has_suffix(a->name, "/default");
}

bool target_offers(const target *t, const choice *c)
{
    if (is_default(c->algorithm))
        return false;
    if (t->library == FOR_OPENMPI)
        return openmpi_offers(c, t->commutative);
    return t->library == FOR_COLLSIM || g_str_has_prefix(c->algorithm->name, "mpich/");
}

bool target_honours(const target *t, const choice *c, int ranks, int64_t bytes)
{
    return t->library != FOR_OPENMPI || bytes >= openmpi_min_bytes(c, ranks);
}

bool target_sees_size(const target *t, collsim_collective collective)
{
    if (t->library == FOR_OPENMPI)
        return openmpi_sees_size(collective);
    return t->library == FOR_MPICH ? mpich_sees_size(collective) : rules_see_size(collective);
}

choice target_fallback(const target *t, collsim_collective collective)
{
    static const char *const names[] = {"auto", "openmpi/default", "mpich/default"};
    choice fallback = {0};

    choice_parse(collective, names[t->library], &fallback, NULL);
    return fallback;
}

static char *spell(const target *t, const rules *all, const char *comment)
{
    rule_list offered = {0};

    if (t->library == FOR_COLLSIM)
        return rules_to_text(all, comment);
    for (int i = 0; i < all->count; i++)
        if (target_offers(t, &all->list[i].choice))
            APPEND(offered, all->list[i]);
    return t->library == FOR_OPENMPI ? openmpi_to_text(offered, comment) : mpich_to_text(offered);
}

bool export_rules(const target *t, const rules *all, const char *comment, const char *path,
                  GError **error)
{
    g_autofree char *text = spell(t, all, comment);

    return text ? write_whole(path, text, strlen(text), error)
                : fault_set(error, FAULT_RUN, "out of memory");
}

string export_command(const target *t, const char *path)
{
    /* The ranks may start in another folder, and Open MPI says nothing of a missing file. */
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    g_autofree char *word = shell_word(whole);

    /* In Open MPI 5, han would go before the component that reads the file. */
    if (t->library == FOR_OPENMPI)
        return keep_printf("mpirun --mca coll_han_priority 0 --mca coll_tuned_use_dynamic_rules 1 "
                           "--mca coll_tuned_dynamic_rules_filename %s ./program",
                           word);
    if (t->library == FOR_MPICH)
        return keep_printf("mpiexec -genv MPIR_CVAR_DEVICE_COLLECTIVES none "
                           "-genv MPIR_CVAR_COLL_SELECTION_TUNING_JSON_FILE %s ./program",
                           word);
    /* Open MPI's mpirun would keep a variable of its own from the other nodes' ranks. */
    return keep_printf("mpirun env COLLSIM_RULES=%s ./program", word);
}
