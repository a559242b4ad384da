#include "study/run/computation.h"

#include "mpi/pmpi/outcome.h"
#include "platform/units.h"

const char *computation_kind(const computation_options *o, const executable *exe)
{
    if (o->no_compute)
        return "none";
    return !o->measure_cpu && exe->declares_computation ? "declared" : "measured";
}

placement *computation_place(const computation_options *o, const platform *p, int ranks,
                             const placement_options *given, GError **error)
{
    placement_options spread = *given;
    int hosts = (int)p->hosts->len, cores = INT_MAX;

    for (int i = 0; i < hosts; i++)
        cores = MIN(cores, platform_host_at(p, i)->cores);

    int fewest = (ranks - 1) / MAX(hosts, 1) + 1;
    if (o->threads > 1 && !given->ranks_per_node && !given->hostfile && fewest > 1 &&
        fewest <= cores && given->order != PLACE_CYCLIC)
        spread.ranks_per_node = MAX(fewest, cores / o->threads);
    return placement_new(p, ranks, &spread, error);
}

static void set_number(const char *name, double value)
{
    g_setenv(name, number_to_text(value).text, TRUE);
}

/* By default OpenMP starts a thread for each of this machine's cores, and idle threads spin. */
static void prepare_openmp(const computation_options *o)
{
    static const char *const unwanted[] = {"OMP_DYNAMIC",       "OMP_PROC_BIND",  "OMP_PLACES",
                                           "GOMP_CPU_AFFINITY", "GOMP_SPINCOUNT", "KMP_BLOCKTIME"};
    const char *own = g_getenv("OMP_NUM_THREADS");

    if (o->threads || !own || !*own)
        set_number("OMP_NUM_THREADS", MAX(o->threads, 1));
    g_setenv("OMP_WAIT_POLICY", "passive", TRUE);
    for (size_t i = 0; i < G_N_ELEMENTS(unwanted); i++)
        g_unsetenv(unwanted[i]);
}

void computation_prepare(const computation_options *o, const executable *exe, const platform *p,
                         const placement *where, GStrvBuilder *options)
{
    const char *stated = platform_setting(p, "smpi/host-speed");
    g_autofree char *first_hosts = g_strdup_printf("--cfg=smpi/host-speed:%.0ff",
                                                   platform_host_at(p, where->host_of[0])->speed);
    double speed;

    g_setenv(COMPUTATION_VARIABLE, computation_kind(o, exe), TRUE);
    set_number(THREADS_VARIABLE, MAX(o->threads, 1));
    g_unsetenv(OWN_SPEED_VARIABLE);
    g_unsetenv(OWN_THREADS_VARIABLE);
    prepare_openmp(o);

    /* SMPI still times its sampled loops, and turns their seconds into flops. */
    g_strv_builder_add(options, "--cfg=smpi/simulate-computation:no");
    if (o->no_compute)
        g_strv_builder_add(options, "--cfg=smpi/cpu-threshold:1e300");
    if (!stated)
        g_strv_builder_add(options, first_hosts);
    else if (o->measure_cpu && unit_parse(UNIT_SPEED, stated, &speed))
        set_number(OWN_SPEED_VARIABLE, speed);

    /* Ranks that take turns on one thread switch faster, but share its OpenMP team. */
    if (o->threads > 1 || exe->uses_openmp || exe->starts_threads) {
        g_setenv(OWN_THREADS_VARIABLE, "1", TRUE);
        g_strv_builder_add(options, "--cfg=contexts/factory:thread");
    }
}

void computation_add_notes(const computation_options *o, const executable *exe, const platform *p,
                           const placement *where, string_list *notes)
{
    g_autofree int *ranks_on = g_new0(int, p->hosts->len);

    if (o->no_compute)
        return;
    if (!o->threads && exe->uses_openmp)
        note_add(notes, "each rank has one core, however many OpenMP threads it runs; --threads N "
                        "gives it N");
    for (int rank = 0; rank < where->ranks; rank++)
        ranks_on[where->host_of[rank]]++;
    for (unsigned i = 0; o->threads > 1 && i < p->hosts->len; i++) {
        const platform_host *host = platform_host_at(p, (int)i);
        int64_t threads = (int64_t)ranks_on[i] * o->threads;

        if (threads > host->cores) {
            note_add(notes, "%s threads share the %s of %s", format_count(threads).text,
                     format_plural(host->cores, "core").text, host->name);
            return;
        }
    }
}
