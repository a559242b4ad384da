/* A SimGrid platform, checked and brought up to date. */
#ifndef PLATFORM_PLATFORM_H
#define PLATFORM_PLATFORM_H

#include "base/error.h"
#include "collsim/schedule.h"
#include "model/parameters.h"
#include "platform/shape.h"

enum {
    PLATFORM_MAX_HOSTS = 1 << 20,
    PLATFORM_MAX_BYTES = 64 << 20
};

/* Properties of the outermost zone, beside the model's parameters. */
#define TORUS_PROPERTY "collsim/torus"
#define DESCRIPTION_PROPERTY "collsim/description"
#define BASIS_PROPERTY "collsim/basis" /* nominal or calibrated */
#define SOURCE_PROPERTY "collsim/source"
#define COMMAND_PROPERTY "collsim/command"
#define ASSUMED_PROPERTY "collsim/assumed"         /* parameters that were not measured */
#define VALID_UP_TO_PROPERTY "collsim/valid-up-to" /* bytes: the largest size that was measured */
#define MODEL_ERROR_PROPERTY "collsim/model-error" /* of the ratio of two times, as a fraction */

/* By how a platform was made, the median error of the ratio between two algorithms' times, on real
 * machines and in cases that it was not fitted to. scripts/accuracy.py measures them. */
#define ERROR_WITH_COLLECTIVES 0.25
#define ERROR_POINT_TO_POINT 0.3
#define ERROR_NOMINAL 0.4

typedef struct {
    const char *name;
    int cores;
    double speed;     /* of one core, in flop/s */
    const char *zone; /* or cluster, that it is directly in */
    bool steady;      /* it has no speed or state profile */
} platform_host;

/* A zone or a cluster. */
typedef struct {
    const char *id;
    int depth;           /* of zones around it */
    int hosts;           /* at any depth */
    const char *routing; /* of a zone; NULL for a cluster, which has the rest */
    network_shape shape;
    double bandwidth, latency; /* of a link */
    double backbone;           /* its bandwidth */
    bool loopback;
    /* If the zones are joined as a tree: the id of the one above, and the link to it. */
    const char *above;
    double uplink_bandwidth, uplink_latency;
} platform_part;

typedef struct {
    const char *name; /* as the user gave it */
    const char *path;
    /* What the engine is to load. Each element is on its line of the original, and profiles are
     * found wherever it is saved. */
    char *xml;
    const char *digest;  /* SHA-256 of `xml` and of the profiles */
    GArray *hosts;       /* platform_host, in natural order: n2 before n10 */
    GArray *parts;       /* platform_part, in the order of the file */
    GTree *settings;     /* <config>, and the outermost zone's collsim/ properties: text by name */
    GPtrArray *notices;  /* for the user: what was upgraded */
    GPtrArray *warnings; /* for the user: why times may mislead */
    bool lacks_routes;   /* between some of its hosts, of which a warning tells */
    bool fixed_speeds;   /* no host or link has a profile, and no link is wireless */
    int dimensions;      /* of the torus that the hosts fill in order, first fastest; or 0 */
    int extent[COLLSIM_MAX_DIMENSIONS];
    collsim_gpus gpus;     /* of each host */
    GStringChunk *strings; /* holds the names, the paths, the digest and the settings */
} platform;

/* Loads an XML file, or the shipped platform of that name. */
platform *platform_load(const char *name, GError **error);

/* Loads XML from memory, as if it were in the file `path`. */
platform *platform_parse(const char *text, const char *path, GError **error);

/* Loads a platform to save it again: its `xml` keeps the settings that only concern the host of the
 * simulation, and gains nothing of collsim's. */
platform *platform_upgrade(const char *name, GError **error);

/* The names of the shipped platforms, in natural order. */
GStrv platform_shipped(void);

/* Loads one of them, even if a file has its name. */
platform *platform_load_shipped(const char *name, GError **error);

static inline platform_host *platform_host_at(const platform *p, unsigned index)
{
    return &g_array_index(p->hosts, platform_host, index);
}

/* A host's index, or -1 if none has that name. */
int platform_find_host(const platform *p, const char *name);

/* Two hosts on one switch, as a host list, if the first two hosts are not and some others are; or
 * NULL. The caller frees it. */
char *platform_near_pair(const platform *p);

/* The text of a setting or a property, or NULL. It is a parameter_reader. */
const char *platform_setting(const void *p, const char *name);

/* A property that is one number; 0 if the platform does not have it. */
double platform_number(const platform *p, const char *name);

void platform_free(platform *p);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(platform, platform_free)

#endif
