#include "plugin/watch.h"

#include "base/arith.h"
#include "base/children.h"
#include "schedule/schedule.h"

#include <errno.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>

/* For one rank's schedule, which usually takes microseconds and kilobytes. */
enum {
    MAX_CPU_SECONDS = 2,
    MAX_SECONDS = 15,
    MAX_MEBIBYTES = 512,
    GROWING_MEBIBYTES = 64 /* past these, its time may go to page faults, and its memory decides */
};

typedef struct {
    double cpu_seconds, seconds;
    int64_t bytes;
} reading;

struct plugin_watch {
    /* The child's. */
    atomic_uint_fast64_t turn; /* odd while a plugin is at work */
    test_case call;
    int rank;
    choice chosen;
    choice_word algorithm;

    /* The parent's. */
    uint64_t turn_seen;
    reading then;
    enum {
        EXCESS_NONE,
        EXCESS_CPU,
        EXCESS_WAIT,
        EXCESS_MEMORY
    } excess;
};

static plugin_watch *joined;

plugin_watch *plugin_watch_new(void)
{
    plugin_watch *w =
        mmap(NULL, sizeof *w, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

    if (w == MAP_FAILED)
        g_error("cannot share memory with a child: %s", g_strerror(errno));
    return w;
}

void plugin_watch_free(plugin_watch *w)
{
    munmap(w, sizeof *w);
}

void plugin_watch_begin(plugin_watch *w)
{
    w->turn += 1 + w->turn % 2;
}

static void note_build(const collsim_schedule *s)
{
    plugin_watch *w = joined;

    if (!s || !catalogue_was_added(s->ran.algorithm)) {
        w->turn += w->turn % 2;
        return;
    }
    if (!choice_equal(&w->chosen, &s->ran)) {
        w->chosen = s->ran;
        w->algorithm = choice_spell(&s->ran);
    }
    w->rank = s->call.rank;
    w->call = test_case_like(&s->call);
    plugin_watch_begin(w);
}

void plugin_watch_join(plugin_watch *w)
{
    joined = w;
    schedule_stage_hook = note_build;
}

static reading read_child(GPid child)
{
    struct timespec used = {0};
    clockid_t clock;

    if (clock_getcpuclockid(child, &clock) == 0)
        clock_gettime(clock, &used);
    return (reading){used.tv_sec + 1e-9 * used.tv_nsec, 1e-6 * g_get_monotonic_time(),
                     child_resident_bytes(child)};
}

bool plugin_watch_objects(plugin_watch *w, GPid child)
{
    uint64_t turn = w->turn;
    if (turn % 2 == 0)
        return false;

    reading now = read_child(child);
    if (turn != w->turn_seen) {
        w->turn_seen = turn;
        w->then = now;
    } else if (now.bytes - w->then.bytes > MAX_MEBIBYTES * MIB) {
        w->excess = EXCESS_MEMORY;
    } else if (now.cpu_seconds - w->then.cpu_seconds > MAX_CPU_SECONDS &&
               now.bytes - w->then.bytes < GROWING_MEBIBYTES * MIB) {
        w->excess = EXCESS_CPU;
    } else if (now.seconds - w->then.seconds > MAX_SECONDS) {
        w->excess = EXCESS_WAIT;
    }
    return w->excess != EXCESS_NONE;
}

static const char *likely_reason(int signal_number)
{
    switch (signal_number) {
    case SIGSEGV:
    case SIGBUS:
        return "; look for a bad pointer or index, or for endless recursion";
    case SIGFPE:
        return "; look for a division by zero";
    case SIGABRT:
        return "; look for a failed assertion";
    default:
        return "";
    }
}

static char *cause_of(const plugin_watch *w, int status)
{
    if (w->excess == EXCESS_MEMORY)
        return g_strdup_printf("it takes more than %d MiB of memory; look for a loop that adds "
                               "steps or allocates without end",
                               MAX_MEBIBYTES);
    if (w->excess == EXCESS_CPU)
        return g_strdup_printf("it has not returned after %d s of computing; look for an endless "
                               "loop",
                               MAX_CPU_SECONDS);
    if (w->excess == EXCESS_WAIT)
        return g_strdup_printf("it has not returned after %d s; it must not sleep or wait",
                               MAX_SECONDS);
    if (WIFEXITED(status))
        return g_strdup_printf("it calls exit(%d); it must return instead", WEXITSTATUS(status));
    return g_strdup_printf("it crashes (%s)%s", g_strsignal(WTERMSIG(status)),
                           likely_reason(WTERMSIG(status)));
}

mishap plugin_watch_mishap(const plugin_watch *w, int status)
{
    g_autofree char *cause = cause_of(w, status);
    mishap m = {w->turn % 2 || w->excess, w->call.ranks, .algorithm = w->algorithm};

    if (m.ranks)
        m.call = test_case_spell(&w->call);
    if (m.ranks && m.building)
        g_snprintf(m.cause, sizeof m.cause, "rank %d: %s", w->rank, cause);
    else
        g_snprintf(m.cause, sizeof m.cause, "%s%s",
                   m.building ? "" : "after the plugin has returned, ", cause);
    return m;
}
