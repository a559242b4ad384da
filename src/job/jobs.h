/* What a worker can be asked to simulate, and what it answers. */
#ifndef JOB_JOBS_H
#define JOB_JOBS_H

#include "job/observation.h"
#include "plugin/plugin.h"
#include "schedule/collective.h"
#include "schedule/pattern.h"

// clang-format off
ENUM_BY(collsim_collective, COLLSIM_COLLECTIVES, collective_name)

/* ---- One collective with equal blocks, from a common start ----------------------------------- */

RECORD(uniform_call,
    FIELD(collsim_collective, collective)
    FIELD(int64_t, count)
    FIELD(int64_t, element_size)
    FIELD(int, root))

/* Each rank arrives at a random moment in [0, seconds), and times count from the last arrival. */
RECORD(skew_draw, FIELD(double, seconds) FIELD(int64_t, seed) FIELD(int, draw))

/* Which shortcuts (sim/shortcuts.c) a job may take. */
typedef enum {
    SHORTCUTS_NONE,
    SHORTCUTS_ANY,         /* if its samples disagree, the answer is only `unsampled` */
    SHORTCUTS_SAMPLE_ONLY, /* the answer is also `unsampled` if it has no loop to sample */
    SHORTCUTS_LINKS_ONLY,
    SHORTCUTS_UNDECIDED /* the answer is only `counted`, for an algorithm without formulas */
} shortcuts;
ENUM(shortcuts, "none", "any", "sample-only", "links-only", "undecided")

/* One run of a sample of a collective's loops. The first four fields are those of loop_sample. */
RECORD(sample_run,
    FIELD(int64_t, stride) FIELD(int64_t, shortest_middle)
    FIELD(int64_t, min_warm_up) FIELD(int64_t, max_warm_up)
    FIELD(double, seconds)
    FIELD(double, estimate) /* of the whole run's seconds */
    FIELD(bool, all_links))

RECORD(collective_job,
    INLINE(uniform_call, call)
    FIELD(string, algorithm)
    FIELD(shortcuts, shortcuts)
    FIELD(bool, last_rank_only) /* a shortcut need get only `seconds` right */
    OPTIONAL(skew_draw, skew)
    OPTIONAL(int, calls) /* that each rank makes in a row; the times are then those of one */
    OPTIONAL(double, until)) /* give up at this simulated time, and answer only `stopped` */

typedef enum { SIMULATED_FULL, SIMULATED_SAMPLED } time_source; /* sampled: by any shortcut */
ENUM(time_source, "full", "sampled")

RECORD(collective_times,
    FIELD(double, seconds) /* of the last rank */
    OPTIONAL(double, min_seconds) /* these two, unless a sample leaves them in doubt */
    OPTIONAL(double, mean_seconds)
    FIELD(int64_t, messages)
    FIELD(int64_t, sent_bytes)
    FIELD(time_source, simulated)
    OPTIONAL(string, schedule)) /* its digest (sim/schedule_digest.h), if it took no shortcut */

/* A lower bound on each algorithm's time, on a machine with fixed speeds. A bound that is over
 * `above`, or over `margin` times an earlier one, is not refined further. */
RECORD(bounds_job,
    INLINE(uniform_call, call)
    FIELD(string_list, algorithms)
    FIELD(bool, sampled) /* a large pipeline's may come from a sample of its segments */
    OPTIONAL(double, above)
    OPTIONAL(double, margin))

/* ---- The traffic of a point-to-point benchmark. Its result is a collective's ----------------- */

ENUM_BY(pattern_kind, PATTERNS, pattern_name)
RECORD(pattern_job, FIELD(pattern_kind, kind) FIELD(int, window) FIELD(int64_t, bytes))

/* ---- Sets of messages, one set after another, each sent all at once; and a reduction --------- */

RECORD(batch_message, FIELD(int, from) FIELD(int, to) FIELD(int64_t, bytes))
LIST(batch_message_list)
RECORD(batches_job, FIELD(batch_message_list_list, batches) FIELD(int64_t, reduce_bytes))
RECORD(batch_times, FIELD(double_list, seconds) FIELD(double, reduce_seconds))

/* ---- The routes from rank 0's host: to itself, and to the nearest and the farthest other ----- */

RECORD(host_route,
    FIELD(string, route) /* inside, near or far */
    FIELD(string, from)
    FIELD(string, to)
    FIELD(string_list, links)
    FIELD(double, latency)
    FIELD(double, bandwidth)          /* of the narrowest link */
    OPTIONAL(double, message_latency) /* of an empty message on the idle machine */
    OPTIONAL(double, message_bandwidth)) /* of a long one */

/* ---- The replay of a trace that has been scanned --------------------------------------------- */

