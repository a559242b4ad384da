/* What NCCL reports of a call counts most. Next comes --algorithm for that file, then what
 * NCCL_ALGO and NCCL_PROTO asked for, which older versions ignore where they cannot comply, and
 * last --algorithm for all files. */
#include "calibrate/nccl_job.h"

#include "base/words.h"
#include "schedule/collective.h"

#include <string.h>

#define IN_SWITCH_CAUSE                                                                            \
    "%s, and reduction in the switch is not modelled; a run with %s=0 gives a log that can be "    \
    "used"

enum {
    RING = 1,
    TREE = 2,
    NVLS = 4,
    COLLNET = 8,
    PAT = 16
};

enum {
    LL = 1,
    LL128 = 2,
    SIMPLE = 4
};

/* A pattern for each bit. */
static const char *const algorithm_names[] = {"^ring$",   "^tree$", "^nvls",
                                              "^collnet", "^pat$",  NULL};
static const char *const protocol_names[] = {"^ll$", "^ll128$", "^simple$", NULL};

static unsigned bit_of(const char *name, const char *const *patterns)
{
    for (int i = 0; name && patterns[i]; i++)
        if (matches(patterns[i], name))
            return 1U << i;
    return 0;
}

/* The set that a value such as "Ring,Tree", "^LL128" or "ring;allreduce:tree" allows. */
static unsigned allowed_by(const char *value, const char *const *patterns, const timing *t)
{
    g_auto(GStrv) entries = g_strsplit(value ? value : "", ";", -1);
    unsigned allowed = ~0U;

    for (char **entry = entries; *entry; entry++) {
        const char *colon = strchr(g_strstrip(*entry), ':'), *list = colon ? colon + 1 : *entry;
        collsim_collective only = t->collective;

        if (!*list || (colon && !collective_parse(*entry, colon - *entry, &only, NULL)) ||
            only != t->collective)
            continue;

        g_auto(GStrv) names = g_strsplit(list + (*list == '^'), ",", -1);
        allowed = 0;
        for (char **name = names; *name; name++)
            allowed |= bit_of(g_strstrip(*name), patterns);
        allowed = *list == '^' ? ~allowed : allowed;
    }
    return allowed;
}

static unsigned algorithms_of(collsim_collective collective)
{
    if (collective == COLLSIM_ALLREDUCE)
        return RING | TREE | NVLS | COLLNET;
    return collective_of(collective)->rooted ? RING : RING | NVLS | COLLNET | PAT;
}

/* What a log leaves open for a call. */
typedef struct {
    unsigned algorithms, protocols;
    const char *name; /* NULL unless that is one algorithm */
} options_left;

static options_left requested(const nccl_test *test, const timing *t)
{
    const nccl_request *shown = &test->debug.request, *echoed = &test->echoed;
    const char *algorithm = shown->algorithm ? shown->algorithm : echoed->algorithm;
    const char *protocol = shown->protocol ? shown->protocol : echoed->protocol;
    unsigned all = algorithms_of(t->collective);
    options_left left = {all & allowed_by(algorithm, algorithm_names, t),
                         (LL | LL128 | SIMPLE) & allowed_by(protocol, protocol_names, t), NULL};

    if (!left.algorithms) /* NCCL falls back on its ring */
        left.algorithms = RING;
    if (left.algorithms != all && !(left.algorithms & PAT))
        left.name = (left.algorithms & (RING | TREE)) == RING   ? "nccl/ring"
                    : (left.algorithms & (RING | TREE)) == TREE ? "nccl/tree"
                                                                : NULL;
    return left;
}

static nccl_choice reported(const nccl_test *test, const nccl_row *row, const timing *t)
{
    int64_t bytes = test->debug.tuned_by_block ? row->size / MAX(row->blocks, 1) : row->size;

    if (row->choice.algorithm || t->collective == COLLSIM_ALLTOALL)
        return row->choice;
    FOR_EACH (tuned, test->debug.tuned)
        if (tuned->bytes == bytes)
            return tuned->choice;
    return (nccl_choice){0};
}

/* Why none of the algorithms can be predicted, or NULL. */
static const char *obstacle(unsigned algorithms, const char *verb, const char *other)
{
    if (algorithms & (RING | TREE))
        return NULL;
    if (algorithms & NVLS)
        return keep_printf(IN_SWITCH_CAUSE, keep_printf("NCCL %s NVLS", verb), "NCCL_NVLS_ENABLE");
    if (algorithms & COLLNET)
        return keep_printf(IN_SWITCH_CAUSE, keep_printf("NCCL %s CollNet", verb),
                           "NCCL_COLLNET_ENABLE");
    return keep_printf("NCCL %s %s, which is not modelled; run with NCCL_ALGO=Ring", verb, other);
}

