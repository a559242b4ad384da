/* What passes between the command and a worker, each as a line of JSON. The worker reads a
 * platform_source and then any number of worker_request, and answers each request with a
 * job_result. With --identity, it only writes a worker_hello. */
#ifndef JOB_PROTOCOL_H
#define JOB_PROTOCOL_H

#include "job/jobs.h"
#include "job/machine_spec.h"

// clang-format off
RECORD(worker_hello, FIELD(string, identity)) /* see sim/identity.h */

RECORD(platform_source,
    FIELD(string, path)
    FIELD(string, xml)
    OPTIONAL(string, identity)) /* that the worker must have */

/* Time by the wall clock, and resident memory; 0 is no limit. */
RECORD(cell_limits, FIELD(double, seconds) FIELD(int64_t, bytes))

RECORD(worker_request,
    FIELD(machine_spec, machine)
    FIELD(job_spec, job)
    FIELD(cell_limits, limits)
    OPTIONAL(platform_source, platform)) /* to change to first */
// clang-format on

#endif
