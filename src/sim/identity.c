#include "sim/identity.h"

#include "base/config.h"
#include "sim/reply.h"

#include <dlfcn.h>
#include <zlib.h>

/* Every worker reads these megabytes as it starts, so the sum is a quick one. */
static void add_file(GString *identity, const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, &error);
    if (!file)
        reply_fault(FAULT_RUN, "%s", error->message);

    size_t length = g_mapped_file_get_length(file);
    g_string_append_printf(identity, "-%zx.%08lx", length,
                           crc32_z(0, (const Bytef *)g_mapped_file_get_contents(file), length));
}

char *simulator_identity(void)
{
    GString *identity = g_string_new(COLLSIM_VERSION);
    Dl_info library;

    add_file(identity, "/proc/self/exe");
    /* If SimGrid is not found as a library, it is part of the program. */
    if (dladdr(dlsym(RTLD_NEXT, "sg_version_get"), &library))
        add_file(identity, library.dli_fname);
    return g_string_free(identity, FALSE);
}
