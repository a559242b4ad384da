/* The job of finding a platform's typical routes. */
#include "base/arith.h"
#include "sim/jobs.h"

#include <math.h>

/* Long enough to lie beyond any protocol switch or cache. */
#define LONG_MESSAGE ((int64_t)1024 * MIB)

typedef struct {
    const node_model *to;
    int links;
    double latency;
} route;

static route measure(const node_model *from, const node_model *to)
{
    engine_route found = engine_find_route(from, to);
    return (route){to, found.length, found.latency};
}

static bool shorter(const route *a, const route *b)
{
    return a->latency != b->latency ? a->latency < b->latency : a->links < b->links;
}

static double alone(const node_model *from, const node_model *to, const engine_route *way,
                    int64_t bytes)
{
    message_cost cost = message_price(from, to, lone_message(bytes, SEND_STANDARD, true));

    return message_alone(&cost, way->latency, way->bandwidth);
}

static void describe(host_route_list *routes, const char *label, const node_model *from,
                     const node_model *to)
{
    bool in_memory = from == to && from->detailed;
    engine_route found =
        in_memory ? (engine_route){.bandwidth = INFINITY} : engine_find_route(from, to);
    if (found.length == 0 && !in_memory)
        return;

    string_list names = {0};
    for (int i = 0; i < found.length; i++)
        APPEND(names, link_name(found.links[i]));

    double seconds =
        alone(from, to, &found, 2 * LONG_MESSAGE) - alone(from, to, &found, LONG_MESSAGE);
    APPEND(*routes, {label, node_name(from), node_name(to), names,
                     in_memory ? from->loopback.latency : found.latency,
                     in_memory ? from->loopback.bandwidth : found.bandwidth,
                     KEEP(double, alone(from, to, &found, 0)),
                     seconds > 0 ? KEEP(double, LONG_MESSAGE / seconds) : NULL});
}

host_route_list simulate_routes(const world *w)
{
    const node_model *from = w->ranks[0].node;
    route near = {0}, far = {0};

    for (int rank = 1; rank < w->size; rank++) {
        route r = measure(from, w->ranks[rank].node);
        if (r.links > 0 && (!near.to || shorter(&r, &near)))
            near = r;
        if (r.links > 0 && (!far.to || !shorter(&r, &far)))
            far = r;
    }

    host_route_list routes = {0};
    describe(&routes, "inside", from, from);
    if (near.to) {
        describe(&routes, "near", from, near.to);
        describe(&routes, "far", from, far.to);
    }
    return routes;
}
