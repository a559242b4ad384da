/* The passes that turn a parsed file into a platform. Private to this folder. */
#ifndef PLATFORM_READING_H
#define PLATFORM_READING_H

#include "platform/document.h"
#include "platform/platform.h"
#include "platform/units.h"

/* Release 0.2.0's time of a sender inside a node, which becomes a part of collsim/node-time. */
#define NODE_OVERHEAD_PROPERTY "collsim/node-overhead"

/* The user gets one notice for each kind of change. */
typedef enum {
    CHANGE_FORMAT,
    CHANGE_RENAMED,
    CHANGE_RETIRED,
    CHANGE_CURVE,
    CHANGE_UNUSED,
    CHANGE_KINDS
} change_kind;

typedef struct {
    document *doc;
    platform *platform;
    bool for_saving; /* see platform_upgrade */
    double version;  /* of the format, as the file gives it */
    element *world;  /* the outermost zone or cluster, once the grammar is checked */
    GPtrArray *changes[CHANGE_KINDS];
    GPtrArray *folders; /* where else profiles are: the setting `path` */
    GChecksum *digest;
    const element *node_overhead; /* its <prop>, which has been dropped; or NULL */
} reading;

/* A copy that lasts as long as the platform; NULL for NULL. */
char *platform_keep(platform *p, const char *text);

void note_change(reading *r, change_kind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* At an element, or with NULL about the whole file. */
void warn_at(reading *r, const element *e, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Refuses the value of a <prop>, and says what is `wanted`. Returns false. */
bool bad_value(const element *prop, const char *wanted, GError **error);

/* An attribute that check_values has passed; 0 if it is missing. */
double element_quantity(const element *e, const char *name, unit_kind kind);

/* Gives `parent` a <prop> as its first child. */
void prepend_property(element *parent, const char *id, const char *value);

/* In the order in which they run; each relies on those before it. */
bool upgrade_format(reading *r, GError **error);
bool check_grammar(reading *r, GError **error);
bool check_values(reading *r, GError **error);
bool read_settings(reading *r, GError **error);
bool read_inventory(reading *r, GError **error);
bool read_properties(reading *r, GError **error);
bool read_insides(reading *r, GError **error);
bool read_profiles(reading *r, GError **error);

/* Parts of upgrade_format: before elements and attributes get today's names, and after. */
bool paste_includes(reading *r, GError **error);
bool upgrade_version_3(reading *r, GError **error);

/* The last part of read_inventory. */
void find_uplinks(reading *r);

/* Checks the <prop> of a size curve, and respells it so that SimGrid and model/curve.h agree. */
bool normalise_curve(reading *r, element *prop, GError **error);

/* Checks a <prop> that sets one of the model's parameters. */
bool check_parameter(const element *prop, GError **error);

/* The numbers of a <cluster> or a <cabinet>, as ints. */
GArray *read_radical(const reading *r, const element *e, GError **error);

/* The part has as many hosts as the radical on entry, and then those that its topology takes. */
bool read_cluster(reading *r, const element *e, platform_part *part, GError **error);

#endif
