/* The job of finding a platform's typical routes. */
#include "sim/jobs.h"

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

static void describe(host_route_list *routes, const char *label, const node_model *from,
                     const route *r)
{
    if (r->links == 0)
        return;

    engine_route found = engine_find_route(from, r->to);
    string_list names = {0};
    for (int i = 0; i < found.length; i++)
        APPEND(names, link_name(found.links[i]));
    APPEND(*routes,
           {label, node_name(from), node_name(r->to), names, found.latency, found.bandwidth});
}

host_route_list simulate_routes(const world *w)
{
    const node_model *from = w->ranks[0].node;
    route inside = measure(from, from), near = {0}, far = {0};

    for (int rank = 1; rank < w->size; rank++) {
        route r = measure(from, w->ranks[rank].node);
        if (r.links > 0 && (!near.to || shorter(&r, &near)))
            near = r;
        if (r.links > 0 && (!far.to || !shorter(&r, &far)))
            far = r;
    }

    host_route_list routes = {0};
    describe(&routes, "inside", from, &inside);
    describe(&routes, "near", from, &near);
    describe(&routes, "far", from, &far);
    return routes;
}
