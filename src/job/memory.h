/* How much memory there is, and how much a cell takes. */
#ifndef JOB_MEMORY_H
#define JOB_MEMORY_H

#include "job/cell.h"

/* The bytes that new processes can have, within the limits of the system and our control groups.
 * `root` is the folder that holds proc and sys. */
double memory_available(const char *root);

/* A generous estimate, in bytes, of a worker while it simulates the cell. */
double memory_needed(const cell *c);

#endif
