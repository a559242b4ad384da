/* A replay's answer, in one sentence. */
#ifndef STUDY_REPLAY_ANSWER_H
#define STUDY_REPLAY_ANSWER_H

#include "study/replay/replay.h"

/* A time that changes by a smaller fraction reads the same. */
#define VISIBLE_CHANGE 0.0005

/* It has no full stop. */
string replay_answer(const replay_result *result);

/* A row's time, or its range of times. */
string replay_time(const replay_row *row);

/* A row's platform, with its ranks per node if another platform's differ. */
string replay_platform(const replay_row *row, replay_row_list rows);

/* Whether two rows are on one platform, under one what-if. */
bool on_same_machine(const replay_row *a, const replay_row *b);

#endif
