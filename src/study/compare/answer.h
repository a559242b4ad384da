/* A comparison's answer, in one sentence. */
#ifndef STUDY_COMPARE_ANSWER_H
#define STUDY_COMPARE_ANSWER_H

#include "study/compare/compare.h"

/* For a result that has been ranked. It has no full stop. */
string compare_answer(const compare_result *result);

#endif
