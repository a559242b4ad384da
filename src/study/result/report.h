/* Pictures and pages, which the Python package in reports/ draws from a result. */
#ifndef STUDY_RESULT_REPORT_H
#define STUDY_RESULT_REPORT_H

#include "base/codec.h"

/* A result as --json prints it. */
char *result_text(const json_t *result);

/* Fails if the file's suffix is no known format or its folder is missing: before a long study. */
bool report_check(const char *path, const char *chart, GError **error);

/* A picture shows the chart of that name, or the first for NULL; a page has them all. */
bool report_write(const json_t *result, const char *path, const char *chart, GError **error);

#endif
