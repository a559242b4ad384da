#include "study/run/executable.h"

#include "base/record.h"
#include "mpi/pmpi/outcome.h"

#include <elf.h>

/* The bytes that can hold names: up to the table of sections, which linkers write last. 0 unless
 * the file is ELF. */
static size_t searched_length(GMappedFile *file)
{
    const Elf64_Ehdr *header = (const void *)g_mapped_file_get_contents(file);
    size_t length = g_mapped_file_get_length(file);

    if (length < sizeof *header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0)
        return 0;
    return header->e_ident[EI_CLASS] == ELFCLASS64 && header->e_shoff ? MIN(length, header->e_shoff)
                                                                      : length;
}

static bool mentions(GMappedFile *file, const char *text)
{
    return memmem(g_mapped_file_get_contents(file), searched_length(file), text, strlen(text));
}

static bool is_linked_by_us(GMappedFile *file)
{
    size_t length = searched_length(file);

    return length && memmem(g_mapped_file_get_contents(file), length, SMPI_INTERPOSER,
                            sizeof SMPI_INTERPOSER);
}

bool executable_find(const char *name, executable *found, GError **error)
{
    bool bare = !strchr(name, '/');
    const char *path = keep_block(bare && !g_file_test(name, G_FILE_TEST_IS_REGULAR)
                                      ? g_find_program_in_path(name)
                                      : g_strconcat(bare ? "./" : "", name, NULL));
    g_autoptr(GMappedFile) file = path && g_file_test(path, G_FILE_TEST_IS_REGULAR)
                                      ? g_mapped_file_new(path, FALSE, NULL)
                                      : NULL;

    if (!file)
        return fault_at(error, name, 0, "there is no such program, or it cannot be read");
    if (!is_linked_by_us(file))
        return fault_at(error, name, 0,
                        "was not linked by 'collsim cc'; build it with that, as in 'collsim cc -o "
                        "program program.c', or record a real run of it with 'collsim record'");
    *found = (executable){
        .path = path,
        .declares_computation = mentions(file, "__wrap_smpi_execute"),
        .uses_openmp = mentions(file, "GOMP_") || mentions(file, "__kmpc_"),
        .starts_threads = mentions(file, "pthread_create") || mentions(file, "_ZNSt6thread"),
    };
    return true;
}
