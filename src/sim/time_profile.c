#include "sim/time_profile.h"

#include "schedule/collective.h"

typedef struct {
    choice ran;
    char *refusal;
    int64_t calls;
} service;

const char *operation_name(int op)
{
    static const char *const names[OPERATIONS] = {
        [OPERATION_COMPUTE] = "compute",   [OPERATION_SLEEP] = "sleep", [OPERATION_SEND] = "send",
        [OPERATION_ISEND] = "isend",       [OPERATION_RECV] = "recv",   [OPERATION_IRECV] = "irecv",
        [OPERATION_SENDRECV] = "sendrecv", [OPERATION_WAIT] = "wait",   [OPERATION_TEST] = "test",
    };
    return op < COLLSIM_COLLECTIVES ? collective_name(op) : names[op];
}

int part_of(int op)
{
    if (op < COLLSIM_COLLECTIVES)
        return op;
    return op <= OPERATION_SLEEP ? OPERATION_COMPUTE : OPERATION_SEND;
}

const char *part_name(int op)
{
    return part_of(op) == OPERATION_SEND ? "point_to_point" : operation_name(part_of(op));
}

time_profile *time_profile_new(int ranks)
{
    time_profile *l = g_new(time_profile, 1);
    *l = (time_profile){ranks, g_new0(account, ranks), g_array_new(FALSE, FALSE, sizeof(service))};
    return l;
}

void time_profile_serve(time_profile *l, const choice *ran, const char *refusal)
{
    for (unsigned i = 0; i < l->services->len; i++) {
        service *known = &g_array_index(l->services, service, i);
        if (memcmp(&known->ran, ran, sizeof *ran) == 0 && g_strcmp0(known->refusal, refusal) == 0) {
            known->calls++;
            return;
        }
    }

    service first = {*ran, g_strdup(refusal), 1};
    g_array_append_val(l->services, first);
}

static json_t *report_services(const time_profile *l)
{
    json_t *rows = json_array();

    for (unsigned i = 0; i < l->services->len; i++) {
        const service *s = &g_array_index(l->services, service, i);
        json_array_append_new(rows, json_pack("{ss ss sI ss*}", "collective",
                                              collective_name(s->ran.algorithm->collective),
                                              "algorithm", choice_spell(&s->ran).text, "calls",
                                              (json_int_t)s->calls, "refusal", s->refusal));
    }
    return rows;
}

static json_t *report_entry(int op, entry e)
{
    return json_pack("{ss sI sI sf}", "operation", operation_name(op), "calls", (json_int_t)e.calls,
                     "bytes", (json_int_t)e.bytes, "seconds", e.seconds);
}

static void add_to_split(json_t *split, const char *part, double seconds)
{
    seconds += json_real_value(json_object_get(split, part));
    json_object_set_new(split, part, json_real(seconds));
}

static json_t *new_split(void)
{
    return json_pack("{sf sf}", "compute", 0.0, "point_to_point", 0.0);
}

static json_t *report_rank(const account *a, int rank)
{
    json_t *operations = json_array(), *split = new_split();

    for (int op = 0; op < OPERATIONS; op++) {
        if (a->operations[op].calls) {
            json_array_append_new(operations, report_entry(op, a->operations[op]));
            add_to_split(split, part_name(op), a->operations[op].seconds);
        }
    }
    return json_pack("{si sf sI sI so so}", "rank", rank, "seconds", a->finish, "messages",
                     (json_int_t)a->messages, "sent_bytes", (json_int_t)a->sent_bytes, "split",
                     split, "operations", operations);
}

static void report_operation(const time_profile *l, int op, json_t *operations, json_t *split)
{
    entry total = {0};
    double slowest = 0;

    for (int rank = 0; rank < l->ranks; rank++) {
        const entry *e = &l->accounts[rank].operations[op];
        total.calls += e->calls;
        total.bytes += e->bytes;
        total.seconds += e->seconds / l->ranks;
        slowest = MAX(slowest, e->seconds);
    }
    if (!total.calls)
        return;

    json_t *row = report_entry(op, total);
    json_object_set_new(row, "max_seconds", json_real(slowest));
    json_array_append_new(operations, row);
    add_to_split(split, part_name(op), total.seconds);
}

json_t *time_profile_report(const time_profile *l)
{
    json_t *operations = json_array(), *by_rank = json_array(), *split = new_split();
    double last = 0;
    json_int_t messages = 0;

    for (int op = 0; op < OPERATIONS; op++)
        report_operation(l, op, operations, split);
    for (int rank = 0; rank < l->ranks; rank++) {
        json_array_append_new(by_rank, report_rank(&l->accounts[rank], rank));
        last = MAX(last, l->accounts[rank].finish);
        messages += l->accounts[rank].messages;
    }
    for (int rank = 0; rank < l->ranks; rank++)
        add_to_split(split, "finished", (last - l->accounts[rank].finish) / l->ranks);
    return json_pack("{sf sI so so so so}", "seconds", last, "messages", messages, "split", split,
                     "operations", operations, "algorithms", report_services(l), "by_rank",
                     by_rank);
}
