/* The parameters of a machine, besides its links and routes.
 *
 * One table describes them. Reading and checking a platform, writing a calibrated one, `collsim
 * platform show`, the unknowns of calibration and the manual's table all derive from it.
 */
#ifndef MODEL_PARAMETERS_H
#define MODEL_PARAMETERS_H

#include "collsim/schedule.h"
#include "model/curve.h"

#include <stddef.h>

enum {
    NCCL_PROTOCOLS = COLLSIM_PROTOCOLS - COLLSIM_LL
};

/* The table gives the unit and the meaning of each. Zeroed, all work is free. */
typedef struct {
    curve latency_factor, bandwidth_factor;
    curve send, isend, recv;
    int64_t eager_below, detached_below;
    curve reduce, copy, spill, touch;
    double call;
    double piece;
    curve node_time;
    int64_t node_eager_below;
    double memory_bandwidth, cache_size, cache_speedup;
    double message_rate, nic_rate, duplex_rate;
    curve flow_rate;
    double near_latency, hop_factor;
    double memory_size;
    double dgemm_overhead, dgemm_block;
    double blas_latency, blas_spread[2], loaded_rates[2];
    int64_t gpus, rails, rail_optimized, gpu_generation, nvlinks;
    double port_rate;
    int64_t nccl_channels;
    double nccl_protocols[NCCL_PROTOCOLS]; /* these by protocol, from COLLSIM_LL on */
    double launch[NCCL_PROTOCOLS], link_step[NCCL_PROTOCOLS], network_step[NCCL_PROTOCOLS];
    double channel_rate[NCCL_PROTOCOLS];
    double channel_launch, proxy_launch;
} machine_model;

/* How a value is written, and its type in machine_model. */
typedef enum {
    FORM_BYTES,   /* int64_t */
    FORM_COUNT,   /* int64_t */
    FORM_NUMBER,  /* double */
    FORM_SPEEDUP, /* double */
    FORM_RATE,    /* double, per second; 0 is no limit */
    FORM_PAIR,    /* double[2], with a comma between */
    FORM_TRIPLE,  /* double[3], likewise */
    FORM_RATES,   /* curve without slopes, of bytes per second; 0 makes the work free */
    FORM_FACTORS, /* curve without slopes, by a message's size with its envelope */
    FORM_TIMES    /* curve of seconds */
} parameter_form;

typedef enum {
    PARAMETER_PER_HOST = 1 << 0,   /* a host may have its own */
    PARAMETER_LOCAL_COST = 1 << 1, /* --no-local-cost leaves it out */
    PARAMETER_MEASURED = 1 << 2,   /* SMPI's timer sees it, if that measures the program's CPU */
    PARAMETER_FACTOR = 1 << 3,     /* SimGrid's network model applies it, not SMPI */
    PARAMETER_NODE = 1 << 4        /* only a detailed node has it; leaving these out leaves none */
} parameter_flag;

/* What a collective must do for a parameter to affect its time. */
typedef enum {
    WORK_REDUCES = 1 << 0,
    WORK_COPIES = 1 << 1,
    WORK_FAULTS = 1 << 2, /* in scratch memory from the heap, */
    WORK_MAPS = 1 << 6,   /* or mapped afresh */
    WORK_BETWEEN_NODES = 1 << 3,
    WORK_INSIDE_NODE = 1 << 4,
    WORK_SHARES_NODE = 1 << 5, /* with other ranks */
    /* Messages inside a node, and between nodes: shifted left by their collsim_protocol. */
    WORK_SENDS_INSIDE = 1 << 8,
    WORK_SENDS_BETWEEN = WORK_SENDS_INSIDE << COLLSIM_PROTOCOLS
} work_kind;

/* In the order in which a row reads best.
 * NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding) */
typedef struct {
    const char *name; /* collsim/... is a property of the outermost zone; others are in <config> */
    size_t offset;    /* in machine_model */
    parameter_form form;
    const char *unit, *standard; /* `standard` is the default, as text */
    const char *meaning;
    struct {
        double min, max; /* a `max` of 0 is no limit */
    } range[2];          /* the second is only for the second of a pair */
    unsigned flags;
    const char *aliases;      /* its names in other versions of SimGrid */
    const char *stock_misses; /* what plain smpirun leaves out if it is not 0 */

    /* With a label, calibration reports it; with a spread too, it is fitted to collectives. */
    struct {
        const char *label;
        double typical;  /* in its unit; 0 stands for half a fast network's latency */
        double spread;   /* the standard deviation of its logarithm among machines */
        unsigned needs;  /* any of these kinds of work; 0 if it always matters */
        double min, max; /* that a machine can have */
    } fit;
} machine_parameter;

enum {
    MAX_PARAMETERS = 48
};

/* Up to one with a NULL name. */
extern const machine_parameter machine_parameters[];

/* The row of a member of machine_model. */
#define PARAMETER(member) parameter_at(offsetof(machine_model, member))
const machine_parameter *parameter_at(size_t offset);

/* Those that only GPU nodes have come last in the table. */
static inline bool parameter_is_of_gpus(const machine_parameter *p)
{
    return p >= PARAMETER(gpus);
}

/* NULL if there is none. */
const machine_parameter *parameter_named(const char *name);

/* The numbers of a pair or a triple, or the one of a FORM_NUMBER. */
static inline double *parameter_values(const machine_parameter *p, machine_model *m)
{
    return (double *)((char *)m + p->offset);
}

/* The bytes of its member. */
size_t parameter_size(const machine_parameter *p);

bool parameter_is_property(const machine_parameter *p);

/* "0 or more", "0.5 to 1, and 1 or more". */
typedef struct {
    char text[64];
} range_text;
range_text parameter_range(const machine_parameter *p);

/* Sets one parameter from its text. The problem names it, and says what to write. */
bool parameter_parse(const machine_parameter *p, const char *text, machine_model *m, problem *why);

/* The value as a curve, which has no ranges if the value is 0 or unset. Not for a pair or a triple.
 */
curve parameter_curve(const machine_parameter *p, const machine_model *m);

/* Sets the same value for all sizes. Not for a pair or a triple. */
void parameter_set(const machine_parameter *p, machine_model *m, double value);

/* What the platform's loader tells the engine, in properties that only it writes. SimGrid refuses
 * callbacks if <config> has factors, so those are moved under this prefix. */
#define MOVED_SETTING_PREFIX "collsim/"
#define FIXED_LINKS_PROPERTY                                                                       \
    "collsim/fixed-links" /* yes if links alone make a route's latency, and have no profiles */
#define DEFAULT_LOOPBACK_PROPERTY                                                                  \
    "collsim/default-loopback" /* of a host that has none: 0:LATENCY:SECONDS_PER_BYTE */

/* The text that a platform gives for a name, or NULL. */
typedef const char *parameter_reader(const void *platform, const char *name);

/* Reads all parameters, but leaves those with a flag in `omit` at zero. */
bool machine_model_read(parameter_reader *read, const void *platform, unsigned omit,
                        machine_model *result, problem *why);

/* The table's defaults. */
void machine_model_standard(machine_model *result);

/* For a network whose links have so many times their latency and bandwidth. */
void machine_model_scale(machine_model *m, double latency, double bandwidth);

#endif
