#include "sim/schedule_digest.h"

#include <inttypes.h>

/* Multiplicative hashing, by the golden ratio. GChecksum would take as long as the simulation. */
static uint64_t mix(uint64_t digest, int64_t word)
{
    digest = (digest ^ (uint64_t)word) * UINT64_C(0x9e3779b97f4a7c15);
    return digest ^ digest >> 32;
}

static uint64_t mix_step(uint64_t digest, const step *t)
{
    int ranges = t->payload == PAYLOAD_LIST ? t->items : t->payload == PAYLOAD_SPAN;

    digest = mix(digest, (int64_t)t->slot << 32 | t->kind << 24 | t->payload << 16 |
                             t->blocking << 8 | t->source << 4 | t->target);
    digest = mix(digest, t->source_offset); /* which is also the peer, or a wait's slots */
    digest = mix(digest, t->count);
    if (t->payload == PAYLOAD_RANGE)
        digest = mix(digest, t->offset);
    for (int i = 0; i < ranges; i++)
        digest = mix(mix(mix(digest, t->list[i].buffer), t->list[i].offset), t->list[i].count);
    return digest;
}

static uint64_t mix_stream(uint64_t digest, const stream_steps *stream)
{
    const int words[] = {stream->kind.tag, stream->kind.protocol, stream->kind.channels,
                         stream->first,    stream->end,           stream->leader};

    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        digest = mix(digest, words[i]);
    return digest;
}

string schedule_digest(collsim_schedule *const *schedules, int ranks)
{
    uint64_t digest = 1;

    for (int rank = 0; rank < ranks; rank++) {
        const collsim_schedule *s = schedules[rank];

        if (s->next_stage)
            return NULL;
        digest = mix(digest, s->length);
        for (int i = 1; i <= s->last_stream; i++)
            digest = mix_stream(digest, &s->streams[i]);
        for (int i = 0; i < s->length; i++)
            digest = mix_step(digest, &s->steps[i]);
    }
    return keep_printf("%016" PRIx64, digest);
}
