/* Keeps a command from writing over a file that it reads, or writing one file twice. Files are
 * compared by device and inode. Inputs and outputs may be declared in any order. */
#ifndef BASE_OVERWRITE_H
#define BASE_OVERWRITE_H

#include "base/error.h"

/* Says that the command reads this file. Fails if it is one of the outputs. */
bool protect_input(const char *path, GError **error);

/* Undoes that, for a command whose purpose is to rewrite the file. */
void unprotect_input(const char *path);

/* Says that the command will write this file. Fails if it is another of the outputs. */
bool protect_output(const char *path, GError **error);

/* Fails if the file is one of the inputs. */
bool check_overwrite(const char *output, GError **error);

#endif
