#include "cli/exhaustion.h"

#include "base/children.h"

#include <errno.h>
#include <jansson.h>

static void *allocate(size_t size)
{
    void *block = malloc(size);

    if (!block)
        out_of_memory();
    return block;
}

static void on_error(const char *domain, GLogLevelFlags level, const char *message, void *unused)
{
    if (strstr(message, "failed to allocate"))
        out_of_memory();
    g_log_default_handler(domain, level, message, unused);
}

/* Without memory even for its message, GLib aborts unannounced, or reports that too, and so on
 * until the stack ends. Any other crash takes its course. */
static void on_crash(int signal_number)
{
    if (errno == ENOMEM)
        out_of_memory();
    raise(signal_number);
}

void exhaustion_handle(void)
{
    static char stack[64 << 10];
    const struct sigaction action = {.sa_handler = on_crash, .sa_flags = SA_RESETHAND | SA_ONSTACK};

    json_set_alloc_funcs(allocate, free);
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, on_error, NULL);
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    sigaction(SIGABRT, &action, NULL);
    sigaction(SIGSEGV, &action, NULL);
}
