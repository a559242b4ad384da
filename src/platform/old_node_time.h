/* What a lone message inside a node took in release 0.2.0. Private to this folder. */
#ifndef PLATFORM_OLD_NODE_TIME_H
#define PLATFORM_OLD_NODE_TIME_H

#include "model/node.h"

/* As a value of collsim/node-time, for g_free. `overhead` is collsim/node-overhead. */
char *old_node_time(const machine_model *m, const curve *overhead, loopback way);

/* The memory bandwidth that a lone message needs to take only its collsim/node-time, if that is
 * more than such a node has by default; or else 0. */
double memory_for_node_time(machine_model *m, int cores);

#endif
