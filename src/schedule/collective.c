#include "schedule/collective.h"

#include "base/arith.h"
#include "base/words.h"

#include <stdio.h>

static const collective_info collectives[COLLSIM_COLLECTIVES] = {
    [COLLSIM_BARRIER] = {"barrier", SHAPE_NONE, .output = SHAPE_NONE},
    [COLLSIM_BCAST] = {"bcast", SHAPE_SINGLE, SHAPE_SINGLE, .rooted = true},
    [COLLSIM_REDUCE] = {"reduce", SHAPE_SINGLE, SHAPE_SINGLE, .root_output = true, .rooted = true,
                        .reduces = true},
    [COLLSIM_ALLREDUCE] = {"allreduce", SHAPE_SINGLE, SHAPE_SINGLE, .reduces = true},
    [COLLSIM_GATHER] = {"gather", SHAPE_SINGLE, SHAPE_EQUAL, .root_output = true, .rooted = true},
    [COLLSIM_GATHERV] = {"gatherv", SHAPE_SINGLE, SHAPE_LISTED, .root_output = true,
                         .rooted = true},
    [COLLSIM_SCATTER] = {"scatter", SHAPE_EQUAL, SHAPE_SINGLE, .root_input = true, .rooted = true},
    [COLLSIM_SCATTERV] = {"scatterv", SHAPE_LISTED, SHAPE_SINGLE, .root_input = true,
                          .rooted = true},
    [COLLSIM_ALLGATHER] = {"allgather", SHAPE_SINGLE, .output = SHAPE_EQUAL},
    [COLLSIM_ALLGATHERV] = {"allgatherv", SHAPE_SINGLE, .output = SHAPE_LISTED},
    [COLLSIM_ALLTOALL] = {"alltoall", SHAPE_EQUAL, .output = SHAPE_EQUAL},
    [COLLSIM_ALLTOALLV] = {"alltoallv", SHAPE_LISTED, .output = SHAPE_LISTED},
    [COLLSIM_REDUCE_SCATTER] = {"reduce_scatter", SHAPE_LISTED, SHAPE_SINGLE, .reduces = true},
    [COLLSIM_SCAN] = {"scan", SHAPE_SINGLE, SHAPE_SINGLE, .reduces = true},
    [COLLSIM_EXSCAN] = {"exscan", SHAPE_SINGLE, SHAPE_SINGLE, .reduces = true},
};

static const struct {
    const char *name;
    collsim_collective collective;
} synonyms[] = {
    {"broadcast", COLLSIM_BCAST},
    {"reduce_scatter_block", COLLSIM_REDUCE_SCATTER},
    {"inclusive_scan", COLLSIM_SCAN},
    {"exclusive_scan", COLLSIM_EXSCAN},
};

const collective_info *collective_of(collsim_collective collective)
{
    return &collectives[collective];
}

const char *collective_name(collsim_collective collective)
{
    return collectives[collective].name;
}

bool is_of_one_vector(collsim_collective collective)
{
    return collectives[collective].input == SHAPE_SINGLE &&
           collectives[collective].output == SHAPE_SINGLE;
}

double bus_bandwidth(collsim_collective collective, int ranks, int64_t bytes, double seconds)
{
    const collective_info *info = &collectives[collective];
    double rate = seconds > 0 ? (double)bytes / seconds : 0;

    if (has_blocks(info->input) || has_blocks(info->output))
        return rate * (ranks - 1); /* (n - 1) / n of all n blocks */
    if (collective == COLLSIM_ALLREDUCE)
        return rate * 2 * (ranks - 1) / ranks;
    return info->rooted ? rate : 0;
}

/* Compares as spells() does, but ignoring every - and _. */
static bool same_name(const char *text, const char *name)
{
    for (;; text++, name++) {
        while (*text == '_' || *text == '-')
            text++;
        while (*name == '_')
            name++;
        if (!*text || !*name)
            return !*text && !*name;
        if (!spells(text, 1, (char[]){*name, '\0'}))
            return false;
    }
}

bool collective_parse(const char *text, size_t length, collsim_collective *collective, problem *why)
{
    char typed[64];
    snprintf(typed, sizeof typed, "%.*s", (int)min64(length, sizeof typed), text);
    nearest_name nearest = {.typed = length > 4 && spells(typed, 4, "mpi_") ? typed + 4 : typed};

    for (int i = 0; i < COLLSIM_COLLECTIVES + LENGTH(synonyms); i++) {
        int synonym = i - COLLSIM_COLLECTIVES;
        const char *name = synonym < 0 ? collectives[i].name : synonyms[synonym].name;
        if (same_name(nearest.typed, name)) {
            *collective = synonym < 0 ? (collsim_collective)i : synonyms[synonym].collective;
            return true;
        }
        nearest_offer(&nearest, name);
    }
    if (nearest.best)
        return fail(why, PROBLEM_INPUT, "there is no collective '%s'; did you mean %s?", typed,
                    nearest.best);
    return fail(why, PROBLEM_INPUT, "there is no collective '%s'; 'collsim list' names them",
                typed);
}
