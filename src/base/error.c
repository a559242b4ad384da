#include "base/error.h"

#include "base/format.h"
#include "base/text.h"

#include <inttypes.h>

bool fault_set(GError **error, fault code, const char *format, ...)
{
    g_autofree char *message = FORMAT_ARGUMENTS(format);

    g_set_error_literal(error, COLLSIM_ERROR, code, message);
    return false;
}

bool fault_at(GError **error, const char *file, int64_t line, const char *format, ...)
{
    g_autofree char *cause = FORMAT_ARGUMENTS(format);
    const char *hint = strstr(cause, STRAY_BYTE)
                           ? " (" STRAY_BYTE " is a byte that is not UTF-8; save the file as UTF-8)"
                           : "";
    if (line > 0)
        return fault_set(error, FAULT_INPUT, "%s:%" PRId64 ": %s%s", file, line, cause, hint);
    return fault_set(error, FAULT_INPUT, "%s: %s%s", file, cause, hint);
}

bool fault_from(GError **error, const problem *why)
{
    bool input = why->kind == PROBLEM_INPUT || why->kind == PROBLEM_REFUSED;
    return fault_set(error, input ? FAULT_INPUT : FAULT_RUN, "%s", why->text);
}
