#include "mpi/pmpi/usage.h"

#include "mpi/pmpi/backend.h"
#include "schedule/collective.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *routine;
    choice ran; /* zeroed for the MPI's own */
    bool refused;
    usage_row row;
} entry;

static entry *entries;
static int entry_count;

static entry *add(void)
{
    entries = session_resize(pmpi_backend_session(), entries, (entry_count + 1) * sizeof *entries);
    entries[entry_count] = (entry){0};
    return &entries[entry_count++];
}

void usage_count(const char *routine, collsim_collective collective, const algorithm_used *served)
{
    choice ran = served ? served->ran : (choice){0};
    bool refused = served && served->refusal;

    for (entry *e = entries; e < entries + entry_count; e++) {
        if (e->routine == routine && e->refused == refused && choice_equal(&e->ran, &ran)) {
            e->row.calls++;
            return;
        }
    }

    entry *e = add();
    *e = (entry){routine, ran, refused, .row.calls = 1};
    e->row.algorithm = served ? choice_to_text(&ran) : (choice_text){"the MPI's own"};
    snprintf(e->row.routine, sizeof e->row.routine, "%s", routine);
    snprintf(e->row.collective, sizeof e->row.collective, "%s", collective_name(collective));
    snprintf(e->row.refusal, sizeof e->row.refusal, "%s", refused ? served->refusal : "");
}

const usage_row *usage_at(int index)
{
    return index < entry_count ? &entries[index].row : NULL;
}

void usage_merge(const usage_row *row)
{
    for (entry *e = entries; e < entries + entry_count; e++) {
        if (strcmp(e->row.routine, row->routine) == 0 && !*e->row.refusal == !*row->refusal &&
            strcmp(e->row.algorithm.text, row->algorithm.text) == 0) {
            e->row.calls += row->calls;
            return;
        }
    }
    add()->row = *row;
}

void usage_report(void)
{
    const char *verbose = getenv("COLLSIM_VERBOSE");
    bool all = verbose && *verbose && strcmp(verbose, "0") != 0;
    const usage_row *row;

    for (int i = 0; (row = usage_at(i)); i++)
        if (all || *row->refusal)
            fprintf(stderr, "collsim: %s: %s=%s served %" PRId64 " call%s%s%s\n", row->routine,
                    row->collective, row->algorithm.text, row->calls, row->calls == 1 ? "" : "s",
                    *row->refusal ? ", chosen by auto because " : "", row->refusal);
}
