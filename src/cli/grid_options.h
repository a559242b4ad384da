/* What the commands hpl and matmul share: flags that give the settings of an HPL.dat. */
#ifndef CLI_GRID_OPTIONS_H
#define CLI_GRID_OPTIONS_H

#include "cli/options.h"
#include "study/grid/grids.h"

typedef struct {
    char *n, *nb, *grid, *ranks, *pmap;
    gboolean execute;
} grid_flags;

/* Entries for a command's own GOptionEntry array. */
// clang-format off
#define GRID_OPTIONS(flags, orders)                                                                \
    {"n", 0, 0, G_OPTION_ARG_FILENAME, &(flags).n, "Matrix orders: " orders, "N"},          \
    {"nb", 0, 0, G_OPTION_ARG_FILENAME, &(flags).nb,                                               \
     "Block sizes, such as 128,192 or 64..512 or 96..256:+32", "NB"},                                    \
    {"grid", 0, 0, G_OPTION_ARG_FILENAME, &(flags).grid,                                           \
     "Process grids, such as 4x8,2x16, or 32 for all grids of 32 ranks", "PxQ"},                                 \
    {"ranks", 'n', 0, G_OPTION_ARG_FILENAME, &(flags).ranks,                                       \
     "Try every grid with this many ranks", "RANKS"},                                           \
    {"pmap", 0, 0, G_OPTION_ARG_FILENAME, &(flags).pmap,                                           \
     "Number the ranks of the grid by row or by column", "ORDER"},                                       \
    {"execute", 0, 0, G_OPTION_ARG_NONE, &(flags).execute,                                         \
     "Also do the arithmetic, and check the residual", NULL}
// clang-format on

/* Replaces the settings that have flags. Fails if that leaves no order or no grid. With `fills`, an
 * order may also be "max" or a percentage of the nodes' memory, which goes there as a share. */
bool grid_flags_apply(const grid_flags *flags, hpl_dat *dat, double_list *fills, GError **error);

/* Replaces one setting, unless `text` is NULL, by a list of numbers, ranges, or `names` for 0, 1
 * and so on. With names, "all" is all of them. */
bool setting_parse(hpl_dat *dat, dat_setting s, const char *text, const char *const *names,
                   GError **error);

/* Fails if a row of a result did. */
bool no_run_failed(const grid_result *result, GError **error);

#endif
