/* Platforms explained, as results of the kind "platform". */
#ifndef STUDY_PLATFORMS_H
#define STUDY_PLATFORMS_H

#include "study/setup.h"

/* The fields of every row; those that a platform does not state are missing. */
#define PLATFORM_COLUMNS "name,hosts,cores,basis,description,source,command,path"

json_t *study_shipped_platforms(GError **error);

/* One row, for the setup's first platform, which also has:
 *   host_kinds    hosts that are alike: hosts, cores (of each), flops, first, last
 *   parts         zones (id, depth, hosts, routing) and clusters (id, depth, hosts, topology,
 *                 parameters, bandwidth, latency, backbone), in the order of the file
 *   routes        see job/jobs.h
 *   settings      SimGrid's: name, value, from (platform or default), meaning
 *   local_work    collsim's parameters, likewise; those of the model also have unit, default, range
 *   stock_misses  sentences */
json_t *study_platform(const setup *s, GError **error);

#endif
