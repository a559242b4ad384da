/* The shape of a cluster's network, and SimGrid's topo_parameters for it. */
#ifndef PLATFORM_SHAPE_H
#define PLATFORM_SHAPE_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    SHAPE_SWITCH,
    SHAPE_BACKBONE,
    SHAPE_FAT_TREE,
    SHAPE_TORUS,
    SHAPE_DRAGONFLY
} shape_kind;

/* SimGrid's FLAT, which has no topo_parameters. */
static inline bool shape_is_flat(shape_kind kind)
{
    return kind == SHAPE_SWITCH || kind == SHAPE_BACKBONE;
}

enum {
    MAX_LEVELS = 16,
    MAX_LINKS = 1 << 24
};

/* The levels of a dragonfly. */
enum {
    DRAGONFLY_ROUTER,
    DRAGONFLY_CHASSIS,
    DRAGONFLY_GROUP,
    DRAGONFLY_MACHINE,
    DRAGONFLY_LEVELS
};

/* Hosts are numbered with level 0 running fastest. A switch or a backbone has one level. */
typedef struct {
    shape_kind kind;
    int levels;
    int size[MAX_LEVELS];    /* a switch's children; a dimension's length; a dragonfly's members */
    int parents[MAX_LEVELS]; /* of each child, in a fat tree */
    int cables[MAX_LEVELS];  /* side by side, in a fat tree or a dragonfly */
} network_shape;

/* "switch", "backbone", "fat-tree", "torus" or "dragonfly". */
const char *shape_name(shape_kind kind);

/* SimGrid's word: "FLAT", "FAT_TREE", "TORUS" or "DRAGONFLY". */
const char *shape_topology(shape_kind kind);

/* Reads the topo_parameters of a fat tree, a torus or a dragonfly. */
bool shape_parse(shape_kind kind, const char *text, network_shape *shape);

/* How they are written, for messages. */
const char *shape_syntax(shape_kind kind);

/* The caller frees the text. */
char *shape_to_text(const network_shape *shape);

/* As doubles, which no file can overflow. */
double shape_hosts(const network_shape *shape);
double shape_links(const network_shape *shape);

/* The switches of a fat tree at a level, where level 0 is next to the hosts. */
double shape_switches(const network_shape *shape, int level);

#endif
