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

#define VERSION(major, minor) (100 * (major) + (minor))

typedef struct {
    library library;
    int version;   /* a VERSION; 0 stands for the oldest */
    string reason; /* why that version was chosen, as in "as --for names it" */
    /* The most nodes, and the most ranks on one, of the tuned jobs that have several of both; or 0
     */
    int most_nodes, most_per_node;
    /* The user promises that every operator commutes. Open MPI's rules cannot depend on that, and
     * some of its algorithms give wrong results for one that does not. */
    bool commutative;
    /* The user promises that all ranks of a call send and receive with one datatype. MPI asks only
     * for equal signatures, but some of the libraries' algorithms go by each rank's elements. */
    bool same_datatypes;
} target;

/* Tells the target of a job that is to be tuned. Do so for all before asking it anything. */
void target_add_job(target *t, const collsim_topology *job);

/* Whether the target's file can name this algorithm with these parameters, and safely. The
 * libraries' `default` is not among them: it is what calls without a rule get. */
bool target_offers(const target *t, const choice *c);

/* The option without which the choice is not offered; NULL if it is, or if none would help. */
string target_missing_option(const target *t, const choice *c);

/* Whether the target runs an offered choice as it is named, on all calls of this size that meet the
 * choice's restrictions. */
bool target_honours(const target *t, const choice *c, int ranks, int64_t bytes);

/* Whether a rule can give this call the choice without changing what the library does elsewhere.
 * Node-aware collectives call others on a part of the ranks, and a rule may apply to those too. */
bool target_allows(const target *t, const choice *c, const collsim_call *call);

/* Notes which calls of the wanted collectives that leaves without rules, and to whose choices
 * --same-datatypes would add. */
void target_note_limits(const target *t, const bool wanted[COLLSIM_COLLECTIVES],
                        string_list *notes);

/* Whether the target's rules for the collective may depend on the size. */
bool target_sees_size(const target *t, collsim_collective collective);

/* What serves a call that no rule covers: `auto`, or the library's default. */
choice target_fallback(const target *t, collsim_collective collective);

/* The path of the second file that Open MPI 5 and MPICH need beside `path`; for others NULL. It
 * tells the library's node-aware layer which calls to leave to the rules. */
string export_companion(const target *t, const char *path);

/* Writes the file and its companion, leaving out the rules that are not offered. */
bool export_rules(const target *t, const rules *all, const char *comment, const char *path,
                  GError **error);

/* A result's account of the files that were written. */
// clang-format off
RECORD(exported_file,
    FIELD(string, file) OPTIONAL(string, companion)
    FIELD(string, for_) OPTIONAL(string, version)
    FIELD(string, command))
// clang-format on

/* The shell command that runs ./program with the files in force. */
string export_command(const target *t, const char *path);

#endif
