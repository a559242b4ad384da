/* What each action of collsim's format does for one rank. */
#include "trace/native/reader.h"

#include "base/arith.h"
#include "base/format.h"
#include "schedule/collective.h"
#include "trace/actions.h"
#include "trace/numbers.h"

enum {
    COMM = 1 << KEY_COMM,
    MESSAGE_KEYS = COMM | 1 << KEY_TAG,
    RECEIVE_KEYS = MESSAGE_KEYS | 1 << KEY_FROZEN,
    NONBLOCKING = 1 << KEY_REQ
};

bool native_add(native_reader *r, const native_action *a, event_kind kind)
{
    const char *text = r->value[KEY_REQ];
    request_name name;

    r->event.kind = kind;
    if (!(a->keys & NONBLOCKING)) {
        store_add(r->trace, r->rank, &r->event);
        return true;
    }
    if (!value_request(r, text ? text : "", &name))
        return false;
    if (text && requests_find(r->requests, &name))
        return lines_fail(r->in,
                          "rank %d's request '%s' is still open; wait for it, or use another "
                          "name",
                          r->rank, text);
    requests_open(r->requests, &name, &r->event);
    return true;
}

static bool read_work(native_reader *r, const native_action *a)
{
    for (int i = 0; i < r->arguments; i++)
        if (!value_work(r, r->argument[i], &r->event))
            return false;
    if (a->variant == EVENT_SLEEP && r->event.flops > 0)
        return lines_fail(r->in, "a sleep takes a time, such as 1.5ms");
    return native_add(r, a, a->variant);
}

/* ---- Messages and requests ------------------------------------------------------------------- */

/* PEER SIZE from argument `index` on. With `wildcards`, each may be 'any'. */
static bool read_message(native_reader *r, int index, const char *tag, bool wildcards,
                         trace_message *m)
{
    return value_peer(r, r->argument[index], wildcards, &m->peer) &&
           value_size(r, index + 1 < r->arguments ? r->argument[index + 1] : "any", wildcards,
                      &m->bytes) &&
           value_tag(r, tag, wildcards, &m->tag);
}

static bool read_send(native_reader *r, const native_action *a)
{
    r->event.mode = a->variant;
    return read_message(r, 0, r->value[KEY_TAG], false, &r->event.send) &&
           native_add(r, a, EVENT_SEND);
}

static bool read_recv(native_reader *r, const native_action *a)
{
    return read_message(r, 0, r->value[KEY_TAG], true, &r->event.recv) &&
           native_add(r, a, EVENT_RECV);
}

static bool read_sendrecv(native_reader *r, const native_action *a)
{
    const char *tag = r->value[KEY_TAG], *recvtag = r->value[KEY_RECVTAG];

    return read_message(r, 0, tag, false, &r->event.send) &&
           read_message(r, 2, recvtag ? recvtag : tag, true, &r->event.recv) &&
           native_add(r, a, EVENT_SENDRECV);
}

static open_request *find_request(native_reader *r, const char *text)
{
    request_name name;
    open_request *found = value_request(r, text, &name) ? requests_find(r->requests, &name) : NULL;

    if (!found)
        lines_fail(r->in, "rank %d has no open request '%.40s'; name one with req=%.40s", r->rank,
                   text, text);
    return found;
}

static bool read_wait(native_reader *r, const native_action *a G_GNUC_UNUSED)
{
    if (r->arguments == 0 && requests_of(r->requests, r->rank)->length == 0)
        return lines_fail(r->in, "this wait matches nothing: rank %d has no open request", r->rank);
    if (r->arguments == 0)
        requests_close_all(r->requests, r->rank);
    for (int i = 0; i < r->arguments; i++) {
        open_request *request = find_request(r, r->argument[i]);
        if (!request)
            return false;
        requests_close(r->requests, request);
    }
    requests_add_wait(r->requests, r->rank, r->event.line, r->event.frozen);
    return true;
}

static bool read_poll(native_reader *r, const native_action *a G_GNUC_UNUSED)
{
    open_request *request = find_request(r, r->argument[0]);

    if (request)
        requests_poll(r->requests, request, r->event.line, r->event.frozen);
    return request;
}

static bool read_matched(native_reader *r, const native_action *a G_GNUC_UNUSED)
{
    open_request *request = find_request(r, r->argument[0]);
    trace_message m;

    if (!request)
        return false;
    if (request->event.kind != EVENT_RECV)
        return lines_fail(r->in, "the request '%s' is not a receive", r->argument[0]);
    r->members = trace_communicator_at(r->trace, request->event.communicator)->size;
    r->member = trace_rank_in(r->trace, request->event.communicator, r->rank);
    if (!read_message(r, 1, r->value[KEY_TAG], false, &m))
        return false;
    requests_match(r->requests, request, m);
    return true;
}

static bool read_cancelled(native_reader *r, const native_action *a G_GNUC_UNUSED)
{
    open_request *request = find_request(r, r->argument[0]);

    if (!request)
        return false;
    if ((request->event.kind != EVENT_SEND && request->event.kind != EVENT_RECV) ||
        request->last_poll)
        return lines_fail(r->in,
                          "only a send or a receive that has not been polled can be cancelled");
    requests_cancel(r->requests, request);
    return true;
}

