/* A machine other than the platform says: "latency=0.5,bandwidth=2,speed=4,placement=cyclic". */
#ifndef STUDY_WHAT_IF_H
#define STUDY_WHAT_IF_H

#include "study/setup.h"
#include "study/sweep.h"

typedef struct {
    string label; /* NULL for the machine as it is */
    string_map settings;
} what_if;

PLAIN_LIST(what_if_list, what_if)

/* Reads the texts of --what-if, or NULL. The list starts with the machine as it is, and has one
 * entry for each point of each text's sweep. */
bool what_ifs_parse(char **texts, what_if_list *all, GError **error);

/* Whether any of them has the setting of that name. */
bool what_ifs_set(what_if_list all, const char *name);

/* Adds "what_if", and the fields of `changes` that any of them sets. */
void what_ifs_add_axes(what_if_list all, string_list *axes);

/* The setup with its scales multiplied, and its placement, ranks per node or seed replaced. */
setup what_if_setup(const what_if *w, const setup *s);

/* For the rows of a machine that was made under `w`, which is one of `all`, and the setup `s`. */
sweep_fields what_if_fields(what_if_list all, const what_if *w, const setup *s, const machine *m);

/* Changes the setup itself, by the text of --scale. */
bool scale_apply(setup *s, const char *text, GError **error);

#endif
