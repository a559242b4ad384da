/* SimGrid as a source of events: transfers and computations go in, and their ends come out.
 *
 * There are no actors, so a rank costs no stack and a message no context switch. All that differs
 * between versions of SimGrid is behind this header.
 */
#ifndef ENGINE_ENGINE_H
#define ENGINE_ENGINE_H

#include <simgrid/forward.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Embedded in whatever is waiting for it. */
typedef struct sim_event {
    void (*fire)(struct sim_event *event);
} sim_event;

/* Loads a platform with the settings of smpirun. SimGrid ends the process if it is bad. */
void engine_load(const char *path);

/* A property of the outermost zone, or NULL. */
const char *engine_property(const char *name);

/* A setting whose value is text. */
const char *engine_setting(const char *name);

/* From now on, each transfer gets the whole bandwidth of every wired link. */
void engine_unshare_links(void);

/* Promises that no link has a profile. While there are more transfers in flight than `above`, equal
 * ones may then be merged (flow_aggregate.hpp), which changes no time. */
void engine_merge_flows(size_t above);

double engine_now(void);

/* Each fires its event when done. A transfer of `bytes` counts its envelope, and goes no faster
 * than `rate` bytes per second, unless that is 0. */
void engine_transfer(sg_host_t from, sg_host_t to, int64_t bytes, double rate, sim_event *event);
void engine_compute(sg_host_t host, double flops, sim_event *event);
void engine_delay(double seconds, sim_event *event);

/* As engine_delay, but like SimGrid's sleep it lasts at least one tick of the clock. */
void engine_sleep(double seconds, sim_event *event);

typedef enum {
    ENGINE_IDLE,    /* all that was started has ended */
    ENGINE_FAILURE, /* a link or host failed on the way */
    ENGINE_STALLED  /* SimGrid has no further event for something that is under way */
} engine_end;

/* Fires events until there are no more. */
engine_end engine_run(void);

#ifdef __cplusplus
}
#endif

#endif
