#include "calibrate/suites.h"

#include "calibrate/nccl.h"
#include "calibrate/perftest.h"
#include "calibrate/table.h"
#include "schedule/collective.h"

#include <string.h>

/* IMB's versions went from 4.1 to 2017. */
enum {
    IMB_SYNCHRONISES = 2017, /* from which it keeps the root, and has a barrier between calls */
    IMB_SIZES_BLOCKS = 2019  /* from which Reduce_scatter's size is one rank's block */
};

#define IMB_ON "\\s+(on|1|yes|enable)\\b"
#define IMB_OFF "\\s+(off|0|no|disable)\\b"

benchmark benchmark_first(const source *s)
{
    benchmark b = {0};

    for (unsigned i = 0; i < s->lines->len && !b.imb.has_collectives; i++)
        b.imb.has_collectives = matches("Benchmarking (all)?(" COLLECTIVE_NAME ")",
                                        g_array_index(s->lines, source_line, i).text);
    return b;
}

void benchmark_skip(source *s, benchmark *b, const char *cause)
{
    b->kind = BENCHMARK_SKIPPED;
    source_leave_out(s, cause);
}

static bool name_collective(benchmark *b, const char *name)
{
    if (!name || !collective_parse(name, strlen(name), &b->common.collective, NULL))
        return false;
    b->kind = BENCHMARK_COLLECTIVE;
    b->common.block_form = matches("block$", name);
    b->whole_vector = b->common.collective == COLLSIM_REDUCE_SCATTER;
    return true;
}

static bool name_pairs(benchmark *b, pattern_kind kind, int window, int ranks)
{
    b->kind = BENCHMARK_PAIRS;
    b->common = (timing){{kind, window}, .ranks = ranks};
    return true;
}

/* MPI-CUDA's ping-pong says where its buffers were. MPI_Put's and MPI_Get's are one-sided. */
static bool know_osu(const char *line, benchmark *b)
{
    g_autofree char *name =
        captured("OSU MPI(?:-\\w+)? (\\S+)(?: Personalized Exchange)? Latency Test", line);

    if (matches("OSU MPI(-\\w+)? (Latency|Bandwidth) Test", line))
        return true;
    if (matches("OSU MPI(-\\w+)? Bi-Directional Bandwidth Test", line))
        return name_pairs(b, PATTERN_BIDIRECTIONAL, STREAM_WINDOW, 2);
    if (matches("OSU MPI(-\\w+)? Multiple Bandwidth / Message Rate Test", line))
        return name_pairs(b, PATTERN_STREAM, 0, 0);
    if (matches("OSU MPI(-\\w+)? Multi Latency Test", line))
        return name_pairs(b, PATTERN_PINGPONG, 1, 0);
    b->on_gpu = matches("OSU MPI-", line);
    return name_collective(b, name);
}

static bool know_imb(source *s, const char *line, benchmark *b)
{
    g_autofree char *name = captured("Benchmarking (\\S+)\\s*$", line);

    b->of_imb = name != NULL;
    b->on_gpu = b->of_imb && b->imb.on_gpu;
    if (!name_collective(b, name))
        return name && matches("^PingPong$", name);
    if (b->whole_vector && !b->common.block_form && !b->imb.version)
        benchmark_skip(s, b,
                       "what Reduce_scatter's sizes mean depends on IMB's version; keep the head "
                       "of its output");
    b->whole_vector &= !b->common.block_form && b->imb.version < IMB_SIZES_BLOCKS;
    return true;
}

/* IMB runs many benchmarks by default, but each of OSU's was asked for, and so gets a note. */
static void skip_unknown(source *s, const char *line)
{
    string name = keep_printf("'%s'", line + strspn(line, "# \t"));

    s->unknown = s->unknown ? s->unknown : name;
    if (matches("OSU ", line))
        note_add(&s->into->notes, "%s in %s is left out, as no such benchmark is known", name,
                 s->path);
}

