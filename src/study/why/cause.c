#include "study/why/cause.h"

#include "base/format.h"

#include <math.h>

#define MAIN_SHARE 0.4  /* of a time or a gap, from which a cause is named */
#define BUSY 0.5        /* a utilisation that is worth naming */
#define MORE 1.1        /* a ratio from which one figure is more than another */
#define HOT_SPOT 3      /* times the mean rank's messages */
#define SAME_TIME 1.005 /* a ratio that is shown as 1.00 */
#define NOTABLE 0.1     /* a share of the time */

typedef enum {
    CAUSE_LATENCY,
    CAUSE_BANDWIDTH,
    CAUSE_GPU_LINKS,
    CAUSE_MESSAGE_RATE,
    CAUSE_MEMORY,
    CAUSE_CORES,
    CAUSE_LOCAL_WORK,
    CAUSE_CONTENTION,
    CAUSES /* also stands for none */
} cause;

static const string cause_words[CAUSES] = {
    [CAUSE_LATENCY] = "network latency",
    [CAUSE_BANDWIDTH] = "network bandwidth",
    [CAUSE_GPU_LINKS] = "the bandwidth of the GPUs' links",
    [CAUSE_MESSAGE_RATE] = "the NICs' message rate",
    [CAUSE_MEMORY] = "memory bandwidth",
    [CAUSE_CORES] = "CPU work on messages, copies and reductions",
    [CAUSE_LOCAL_WORK] = "local work (starting the call, reducing and copying)",
    [CAUSE_CONTENTION] = "contention between messages",
};

string operation_words(string operation)
{
    return strcmp(operation, "point_to_point") == 0 ? "point-to-point" : operation;
}

/* ---- The seconds of each cause --------------------------------------------------------------- */

static cause cause_of_load(const link_traffic *load)
{
    return g_strcmp0(load->part, "core") == 0           ? CAUSE_CORES
           : g_strcmp0(load->part, "memory") == 0       ? CAUSE_MEMORY
           : g_strcmp0(load->part, "gpu_link") == 0     ? CAUSE_GPU_LINKS
           : g_strcmp0(load->part, "message_rate") == 0 ? CAUSE_MESSAGE_RATE
                                                        : CAUSE_BANDWIDTH;
}

/* The busiest link or part of a node that has to do with a cause, or NULL. */
static const link_traffic *busiest(const why_entry *e, cause c)
{
    FOR_EACH (load, e->seen.links.busiest)
        if (cause_of_load(load) == c)
            return load;
    return NULL;
}

static double busy_seconds(const why_entry *e, cause c)
{
    const link_traffic *load = busiest(e, c);
    return load ? load->utilisation * e->run.seconds : 0;
}

/* NAN if the changed machine has no time. */
static double saved_by(const why_entry *e, machine_change change)
{
    const double *seconds = e->sensitivity.at[change].seconds;
    return seconds ? e->run.seconds - *seconds : NAN;
}

static double seconds_of(const why_entry *e, cause c)
{
    switch (c) {
    case CAUSE_LATENCY:
        return saved_by(e, CHANGE_NO_LATENCY);
    case CAUSE_BANDWIDTH: /* twice as much may only move the limit elsewhere */
        return fmax(2 * saved_by(e, CHANGE_DOUBLE_BANDWIDTH), busy_seconds(e, c));
    case CAUSE_LOCAL_WORK:
        return saved_by(e, CHANGE_FREE_LOCAL_WORK);
    case CAUSE_CONTENTION:
        return saved_by(e, CHANGE_NO_CONTENTION);
    default:
        return busy_seconds(e, c);
    }
}

/* The cause of most of `whole` seconds, counting only what `e` has beyond `base`, if there is one.
 * Contention comes last, since any of the others says what is contended for. */
static cause main_cause(const why_entry *e, const why_entry *base, double whole)
{
    double most = MAIN_SHARE * whole;
    cause found = CAUSES;

    for (cause c = 0; c < CAUSES && (c != CAUSE_CONTENTION || found == CAUSES); c++) {
        double seconds = seconds_of(e, c) - (base ? seconds_of(base, c) : 0);

        if (seconds > most) {
            most = seconds;
            found = c;
        }
    }
    return found;
}

/* ---- One time -------------------------------------------------------------------------------- */

static string chain_of(const why_entry *e)
{
    int64_t messages = e->seen.critical_path.messages;

    return keep_printf("its critical path has %s%s", format_plural(messages, "message").text,
                       messages > 1 ? " in a row" : "");
}

