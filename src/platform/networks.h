/* Networks that people know by name. */
#ifndef PLATFORM_NETWORKS_H
#define PLATFORM_NETWORKS_H

typedef struct {
    const char *name, *aliases, *title;
    double bandwidth; /* bytes per second, each way */
    double latency;   /* of a small MPI message between nodes on one switch */
    double overhead;  /* the part of it for which the sender is busy */
    int eager_limit;
    const char *rate_source;
} network_preset;

/* Up to one with a NULL name. */
extern const network_preset network_presets[];

/* By name or alias; NULL if there is none. */
const network_preset *network_find(const char *name);

#endif
