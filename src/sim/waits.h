/* Waiting for requests, and paying for the receives among them. */
#ifndef SIM_WAITS_H
#define SIM_WAITS_H

#include "sim/messages.h"

void wait_add(sim_wait *wait, sim_request *request);

/* Sees one complete request to its end, which may leave the rank busy; or one detached send, which
 * does not. False if there is none. */
bool wait_take(sim_wait *wait, sim_rank *rank);
bool wait_take_detached(sim_wait *wait);

/* Whether at most `keep` requests are left to take. If so, it empties the wait. */
bool wait_is_over(sim_wait *wait, int keep);

/* Takes requests until the wait is over. On false, the rank is resumed when it is worth trying
 * again. */
bool wait_try(sim_wait *wait, sim_rank *rank, int keep);

/* Appends "receive from rank 3 (tag 5)", or the like, for the first few open requests. */
void wait_describe(const sim_wait *wait, bool tags, GString *text);

#endif
