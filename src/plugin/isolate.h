/* Runs code that calls plugins in a forked child, which may crash, hang, exit, print or eat memory
 * without harm to this process. That guards against mistakes, not against malice. */
#ifndef PLUGIN_ISOLATE_H
#define PLUGIN_ISOLATE_H

#include "base/children.h"
#include "schedule/catalogue.h"
#include "verify/test_case.h"

#include <jansson.h>

/* Why a child ended without an answer. */
typedef struct {
    bool in_plugin; /* a plugin's code was running; otherwise it is only a suspect */
    /* The last schedule that a plugin built; `ranks` is 0 if there was none. */
    int ranks;
    choice_word algorithm;
    test_case_word call;
    char cause[240];
} plugin_failure;

/* As child_call(), with a watchdog that limits the time and memory of each schedule that a plugin
 * builds. If `all_plugin_code`, those limits hold from the start of the task. */
bool plugin_call(child_task task, bool all_plugin_code, child_result *result,
                 plugin_failure *failure, GError **error);

typedef struct {
    json_t *answer;
    plugin_failure failure; /* if there is no answer */
    char *printed;          /* the beginning of what the child printed, or NULL */
} isolation;

/* Calls a function by plugin_call(). Returns whether it has returned an answer. */
bool isolate(json_t *(*function)(const void *), const void *data, bool all_plugin_code,
             isolation *seen);
void isolation_clear(isolation *seen);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(isolation, isolation_clear)

#endif
