#include "trace/spool.h"

#include "base/arith.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum {
    MEMORY = 8 << 20, /* for all the chunks, within these bounds on each */
    SMALLEST_CHUNK = 512,
    MAX_CHUNK = 32 << 10
};

/* A chunk's place in the file, which is set aside when the chunk is begun. No chunk has size 0. */
typedef struct {
    int64_t offset, size;
} extent;

typedef struct {
    extent next;
    int64_t used;
    char records[];
} chunk;

typedef struct {
    extent first, held;
    chunk *chunk;
    int64_t read; /* bytes of its records; -1 after a rewind */
} chain;

struct spool {
    int queues;
    chain *chains;
    int64_t chunk_size, length;
    int file;  /* -1 until it is needed */
    int cause; /* the first errno */
};

spool *spool_new(int queues)
{
    spool *s = g_new(spool, 1);

    *s = (spool){.queues = queues,
                 .chains = g_new0(chain, queues),
                 .chunk_size = CLAMP(MEMORY / queues, SMALLEST_CHUNK, MAX_CHUNK),
                 .file = -1};
    return s;
}

void spool_free(spool *s)
{
    for (int i = 0; i < s->queues; i++)
        g_free(s->chains[i].chunk);
    if (s->file >= 0)
        close(s->file);
    g_free(s->chains);
    g_free(s);
}

static void write_at(spool *s, int64_t offset, const void *bytes, size_t size)
{
    if (s->file < 0 && !s->cause) {
        g_autofree char *path = g_build_filename(g_get_tmp_dir(), "collsim-XXXXXX", NULL);
        s->file = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
        if (s->file < 0 || unlink(path) != 0)
            s->cause = errno;
    }
    if (s->cause)
        return;

    ssize_t written = pwrite(s->file, bytes, size, offset);
    if (written != (ssize_t)size)
        s->cause = written < 0 ? errno : ENOSPC;
}

static void write_chunk(spool *s, const chain *c)
{
    write_at(s, c->held.offset, c->chunk, sizeof(chunk) + c->chunk->used);
}

static void hold(chain *c, extent place)
{
    if (place.size != c->held.size)
        c->chunk = g_realloc(c->chunk, place.size);
    c->held = place;
}

void *spool_append(spool *s, int queue, size_t size)
{
    chain *c = &s->chains[queue];
    int64_t needed = (int64_t)(sizeof(chunk) + size);

    if (!c->chunk || c->chunk->used + needed > c->held.size) {
        extent next = {s->length, max64(s->chunk_size, needed)};
        s->length += next.size;
        if (c->chunk) {
            c->chunk->next = next;
            write_chunk(s, c);
        } else {
            c->first = next;
        }
        hold(c, next);
        *c->chunk = (chunk){0};
    }
    c->chunk->used += (int64_t)size;
    return c->chunk->records + c->chunk->used - size;
}

int64_t spool_position(const spool *s, int queue)
{
    const chain *c = &s->chains[queue];
    return c->held.offset + (int64_t)sizeof(chunk) + c->chunk->used;
}

void spool_amend(spool *s, int queue, int64_t position, const void *bytes, size_t size)
{
    chain *c = &s->chains[queue];

    if (position >= c->held.offset)
        memcpy((char *)c->chunk + (position - c->held.offset), bytes, size);
    else
        write_at(s, position, bytes, size);
}

bool spool_check(const spool *s, GError **error)
{
    return !s->cause ||
           fault_set(error, FAULT_RUN,
                     "cannot keep the trace's events in %s: %s; set TMPDIR to a folder with room",
                     g_get_tmp_dir(), g_strerror(s->cause));
}

bool spool_seal(spool *s, GError **error)
{
    for (const chain *c = s->chains; c < s->chains + s->queues; c++)
        if (c->held.offset != c->first.offset)
            write_chunk(s, c);
    spool_rewind(s);
    return spool_check(s, error);
}

void spool_rewind(spool *s)
{
    for (chain *c = s->chains; c < s->chains + s->queues; c++)
        c->read = c->held.offset == c->first.offset ? 0 : -1;
}

const void *spool_peek(spool *s, int queue)
{
    chain *c = &s->chains[queue];

    if (!c->chunk || s->cause)
        return NULL;
    if (c->read < 0 || c->read == c->chunk->used) {
        extent next = c->read < 0 ? c->first : c->chunk->next;
        if (next.size == 0)
            return NULL;

        hold(c, next);
        c->read = 0;
        ssize_t got = pread(s->file, c->chunk, next.size, next.offset);
        if (got < (ssize_t)sizeof(chunk) || got < (ssize_t)sizeof(chunk) + c->chunk->used) {
            s->cause = got < 0 ? errno : EIO;
            return NULL;
        }
    }
    return c->chunk->records + c->read;
}

void spool_skip(spool *s, int queue, size_t size)
{
    s->chains[queue].read += (int64_t)size;
}
