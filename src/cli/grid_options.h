/* What the commands hpl and matmul share: flags that give the settings of an HPL.dat. */
#ifndef CLI_GRID_OPTIONS_H
#define CLI_GRID_OPTIONS_H

#include "cli/options.h"
#include "study/grid/grids.h"

typedef struct {
    char *n, *nb, *grid, *ranks, *pmap;
    gboolean execute;
} grid_flags;

/* The entries of these flags, and then a command's own; for g_free. */
GOptionEntry *grid_flags_entries(grid_flags *flags, const GOptionEntry *own);

/* Replaces the settings that have flags. Fails if that leaves no order or no grid. */
bool grid_flags_apply(const grid_flags *flags, hpl_dat *dat, GError **error);

/* Replaces one setting, unless `text` is NULL, by a list of numbers, ranges, or `names` for 0, 1
 * and so on. With names, "all" is all of them. */
bool setting_parse(hpl_dat *dat, dat_setting s, const char *text, const char *const *names,
                   GError **error);

/* Fails if a row of a result did. */
bool no_run_failed(const grid_result *result, GError **error);

#endif
