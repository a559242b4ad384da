/* A parent's watch over a forked child that runs plugins. The child notes, in memory that the two
 * share, which schedule a plugin is building; so the parent can stop one that runs away, and say
 * where one crashed. */
#ifndef PLUGIN_WATCH_H
#define PLUGIN_WATCH_H

#include "schedule/catalogue.h"
#include "verify/test_case.h"

#include <glib.h>

typedef struct plugin_watch plugin_watch;

/* To be made before the fork. */
plugin_watch *plugin_watch_new(void);
void plugin_watch_free(plugin_watch *w);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(plugin_watch, plugin_watch_free)

/* In the child: from now on, plugins' builds are noted. */
void plugin_watch_join(plugin_watch *w);

/* Holds all that follows, up to the next build, to the limits of a build. */
void plugin_watch_begin(plugin_watch *w);

/* In the parent, many times a second: whether the child must be killed. */
bool plugin_watch_objects(plugin_watch *w, GPid child);

typedef struct {
    bool building;         /* a plugin was at work; else it can only be suspected */
    int ranks;             /* of the last call that one built, or 0 */
    choice_word algorithm; /* and its algorithm, */
    test_case_word call;   /* and the call */
    char cause[240];
} mishap;

/* What became of a child that ended without an answer, with this status of waitpid(). */
mishap plugin_watch_mishap(const plugin_watch *w, int status);

#endif
