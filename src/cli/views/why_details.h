#ifndef CLI_VIEWS_WHY_DETAILS_H
#define CLI_VIEWS_WHY_DETAILS_H

#include "study/why/why.h"

/* For a run that takes some time. */
void view_why_details(const why_entry *entry);

#endif
