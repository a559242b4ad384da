#include "mpi/runtime/value_type.h"

#include "mpi/runtime/backend.h"

#include <stdlib.h>
#include <string.h>

bool type_check(const collsim_type *type, collsim_error *error)
{
    return (type && type->size > 0 && type->pack && type->unpack) ||
           error_set(error, MPI_ERR_TYPE, "a value's type needs a size, `pack` and `unpack`");
}

bool value_pack(const collsim_type *type, const void *value, collsim_bytes *packed,
                collsim_error *error)
{
    size_t length = type->pack(value, NULL);

    if (length >= PTRDIFF_MAX || !(packed->data = malloc(length + 1)))
        return error_no_memory(error);
    packed->length = length;
    type->pack(value, packed->data);
    return true;
}

bool value_unpack(const collsim_type *type, collsim_bytes packed, void *value, collsim_error *error)
{
    return type->unpack(value, packed.data, packed.length) ||
           error_set(error, MPI_ERR_TYPE, "the type's `unpack` failed on %zu bytes", packed.length);
}

void value_release(const collsim_type *type, void *value)
{
    if (type->release)
        type->release(value);
}

void *bytes_copy(const void *bytes, size_t length)
{
    char *copy = malloc(length + 1);

    if (copy && length > 0)
        memcpy(copy, bytes, length);
    if (copy)
        copy[length] = '\0';
    return copy;
}

static size_t pack_bytes(const void *value, void *bytes)
{
    const collsim_bytes *own = value;

    if (bytes && own->length > 0)
        memcpy(bytes, own->data, own->length);
    return own->length;
}

static bool unpack_bytes(void *value, const void *bytes, size_t length)
{
    collsim_bytes *own = value;

    *own = (collsim_bytes){bytes_copy(bytes, length), length};
    return own->data;
}

static void release_bytes(void *value)
{
    collsim_bytes *own = value;

    mpi_backend_free(own->data);
    *own = (collsim_bytes){0};
}

const collsim_type collsim_bytes_type = {sizeof(collsim_bytes), pack_bytes, unpack_bytes,
                                         release_bytes};

/* NULL travels as the empty string. */
static size_t pack_string(const void *value, void *bytes)
{
    char *text = *(char *const *)value;

    return pack_bytes(&(collsim_bytes){text, text ? strlen(text) : 0}, bytes);
}

static bool unpack_string(void *value, const void *bytes, size_t length)
{
    char **text = value;

    *text = bytes_copy(bytes, length);
    return *text;
}

static void release_string(void *value)
{
    char **text = value;

    mpi_backend_free(*text);
    *text = NULL;
}

const collsim_type collsim_string_type = {sizeof(char *), pack_string, unpack_string,
                                          release_string};