static bool read_unmodelled(native_reader *r, const native_action *a G_GNUC_UNUSED)
{
    int64_t calls = 1;
    double percent = 0;
    const char *end = r->arguments > 1 ? scan_integer(r->argument[1], &calls) : "";

    if (!end || *end || calls < 0)
        return lines_fail(r->in, "'%.40s' is not a number of calls", r->argument[1]);
    end = r->arguments > 2 ? scan_real(r->argument[2], &percent) : "%";
    if (!end || strcmp(end, "%") != 0 || percent > 100)
        return lines_fail(r->in, "'%.40s' is not a share of the time, such as 12.5%%",
                          r->argument[2]);
    if (calls > 0)
        unmodelled_add(r->trace->unmodelled, r->rank, r->argument[0], calls, percent / 100);
    return true;
}

static bool read_end(native_reader *r, const native_action *a G_GNUC_UNUSED)
{
    r->states[r->rank].ended = true;
    return true;
}

/* ---- Collectives ----------------------------------------------------------------------------- */

/* A single size is the rank's own block. Where MPI takes a list, it stands for equal blocks. */
static bool read_blocks(native_reader *r, trace_collective *call)
{
    const collective_info *info = collective_of(call->collective);
    const char *text = r->argument[0];
    bool needs_list = info->rooted ? r->member == call->root : !info->reduces;

    if (!(info->input == SHAPE_LISTED || info->output == SHAPE_LISTED) ||
        (!needs_list && !strpbrk(text, ",*")))
        return value_size(r, text, false, &call->bytes);
    if ((!info->rooted || strpbrk(text, ",*")) && (int64_t)r->named * r->members > MAX_EXPANDED)
        return lines_fail(r->in,
                          "%d ranks with a size for each of %d members exceed the limit of %s "
                          "sizes on a line; use fewer ranks, or a collective of equal blocks",
                          r->named, r->members, format_count(MAX_EXPANDED).text);
    if (!value_sizes(r, text, r->members, r->lists))
        return false;
    call->bytes = r->lists[r->member];
    if (info->rooted && !needs_list)
        return true;
    call->input_bytes = info->input == SHAPE_LISTED ? r->lists : NULL;
    call->output_bytes = info->output == SHAPE_LISTED ? r->lists : NULL;
    if (r->arguments == 1)
        return true;
    call->output_bytes = r->lists + r->members;
    return value_sizes(r, r->argument[1], r->members, r->lists + r->members);
}

static bool divides_blocks(const native_reader *r, const trace_collective *call)
{
    for (int i = 0; call->input_bytes && i < r->members; i++)
        if (call->input_bytes[i] % call->element_size != 0)
            return false;
    return call->bytes % call->element_size == 0;
}

static bool read_reduction(native_reader *r, trace_collective *call)
{
    const char *op = r->value[KEY_OP], *element = r->value[KEY_ELEMENT];

    if (op) {
        call->builtin_op = !g_ascii_strcasecmp(op, "builtin");
        call->commutative = call->builtin_op || !g_ascii_strcasecmp(op, "user");
        if (!call->commutative && g_ascii_strcasecmp(op, "ordered") != 0)
            return lines_fail(r->in, "there is no op=%.40s; write builtin, user or ordered", op);
    }
    if (!element) {
        for (call->element_size = sizeof(double); !divides_blocks(r, call);)
            call->element_size /= 2;
        return true;
    }
    return value_size(r, element, false, &call->element_size) &&
           ((call->element_size > 0 && call->element_size <= INT32_MAX &&
             divides_blocks(r, call)) ||
            lines_fail(r->in, "element=%.40s must divide the size, and be under 2GiB", element));
}

static bool read_collective(native_reader *r, const native_action *a)
{
    trace_collective *call = &r->event.call;
    const char *root = r->value[KEY_ROOT];

    *call = default_call(a->variant);
    call->in_place = r->value[KEY_INPLACE];
    call->gaps = r->value[KEY_GAPS];
    if (root && !parse_int(root, 0, r->members - 1, &call->root))
        return lines_fail(r->in, "the root '%.40s' is not a rank of the communicator (0 to %d)",
                          root, r->members - 1);
    return (r->arguments == 0 || read_blocks(r, call)) &&
           (!collective_of(call->collective)->reduces || read_reduction(r, call)) &&
           native_add(r, a, EVENT_COLLECTIVE);
}

static native_action collective_action(collsim_collective collective, bool nonblocking)
{
    const collective_info *info = collective_of(collective);
    int sides = (info->input == SHAPE_LISTED) + (info->output == SHAPE_LISTED);
    int sized = collective != COLLSIM_BARRIER;
    const char *usages[] = {sized ? "SIZE" : "", "SIZES", "SIZES [SIZES]"};

    return (native_action){info->name,
                           read_collective,
                           usages[sides],
                           sized,
                           max_int(sized, sides),
                           1 << KEY_COMM | sized << KEY_INPLACE | sized << KEY_GAPS |
                               info->rooted << KEY_ROOT | info->reduces << KEY_ELEMENT |
                               info->reduces << KEY_OP | nonblocking << KEY_REQ,
                           collective};
}

