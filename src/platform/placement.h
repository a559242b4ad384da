/* Which host runs which rank. */
#ifndef PLATFORM_PLACEMENT_H
#define PLATFORM_PLACEMENT_H

#include "platform/platform.h"

enum {
    MAX_RANKS = 1 << 22
};

typedef enum {
    PLACE_BLOCK,  /* consecutive ranks share a host */
    PLACE_CYCLIC, /* consecutive ranks go to consecutive hosts */
    PLACE_RANDOM  /* the places of PLACE_BLOCK, shuffled by the seed */
} placement_order;

/* Their names, ended by NULL. */
extern const char *const placement_orders[];

typedef struct {
    const char *hostfile; /* or NULL */
    int ranks_per_node;   /* or 0 */
    placement_order order;
    uint32_t seed;
    bool oversubscribe;
    bool full_nodes; /* use as few hosts as hold the ranks, unless the above say how many each gets
                      */
} placement_options;

typedef struct {
    int ranks;
    int nodes;          /* hosts in use */
    int ranks_per_node; /* on the fullest */
    int host_of[];      /* [rank]: an index into the platform's hosts */
} placement;

/* By default, one rank per host in natural order; if hosts run out, each host's cores are filled
 * in turn. Hosts with GPUs are filled from the start. More ranks than cores is an error without
 * `oversubscribe`. */
placement *placement_new(const platform *p, int ranks, const placement_options *options,
                         GError **error);

/* As many ranks as the first so many hosts hold: `ranks_per_node` each, or else their slots or
 * cores. */
placement *placement_on_nodes(const platform *p, int nodes, const placement_options *options,
                              GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(placement, g_free)

#endif
