#include "verify/races.h"

#include "schedule/call.h"

#include <glib.h>
#include <inttypes.h>

typedef struct {
    collsim_range range;
    int step;
    bool writes;
} memory_use;

static int64_t end_of(const memory_use *a)
{
    return a->range.offset + a->range.count;
}

static int by_place(const void *left, const void *right)
{
    const collsim_range *a = &((const memory_use *)left)->range,
                        *b = &((const memory_use *)right)->range;

    if (a->buffer != b->buffer)
        return (int)a->buffer - (int)b->buffer;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static void add_use(GArray *all, collsim_range range, int index, bool writes)
{
    if (range.count > 0)
        g_array_append_val(all, ((memory_use){range, index, writes}));
}

/* By place. */
static GArray *list_uses(const collsim_schedule *s)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(memory_use));

    for (int i = 0; i < s->length; i++) {
        const step *t = &s->steps[i];

        for (int k = 0; t->payload == PAYLOAD_LIST && k < t->items; k++)
            add_use(all, t->list[k], i, t->kind == STEP_RECV);
        if (t->kind == STEP_WAIT || t->payload != PAYLOAD_RANGE)
            continue;
        if (t->kind != STEP_RECV)
            add_use(all, step_source(t), i, false);
        if (t->kind != STEP_SEND)
            add_use(all, step_target(t), i, true);
    }
    g_array_sort(all, by_place);
    return all;
}

/* In place, an allreduce may read an element in one stream and overwrite it in another. If each
 * happens only once, the result that is written contains what was read, and so comes later. */
static bool results_follow_inputs(const collsim_schedule *s, const GArray *all)
{
    int64_t reached[2] = {0};

    if (s->call.collective != COLLSIM_ALLREDUCE || !s->call.in_place || s->next_stage)
        return false;
    for (const memory_use *a = (memory_use *)all->data; a < (memory_use *)all->data + all->len;
         a++) {
        if (a->range.buffer == COLLSIM_SCRATCH)
            continue;
        if (a->range.offset < reached[a->writes] || s->steps[a->step].kind == STEP_SEND ||
            (a->writes && s->steps[a->step].kind == STEP_COMBINE))
            return false;
        reached[a->writes] = end_of(a);
    }
    return true;
}

static bool run_together(const collsim_schedule *s, int a, int b)
{
    return a != b && s->streams[a].leader == s->streams[b].leader;
}

static bool check_memory(const collsim_schedule *s, problem *why)
{
    g_autoptr(GArray) all = list_uses(s);
    bool only_scratch = results_follow_inputs(s, all);
    const memory_use *furthest[UINT8_MAX + 1][2] = {0}; /* by stream: its reads, and its writes */

    for (const memory_use *a = (memory_use *)all->data; a < (memory_use *)all->data + all->len;
         a++) {
        int own = s->steps[a->step].stream;

        if (!own || (only_scratch && a->range.buffer != COLLSIM_SCRATCH))
            continue;
        for (int other = 1; other <= s->last_stream; other++) {
            for (int writes = !a->writes; writes < 2 && run_together(s, own, other); writes++) {
                const memory_use *b = furthest[other][writes];

                if (b && b->range.buffer == a->range.buffer && end_of(b) > a->range.offset)
                    return fail(why, PROBLEM_ALGORITHM,
                                "rank %d, step %d: race: it %s element %" PRId64
                                " of the %s, which step %d %s in another stream",
                                s->call.rank, a->step, a->writes ? "writes" : "reads",
                                a->range.offset, buffer_name(a->range.buffer), b->step,
                                writes ? "writes" : "reads");
            }
        }

        const memory_use **last = &furthest[own][a->writes];
        if (!*last || (*last)->range.buffer != a->range.buffer || end_of(a) > end_of(*last))
            *last = a;
    }
    return true;
}

static bool check_messages(const collsim_schedule *s, problem *why)
{
    g_autoptr(GHashTable) users = g_hash_table_new(NULL, NULL); /* by peer, tag and direction */

    for (const step *t = s->steps; t < s->steps + s->length; t++) {
        if (!t->stream || (t->kind != STEP_SEND && t->kind != STEP_RECV))
            continue;

        size_t connection = (size_t)t->peer * COLLSIM_STREAM_TAGS + step_stream(s, t).tag;
        void *key = GSIZE_TO_POINTER(2 * connection + (t->kind == STEP_SEND));
        int other = GPOINTER_TO_INT(g_hash_table_lookup(users, key));

        if (other && run_together(s, t->stream, other))
            return fail(why, PROBLEM_ALGORITHM,
                        "rank %d, step %d: race: another stream with the tag %d also %s rank %d",
                        s->call.rank, (int)(t - s->steps), step_stream(s, t).tag,
                        t->kind == STEP_SEND ? "sends to" : "receives from", t->peer);
        g_hash_table_insert(users, key, GINT_TO_POINTER(t->stream));
    }
    return true;
}

bool streams_are_independent(const collsim_schedule *s, problem *why)
{
    return !s->streams || (check_messages(s, why) && check_memory(s, why));
}
