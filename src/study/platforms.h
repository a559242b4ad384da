/* Platforms explained. */
#ifndef STUDY_PLATFORMS_H
#define STUDY_PLATFORMS_H

#include "study/result/result.h"

#define PLATFORM_COLUMNS "name,hosts,cores,basis,description,source,command,path"

// clang-format off
ENUM_BY(shape_kind, SHAPE_DRAGONFLY + 1, shape_name)

/* Rates are per second and each way. One that is missing is no limit. */
RECORD(node_figures,
    FIELD(double, memory_bandwidth) FIELD(double, cache_bandwidth) FIELD(double, cache_size)
    OPTIONAL(double, nic_rate) OPTIONAL(double, duplex_rate) OPTIONAL(double, message_rate)
    OPTIONAL(double, flow_rate) /* of long messages */
    OPTIONAL(int, rails))       /* if each core is a GPU */

/* Hosts with the same cores and speed. */
RECORD(host_kind,
    FIELD(int, hosts) FIELD(int, cores) FIELD(double, flops)
    FIELD(string, first) FIELD(string, last)
    OPTIONAL(node_figures, node)) /* if they are detailed */

RECORD(cluster_network,
    FIELD(shape_kind, topology)
    OPTIONAL(string, parameters) /* unless it is flat */
    FIELD(double, bandwidth) FIELD(double, latency)
    OPTIONAL(double, backbone))

RECORD(part_uplink,
    FIELD(string, to) FIELD(double, bandwidth) FIELD(double, latency))

RECORD(network_part,
    FIELD(string, id) FIELD(int, depth) FIELD(int, hosts)
    OPTIONAL(part_uplink, uplink)              /* if the zones are joined as a tree */
    OPTIONAL(string, routing)                  /* of a zone, */
    OPTIONAL_INLINE(cluster_network, cluster)) /* or else this */

RECORD(platform_parameter,
    FIELD(string, name)
    FIELD(string, value)
    FIELD(string, from) /* "platform" or "default" */
    OPTIONAL(string, meaning)
    OPTIONAL(string, unit) OPTIONAL(string, default_) OPTIONAL(string, range)) /* from model/table.c */

RECORD(platform_details,
    FIELD(host_kind_list, host_kinds)
    FIELD(network_part_list, parts)            /* in the order of the file */
    FIELD(platform_parameter_list, settings)   /* SimGrid's */
    FIELD(platform_parameter_list, local_work) /* collsim's */
    FIELD(string_list, stock_misses)           /* what plain smpirun would not model */
    FIELD(host_route_list, routes))

RECORD(platform_row,
    FIELD(string, name) FIELD(string, path) FIELD(int, hosts) FIELD(int64_t, cores)
    OPTIONAL(string, basis) OPTIONAL(string, description) OPTIONAL(string, source)
    OPTIONAL(string, command) OPTIONAL(string, assumed)
    OPTIONAL_INLINE(platform_details, details))

RESULT(platform_result, FIELD(platform_row_list, results))
// clang-format on

platform_result *study_shipped_platforms(GError **error);

/* One row, with details, for the setup's first platform, which must outlive the result. */
platform_result *study_platform(const setup *s, GError **error);

#endif