/* Adds the parameters that the log tells, and the name does not. */
static const char *label_of(const char *name, unsigned protocols, const nccl_debug *d)
{
    const char *protocol = protocols == LL       ? "ll"
                           : protocols == LL128  ? "ll128"
                           : protocols == SIMPLE ? "simple"
                                                 : NULL;
    g_autoptr(GString) label = g_string_new(name);

    if (protocol && !matches(":protocol=", name))
        g_string_append_printf(label, ":protocol=%s", protocol);
    if (d->channels_forced && d->channels && !matches(":channels=", name))
        g_string_append_printf(label, ":channels=%d", d->channels);
    return g_intern_string(label->str);
}

static bool names(const char *label, const char *algorithm)
{
    return spells(label, strcspn(label, ":"), algorithm);
}

/* The --algorithm for this file, unless it is one of NCCL's that this collective cannot have. */
static stated_value *stated_algorithm(const source *s, const timing *t)
{
    stated_value *stated = stated_for(&s->into->job.algorithms, s->path);

    if (!stated || !is_nccl_algorithm(stated->value))
        return NULL;

    bool sends = t->collective == COLLSIM_ALLTOALL;
    bool foreign = (names(stated->value, "nccl/tree") && t->collective != COLLSIM_ALLREDUCE) ||
                   names(stated->value, sends ? "nccl/ring" : "nccl/sendrecv");
    return foreign ? NULL : stated;
}

static void warn_of_switch(const source *s, const nccl_debug *d, options_left left, timing *t)
{
    bool nvls = left.algorithms & NVLS && d->nvls_available && !d->nvls_off;
    bool collnet = left.algorithms & COLLNET && d->collnet_available;

    t->maybe_in_switch =
        t->collective == COLLSIM_ALLREDUCE && left.protocols & SIMPLE && (nvls || collnet);
    if (t->maybe_in_switch)
        note_add(&s->into->notes, IN_SWITCH_CAUSE,
                 keep_printf("the allreduces of %s may have used %s", s->path,
                             nvls ? "NVLS" : "CollNet"),
                 nvls ? "NCCL_NVLS_ENABLE" : "NCCL_COLLNET_ENABLE");
}

static const char *take_report(const nccl_test *test, nccl_choice ran, stated_value *stated,
                               timing *t)
{
    unsigned algorithm = bit_of(ran.algorithm, algorithm_names);
    const char *name = algorithm == TREE ? "nccl/tree" : "nccl/ring";

    if (stated)
        stated->used |= names(stated->value, name) || names(stated->value, "nccl/default");
    t->label = label_of(name, bit_of(ran.protocol, protocol_names), &test->debug);
    return obstacle(algorithm, "ran", ran.algorithm);
}

const char *nccl_find_algorithm(const source *s, const nccl_test *test, const nccl_row *row,
                                timing *t)
{
    stated_value *stated = stated_algorithm(s, t);
    nccl_choice ran = reported(test, row, t);

    if (test->debug.fork && !stated)
        return keep_printf("the log is of %s, whose own algorithms are not modelled; if it ran one "
                           "of NCCL's, name it, as in --algorithm nccl/ring",
                           test->debug.fork);
    if (t->collective == COLLSIM_ALLTOALL) { /* sends and receives, whatever was asked for */
        t->label = stated ? stated_use(stated) : "nccl/default";
        return NULL;
    }
    if (ran.algorithm)
        return take_report(test, ran, stated, t);

    options_left left = requested(test, t);
    const char *cause = obstacle(left.algorithms, "was told to run", "PAT");
    if (stated && !stated->file && (cause || (left.name && !names(stated->value, left.name))))
        stated = NULL;
    if (cause && !stated)
        return cause;

    const char *name = stated ? stated_use(stated) : left.name ? left.name : "nccl/default";
    t->label = label_of(name, left.protocols, &test->debug);
    if (!stated && strcmp(t->label, "nccl/default") != 0)
        note_add(&s->into->notes, "%s is taken to have run %s, as its environment asked", s->path,
                 t->label);
    if (!stated || names(name, "nccl/default"))
        warn_of_switch(s, &test->debug, left, t);
    return NULL;
}
