/* Rules as a file that a library reads: collsim's own, Open MPI's or MPICH's. */
#ifndef STUDY_EXPORT_EXPORT_H
#define STUDY_EXPORT_EXPORT_H

#include "base/error.h"
#include "base/record.h"
#include "schedule/rules.h"

PLAIN_LIST(choice_list, choice)
PLAIN_LIST(rule_list, rule)

typedef enum {
    FOR_COLLSIM,
    FOR_OPENMPI,
    FOR_MPICH
} library;

/* "collsim", "openmpi", "mpich", NULL */
extern const char *const library_names[];

typedef struct {
    library library;
    /* The user promises that every operator commutes. Open MPI's file cannot ask, and some of its
     * algorithms give wrong results for one that does not. */
    bool commutative;
} target;

/* Whether the target's file can name this algorithm with these parameters, and safely. The
 * libraries' `default` is not among them: it is what calls without a rule get. */
bool target_offers(const target *t, const choice *c);

/* Whether the target runs an offered choice as it is named, on all calls of this size that meet the
 * choice's restrictions. */
bool target_honours(const target *t, const choice *c, int ranks, int64_t bytes);

/* Whether the target's rules for the collective may depend on the size. */
bool target_sees_size(const target *t, collsim_collective collective);

/* What serves a call that no rule covers: `auto`, or the library's default. */
choice target_fallback(const target *t, collsim_collective collective);

/* Writes the file, leaving out the rules that are not offered. Each line of `comment` goes in where
 * the format has comments. */
bool export_rules(const target *t, const rules *all, const char *comment, const char *path,
                  GError **error);

/* A result's account of the file that was written. */
RECORD(exported_file, FIELD(string, file) FIELD(string, for_) FIELD(string, command))

/* The shell command that runs ./program with the file in force. */
string export_command(const target *t, const char *path);

#endif
