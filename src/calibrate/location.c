#include "calibrate/location.h"

#include "base/format.h"

#include <math.h>

/* MPI over a network hardly ever takes less than the first. Shared memory never takes the last. */
#define QUICKEST_NETWORK 0.8e-6
#define QUICK_NETWORK 1e-6
#define SLOWEST_MEMORY 3e-6

/* In bytes per second: what links of 100, 200 and 400 Gb/s cannot exceed. */
#define ABOVE_100G 13e9
#define ABOVE_200G 25e9
#define ABOVE_400G 55e9

#define CACHE_DROP 1.5 /* of the rate, as messages outgrow the caches */

#define INSIDE_WORDS "intra.?node|(same|single|one|(?<![\\d.])1).?node(?!s)|(?<![a-z])shm(?![a-z])"

/* The host of rank 0 or 1, as Open MPI, Intel MPI, Cray MPICH, NetPIPE and programs print it. */
static void read_host(source *s, const char *line)
{
    static const char pattern[] =
        "(?J)^\\[(?<host>[^]:]+):\\d+] (MCW )?rank (?<rank>[01]) (is not )?bound|"
        "MPI startup\\(\\): +(?<rank>[01])\\s+\\d+\\s+(?<host>\\S+)|"
        "\\b(rank|process|task) (?<rank>[01]) ((out )?of \\d+ )?(is )?(runs |running )?on "
        "(host:? |node:? |processor )?(?!(core|cpu|socket|numa|gpu|device) "
        "?\\d)(?<host>[\\w.-]+)\\s*$|"
        "\\b(processor|host) (?<host>[\\w.-]+), rank (?<rank>[01])\\b|"
        "^(?<rank>[01]): (?<host>[a-z][\\w.-]*)$";
    g_autoptr(GMatchInfo) match = NULL;

    if (!g_regex_match(regex_for(pattern), line, 0, &match))
        return;

    g_autofree char *rank = g_match_info_fetch_named(match, "rank");
    g_autofree char *host = g_match_info_fetch_named(match, "host");
    s->hosts[*rank - '0'] = g_intern_string(host);
    if (s->hosts[0] && s->hosts[1]) {
        source_place(s, s->hosts[0] == s->hosts[1]);
        s->hosts[0] = s->hosts[1] = NULL;
        s->hosts_known = true;
    }
}

/* A job of several nodes tells nothing, as its first two ranks may still share one. */
static void read_job_nodes(source *s, const char *line)
{
    g_autofree char *nodes =
        captured("SLURM_(?:NNODES|JOB_NUM_NODES|(?:JOB_)?NODELIST) *[=:] *(\\S+)", line);

    if (!nodes)
        return;
    if (matches("^(1|[a-z][\\w.-]*)$", nodes)) {
        s->one_node = true;
        source_place(s, true);
    } else if (s->one_node) {
        s->one_node = s->placed = false;
    }
}

void read_location(source *s, const char *line)
{
    read_host(s, line);
    read_job_nodes(s, line);
    s->hints_inside |= matches(INSIDE_WORDS, line);
}

/* Asks about one-way times, or else about the times per message of a stream. */
static bool check_samples(const source *s, sample_list samples, bool one_way, GError **error)
{
    double latency = INFINITY, peak = 0;
    const sample *largest = samples.at;
    bool several_sizes = false;

    FOR_EACH (at, samples) {
        latency = fmin(latency, at->seconds);
        peak = fmax(peak, (double)at->bytes / at->seconds);
        largest = at->bytes > largest->bytes ? at : largest;
        several_sizes |= at->bytes != samples.at->bytes;
    }
    if (!several_sizes || latency >= SLOWEST_MEMORY)
        return true;

    g_autofree char *name = g_path_get_basename(s->path);
    bool hinted = s->hints_inside || matches(INSIDE_WORDS, name);
    bool quick = one_way && latency < QUICK_NETWORK;
    bool drops = peak > CACHE_DROP * (double)largest->bytes / largest->seconds;
    if (!hinted && !(quick && (latency < QUICKEST_NETWORK || peak > ABOVE_200G || drops)) &&
        !(drops && peak > ABOVE_100G) && peak < ABOVE_400G)
        return true;
    return fault_at(error, s->path, 0,
                    "a %s %s may be of shared memory, and the file does not name its hosts; give "
                    "it to calibrate's --inside-node, or add --between-nodes if it did cross the "
                    "network",
                    one_way ? keep_printf("ping-pong of %s and", format_seconds(latency).text)
                            : "bandwidth test of up to",
                    format_rate(peak, "B/s").text);
}

static sample_list added_samples(const source *s, const measurements *before, probe kind)
{
    sample_list added = {0}, all = s->into->probes[kind];

    for (size_t i = before->probes[kind].count; i < all.count; i++)
        APPEND(added, all.at[i]);
    return added;
}

/* What all pairs move at once, where nothing but the default has put them on two nodes. */
static sample_list added_pairs(const source *s, const measurements *before, pattern_kind kind)
{
    sample_list added = {0};
    timing_list all = s->into->timings;

    for (size_t i = before->timings.count; i < all.count && !s->into->job.ranks_per_node; i++) {
        const timing *t = &all.at[i];

        if (t->pattern.kind == kind && t->ranks_per_node < t->ranks)
            APPEND(added,
                   {t->bytes * (t->ranks / 2), t->seconds / pattern_length(t->pattern, t->ranks)});
    }
    return added;
}

bool check_between_nodes(const source *s, const measurements *before, GError **error)
{
    if (s->asked == PROBE_INSIDE || s->into->between_nodes)
        return true;
    if (!s->placed && !s->placed_by_option &&
        !(check_samples(s, added_samples(s, before, s->asked), true, error) &&
          check_samples(s, added_samples(s, before, PROBE_STREAM), false, error)))
        return false;

    /* Several pairs have ranks 0 and 1 on one node wherever the others are. */
    return (s->placed && !s->hosts_known) ||
           (check_samples(s, added_pairs(s, before, PATTERN_PINGPONG), true, error) &&
            check_samples(s, added_pairs(s, before, PATTERN_STREAM), false, error));
}
