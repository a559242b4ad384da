/* Which data each message of a call carries, and which each rank holds after each round.
 *
 * The ranks' inputs are cut into blocks wherever a message or a reduction cuts them. A holding,
 * {"blocks": "2-3", "of": "0-1,5"}, stands for those blocks of those ranks' inputs; in a reduction,
 * combined. A rank is taken to keep what it has had, and of a block's partial results it is shown
 * with the fullest that can be part of its own. A barrier has one block, "of" those heard from.
 */
#ifndef STUDY_EXPLAIN_BLOCK_OWNERSHIP_H
#define STUDY_EXPLAIN_BLOCK_OWNERSHIP_H

#include "schedule/catalogue.h"
#include "study/result/fields.h"

/* For a story (rounds.h) that has its transfers. Unless there would be too much to show, adds:
 *   blocks             label, offset and bytes of each
 *   start              holdings, each with its rank
 *   a round's gains    likewise: these replace what that rank held of those blocks
 *   a transfer's data  holdings; and `carries`, the same in words */
bool block_ownership_add(json_t *story, const choice *ran, const collsim_call *calls, problem *why);

#endif
