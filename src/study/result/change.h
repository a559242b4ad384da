/* What changed between two results of one kind. */
#ifndef STUDY_RESULT_CHANGE_H
#define STUDY_RESULT_CHANGE_H

#include "study/result/saved.h"

/* A result of the kind "change". Three lists have rows of label, before and after:
 *   results      each row's time, or else its status or the whole row; greatest change first.
 *                `status` is same, changed, added or removed; `ratio` is after over before
 *   winners      those of a comparison that differ
 *   differences  the command, versions, settings and platform settings that differ */
json_t *study_change(saved before, saved after, const char *command, GError **error);

#endif
