/* The why-analysis in one sentence. Each possible cause accounts for some seconds, by a simulation
 * without it or by how long a resource is busy, and the one with the most is named. */
#ifndef STUDY_WHY_CAUSE_H
#define STUDY_WHY_CAUSE_H

#include "study/why/why.h"

/* "ring takes 911 µs, mostly because of network bandwidth: ..." */
string cause_of_time(const why_entry *entry);

/* Why an algorithm is slower than another in the same call. */
string cause_of_gap(const why_entry *slower, const why_entry *faster);

/* "point-to-point" for "point_to_point", and so on. */
string operation_words(string operation);

#endif
