#include "calibrate/nccl.h"

#include "calibrate/nccl_job.h"
#include "schedule/collective.h"

/* Names of GPUs that sit on a board with NVLink, rather than on a PCIe card. */
#define NVLINK_MODEL "SXM|H100 .*HBM3| [HB]200$"

enum {
    DEFAULT_ITERATIONS = 20
};

bool is_nccl_banner(const char *line)
{
    return matches(NCCL_SETTINGS "|algbw\\W+busbw|# Collective test starting", line);
}

/* Newer drivers put the maker before the same name. */
static bool same_model(const char *a, const char *b)
{
    static const char pattern[] = "^(?:NVIDIA |Tesla )*(.*)";

    return a == b || captured_word(pattern, a) == captured_word(pattern, b);
}

static bool add_model(const source *s, const nccl_test *test, GError **error)
{
    gpu_evidence *known = &s->into->gpus;

    FOR_EACH (gpu, test->gpus) {
        if (gpu->model && known->model && !same_model(gpu->model, known->model))
            return fault_at(error, s->path, test->line,
                            "this ran on %s, but other GPUs in the logs are %s; give the logs of "
                            "one machine",
                            gpu->model, known->model);
        known->model = known->model ? known->model : gpu->model;
    }
    return true;
}

/* A ring is as slow as its slowest hop, so one through host memory outweighs any over NVLink. */
static void add_evidence(gpu_evidence *known, const nccl_debug *d, const timing *t)
{
    known->per_node = MAX(known->per_node, t->ranks_per_node);
    known->version = MAX(known->version, d->version);
    known->nics = MAX(known->nics, __builtin_popcountll(d->nics));
    if (t->ranks > t->ranks_per_node)
        known->channels = MAX(known->channels, d->channels);
    if (d->uses_host_memory)
        known->nvlink = NVLINK_NO;
    else if (known->nvlink == NVLINK_UNKNOWN &&
             (d->uses_nvlink || d->nvls_available ||
              (known->model && matches(NVLINK_MODEL, known->model))))
        known->nvlink = NVLINK_YES;
}

static bool add_row(source *s, const nccl_test *test, const nccl_row *row, timing t, GError **error)
{
    s->line = row->line;
    t.bytes = row->size;
    if (t.pattern.kind)
        return source_add_traffic(s, t, row->seconds, error);

    int64_t element = collective_of(t.collective)->reduces ? MEASURED_ELEMENT : 1;
    const char *cause = nccl_find_algorithm(s, test, row, &t);
    problem why;

    if (cause) {
        source_leave_out_rows(s, cause);
        return true;
    }
    if (!choice_parse(t.collective, t.label, &t.choice, &why))
        return fault_at(error, s->path, s->line, "%s", why.text);
    t.bytes = t.bytes / (is_of_one_vector(t.collective) ? 1 : t.ranks) / element * element;
    t.seconds = row->seconds;
    return t.bytes == 0 || source_add_timing(s, t, error);
}

static bool add_test(source *s, const nccl_test *test, bool marks_in_place, GError **error)
{
    timing t = {.mean = true, .calls = test->iterations ? test->iterations : DEFAULT_ITERATIONS};
    size_t before = s->into->timings.count;

    s->line = test->line;

    const char *cause = s->asked == PROBE_FAR ? "--far takes only a ping-pong of two ranks"
                        : test->aggregated > 1
                            ? "NCCL merged several calls into one; run nccl-tests without -m"
                            : nccl_find_job(s, test, marks_in_place, &t);
    if (!cause && t.pattern.kind && test->debug.fork)
        cause = keep_printf("the sendrecv of %s is not modelled", test->debug.fork);
    if (cause) {
        source_leave_out(s, cause);
        return true;
    }
    if (test->failed && !s->into->allow_wrong)
        return fault_at(error, s->path, test->failed,
                        "the test failed its data check, so its times may be wrong too; repeat it, "
                        "or add --allow-wrong to use them");
    if (test->blocking) {
        t.calls = 1;
        note_add(&s->into->notes, "%s ran with -z, so its times include a wait after each call",
                 s->path);
    }
    FOR_EACH (row, test->rows)
        if (!add_row(s, test, row, t, error))
            return false;
    if (s->into->timings.count == before)
        return true;
    if (!add_model(s, test, error))
        return false;
    add_evidence(&s->into->gpus, &test->debug, &t);
    return true;
}

bool read_nccl(source *s, GError **error)
{
    nccl_test_list tests = nccl_tests(s);
    bool marks_in_place = false;

    FOR_EACH (test, tests)
        marks_in_place |= test->unchecked_in_place;
    FOR_EACH (test, tests) {
        if (test->rows.count && !add_test(s, test, marks_in_place, error))
            return false;
    }
    FOR_EACH (test, tests) {
        s->line = test->line;
        if (!test->rows.count)
            source_leave_out(s, keep_printf("the test at line %d has no row with a size and a "
                                            "time; it may have stopped early",
                                            test->line));
    }
    return true;
}
