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

static void describe(json_t *routes, const char *label, const node_model *from, const route *r)
{
    if (r->links == 0)
        return;

    engine_route found = engine_find_route(from, r->to);
    json_t *names = json_array();
    for (int i = 0; i < found.length; i++)
        json_array_append_new(names, json_string(link_name(found.links[i])));
    json_array_append_new(routes,
                          json_pack("{ss ss ss so sf sf}", "route", label, "from", node_name(from),
                                    "to", node_name(r->to), "links", names, "latency",
                                    found.latency, "bandwidth", found.bandwidth));
}

json_t *job_routes(world *w, const json_t *job)
{
    (void)job;
    const node_model *from = w->ranks[0].node;
    route inside = measure(from, from), near = {0}, far = {0};

    for (int rank = 1; rank < w->size; rank++) {
        route r = measure(from, w->ranks[rank].node);
        if (r.links > 0 && (!near.to || shorter(&r, &near)))
            near = r;
        if (r.links > 0 && (!far.to || !shorter(&r, &far)))
            far = r;
    }

    json_t *routes = json_array();
    describe(routes, "inside", from, &inside);
    describe(routes, "near", from, &near);
    describe(routes, "far", from, &far);
    return json_pack("{so}", "routes", routes);
}
