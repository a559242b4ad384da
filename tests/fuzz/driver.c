/* From libFuzzer's bytes to a harness. */
#include "base/record.h"
#include "fuzz.h"

#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

/* One file serves all inputs, because making a file costs more than most runs. */
static char *path;
static int file;

static void remove_file(void)
{
    unlink(path);
}

bool fuzz_bytes(const uint8_t *bytes, size_t length, GError **error)
{
    g_autofree char *text = g_strndup(length ? (const char *)bytes : "", length);

    if (!path) {
        g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
        file = g_file_open_tmp("input-XXXXXX", &path, NULL);
        g_assert_true(file >= 0 && atexit(remove_file) == 0);
    }
    if (pwrite(file, bytes, length, 0) != (ssize_t)length || ftruncate(file, (off_t)length) != 0)
        g_error("cannot write %s", path);
    return fuzz(&(fuzz_input){path, text, bytes, length}, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    g_autoptr(GError) error = NULL;
    bool accepted = fuzz_bytes(bytes, length, &error);

    g_assert_true(accepted == !error);
    kept_free_all();
    return 0;
}
