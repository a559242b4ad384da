#include "base/problem.h"

#include <stdarg.h>
#include <stdio.h>

bool fail(problem *why, problem_kind kind, const char *format, ...)
{
    if (why) {
        va_list arguments;
        va_start(arguments, format);
        why->kind = kind;
        vsnprintf(why->text, sizeof why->text, format, arguments);
        va_end(arguments);
    }
    return false;
}
