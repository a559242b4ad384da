/* The sizes of a collective, from the totals that its ranks sent and received.
 *
 * Score-P counts as if each rank sent straight to every rank that needs its data, itself included
 * unless the call is in place: an allreduce of n bytes on p ranks has totals of pn, or (p-1)n. */
#include "trace/otf2/reader.h"

#include "schedule/collective.h"
#include "trace/collective_instances.h"

typedef struct {
    otf2_archive *archive;
    trace *trace;
    int64_t *blocks, *column; /* [member] */
} resolver;

/* A collective whose place in the trace is held until its sizes are known. */
typedef struct {
    int64_t place;
    otf2_totals totals;
} pending;

static const otf2_totals *totals_of(const collective_instance *instance, int member)
{
    return &((const pending *)instance->entries[member].data)->totals;
}

static void attach_lists(const resolver *r, bool at_root, trace_collective *call)
{
    const collective_info *info = collective_of(call->collective);

    if (info->input == SHAPE_LISTED && (at_root || !info->rooted))
        call->input_bytes = r->blocks;
    if (info->output == SHAPE_LISTED && (at_root || !info->rooted))
        call->output_bytes = info->input == SHAPE_LISTED ? r->column : r->blocks;
}

static otf2_totals next_totals(resolver *r, int rank)
{
    for (;;) {
        const otf2_totals *totals = spool_peek(r->archive->totals, rank);
        if (!totals)
            return (otf2_totals){0};
        spool_skip(r->archive->totals, rank, sizeof *totals);
        if (totals->kept)
            return *totals;
    }
}

/* The event of a neighbourhood collective, with its lists in `room`. Its sizes are 0 until there is
 * an instance. */
static trace_event among_neighbors(const trace_event *e, const otf2_grid *grid, int member,
                                   const collective_instance *instance,
                                   neighbor room[2][MAX_GRID_NEIGHBORS])
{
    trace_event made = *e;
    int count = otf2_grid_neighbors(grid, member, room[0]);

    for (int i = 0; i < count; i++) {
        int peer = room[0][i].peer;

        room[1][i] = room[0][i];
        if (instance) {
            room[0][i].bytes = totals_of(instance, member)->sent / count;
            room[1][i].bytes = otf2_grid_block(grid, peer, totals_of(instance, peer)->sent);
        }
    }
    made.kind = EVENT_NEIGHBOR;
    made.call = (trace_collective){0};
    made.neighbors = (neighborhood){room[0], room[1], count, count};
    return made;
}

static void resolve_neighbors(const resolver *r, const collective_instance *instance, int member)
{
    const pending *held = instance->entries[member].data;
    neighbor room[2][MAX_GRID_NEIGHBORS];
    trace_event e = among_neighbors(&instance->entries[member].event, held->totals.grid, member,
                                    instance, room);

    store_replace(r->trace, instance->group->members[member], held->place, &e);
}

static void *copy_event(void *context, int rank, const trace_event *e)
{
    resolver *r = context;
    trace_event copy = *e;

    if (e->kind != EVENT_COLLECTIVE) {
        store_add(r->trace, rank, e);
        return NULL;
    }

    pending held = {.totals = next_totals(r, rank)};
    int member = trace_rank_in(r->trace, e->communicator, rank);
    neighbor room[2][MAX_GRID_NEIGHBORS];

    if (held.totals.grid)
        copy = among_neighbors(e, held.totals.grid, member, NULL, room);
    else
        attach_lists(r, member == e->call.root, &copy.call);
    held.place = store_add(r->trace, rank, &copy);
    return g_memdup2(&held, sizeof held);
}

static void raise_question(const resolver *r, trace_question question,
                           const collective_instance *instance)
{
    if (r->archive->answers[question] == NO_ANSWER)
        keep_first(&r->trace->unanswered[question], r->trace->file_of[instance->group->members[0]],
                   instance->entries[0].event.line);
}

/* The totals show whether a call is in place only if just one reading gives whole elements. */
static bool seems_in_place(const resolver *r, const collective_instance *instance, int64_t total)
{
    int size = instance->group->size;

    if (size == 1 || total == 0 || total % (size - 1) != 0)
        return false;
    if (total % size != 0)
        return true;

    int64_t in_place = total / (size - 1), apart = total / size;
    if ((in_place % 4 == 0) != (apart % 4 == 0))
        return in_place % 4 == 0;
    if ((double)(in_place - apart) > READING_TOLERANCE * (double)(apart + LATENCY_BYTES))
        raise_question(r, QUESTION_IN_PLACE, instance);
    return r->archive->answers[QUESTION_IN_PLACE] == IN_PLACE_YES;
}

