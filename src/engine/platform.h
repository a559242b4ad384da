/* The platform that SimGrid has loaded, in collsim's terms: parameters, nodes, links and routes. */
#ifndef ENGINE_PLATFORM_H
#define ENGINE_PLATFORM_H

#ifdef __cplusplus
extern "C" {
#endif

#include "model/gpu.h"

/* A property of the platform's zone, or NULL. */
const char *engine_property(const char *name);

/* One of SimGrid's settings. */
double engine_number(const char *name);
bool engine_flag(const char *name);

/* Reads the platform's parameters, but for those with a flag in `omit`. Nodes exist from then on.
 */
bool engine_read_model(unsigned omit, problem *why);

/* NULL if there is no such host. */
node_model *engine_node(const char *name);
const char *node_name(const node_model *node);

/* The platform's hosts, whether in use or not, in no particular order. */
size_t engine_host_count(void);
node_model *engine_host(size_t index);

typedef struct engine_link engine_link;

const char *link_name(const engine_link *link);
double link_bandwidth(const engine_link *link);
bool link_is_shared(const engine_link *link); /* or else each flow gets its whole bandwidth */

typedef struct {
    double latency;
    double bandwidth; /* of the narrowest link; infinite if there is none */
    int length;
    const engine_link *const *links; /* in the order of crossing */
} engine_route;

/* The list of links lasts until the next call. */
engine_route engine_find_route(const node_model *from, const node_model *to);

#ifdef __cplusplus
}
#endif

#endif
