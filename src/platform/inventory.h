/* The names that a platform defines. Private to this folder. */
#ifndef PLATFORM_INVENTORY_H
#define PLATFORM_INVENTORY_H

#include "platform/reading.h"

typedef enum {
    POINT_HOST,
    POINT_ROUTER,
    POINT_ZONE
} point_kind;

/* What a route can join. Hosts, routers and zones share one set of names. */
typedef struct point {
    const char *name;
    point_kind kind;
    const element *source; /* that defines it */
    const element *zone;   /* or cluster, that it is directly in */
    int hosts;
    const struct point *cut_off; /* a member of that zone with hosts, but no route here or back */
} point;

typedef struct {
    reading *reading;
    GHashTable *points; /* point by name */
    GHashTable *links;  /* element by name */
    GHashTable *traces; /* element by name */
} inventory;

typedef enum {
    LINK_UNKNOWN,
    LINK_PLAIN,
    LINK_SPLIT /* the name of both directions together */
} link_kind;

link_kind kind_of_link(const inventory *known, const char *name);

/* Checks the references and routes in a zone, whose own members, as points, are `members`. */
bool check_routes(const inventory *known, const element *zone, const GPtrArray *members,
                  GError **error);

bool check_trace_connect(const inventory *known, const element *e, GError **error);

/* Routes in one zone: for each point, a table of the <route> to each other point. */
typedef struct {
    GHashTable *routes, *reversed;
    GHashTable *bypasses; /* which a zone keeps apart from its routes */
} route_tables;
GHashTable *routes_from(GHashTable *routes, const point *from);

/* Warns if two of a zone's hosts have no route between them, and sets each `cut_off`. */
void check_reachability(reading *r, const element *zone, const GPtrArray *members,
                        const route_tables *tables);

/* The first member with hosts, other than `from`, that is not among `reached`. */
const point *first_unreached(const GPtrArray *members, const point *from, GHashTable *reached);

#endif
