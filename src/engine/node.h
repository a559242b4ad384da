/* Ranks' work and messages, through the resources that they share in their nodes. */
#ifndef ENGINE_NODE_H
#define ENGINE_NODE_H

#include "engine/engine.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The core that a rank runs on. It lasts as long as the process. */
typedef struct engine_core engine_core;

/* Adds a rank to a node. A core is `steady` if it is the rank's alone, and keeps its speed. */
engine_core *engine_core_new(node_model *node, bool steady);

/* From now on, each message and each piece of work gets the whole of a node's memory and NICs. */
void engine_unshare_nodes(void);

/* Promises that a byte takes no link longer than this, even if every node that uses the link sends
 * one. A message that takes its NICs longer then needs no flow in SimGrid. */
void engine_spare_links(double seconds_per_byte);

/* Whether any message has gone without a flow for that reason. */
bool engine_has_spared_links(void);

/* A load is the seconds for which a node's memory or NIC has been busy, since either of these was
 * called. The first keeps all loads; the second gives the most by which one is now greater. */
void engine_take_base_loads(void);
double engine_take_added_load(void);

/* Each fires its event when done. */
void engine_work(engine_core *core, core_work work, sim_event *event);

/* For a message that is free to leave, and whose send was posted `waited` seconds ago. The cost
 * must last until the event. `tag` is that of its stream, or 0. */
void engine_send(engine_core *from, engine_core *to, const message_cost *cost, int tag,
                 double waited, sim_event *event);

#ifdef __cplusplus
}
#endif

#endif
