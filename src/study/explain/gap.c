#include "study/explain/gap.h"

#include "base/arith.h"

#include <math.h>

/* Long enough to lie beyond any protocol switch or cache. */
#define LONG_MESSAGE (64 * MIB)

/* Sets of messages to be timed, each once. */
typedef struct {
    batch_message_list_list list;
    GHashTable *places;  /* in the list, plus one, by a batch's bytes */
    double_list seconds; /* once they have been simulated */
} batches;

typedef struct {
    const gap_question *question;
    batches probes, messages;
    time_gap gap;
} gap_study;

/* Before the simulation, asks for a batch's time; afterwards, returns it. */
static double seconds_of(batches *all, const batch_message *messages, size_t count)
{
    g_autoptr(GBytes) key = g_bytes_new(messages, count * sizeof *messages);
    size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(all->places, key));

    if (!place) {
        APPEND(all->list,
               {keep_block(g_memdup2(messages, count * sizeof *messages)), count, count});
        place = all->list.count;
        g_hash_table_insert(all->places, g_steal_pointer(&key), GSIZE_TO_POINTER(place));
    }
    return all->seconds.at ? all->seconds.at[place - 1] : 0;
}

static GHashTable *places_new(void)
{
    return g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
}

static double alone(batches *all, int from, int to, int64_t bytes)
{
    return seconds_of(all, &(batch_message){from, to, bytes}, 1);
}

static void find_alpha_beta(gap_study *g)
{
    time_gap *gap = &g->gap;

    gap->alpha = alone(&g->probes, 0, gap->peer, 0);
    gap->beta = alone(&g->probes, 0, gap->peer, 2 * LONG_MESSAGE);
    gap->beta = (gap->beta - alone(&g->probes, 0, gap->peer, LONG_MESSAGE)) / LONG_MESSAGE;
}

/* The sum of the rounds' times, under fewer and fewer assumptions. */
typedef struct {
    double sized;    /* the longest message as simulated on the route from rank 0 to the peer */
    double routed;   /* the slowest on its own route */
    double together; /* all at once */
} prices;

static prices price_rounds(gap_study *g)
{
    prices sum = {0};

    FOR_EACH (round, g->question->rounds) {
        double others = (double)(round->bytes - round->most_bytes) * g->gap.beta, slowest = 0;
        round_transfer_list listed =
            round->transfers ? *round->transfers : (round_transfer_list){0};
        batch_message_list all = {0};

        FOR_EACH (t, listed) {
            APPEND(all, {t->from, t->to, t->bytes});
            slowest = fmax(slowest, alone(&g->messages, t->from, t->to, t->bytes));
        }
        sum.sized += others + alone(&g->messages, 0, g->gap.peer, round->most_bytes);
        sum.routed += others + slowest;
        sum.together += seconds_of(&g->messages, all.at, all.count);
    }
    return sum;
}

static double by_formula(const time_gap *gap, const cost *terms)
{
    return terms->rounds * gap->alpha + terms->bytes * gap->beta + terms->reduced * gap->gamma;
}

/* Moves the gap's time on to `seconds`. */
static void add_cause(time_gap *gap, double seconds, string cause, string meaning)
{
    APPEND(gap->causes, {cause, meaning, seconds - gap->seconds});
    gap->seconds = seconds;
}

static void find_causes(gap_study *g, double network_only, double simulated)
{
    const gap_question *q = g->question;
    time_gap *gap = &g->gap;
    double reducing = q->counted->reduced * gap->gamma;
    prices p = price_rounds(g);

    gap->seconds = gap->formula_seconds = by_formula(gap, q->formula ? q->formula : q->counted);
    add_cause(gap, by_formula(gap, q->counted), "counts",
              "the rounds and bytes are counted, not taken from the formula");
    if (q->ran->algorithm->for_gpus && q->machine->topology->gpus.count) {
        add_cause(gap, simulated, "channels",
                  "α and β are MPI's on one NIC, but NCCL has its own protocols, and uses all NICs "
                  "and links at once");
        return;
    }
    add_cause(gap, p.sized + reducing, "sizes",
              "each message is simulated alone, instead of taking α + n β");
    if (q->rounds.count && q->rounds.at->transfers) {
        add_cause(gap, p.routed + reducing, "routes",
                  "messages take their own routes, not the one that gave α and β");
        add_cause(gap, p.together + reducing, "contention",
                  "a round's messages compete for links, NICs, memory and cores");
        add_cause(gap, network_only + reducing, "overlap",
                  "ranks do not wait for a round to end, so rounds overlap");
    } else {
        add_cause(gap, network_only + reducing, "network",
                  "routes, contention and overlap together, as the call is large");
    }
    add_cause(gap, simulated, "local work",
              "the call's start, reducing and copying are simulated, instead of n γ");
}

static const cell *add_batches(GPtrArray *cells, const machine *m, batch_message_list_list list)
{
    return cells_add(cells, m, (job_spec){.batches = KEEP(batches_job, {list, LONG_MESSAGE})},
                     (double)list.count);
}

static bool all_succeeded(const GPtrArray *cells, GError **error)
{
    for (unsigned i = 0; i < cells->len; i++)
        if (!cell_succeeded(cells->pdata[i], error))
            return false;
    return true;
}

time_gap *gap_measure(const gap_question *q, const setup *s, GError **error)
{
    const machine *m = q->machine;
    machine_spec messages_only = m->spec;
    messages_only.free_work = true;

    g_autoptr(machine) network = machine_with(m, messages_only);
    g_autoptr(GHashTable) probed = places_new();
    g_autoptr(GHashTable) sent = places_new();
    gap_study g = {q, .probes.places = probed, .messages.places = sent,
                   .gap.peer = m->topology->nodes > 1 ? m->topology->leaders[1] : m->ranks - 1};
    find_alpha_beta(&g);
    price_rounds(&g);

    double effort = q->counted->messages;
    g_autoptr(GPtrArray) cells = cells_new();
    const cell *probes = add_batches(cells, network, g.probes.list);
    const cell *reducing = add_batches(cells, m, (batch_message_list_list){0});
    const cell *messages = add_batches(cells, network, g.messages.list);
    cell *bare = cells_add_collective(cells, network, q->call, q->ran, effort);
    cell *whole = cells_add_collective(cells, m, q->call, q->ran, effort);
    cell_allow_shortcuts(bare);
    cell_allow_shortcuts(whole);
    if (!pool_run(cells, &s->pool, error) || !all_succeeded(cells, error))
        return NULL;

    g.probes.seconds = probes->result.batches->seconds;
    g.messages.seconds = messages->result.batches->seconds;
    g.gap.gamma = reducing->result.batches->reduce_seconds / LONG_MESSAGE;
    if (bare->result.collective->simulated == SIMULATED_SAMPLED ||
        whole->result.collective->simulated == SIMULATED_SAMPLED)
        g.gap.simulated = KEEP(time_source, SIMULATED_SAMPLED);
    find_alpha_beta(&g);
    find_causes(&g, bare->result.collective->seconds, whole->result.collective->seconds);
    return KEEP(time_gap, g.gap);
}
