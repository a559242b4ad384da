/* One queue of records for each rank: written in any order, amended, and then read in any order.
 * Each queue keeps one chunk in memory, and the rest in a temporary file that has no name. */
#ifndef TRACE_SPOOL_H
#define TRACE_SPOOL_H

#include "base/error.h"

typedef struct spool spool;

spool *spool_new(int queues);
void spool_free(spool *s);

/* Room for a record, to be filled before the queue's next. Sizes are multiples of 8. */
void *spool_append(spool *s, int queue, size_t size);

/* The position at which the queue's last record ends, and a change to a record at a position. */
int64_t spool_position(const spool *s, int queue);
void spool_amend(spool *s, int queue, int64_t position, const void *bytes, size_t size);

/* Ends the writing, and checks it as spool_check() does. */
bool spool_seal(spool *s, GError **error);

/* The queue's next record, valid until its next peek. NULL at the end, and after a failure. */
const void *spool_peek(spool *s, int queue);
void spool_skip(spool *s, int queue, size_t size);
void spool_rewind(spool *s);

/* Reports the first failure to write or read the file, if there has been one. */
bool spool_check(const spool *s, GError **error);

#endif
