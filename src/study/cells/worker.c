#include "study/cells/worker.h"

#include "base/children.h"
#include "base/install_paths.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

char *worker_program(void)
{
    return helper_path("sim", "collsim-sim");
}

const char *worker_identity(GError **error)
{
    static char *identity;
    if (identity)
        return identity;

    g_autofree char *program = worker_program();
    g_auto(child_result) said = {0};
    if (!child_filter((const char *const[]){program, "--identity", NULL}, "", &said, error))
        return NULL;

    gsize length;
    const char *line = g_bytes_get_data(said.output, &length);
    g_autoptr(json_t) answer = json_loadb(line, length, 0, NULL);
    identity = g_strdup(text_field(answer, "identity"));
    if (!identity)
        fault_set(error, FAULT_RUN, "%s does not start: %s", program,
                  answer ? text_field(answer, "reason") : said.complaint);
    return identity;
}

static char *line_of(json_t *value)
{
    g_autofree char *text = json_dumps(value, JSON_COMPACT);

    json_decref(value);
    return g_strconcat(text, "\n", NULL);
}

static json_t *platform_value(const platform *p, const batch *b)
{
    return json_pack("{so so ss*}", "path", json_text(p->path), "xml", json_text(p->xml),
                     "identity", b->simulator);
}

/* Takes over `another`, a platform to change to, or NULL. */
static char *cell_line(const cell *c, const batch *b, json_t *another)
{
    const cell_limits *limits = &b->setup->limits;

    return line_of(json_pack("{sO sO s{sf sI} so*}", "machine", c->machine->value, "job", c->job,
                             "limits", "seconds", limits->seconds, "bytes",
                             (json_int_t)limits->bytes, "platform", another));
}

char *worker_platform_line(const platform *p, const batch *b)
{
    return line_of(platform_value(p, b));
}

char *worker_cell_line(const cell *c, const batch *b)
{
    return cell_line(c, b, NULL);
}

json_t *worker_lost(const char *reason)
{
    return json_pack("{ss so}", "status", "killed", "reason", json_text(reason));
}

/* Takes over the line. A worker that has died is noticed when its answer is collected. */
static void send_line(const worker *w, char *line)
{
    g_autofree char *text = line;
    size_t length = strlen(text);

    for (size_t sent = 0; sent < length;) {
        ssize_t n = send(w->socket, text + sent, length - sent, MSG_NOSIGNAL);
        if (n < 0 && errno != EINTR)
            return;
        sent += MAX(n, 0);
    }
}

static bool start(worker *w, GError **error)
{
    g_autofree char *program = worker_program();
    int ends[2];

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
        return fault_set(error, FAULT_RUN, "cannot start a simulation: %s", g_strerror(errno));

    GPid process =
        child_start((const char *const[]){program, NULL}, (int[]){ends[1], ends[1], -1}, error);
    close(ends[1]);
    if (!process) {
        close(ends[0]);
        return false;
    }
    *w = (worker){process, ends[0], NULL, g_string_new(NULL)};
    return true;
}

bool worker_submit(worker *w, const cell *c, const batch *b, GError **error)
{
    const platform *p = c->machine->platform;
    g_autofree char *wanted = g_strconcat(p->digest, p->path, NULL);
    bool changes = w->process && strcmp(w->loaded, wanted) != 0;

    if (!w->process) {
        if (!start(w, error))
            return false;
        send_line(w, worker_platform_line(p, b));
    }
    g_free(w->loaded);
    w->loaded = g_steal_pointer(&wanted);
    send_line(w, cell_line(c, b, changes ? platform_value(p, b) : NULL));
    return true;
}

json_t *worker_collect(worker *w)
{
    char block[65536];
    ssize_t n = read(w->socket, block, sizeof block);

    if (n < 0 && errno == EINTR)
        return NULL;
    if (n > 0) {
        g_string_append_len(w->received, block, n);
        if (block[n - 1] != '\n')
            return NULL;
    }

    json_t *result = json_loadb(w->received->str, w->received->len, 0, NULL);
    g_string_truncate(w->received, 0);
    if (!result)
        result = worker_lost("the worker ended without an answer");
    /* These two may be the last words of the worker itself. */
    if (field_is(result, "status", "killed") || field_is(result, "status", "bad-input"))
        worker_stop(w, true);
    return result;
}

void worker_stop(worker *w, bool busy)
{
    if (!w->process)
        return;
    close(w->socket);
    if (busy)
        child_kill(w->process);
    else
        child_wait(w->process);
    g_string_free(w->received, TRUE);
    g_free(w->loaded);
    *w = (worker){0};
}
