/* Names for links that say where they are, as SimGrid's ids do not. */
#ifndef SIM_WHY_LINK_PLACES_H
#define SIM_WHY_LINK_PLACES_H

#include "base/record.h"
#include "engine/platform.h"

/* "node-3's NIC, outgoing", or "an uplink of leaf switch 2 (node-64 to node-95), incoming", for a
 * link on the route between two nodes. With `all_routes` it looks up a few routes for each host of
 * the platform; without, none, since SimGrid aborts or hangs on one that is missing. */
string link_place(const engine_link *link, const node_model *from, const node_model *to,
                  bool all_routes);

/* ", outgoing" for END_SENDER, or ", incoming". */
static inline string direction_words(int end)
{
    return end == END_SENDER ? ", outgoing" : ", incoming";
}

#endif