/* Whether every member counts the whole vector of an allgatherv or a reduce_scatter. In place, each
 * leaves out its own block. */
static bool counts_whole_vector(const collective_instance *instance, bool gathers)
{
    int size = instance->group->size;
    int64_t copies = 0; /* of the vector, one for each member */

    for (int i = 0; i < size; i++)
        copies += gathers ? totals_of(instance, i)->sent : totals_of(instance, i)->received;
    for (int i = 0; i < size; i++)
        if (copies !=
            size * (gathers ? totals_of(instance, i)->received : totals_of(instance, i)->sent))
            return false;
    return true;
}

/* Whether the call is in place, which MPI makes the same on all ranks but for a root. */
static bool find_in_place(const resolver *r, const collective_instance *instance)
{
    collsim_collective collective = instance->entries[0].event.call.collective;
    const otf2_totals *first = totals_of(instance, 0);
    bool all_alike = true;

    for (int i = 0; i < instance->group->size; i++)
        all_alike &= totals_of(instance, i)->sent == first->sent &&
                     totals_of(instance, i)->received == first->sent;
    if (collective == COLLSIM_SCAN)
        return first->received == 0 && first->sent > 0;
    if (collective == COLLSIM_ALLTOALLV || collective == COLLSIM_EXSCAN ||
        collective_of(collective)->rooted)
        return false;
    if (all_alike || collective_of(collective)->output == SHAPE_EQUAL)
        return seems_in_place(r, instance, first->received);
    return collective != COLLSIM_ALLREDUCE &&
           !counts_whole_vector(instance, collective == COLLSIM_ALLGATHERV);
}

static int64_t divide(int64_t total, int parts)
{
    return parts > 0 ? total / parts : 0;
}

/* A member's vector or own block. A root in place leaves that out of its totals. */
static int64_t find_block(const collective_instance *instance, int member, bool *in_place)
{
    otf2_totals own = *totals_of(instance, member);
    const trace_collective *call = &instance->entries[member].event.call;
    const collective_info *info = collective_of(call->collective);
    int size = instance->group->size;

    if (info->rooted) {
        int64_t block = info->root_output ? own.sent : own.received;
        int64_t others = info->root_output ? own.received : own.sent;
        bool listed = info->input == SHAPE_LISTED || info->output == SHAPE_LISTED;
        bool left_out = member == call->root && block == 0 && others > 0;

        *in_place = left_out && call->collective != COLLSIM_BCAST;
        return left_out && !listed ? divide(others, size - 1) : block;
    }
    if (call->collective == COLLSIM_SCAN || call->collective == COLLSIM_EXSCAN)
        return divide(own.sent + own.received,
                      call->collective == COLLSIM_SCAN && !*in_place ? size + 1 : size - 1);
    return divide(call->collective == COLLSIM_ALLGATHERV ? own.sent : own.received,
                  size - *in_place);
}

/* Each rank is taken to divide what it sends as all ranks together do. */
static void spread_alltoallv(const resolver *r, const collective_instance *instance, int member)
{
    const otf2_totals *own = totals_of(instance, member);
    int64_t all = 0;

    for (int i = 0; i < instance->group->size; i++)
        all += totals_of(instance, i)->received;
    for (int i = 0; i < instance->group->size; i++) {
        const otf2_totals *peer = totals_of(instance, i);
        r->blocks[i] = all ? (int64_t)((__int128)own->sent * peer->received / all) : 0;
        r->column[i] = all ? (int64_t)((__int128)peer->sent * own->received / all) : 0;
    }
}

/* A member's totals, less what it is taken to send to itself. */
static otf2_totals to_pair(const resolver *r, const collective_instance *instance, int member)
{
    otf2_totals totals = *totals_of(instance, member);
    int64_t own = r->archive->answers[QUESTION_PAIRS] == PAIRS_NEAREST
                      ? MIN(totals.sent, totals.received)
                      : 0;

    return (otf2_totals){.sent = totals.sent - own, .received = totals.received - own};
}

static int64_t overlap(int64_t a, int64_t a_length, int64_t b, int64_t b_length)
{
    return MAX(0, MIN(a + a_length, b + b_length) - MAX(a, b));
}

static int receiver_at(const resolver *r, int place, int size)
{
    if (r->archive->answers[QUESTION_PAIRS] == PAIRS_FARTHEST)
        return (place + size / 2) % size;
    return r->archive->answers[QUESTION_PAIRS] == PAIRS_ADJACENT ? MIN(place ^ 1, size - 1) : place;
}