bool read_banner(source *s, const char *line, benchmark *b)
{
    bool nccl = is_nccl_banner(line);

    if (!nccl && !matches("^(?:\\e\\[[\\d;]*m|\\W)*+" BANNER, line))
        return false;
    *b = (benchmark){.imb = b->imb};
    if (nccl) {
        b->kind = BENCHMARK_SKIPPED; /* read_nccl has read it */
        return true;
    }
    if (know_perftest(s, line, b) ||
        (matches("OSU ", line) ? know_osu(line, b) : know_imb(s, line, b)))
        return true;
    b->kind = BENCHMARK_SKIPPED;
    if (matches("Non-?blocking|Persistent|Benchmarking I(all)?(" COLLECTIVE_NAME ")", line))
        source_leave_out(s, "nonblocking and persistent calls are not predicted; time the "
                            "blocking ones");
    else if (matches("Benchmarking Multi-", line))
        source_leave_out(s, "several groups of ranks ran at once; run IMB without -multi");
    else
        skip_unknown(s, line);
    return true;
}

static bool read_imb_head(const source *s, const char *line, imb_run *imb, GError **error)
{
    const char *title = "Intel ?\\(R\\) MPI Benchmarks? (?:Suite )?V?(\\d+)";

    if (matches(title, line)) {
        *imb = (imb_run){.has_collectives = imb->has_collectives, .job_ranks = imb->job_ranks};
        if (!source_count_in(s, title, line, &imb->version, error))
            return false;
        imb->shifts_root = imb->unsynchronised = imb->version < IMB_SYNCHRONISES;
    }
    if (matches("-root_shift(" IMB_ON "|" IMB_OFF ")", line))
        imb->shifts_root = matches("-root_shift" IMB_ON, line);
    if (matches("-sync(" IMB_ON "|" IMB_OFF ")", line))
        imb->unsynchronised = matches("-sync" IMB_OFF, line);
    imb->on_gpu |= matches("-mem_alloc_type\\s+(device|shared)", line);
    return true;
}

bool benchmark_describe(source *s, const char *line, benchmark *b, GError **error)
{
    timing *t = &b->common;
    int pairs = 0;

    if (b->of_perftest && b->kind != BENCHMARK_SKIPPED)
        perftest_describe(s, line, b);
    if (!s->other_mpi && matches("MPI startup\\(\\)|Intel\\(R\\) MPI Library|MPICH|MVAPICH", line))
        s->other_mpi = s->line;
    if (!strchr(line, '#'))
        return true;
    if (!read_imb_head(s, line, &b->imb, error))
        return false;
    if (b->kind == BENCHMARK_SKIPPED || b->started)
        return true;
    b->on_gpu |= matches("Buffer on (DEVICE|MANAGED)", line);
    b->reordered |= matches("#processes.*rank order", line);
    if (b->kind != BENCHMARK_TWO_RANKS && matches("Transmit Size", line))
        benchmark_skip(s, b, "derived datatypes are not predicted; run the benchmark without -D");
    /* IMB's PingPong is between the first two of its ranks, which usually fill a node in turn. */
    s->hints_inside |= b->kind == BENCHMARK_TWO_RANKS && matches("additional process", line);
    if (b->kind == BENCHMARK_COLLECTIVE)
        return source_count_in(s, "#processes *= *(\\d+)", line, &t->ranks, error) &&
               source_count_in(s, "(\\d+) additional process", line, &b->waiting, error);
    if (t->pattern.kind != PATTERN_STREAM)
        return true;
    if (matches("window size: *varied", line))
        benchmark_skip(s, b, "the window varies; run osu_mbw_mr with one window size");
    if (!source_count_in(s, "pairs: *(\\d+)", line, &pairs, error))
        return false;
    t->ranks = pairs ? 2 * pairs : t->ranks;
    return source_count_in(s, "window size: *(\\d+)", line, &t->pattern.window, error);
}

/* Where the root moves on after each call, every rank takes every part in turn. */
bool benchmark_wants_mean(const benchmark *b)
{
    return b->of_imb && b->imb.shifts_root && !b->imb.unsynchronised &&
           collective_of(b->common.collective)->rooted;
}
