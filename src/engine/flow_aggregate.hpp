/* Many equal messages on one route, as two flows in SimGrid's solver.
 *
 * Whenever a flow starts or ends, the solver goes over all that share links with it. A pipeline of
 * short segments piles up thousands, and so does an all-to-all between full nodes. But messages of
 * one size between two hosts always have equal rates, and so end in the order of their starts. One
 * flow stands for the oldest, and one for all the others, with their joint weight. Every message
 * gets the rate that it would have had.
 *
 * That needs links of fixed speed, and no limit on the flows that a link serves at once.
 */
#ifndef ENGINE_FLOW_AGGREGATE_HPP
#define ENGINE_FLOW_AGGREGATE_HPP

#include "engine/simgrid.hpp"

/* Takes over a transfer, unless its route is unsuitable. */
bool flow_aggregate_add(const node_model *from, const node_model *to, const message_cost &cost,
                        sim_event *event);

/* For any flow that has finished. If it is an aggregate's, this appends the events of the messages
 * that have arrived. */
void flow_aggregate_collect(const Action &flow, std::vector<sim_event *> &due);

/* The messages that the aggregates hold. */
size_t flow_aggregate_size();

#endif