/* All that is sent is laid end to end, and beside it all that is received, in the order of
 * receiver_at(). Two members exchange as much as their stretches overlap. */
static void concentrate_alltoallv(const resolver *r, const collective_instance *instance,
                                  int member)
{
    int size = instance->group->size;
    otf2_totals own = to_pair(r, instance, member), start = {0}, at = {0};

    for (int i = 0; i < member; i++)
        start.sent += to_pair(r, instance, i).sent;
    for (int i = 0; receiver_at(r, i, size) != member; i++)
        start.received += to_pair(r, instance, receiver_at(r, i, size)).received;
    for (int i = 0; i < size; i++) {
        int receiver = receiver_at(r, i, size);
        int64_t sent = to_pair(r, instance, i).sent,
                received = to_pair(r, instance, receiver).received;

        r->blocks[receiver] = overlap(start.sent, own.sent, at.received, received);
        r->column[i] = overlap(at.sent, sent, start.received, own.received);
        at.sent += sent;
        at.received += received;
    }
    r->column[member] = r->blocks[member] += totals_of(instance, member)->sent - own.sent;
}

/* The totals tell the pairs only if a single member sends, or a single one receives. */
static void check_pairs_known(const resolver *r, const collective_instance *instance)
{
    int senders = 0, receivers = 0;

    for (int i = 0; i < instance->group->size; i++) {
        senders += totals_of(instance, i)->sent > 0;
        receivers += totals_of(instance, i)->received > 0;
    }
    if (senders > 1 && receivers > 1)
        raise_question(r, QUESTION_PAIRS, instance);
}

static bool resolve(void *context, const collective_instance *instance)
{
    const resolver *r = context;
    bool has_grid = false;

    for (int i = 0; i < instance->group->size; i++) {
        if (totals_of(instance, i)->grid) {
            resolve_neighbors(r, instance, i);
            has_grid = true;
        }
    }

    /* Whatever its totals say, a barrier has no size. */
    if (has_grid || instance->entries[0].event.call.collective == COLLSIM_BARRIER)
        return true;

    if (instance->entries[0].event.call.collective == COLLSIM_ALLTOALLV)
        check_pairs_known(r, instance);

    bool in_place = find_in_place(r, instance);
    int64_t element_size = sizeof(double);

    for (int i = 0; i < instance->group->size; i++) {
        r->blocks[i] = find_block(instance, i, &(bool){in_place});
        while (r->blocks[i] % element_size != 0)
            element_size /= 2;
    }
    for (int i = 0; i < instance->group->size; i++) {
        trace_event e = instance->entries[i].event;

        e.call.in_place = in_place;
        e.call.bytes = find_block(instance, i, &e.call.in_place);
        if (collective_of(e.call.collective)->reduces)
            e.call.element_size = element_size;
        if (e.call.collective == COLLSIM_ALLTOALLV) {
            (r->archive->answers[QUESTION_PAIRS] <= PAIRS_SPREAD
                 ? spread_alltoallv
                 : concentrate_alltoallv)(r, instance, i);
            e.call.bytes = r->blocks[i];
        }
        attach_lists(r, i == e.call.root, &e.call);
        store_replace(r->trace, instance->group->members[i],
                      ((const pending *)instance->entries[i].data)->place, &e);
    }
    return true;
}

trace *otf2_resolve(otf2_archive *archive, GError **error)
{
    trace *draft = archive->draft;
    g_autoptr(trace) t = store_new(draft->format, draft->ranks, draft->files);
    g_autofree int64_t *lists = g_new0(int64_t, 2 * draft->ranks);
    resolver r = {archive, t, lists, lists + draft->ranks};

    if (!store_seal(draft, error) || !spool_seal(archive->totals, error))
        return NULL;
    t->has_block_form = archive->has_block_form;
    memcpy(t->file_of, draft->file_of, draft->ranks * sizeof *t->file_of);

    unmodelled *none = t->unmodelled;
    t->unmodelled = draft->unmodelled;
    draft->unmodelled = none;
    for (unsigned i = 0; i < draft->notes_made; i++)
        store_note(t, "%s", (const char *)draft->notes->pdata[i]);
    for (int i = 1; i < trace_communicator_count(draft); i++) {
        const trace_communicator *group = trace_communicator_at(draft, i);
        communicators_declare(t->communicators, group->members, group->size);
    }

    bool good =
        collective_instances_walk(draft, &(instance_visitor){&r, copy_event, resolve}, error);
    return good && spool_check(archive->totals, error) ? g_steal_pointer(&t) : NULL;
}
