#include "base/error.h"

#include "base/text.h"

#include <inttypes.h>

GQuark collsim_error_quark(void)
{
    return g_quark_from_static_string("collsim-error");
}

bool fault_set(GError **error, fault code, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(COLLSIM_ERROR, code, format, arguments));
    va_end(arguments);
    return false;
}

bool fault_at(GError **error, const char *file, int64_t line, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);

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