/* The commonest come first. */
static const native_action actions[] = {
    {"compute", read_work, "TIME or FLOPS", 1, 2, 0, EVENT_COMPUTE},
    {"send", read_send, "PEER SIZE", 2, 2, MESSAGE_KEYS, SEND_STANDARD},
    {"recv", read_recv, "PEER [SIZE]", 1, 2, RECEIVE_KEYS, 0},
    {"isend", read_send, "PEER SIZE", 2, 2, MESSAGE_KEYS | NONBLOCKING, SEND_STANDARD},
    {"irecv", read_recv, "PEER [SIZE]", 1, 2, RECEIVE_KEYS | NONBLOCKING, 0},
    {"wait", read_wait, "[REQUEST...]", 0, INT_MAX, 1 << KEY_FROZEN, 0},
    {"sendrecv", read_sendrecv, "TO SIZE FROM [SIZE]", 3, 4, RECEIVE_KEYS | 1 << KEY_RECVTAG, 0},
    {"matched", read_matched, "REQUEST PEER SIZE", 3, 3, 1 << KEY_TAG, 0},
    {"ssend", read_send, "PEER SIZE", 2, 2, MESSAGE_KEYS, SEND_SYNCHRONOUS},
    {"issend", read_send, "PEER SIZE", 2, 2, MESSAGE_KEYS | NONBLOCKING, SEND_SYNCHRONOUS},
    {"bsend", read_send, "PEER SIZE", 2, 2, MESSAGE_KEYS, SEND_BUFFERED},
    {"ibsend", read_send, "PEER SIZE", 2, 2, MESSAGE_KEYS | NONBLOCKING, SEND_BUFFERED},
    {"poll", read_poll, "REQUEST", 1, 1, 1 << KEY_FROZEN, 0},
    {"cancelled", read_cancelled, "REQUEST", 1, 1, 0, 0},
    {"sleep", read_work, "TIME", 1, 1, 0, EVENT_SLEEP},
    {"neighbor", read_neighbor, "TO SIZES [FROM SIZES]", 2, 4, COMM, 0},
    {"ineighbor", read_neighbor, "TO SIZES [FROM SIZES]", 2, 4, COMM | NONBLOCKING, 0},
    {"put", read_one_sided, "PEER SIZE", 2, 2, COMM, ONE_SIDED_PUT},
    {"get", read_one_sided, "PEER SIZE", 2, 2, COMM, ONE_SIDED_GET},
    {"accumulate", read_one_sided, "PEER SIZE", 2, 2, COMM, ONE_SIDED_ACCUMULATE},
    {"get_accumulate", read_one_sided, "PEER SIZE", 2, 2, COMM, ONE_SIDED_GET_ACCUMULATE},
    {"rput", read_one_sided, "PEER SIZE", 2, 2, COMM | NONBLOCKING, ONE_SIDED_PUT},
    {"rget", read_one_sided, "PEER SIZE", 2, 2, COMM | NONBLOCKING, ONE_SIDED_GET},
    {"raccumulate", read_one_sided, "PEER SIZE", 2, 2, COMM | NONBLOCKING, ONE_SIDED_ACCUMULATE},
    {"rget_accumulate", read_one_sided, "PEER SIZE", 2, 2, COMM | NONBLOCKING,
     ONE_SIDED_GET_ACCUMULATE},
    {"flush", read_one_sided, "[PEER]", 0, 1, COMM, ONE_SIDED_FLUSH},
    {"flush_local", read_one_sided, "[PEER]", 0, 1, COMM, ONE_SIDED_FLUSH_LOCAL},
    {"lock", read_one_sided, "PEER", 1, 1, COMM, ONE_SIDED_LOCK},
    {"lock_shared", read_one_sided, "[PEER]", 0, 1, COMM, ONE_SIDED_LOCK_SHARED},
    {"unlock", read_one_sided, "[PEER]", 0, 1, COMM, ONE_SIDED_UNLOCK},
    {"fence", read_fence, "", 0, 0, COMM, 0},
    {"unmodelled", read_unmodelled, "NAME [CALLS [SHARE]]", 1, 3, 0, 0},
    {"end", read_end, "", 0, 0, 0, 0},
};

bool native_action_find(lines *in, const char *name, native_action *found)
{
    for (int i = 0; i < LENGTH(actions); i++) {
        if (actions[i].name[0] == name[0] && !strcmp(actions[i].name, name)) {
            *found = actions[i];
            return true;
        }
    }

    collsim_collective collective;
    bool nonblocking;
    if (collective_action_parse(name, &collective, &nonblocking)) {
        *found = collective_action(collective, nonblocking);
        return true;
    }

    nearest_name nearest = {.typed = name};
    for (int i = 0; i < LENGTH(actions); i++)
        nearest_offer(&nearest, actions[i].name);
    return refuse_unknown_action(in, &nearest);
}
