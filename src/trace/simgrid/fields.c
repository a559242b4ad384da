/* The arguments of an action: ranks, counts, amounts and datatype codes. */
#include "trace/simgrid/reader.h"

#include "base/arith.h"
#include "trace/numbers.h"

#include <inttypes.h>

enum {
    DERIVED = -1,
    LAST_OLD_CODE = 6
};

/* Bytes by code, as SimGrid has them on x86-64. */
static const unsigned char type_sizes[] = {
    8,  4,  1,  2,  8,  4, 1,  8,  1, 1,  /* DOUBLE to UNSIGNED_CHAR */
    2,  4,  8,  8,  16, 4, 1,  1,  2, 4,  /* UNSIGNED_SHORT to INT32_T */
    8,  1,  2,  4,  8,  8, 16, 32, 8, 8,  /* INT64_T to OFFSET */
    8,  16, 16, 8,  8,  8, 16, 16, 4, 4,  /* FLOAT_INT to REAL4 */
    8,  16, 8,  16, 16, 4, 2,  4,  8, 16, /* REAL8 to INTEGER16 */
    32, 1,  8,  16, 32, 0, 0,  1,  8, 8,  /* LONG_DOUBLE_INT to COUNT */
};

void note_caveat(simgrid_reader *r, caveat which)
{
    keep_first(&r->caveats[which], r->in->path, r->in->number);
}

bool expect_arguments(simgrid_reader *r, int min, int max, const char *usage)
{
    if (r->arguments >= min && r->arguments <= max)
        return true;

    const dialect *d = &r->dialect;
    g_autofree char *evidence =
        d->evidence.file
            ? g_strdup_printf(", as in %s:%" PRId64, d->evidence.file, d->evidence.line)
            : NULL;
    return lines_fail(r->in, "too %s fields: in SimGrid's %s syntax%s, the form is 'RANK %s%s%s'%s",
                      r->arguments < min ? "few" : "many", d->old ? "old" : "current",
                      evidence ? evidence : "", r->in->field[1], *usage ? " " : "", usage,
                      r->in->unended ? "; the file seems cut short" : "");
}

bool read_amount(simgrid_reader *r, int index, const char *what, double *amount)
{
    const char *end = scan_real(r->argument[index], amount);

    return (end && !*end && *amount < TRACE_MAX_WORK) ||
           lines_fail(r->in, "'%.40s' is not a number of %s, such as 0.5 or 2e9",
                      r->argument[index], what);
}

bool read_count(simgrid_reader *r, int index, int64_t *count)
{
    double value;
    const char *end = scan_real(r->argument[index], &value);

    if (!end || *end || value > (double)TRACE_MAX_BYTES)
        return lines_fail(r->in, "'%.40s' is not a count from 0 to 2^42", r->argument[index]);
    *count = (int64_t)value;
    return true;
}

bool read_rank(simgrid_reader *r, int index, const char *what, int *rank)
{
    return parse_int(r->argument[index], 0, r->dialect.ranks - 1, rank) ||
           lines_fail(r->in, "the %s '%.40s' is not a rank: the trace has lines for ranks 0 to %d",
                      what, r->argument[index], r->dialect.ranks - 1);
}

bool read_type(simgrid_reader *r, int index, datatype *type)
{
    *type = (datatype){0, r->states[r->rank].doubles ? sizeof(double) : 1};
    if (index >= r->arguments)
        return true;
    if (!parse_int(r->argument[index], DERIVED, LENGTH(type_sizes) - 1, &type->code))
        return lines_fail(r->in, "'%.40s' is not a datatype code; SimGrid's are -1 to %d",
                          r->argument[index], LENGTH(type_sizes) - 1);
    type->size = type->code == DERIVED ? MAX(r->dialect.derived_size, 1) : type_sizes[type->code];
    return true;
}

int type_size(int code)
{
    return code >= 0 && code < LENGTH(type_sizes) ? type_sizes[code] : -1;
}

bool is_derived(const simgrid_reader *r, datatype type)
{
    return type.code == DERIVED && !r->dialect.counts_in_bytes;
}

bool count_bytes(simgrid_reader *r, datatype type, bool alltoallv, int64_t *count)
{
    const dialect *d = &r->dialect;
    bool ambiguous = (alltoallv || type.code > LAST_OLD_CODE) && type.size > 1;
    int unit = ambiguous && d->counts_in_bytes ? 1 : type.size;
    rank_state *state = &r->states[r->rank];

    if (*count == 0)
        return true;
    r->unsized |= is_derived(r, type);
    if (ambiguous) {
        note_caveat(r, CAVEAT_AMBIGUOUS_COUNTS);
        state->doubt += (double)*count * (type.size - 1) * r->copies;
        if (d->counts_in_bytes && !d->counts_asked && *count % type.size != 0)
            return lines_fail(r->in,
                              "%" PRId64
                              " bytes are not whole elements of %d bytes; try --counts elements",
                              *count, type.size);
    }
    if (r->copies)
        state->cost += LATENCY_BYTES + (double)*count * (ambiguous ? 1 : type.size);
    if (unit > 1 && *count > TRACE_MAX_BYTES / unit)
        return lines_fail(r->in, "the size exceeds the limit of 4 TiB");
    *count *= unit;
    return true;
}
