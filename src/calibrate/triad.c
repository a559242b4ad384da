#include "calibrate/triad.h"

#include "base/format.h"

/* No node's memory is outside these, in bytes per second. */
#define MIN_RATE 1e7
#define MAX_RATE 1e14

#define ELEMENT_BYTES "This system uses +(\\d\\d?) bytes per"
#define ELEMENTS "Array size *= *(\\d+)"
#define THREADS "Number of Threads(?: requested| counted)? *= *(\\d+)"
#define OF_MPI "distributed across \\d+ MPI ranks|Number of processors *="
#define HEADING "Function\\W+(?:Best )?Rate"
#define FAILED "Failed Validation on array"

bool is_stream_line(const char *line)
{
    return matches("\\b(Copy|Scale|Add|Triad):|" ELEMENT_BYTES "|" ELEMENTS "|" THREADS "|" OF_MPI
                   "|" HEADING "|" FAILED,
                   line);
}

bool source_add_triad(const source *s, triad measured, GError **error)
{
    if (measured.rate < MIN_RATE || measured.rate > MAX_RATE)
        return fault_at(error, s->path, s->line,
                        "%s is no plausible rate of a node's memory; check the unit",
                        format_rate(measured.rate, "B/s").text);
    measured.file = s->path;
    APPEND(s->into->triads, measured);
    return true;
}

static bool add_run(source *s, const stream_run *run, const char *rate, GError **error)
{
    int64_t element = run->element_bytes ? run->element_bytes : (int)sizeof(double);
    double megabytes;

    if (run->of_mpi) {
        source_leave_out(s, "STREAM's MPI version does not say how many nodes ran; run the OpenMP "
                            "one on one node");
        return true;
    }
    if (!run->in_megabytes)
        return fault_at(error, s->path, s->line,
                        "no heading of STREAM's says that this rate is in MB/s; keep all of its "
                        "output");
    if (*rate == '*')
        return fault_at(error, s->path, s->line,
                        "the rate did not fit Fortran's format; widen that, or run stream.c");
    return source_positive(s, rate, &megabytes, error) &&
           source_add_triad(
               s, (triad){megabytes * 1e6, run->threads, .bytes = 3 * element * run->elements},
               error);
}

bool read_stream_line(source *s, stream_run *run, const char *line, GError **error)
{
    g_autofree char *rate =
        captured("\\bTriad:[\\s\",;]*([^\\s\";]*?)(?:[\\s\";]|,\\d*\\.|$)", line);
    g_autofree char *elements = captured(ELEMENTS, line);

    if (matches(FAILED, line))
        return fault_at(error, s->path, s->line,
                        "STREAM failed its validation, so its rates mean nothing; run it again");
    if (rate) {
        stream_run finished = *run;

        *run = (stream_run){0};
        return add_run(s, &finished, rate, error);
    }
    run->of_mpi |= matches(OF_MPI, line);
    run->in_megabytes |= matches(HEADING ".*MB/s", line);
    return (!elements || source_size(s, elements, &run->elements, error)) &&
           source_count_in(s, ELEMENT_BYTES, line, &run->element_bytes, error) &&
           source_count_in(s, THREADS, line, &run->threads, error);
}
