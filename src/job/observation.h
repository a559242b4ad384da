/* What an observed simulation records, to explain its time. */
#ifndef JOB_OBSERVATION_H
#define JOB_OBSERVATION_H

#include "base/record.h"

typedef enum {
    ACTIVITY_COMPUTE,  /* the program's own work */
    ACTIVITY_TRANSFER, /* blocked with a message under way, or paying for a send or a receive */
    ACTIVITY_LOCAL,    /* reducing, copying, and the rest of model/local_cost.h */
    ACTIVITY_WAITING,  /* blocked by ranks that are in the call too, or polling */
    ACTIVITY_LATE,     /* blocked because another rank reached its call later */
    ACTIVITIES
} rank_activity;

// clang-format off
ENUM(rank_activity, "compute", "transfer", "local", "waiting", "late")

RECORD(observation_spec,
    FIELD(double, seconds) /* that the same job took unobserved */
    FIELD(int, max_spans)
    FIELD(bool, all_routes)) /* the platform has a route between any two hosts */

/* An operation's seconds, in all and by activity. */
RECORD(operation_time,
    FIELD(string, operation)
    FIELD(double, seconds)
    FIELD(double, compute) FIELD(double, transfer) FIELD(double, local)
    FIELD(double, waiting) FIELD(double, late))

RECORD(hop, FIELD(int, from) FIELD(int, to) FIELD(double, start) FIELD(double, end))

RECORD(critical_path,
    FIELD(operation_time_list, operations)
    FIELD(int, last_rank)
    FIELD(int64_t, messages)
    FIELD(hop_list, hops)) /* some or all of the messages, earliest first */

RECORD(lower_bound,
    FIELD(double, seconds)
    FIELD(string, reason)
    OPTIONAL(double, ratio)) /* the run's time over it, which the study adds */

RECORD(link_traffic,
    FIELD(string, link)     /* SimGrid's id; a part of a node has only its place */
    OPTIONAL(string, place) /* "node-3's NIC, outgoing"; results of 0.2.0 have none */
    OPTIONAL(string, part) /* if it is a part of a node: its kind */
    FIELD(int64_t, messages)
    FIELD(int64_t, bytes) /* with their envelopes */
    FIELD(double, bandwidth) /* of a part: the bytes over the time that it was busy */
    FIELD(double, utilisation))

/* Of the links whose bandwidth is shared. The busiest may also be parts of nodes. */
RECORD(link_usage, FIELD(int, used) FIELD(int64_t, bytes) FIELD(link_traffic_list, busiest))

/* The rank that sends or receives the most messages: how many, of all in the run. */
RECORD(busiest_rank, FIELD(int, rank) FIELD(bool, sends) FIELD(int64_t, messages) FIELD(int64_t, of))

/* bytes[from][to], between groups of neighbouring ranks. */
LIST(int64_t_list)
RECORD(traffic_matrix, FIELD(int, ranks_per_row) FIELD(int64_t_list_list, bytes))

/* For each activity that a group of ranks has, its share of each equal slice of the run. */
MAP(activity_shares, double_list)
LIST(activity_shares)

RECORD(span_columns,
    FIELD(int_list, rank)
    FIELD(double_list, start)
    FIELD(double_list, end)
    FIELD(rank_activity_list, activity)
    FIELD(string_list, operation))

RECORD(rank_timeline,
    FIELD(int, ranks_per_row)
    FIELD(int, slices)
    FIELD(activity_shares_list, rows)
    OPTIONAL(span_columns, spans)        /* all of them, */
    OPTIONAL(span_columns, first_spans)) /* or else the first `max_spans` */

/* Of a run whose loops were sampled. The timeline and the hops are those of the sample, which has
 * this `share` of the rounds between the loops' ends. All else is scaled up to the whole run. */
RECORD(observed_sample, FIELD(double, share) FIELD(double, seconds))

RECORD(observation,
    OPTIONAL(observed_sample, sample)
    FIELD(critical_path, critical_path)
    FIELD(operation_time_list, mean_rank)
    FIELD(lower_bound, lower_bound)
    FIELD(link_usage, links)
    OPTIONAL(busiest_rank, busiest_rank) /* results of 0.2.0 have none */
    FIELD(traffic_matrix, traffic)
    FIELD(rank_timeline, timeline))
// clang-format on

#endif
