/* collsim explain */
#include "study/explain/explain.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/series.h"
#include "cli/views/explain.h"
#include "schedule/collective.h"

#define CSV_COLUMNS "round,messages,least_bytes,most_bytes,bytes,shift,xor"

enum {
    MAX_EXPLAINED_RANKS = 1 << 16
};

static bool read_choice(const options *o, explain_question *q, GError **error)
{
    collsim_collective collective;
    problem why;

    q->block_form = is_block_form(o->arguments[0]);
    return argument_collective(o->arguments[0], &collective, error) &&
           (choice_parse(collective, o->arguments[1], &q->asked, &why) || fault_from(error, &why));
}

static bool check_machine(const setup *s, GError **error)
{
    if (s->platforms && s->platforms->len > 1)
        return fault_set(error, FAULT_INPUT, "explain takes one platform; compare takes several");
    return s->platforms || (!s->placement.hostfile && s->placement.order != PLACE_RANDOM) ||
           option_required(NULL, "-p PLATFORM, which has the hosts to place ranks on,", error);
}

bool command_explain(char **words, GError **error)
{
    static const usage help = {
        "COLLECTIVE ALGORITHM -n RANKS",
        "Shows an algorithm round by round: who sends what to whom, and what each rank then holds. "
        "It also compares the algorithm's cost formula with the counted rounds and bytes. With -p, "
        "it shows why the simulated time differs from the formula's.",
        "collsim explain allreduce ring -n 6 -p fat-tree --report ring.html",
        2,
        2,
        TAKES_STUDY | TAKES_PLUGINS | TAKES_NO_PLATFORM,
    };
    const GOptionArg text = G_OPTION_ARG_FILENAME;
    char *ranks = NULL, *size = NULL, *root = NULL;
    gboolean all = FALSE;
    const GOptionEntry own[] = {
        {"ranks", 'n', 0, text, &ranks, "Number of ranks", "RANKS"},
        {"sizes", 's', 0, text, &size, "Message size (default: a small one that divides evenly)",
         "SIZE"},
        {"root", 0, 0, text, &root, "Root of a rooted collective (default: 0)", "RANK"},
        {"all", 0, 0, G_OPTION_ARG_NONE, &all, "Show every rank in every round, however many",
         NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(options) o = {0};
    explain_question q = {.bytes = -1};
    int64_t rank_count = 0, root_rank = 0;

    if (!options_parse(&o, &help, own, words, error) || !read_choice(&o, &q, error) ||
        !check_machine(&o.setup, error) || !option_required(ranks, "-n RANKS", error) ||
        !option_integer(ranks, "-n", 1, MAX_EXPLAINED_RANKS, &rank_count, error) ||
        !option_integer(size, "-s", 0, MAX_SIZE, &q.bytes, error) ||
        !option_integer(root, "--root", 0, rank_count - 1, &root_rank, error))
        return false;
    q.ranks = (int)rank_count;
    q.root = collective_of(q.asked.algorithm->collective)->rooted ? (int)root_rank : 0;

    const explain_result *result = study_explain(&q, &o.setup, error);
    return result && output_record(explain_result_type(), result,
                                   all ? view_explain_all : view_explain, CSV_COLUMNS, &o, error);
}