static string time_with(const why_entry *e, machine_change change)
{
    return keep_string(format_seconds(*e->sensitivity.at[change].seconds).text);
}

static string evidence_for(const why_entry *e, cause c)
{
    const link_traffic *load = busiest(e, c);

    if (load && (c != CAUSE_BANDWIDTH || load->utilisation >= BUSY ||
                 busy_seconds(e, c) >= seconds_of(e, c)))
        return keep_printf("%s%s is busy for %.0f%% of the time", load->place,
                           strstr(load->place, ", ") ? "," : "", 100 * load->utilisation);
    switch (c) {
    case CAUSE_BANDWIDTH:
        if (saved_by(e, CHANGE_NO_CONTENTION) > saved_by(e, CHANGE_DOUBLE_BANDWIDTH))
            return keep_printf("its messages compete for it, and without that it would take %s",
                               time_with(e, CHANGE_NO_CONTENTION));
        return keep_printf("with twice as much it would take %s",
                           time_with(e, CHANGE_DOUBLE_BANDWIDTH));
    case CAUSE_LOCAL_WORK:
        return keep_printf("if that were free, it would take %s",
                           time_with(e, CHANGE_FREE_LOCAL_WORK));
    case CAUSE_CONTENTION:
        return keep_printf("without it, it would take %s", time_with(e, CHANGE_NO_CONTENTION));
    default:
        return chain_of(e);
    }
}

/* NULL unless one rank has far more messages than the others, as the root of a linear algorithm. */
static string hot_spot(const why_entry *e)
{
    const busiest_rank *b = e->seen.busiest_rank;

    if (b->messages * e->run.ranks < HOT_SPOT * b->of ||
        b->messages < e->seen.critical_path.messages || 2 * b->messages < e->run.ranks)
        return NULL;
    return keep_printf("rank %d alone %s %s", b->rank, b->sends ? "sends" : "receives",
                       format_plural(b->messages, "message").text);
}

/* For the `seconds` of the critical path that are communication. */
static string because(const why_entry *e, double seconds)
{
    cause c = main_cause(e, NULL, seconds);
    int64_t messages = e->seen.critical_path.messages;
    bool mostly = c != CAUSES && seconds_of(e, c) > seconds / 2;

    if (!mostly && hot_spot(e))
        return keep_printf("because %s", hot_spot(e));
    if (c == CAUSES && messages == 0)
        return "with no message on its critical path";
    if (c == CAUSES)
        return keep_printf("because %s, at %s%s", chain_of(e),
                           format_seconds(seconds / (double)messages).text,
                           messages > 1 ? " each" : "");
    return keep_printf("%s because of %s: %s", mostly ? "mostly" : "largely", cause_words[c],
                       evidence_for(e, c));
}

static string cause_in_program(const why_entry *e)
{
    const operation_time *longest = NULL;
    double whole = e->run.seconds, computing = 0, late = 0;

    FOR_EACH (row, e->seen.critical_path.operations) {
        computing += row->compute;
        if (row->compute == 0 && (!longest || row->seconds > longest->seconds))
            longest = row;
    }
    FOR_EACH (row, e->seen.mean_rank)
        late += row->late;

    string start = keep_printf("The program takes %s", format_seconds(whole).text);
    string imbalance =
        late < NOTABLE * whole
            ? ""
            : keep_printf(" The mean rank waits for late ranks during %.0f%% of the time.",
                          100 * late / whole);
    if (!longest)
        return keep_printf("%s, and its critical path is all computation.%s", start, imbalance);

    string largest = keep_printf("%s is %s", operation_words(longest->operation),
                                 format_percent(longest->seconds, whole).text);
    if (computing >= whole / 2)
        return keep_printf(
            "%s, mostly because of computation: that is %s of its critical path, and %s.%s", start,
            format_percent(computing, whole).text, largest, imbalance);
    return keep_printf("%s, of which %s, %s.%s", start, largest, because(e, whole - computing),
                       imbalance);
}

string cause_of_time(const why_entry *e)
{
    string name = e->run.algorithm;

    if (e->run.seconds == 0)
        return keep_printf("%s has nothing to do, and takes no time.", name ? name : "The program");
    if (!name)
        return cause_in_program(e);
    return keep_printf("%s takes %s, %s.", name, format_seconds(e->run.seconds).text,
                       because(e, e->run.seconds));
}

/* ---- The gap between two --------------------------------------------------------------------- */

