/* One collsim-sim process, which has loaded a platform and simulates a cell at a time. */
#ifndef JOB_WORKER_H
#define JOB_WORKER_H

#include "job/batch.h"

/* Zeroed, it is not running. */
typedef struct {
    GPid process;
    int socket;   /* readable when there is something for worker_collect */
    char *loaded; /* its platform's digest and path */
    GString *received;
} worker;

char *worker_program(void);

/* What tells this simulator from others (sim/identity.h). The program is asked once. */
const char *worker_identity(GError **error);

/* What a worker reads: a line for its platform, and then one for each cell. */
char *worker_platform_line(const platform *p, const batch *b);
char *worker_cell_line(const cell *c, const batch *b);

/* False if the line is not JSON. An answer with a wrong field becomes a failure that names it. */
bool worker_parse_answer(const char *line, size_t length, job_result *answer);

/* Hands over a cell, first starting the process if it is not running. */
bool worker_submit(worker *w, const cell *c, const batch *b, GError **error);

/* Reads what has arrived. Gives the cell's result, or false while there is more to come. */
bool worker_collect(worker *w, job_result *answer);

/* Ends the process: at once if it is `busy`. */
void worker_stop(worker *w, bool busy);

#endif
