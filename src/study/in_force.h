/* The values of a platform's parameters, where they follow from its nodes' cores too. */
#ifndef STUDY_IN_FORCE_H
#define STUDY_IN_FORCE_H

#include "base/record.h"
#include "model/node.h"
#include "platform/platform.h"

typedef struct {
    const platform *platform;
    machine_model model;
    node_model node; /* the first that is detailed, if any is */
    bool alike;      /* all detailed nodes have the same number of cores */
} figures_in_force;

/* For g_free. */
figures_in_force *figures_of(const platform *p);

/* A node with so many cores, without its loopback. */
node_model node_with_cores(const figures_in_force *f, int cores);

/* The platform's text, or the figure that its nodes' cores give, or else the default. */
string value_in_force(const figures_in_force *f, const machine_parameter *q);

#endif
