/* Runs code that calls plugins in a forked child, which may crash, hang, exit, print or eat memory
 * without harm to this process. That guards against mistakes, not against malice. */
#ifndef PLUGIN_ISOLATE_H
#define PLUGIN_ISOLATE_H

#include "base/children.h"
#include "base/record.h"
#include "schedule/catalogue.h"
#include "verify/test_case.h"

/* Why a child ended without an answer. */
typedef struct {
    bool in_plugin; /* whether a plugin's code was running when the child ended */
    /* The last schedule that a plugin built; `ranks` is 0 if there was none. */
    int ranks;
    choice_text algorithm;
    test_case_text call;
    char cause[240];
} plugin_failure;

/* As child_call(), with a watchdog that limits the time and memory of each schedule that a plugin
 * builds. If `all_plugin_code`, those limits hold from the start of the task. */
bool plugin_call(child_task task, bool all_plugin_code, child_result *result,
                 plugin_failure *failure, GError **error);

typedef struct {
    void (*run)(const void *data, void *answer);
    const void *data;
    const record_type *answer_type;
    bool all_plugin_code;

    /* Set by isolate(). */
    plugin_failure failure; /* if there is no answer */
    string printed;         /* the beginning of what the child printed, or NULL */
} isolation;

/* Calls `run` by plugin_call(), and copies the record that it fills in back from the child. Returns
 * whether there is such an answer. */
bool isolate(isolation *call, void *answer);

#endif