RECORD(replay_job,
    FIELD(string, trace)     /* its path, through g_strescape */
    OPTIONAL(string, digest) /* that its files must still have */
    FIELD(int, counts)       /* as in trace_options */
    FIELD(int, syntax)
    FIELD(int, derived_size)
    FIELD(int_list, answers)
    FIELD(string, use)       /* as COLLSIM_USE */
    OPTIONAL(string, rules)) /* their text */

RECORD(operation_total,
    FIELD(string, operation)
    FIELD(int64_t, calls)
    FIELD(int64_t, bytes)
    FIELD(double, seconds)
    OPTIONAL(double, max_seconds))

RECORD(algorithm_use,
    FIELD(collsim_collective, collective)
    FIELD(string, algorithm)
    FIELD(int64_t, calls)
    OPTIONAL(string, refusal)) /* why the algorithm that was asked for did not serve them */

RECORD(rank_profile,
    FIELD(int, rank)
    FIELD(double, seconds)
    FIELD(int64_t, messages)
    FIELD(int64_t, sent_bytes)
    FIELD(double_map, split) /* into compute, point_to_point and each collective */
    FIELD(operation_total_list, operations))

RECORD(replay_profile,
    FIELD(double, seconds)   /* when the last rank finished */
    FIELD(int64_t, messages)
    FIELD(double_map, split) /* the mean rank's; with its time as "finished", it sums to seconds */
    /* The calls and bytes of all ranks, and the seconds of the mean and of the slowest. */
    FIELD(operation_total_list, operations)
    FIELD(algorithm_use_list, algorithms)
    OPTIONAL(rank_profile_list, by_rank)) /* a worker always gives it */

/* ---- Linear algebra on a grid of p x q ranks ------------------------------------------------- */

RECORD(grid_shape,
    FIELD(int, n) FIELD(int, nb) /* the order of the matrix, and of its blocks */
    FIELD(int, p) FIELD(int, q)
    FIELD(int, pmap))            /* 1 is column-major */

/* HPL's LU and solve, by the settings of grid/lu.h. */
RECORD(hpl_job,
    INLINE(grid_shape, shape)
    FIELD(int, bcast) FIELD(int, depth)
    FIELD(int, swap) FIELD(int, swap_threshold) FIELD(int, equilibration)
    FIELD(int, nbmin) FIELD(int, ndiv)
    FIELD(bool, execute) /* do the arithmetic */
    FIELD(bool, full))   /* do not sample the panels */

/* A matrix product: SUMMA with this broadcast, or else Cannon's. */
RECORD(matmul_job, INLINE(grid_shape, shape) OPTIONAL(string, bcast) FIELD(bool, execute))

RECORD(panel_counts, FIELD(int, panels) FIELD(int, simulated_panels))

RECORD(grid_times,
    FIELD(double, seconds)
    FIELD(double_map, split) /* the mean rank's */
    FIELD(int64_t, messages)
    FIELD(int64_t, sent_bytes)
    FIELD(string, simulated) /* full or sampled */
    OPTIONAL_INLINE(panel_counts, lu)
    OPTIONAL(double, residual)) /* if executed */

/* ---- Any job --------------------------------------------------------------------------------- */

/* Exactly one kind of job is set. */
RECORD(job_spec,
    OPTIONAL(collective_job, collective)
    OPTIONAL(bounds_job, bounds)
    OPTIONAL(pattern_job, pattern)
    OPTIONAL(batches_job, batches)
    FIELD(bool, routes)
    OPTIONAL(replay_job, replay)
    OPTIONAL(hpl_job, hpl)
    OPTIONAL(matmul_job, matmul)
    OPTIONAL(sample_run, sample)         /* of the collective's loops, to be run again */
    FIELD(plugin_code_list, plugins)     /* loaded before it starts */
    OPTIONAL(observation_spec, observe)) /* for a collective or a replay */

typedef enum { JOB_FAILED, JOB_OK, JOB_BAD_INPUT, JOB_KILLED } job_status;
ENUM(job_status, "failed", "ok", "bad-input", "killed")

/* It has a reason, or else is JOB_OK and has what its job asks for. */
RECORD(job_result,
    FIELD(job_status, status)
    OPTIONAL(string, reason)
    OPTIONAL(collective_times, collective)
    OPTIONAL(string, unsampled) /* why a collective's loops could not be sampled */
    OPTIONAL(double, counted)   /* its messages, roughly */
    OPTIONAL(sample_run_list, samples) /* those that were run, if the time is estimated from one */
    OPTIONAL(double, stopped) /* a time past `until` at which some rank had not finished */
    OPTIONAL(double_list, bounds)
    OPTIONAL(batch_times, batches)
    OPTIONAL(host_route_list, routes)
    OPTIONAL(replay_profile, replay)
    OPTIONAL(grid_times, grid)
    OPTIONAL(observation, observed))
// clang-format on

#endif
