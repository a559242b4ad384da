/* A function that can pause, for ranks whose program is too deep to be a state machine. */
#ifndef SIM_COROUTINE_H
#define SIM_COROUTINE_H

#include <stdbool.h>

typedef struct coroutine {
    void (*body)(struct coroutine *self);
    bool finished;
    struct fiber *fiber;
} coroutine;

/* Prepares a coroutine whose body is set. Its stack is never freed. */
void coroutine_init(coroutine *c);

/* Runs it until it pauses or ends; does nothing once it has ended. */
void coroutine_resume(coroutine *c);

/* Called by the body: returns to the caller of coroutine_resume(). */
void coroutine_pause(coroutine *c);

#endif
