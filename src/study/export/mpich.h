/* The selection tree of MPICH 4. See export.h for the contracts. */
#ifndef STUDY_EXPORT_MPICH_H
#define STUDY_EXPORT_MPICH_H

#include "study/export/export.h"

bool mpich_sees_size(collsim_collective collective);
char *mpich_to_text(rule_list offered);

#endif