/* NULL unless the slower one's is longer. */
static string shorter_chain(const why_entry *slower, const why_entry *faster)
{
    int64_t many = slower->seen.critical_path.messages, few = faster->seen.critical_path.messages;

    if (many <= few)
        return NULL;
    return keep_printf("its critical path has %s instead of %s", format_plural(few, "message").text,
                       format_count(many).text);
}

/* NULL unless the busiest link or NIC has less to carry. */
static string lighter_load(const why_entry *slower, const why_entry *faster, cause c)
{
    const link_traffic *heavy = busiest(slower, c), *light = busiest(faster, c);

    if (!heavy || !light)
        return NULL;
    if (c == CAUSE_MESSAGE_RATE && heavy->messages > light->messages)
        return keep_printf("its busiest NIC handles %s instead of %s",
                           format_plural(light->messages, "message").text,
                           format_count(heavy->messages).text);
    if (c == CAUSE_BANDWIDTH && (double)heavy->bytes > MORE * (double)light->bytes)
        return keep_printf("its busiest link carries %s instead of %s",
                           format_bytes(light->bytes).text, format_bytes(heavy->bytes).text);
    return NULL;
}

static double waiting_of(const why_entry *e)
{
    return e->seen.mean_rank.count ? e->seen.mean_rank.at->waiting : 0;
}

/* NULL unless the faster one leaves its bottleneck idle much less. */
static string better_use(const why_entry *slower, const why_entry *faster)
{
    const link_traffic *idle = slower->seen.links.busiest.at, *full = faster->seen.links.busiest.at;

    if (!idle || !full || full->utilisation < BUSY || cause_of_load(idle) != cause_of_load(full) ||
        (1 - idle->utilisation / full->utilisation) * slower->run.seconds <
            MAIN_SHARE * (slower->run.seconds - faster->run.seconds))
        return NULL;
    return keep_printf("it keeps its bottleneck busy for %.0f%% of the time instead of %.0f%%",
                       100 * full->utilisation, 100 * idle->utilisation);
}

/* Where no cost explains the gap, the shape of the schedules may; or NULL. */
static string better_shape(const why_entry *slower, const why_entry *faster)
{
    double waits_more = waiting_of(slower) - waiting_of(faster);

    if (hot_spot(slower) && !hot_spot(faster))
        return keep_printf("it spreads the work, whereas in %s %s", slower->run.algorithm,
                           hot_spot(slower));
    if (shorter_chain(slower, faster))
        return shorter_chain(slower, faster);
    if (waits_more < MAIN_SHARE * (slower->run.seconds - faster->run.seconds))
        return better_use(slower, faster);
    return keep_printf("its mean rank waits for others for %s instead of %s",
                       format_seconds(waiting_of(faster)).text,
                       format_seconds(waiting_of(slower)).text);
}

static string advantage_of(const why_entry *slower, const why_entry *faster)
{
    static const string costs[CAUSES] = {
        [CAUSE_LATENCY] = "latency costs it",
        [CAUSE_BANDWIDTH] = "the network's bandwidth costs it",
        [CAUSE_GPU_LINKS] = "its busiest GPU's link is in use for",
        [CAUSE_MESSAGE_RATE] = "the NICs' message rate costs it",
        [CAUSE_MEMORY] = "its busiest node's memory is in use for",
        [CAUSE_CORES] = "its busiest core works for",
        [CAUSE_LOCAL_WORK] = "local work costs it",
        [CAUSE_CONTENTION] = "contention between messages costs it",
    };
    cause c = main_cause(slower, faster, slower->run.seconds - faster->run.seconds);
    if (c == CAUSES)
        return better_shape(slower, faster);

    string plain =
        c == CAUSE_LATENCY ? shorter_chain(slower, faster) : lighter_load(slower, faster, c);
    if (plain)
        return plain;

    double less = seconds_of(faster, c);
    return keep_printf("%s %s instead of %s", costs[c],
                       less > 0 ? format_seconds(less).text : "no time",
                       format_seconds(seconds_of(slower, c)).text);
}

string cause_of_gap(const why_entry *slower, const why_entry *faster)
{
    double ratio = slower->run.seconds / faster->run.seconds;

    if (ratio < SAME_TIME)
        return keep_printf("%s and %s take the same time.", faster->run.algorithm,
                           slower->run.algorithm);

    string advantage = advantage_of(slower, faster);
    return keep_printf("%s is %s as fast as %s, %s%s.", faster->run.algorithm,
                       format_ratio(ratio).text, slower->run.algorithm,
                       advantage ? "because " : "for no single reason", advantage ? advantage : "");
}
