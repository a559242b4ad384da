/* Paths of collsim's own files, in a build tree or an installation. */
#ifndef BASE_INSTALL_PATHS_H
#define BASE_INSTALL_PATHS_H

/* Shipped data: "platforms", "traces" or "reports". The caller frees the path. */
char *data_path(const char *folder);

/* A helper program or library. It is built in src/`folder` and installed in libexec. */
char *helper_path(const char *folder, const char *name);

/* The folder that holds collsim/collsim.h. */
char *headers_path(void);

#endif
