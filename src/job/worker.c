#include "job/worker.h"

#include "base/children.h"
#include "base/codec.h"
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
    if (!child_run((const char *const[]){program, "--identity", NULL}, "", &said, error))
        return NULL;

    gsize length;
    const char *line = g_bytes_get_data(said.output, &length);
    worker_hello hello;
    job_result refusal;
    if (record_from_text(worker_hello_type(), line, length, &hello, NULL))
        return identity = g_strdup(hello.identity);
    fault_set(error, FAULT_RUN, "%s does not start: %s", program,
              worker_parse_answer(line, length, &refusal) ? refusal.reason : said.messages);
    return NULL;
}

/* `another` is a platform to change to, or NULL. */
static char *cell_line(const cell *c, const batch *b, platform_source *another)
{
    worker_request request = {c->machine->spec, c->job, b->options->limits, another};
    return record_to_line(worker_request_type(), &request);
}

char *worker_platform_line(const platform *p, const batch *b)
{
    return record_to_line(platform_source_type(),
                          &(platform_source){p->path, p->xml, b->simulator});
}

char *worker_cell_line(const cell *c, const batch *b)
{
    return cell_line(c, b, NULL);
}

bool worker_parse_answer(const char *line, size_t length, job_result *answer)
{
    g_autoptr(json_t) json = json_loadb(line, length, 0, NULL);
    g_autoptr(GError) cause = NULL;

    if (json && !record_decode(job_result_type(), json, answer, &cause))
        *answer = (job_result){.reason = keep_printf("in the worker's answer, %s", cause->message)};
    return json;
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

    /* SimGrid allocates many blocks for each message. With malloc's default cache of 7 blocks for
     * each size, they scatter over the heap, and SimGrid 4 takes up to 1.7 times as long. */
    g_setenv("GLIBC_TUNABLES", "glibc.malloc.tcache_count=65535", FALSE);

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
    send_line(w, cell_line(c, b, changes ? &(platform_source){p->path, p->xml, NULL} : NULL));
    return true;
}

bool worker_collect(worker *w, job_result *answer)
{
    char block[65536];
    ssize_t n = read(w->socket, block, sizeof block);

    if (n < 0 && errno == EINTR)
        return false;
    if (n > 0) {
        g_string_append_len(w->received, block, n);
        if (block[n - 1] != '\n')
            return false;
    }
    if (!worker_parse_answer(w->received->str, w->received->len, answer))
        *answer = (job_result){JOB_KILLED, .reason = "the worker ended without an answer"};
    g_string_truncate(w->received, 0);
    /* After either of these, the worker may have exited. */
    if (answer->status == JOB_KILLED || answer->status == JOB_BAD_INPUT)
        worker_stop(w, true);
    return true;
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
