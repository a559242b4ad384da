/* Many equal flows on one route, as two variables of SimGrid's solver.
 *
 * Whenever a flow starts or ends, the solver goes over all that share links with it. A sender that
 * does not wait, as in a pipeline of short segments, piles up thousands. But flows of one size
 * between two hosts always have equal rates, and so end in the order of their starts. The first is
 * left as it is. The second carries the weight of all the others, which are taken out of the solver
 * until their turn. Every flow gets the rate that it would have had.
 *
 * That needs links of fixed speed, and no limit on the flows that a link serves at once.
 */
#ifndef ENGINE_FLOW_AGGREGATE_HPP
#define ENGINE_FLOW_AGGREGATE_HPP

#include <simgrid/forward.h>

/* For a flow that has just been made. */
void flow_aggregate_join(sg_host_t from, sg_host_t to, simgrid::kernel::resource::Action &flow);

/* For any flow that has finished, before it is freed. Others that would have ended within
 * `precision` seconds finish too. */
void flow_aggregate_leave(const simgrid::kernel::resource::Action &flow, double precision);

#endif
