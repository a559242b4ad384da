#include "study/explain/gap.h"

#include "base/arith.h"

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
    int peer;
    batches probes, messages;
    double alpha, beta, gamma;
} gauge;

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

static batch_message message(int64_t from, int64_t to, int64_t bytes)
{
    return (batch_message){(int)from, (int)to, bytes};
}

static double alone(batches *all, batch_message one)
{
    return seconds_of(all, &one, 1);
}

static void gauge_network(gauge *g)
{
    g->alpha = alone(&g->probes, message(0, g->peer, 0));
    g->beta = alone(&g->probes, message(0, g->peer, 2 * LONG_MESSAGE));
    g->beta = (g->beta - alone(&g->probes, message(0, g->peer, LONG_MESSAGE))) / LONG_MESSAGE;
}

/* The rounds one after another, with ever less taken for granted. */
typedef struct {
    double sized;    /* the longest message as it really takes on the gauged route */
    double routed;   /* the slowest on its own route */
    double together; /* all at once */
} prices;

static prices price_rounds(gauge *g)
{
    prices sum = {0};
    const json_t *round, *t;
    size_t i, j;

    json_array_foreach (json_object_get(g->question->story, "results"), i, round) {
        int64_t longest = integer_field(round, "most_bytes");
        double others = (double)(integer_field(round, "bytes") - longest) * g->beta, slowest = 0;
        batch_message_list all = {0};

        json_array_foreach (json_object_get(round, "transfers"), j, t) {
            batch_message one = message(integer_field(t, "from"), integer_field(t, "to"),
                                        integer_field(t, "bytes"));
            APPEND(all, one);

            double seconds = alone(&g->messages, one);
            slowest = MAX(slowest, seconds);
        }
        sum.sized += others + alone(&g->messages, message(0, g->peer, longest));
        sum.routed += others + slowest;
        sum.together += seconds_of(&g->messages, all.at, all.count);
    }
    return sum;
}

static double by_formula(const gauge *g, const json_t *terms)
{
    return number_field(terms, "rounds") * g->alpha + number_field(terms, "bytes") * g->beta +
           number_field(terms, "reduced") * g->gamma;
}

static void add_cause(json_t *causes, double *so_far, double now, const char *cause,
                      const char *meaning)
{
    json_array_append_new(causes, json_pack("{ss ss sf}", "cause", cause, "meaning", meaning,
                                            "seconds", now - *so_far));
    *so_far = now;
}

static json_t *account(gauge *g, double network_only, double simulated)
{
    const gap_question *q = g->question;
    const json_t *counted = json_object_get(q->story, "counted");
    const json_t *first_round = json_array_get(json_object_get(q->story, "results"), 0);
    double formula = by_formula(g, q->formula ? q->formula : counted), so_far = formula;
    double reducing = number_field(counted, "reduced") * g->gamma;
    prices p = price_rounds(g);
    json_t *causes = json_array();

    add_cause(causes, &so_far, by_formula(g, counted), "counts",
              "the counted rounds and bytes in place of the formula's");
    add_cause(causes, &so_far, p.sized + reducing, "sizes",
              "a lone message of each size, as timed, in place of α + n β");
    if (json_object_get(first_round, "transfers")) {
        add_cause(causes, &so_far, p.routed + reducing, "routes",
                  "each round's slowest route in place of the gauged one");
        add_cause(causes, &so_far, p.together + reducing, "contention",
                  "a round's messages all at once, sharing links and senders");
        add_cause(causes, &so_far, network_only + reducing, "overlap",
                  "ranks go on when they can, so rounds overlap or drift apart");
    } else {
        add_cause(causes, &so_far, network_only + reducing, "network",
                  "routes, contention and overlap; too many messages to tell them apart");
    }
    add_cause(causes, &so_far, simulated, "local work",
              "reducing, copying and other work on the hosts, in place of γ");
    return json_pack("{sf sf sf si sf sf so}", "alpha", g->alpha, "beta", g->beta, "gamma",
                     g->gamma, "peer", g->peer, "formula_seconds", formula, "seconds", simulated,
                     "causes", causes);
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

json_t *gap_measure(const gap_question *q, const setup *s, GError **error)
{
    const machine *m = q->machine;
    setup idle_hands = *s;
    idle_hands.local_cost = false;

    g_autoptr(machine) network = machine_new(&idle_hands, m->platform, m->ranks, error);
    if (!network)
        return NULL;

    g_autoptr(GHashTable) probed = places_new();
    g_autoptr(GHashTable) sent = places_new();
    gauge g = {q, m->topology->nodes > 1 ? m->topology->leaders[1] : m->ranks - 1,
               .probes.places = probed, .messages.places = sent};
    gauge_network(&g);
    price_rounds(&g);

    double effort = number_field(json_object_get(q->story, "counted"), "messages");
    g_autoptr(GPtrArray) cells = cells_new();
    const cell *probes = add_batches(cells, network, g.probes.list);
    const cell *reducing = add_batches(cells, m, (batch_message_list_list){0});
    const cell *messages = add_batches(cells, network, g.messages.list);
    const cell *bare = cells_add_collective(cells, network, q->call, q->ran, effort);
    const cell *whole = cells_add_collective(cells, m, q->call, q->ran, effort);
    if (!pool_run(cells, &s->pool, error) || !all_succeeded(cells, error))
        return NULL;

    g.probes.seconds = probes->result.batches->seconds;
    g.messages.seconds = messages->result.batches->seconds;
    g.gamma = reducing->result.batches->reduce_seconds / LONG_MESSAGE;
    gauge_network(&g);
    return account(&g, bare->result.collective->seconds, whole->result.collective->seconds);
}
