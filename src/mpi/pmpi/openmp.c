/* Times the parallel regions of programs that GCC has compiled, by standing in for the entry points
 * of its OpenMP runtime. Time in the runtime itself, where threads spin, does not count.
 *
 * Barriers divide a region into phases. A phase lasts as long as the longest of these:
 *
 *   - the work of its slowest thread;
 *   - all its work, spread over the threads or the rank's cores, whichever are fewer;
 *   - its unnamed critical sections, one after another;
 *   - its longest chunk.
 *
 * Chunks of dynamic loops, sections and tasks go to whichever thread is free, which here depends
 * on this machine's cores. So they count as no thread's own work. */
#include "mpi/pmpi/backend.h"
#include "mpi/pmpi/lap.h"
#include "mpi/pmpi/libgomp.h"
#include "mpi/runtime/unparenthesize.h"

#include <math.h>

typedef void region_body(void *);

typedef struct {
    double latest, work, delegated, critical, longest_chunk;
    int arrived;
} phase;

typedef struct {
    void *reductions; /* libgomp looks for them at the start of a region's data */
    region_body *body;
    void *data;
    timeline *leader;
    _Atomic bool has_tasks;

    pthread_spinlock_t lock; /* for the rest */
    int size;
    double start; /* of the phase, on the timelines */
    double work;  /* of the earlier phases */
    phase phase;
} team;

/* A thread's part in a phase. */
typedef struct {
    team *team;
    timeline *time;
    double work_before, critical, longest_chunk;
    double delegated; /* of that work, to the other threads of nested teams */
    double entered_critical;
    double chunk_start; /* when its chunk began, or it made its first task */
    long calls_before;  /* its MPI calls until then */
    bool made_tasks;
} member;

static _Thread_local member *self;

/* The real entry point of a name. In a region, the return address may be ours after a tail call. */
#define FROM(caller, name)                                                                         \
    ({                                                                                             \
        static _Thread_local gomp_call known;                                                      \
        (__typeof__(name) *)gomp_find(&known, #name, caller);                                      \
    })
#define REAL(name) FROM(self ? (void *)self->team->body : __builtin_return_address(0), name)

int omp_get_num_threads(void);

/* ---- Phases ---------------------------------------------------------------------------------- */

static void begin_chunk(member *m)
{
    m->chunk_start = m->time->now;
    m->calls_before = m->time->calls;
}

/* Removes a chunk's time from the thread's timeline, and returns it. A chunk with an MPI call
 * stays, since that call has already counted its time. */
static double take_back_chunk(member *m)
{
    double length = m->time->calls == m->calls_before ? m->time->now - m->chunk_start : 0;

    m->time->now -= length;
    return length;
}

/* `pending` is work that has been done already, but not yet counted in any phase. */
static void begin_phase(member *m, double pending)
{
    m->time->now = m->team->start;
    *m = (member){m->team, m->time, .work_before = m->time->work - pending};
    begin_chunk(m);
    timeline_resume(m->time);
}

/* The least time in which a team can do so much work. */
static double spread(const team *t, double work, double delegated)
{
    const stopwatch *w = t->leader->watch;

    return fmax(work / (w ? w->cores : 1), (work - delegated) / t->size);
}

/* Adds a thread's part to the phase. The last thread to arrive works out when the next phase
 * starts. */
static void end_phase(member *m)
{
    team *t = m->team;
    phase *p = &t->phase;
    int size = REAL(omp_get_num_threads)();

    timeline_pause(m->time);
    if (m->made_tasks)
        take_back_chunk(m);
    pthread_spin_lock(&t->lock);
    *p = (phase){fmax(p->latest, m->time->now),
                 p->work + m->time->work - m->work_before,
                 p->delegated + m->delegated,
                 p->critical + m->critical,
                 fmax(p->longest_chunk, m->longest_chunk),
                 p->arrived + 1};
    if (p->arrived == size) {
        t->size = size;
        t->start = fmax(p->latest, t->start + fmax(spread(t, p->work, p->delegated),
                                                   fmax(p->critical, p->longest_chunk)));
        t->work += p->work;
        *p = (phase){0};
    }
    pthread_spin_unlock(&t->lock);
}

static void wait_at_barrier(void (*barrier)(void))
{
    member *m = self;

    if (!m) {
        barrier();
        return;
    }
    end_phase(m);
    timeline_resume(m->time); /* a thread runs tasks while it waits */
    barrier();

    double waiting = timeline_pause(m->time);
    begin_phase(m, m->team->has_tasks ? waiting : 0);
}

#define BARRIER(name)                                                                              \
    void name(void);                                                                               \
    void name(void)                                                                                \
    {                                                                                              \
        wait_at_barrier(REAL(name));                                                               \
    }

BARRIER(GOMP_barrier)
BARRIER(GOMP_loop_end)
BARRIER(GOMP_sections_end)

/* ---- Regions --------------------------------------------------------------------------------- */

static void take_part(void *in)
{
    team *t = in;
    stopwatch *w = t->leader->watch;
    member own = {.team = t, .time = stopwatch_timeline(w)}, *outer = self;
    bool leads = own.time == t->leader;

    own.time->watch = w; /* ranks that SMPI runs on one thread share OpenMP's */
    own.time->forking = false;
    own.time->in_team = true;
    self = &own;
    begin_phase(&own, 0);
    t->body(t->data);
    end_phase(&own);
    self = outer;
    if (leads) {
        timeline_resume(own.time);
    } else {
        own.time->seen = lap_cpu_clock();
        own.time->in_team = false;
    }
}

/* What the leader's timeline was before a region. */
typedef struct {
    double now, work;
    bool in_team, running;
} fork_point;

static fork_point fork_team(team *t, region_body *body, void *data)
{
    timeline *leader = stopwatch_timeline(pmpi_backend_stopwatch());
    bool running = leader->running;

    timeline_pause(leader);
    leader->forking = true;
    t->body = body;
    t->data = data;
    t->leader = leader;
    t->start = leader->now;
    pthread_spin_init(&t->lock, PTHREAD_PROCESS_PRIVATE);
    return (fork_point){leader->now, leader->work, leader->in_team, running};
}

/* Tasks may still have run at the barrier that ends the region. */
static void join_team(team *t, fork_point before)
{
    timeline *leader = t->leader;
    stopwatch *w = leader->watch;
    double waiting = timeline_pause(leader);
    double tasks = t->has_tasks && w ? waiting + stopwatch_take_openmp_time(w) : 0;

    if (leader->depth == 0) {
        leader->now = t->start + spread(t, tasks, 0);
        leader->work = before.work + t->work + tasks;
        if (self)
            self->delegated += (leader->work - before.work) - (leader->now - before.now);
    }
    leader->in_team = before.in_team;
    if (w && t->size > w->largest_team)
        w->largest_team = t->size;
    pthread_spin_destroy(&t->lock);
    if (before.running)
        timeline_resume(leader);
}

#define REGION(name, parameters, ...)                                                              \
    void name(region_body *body, void *data, UNPARENTHESIZE parameters);                           \
    void name(region_body *body, void *data, UNPARENTHESIZE parameters)                            \
    {                                                                                              \
        team t = {0};                                                                              \
        fork_point before = fork_team(&t, body, data);                                             \
                                                                                                   \
        FROM((void *)body, name)(take_part, &t, __VA_ARGS__);                                      \
        join_team(&t, before);                                                                     \
    }
#define CHUNKED_LOOP(schedule)                                                                     \
    REGION(GOMP_parallel_loop_##schedule,                                                          \
           (unsigned threads, long from, long to, long stride, long chunk, unsigned flags),        \
           threads, from, to, stride, chunk, flags)
#define RUNTIME_LOOP(schedule)                                                                     \
    REGION(GOMP_parallel_loop_##schedule,                                                          \
           (unsigned threads, long from, long to, long stride, unsigned flags), threads, from, to, \
           stride, flags)

REGION(GOMP_parallel, (unsigned threads, unsigned flags), threads, flags)
REGION(GOMP_parallel_sections, (unsigned threads, unsigned count, unsigned flags), threads, count,
       flags)
CHUNKED_LOOP(static)
CHUNKED_LOOP(dynamic)
CHUNKED_LOOP(guided)
CHUNKED_LOOP(nonmonotonic_dynamic)
CHUNKED_LOOP(nonmonotonic_guided)
RUNTIME_LOOP(runtime)
RUNTIME_LOOP(nonmonotonic_runtime)
RUNTIME_LOOP(maybe_nonmonotonic_runtime)

unsigned GOMP_parallel_reductions(region_body *body, void *data, unsigned threads, unsigned flags);
unsigned GOMP_parallel_reductions(region_body *body, void *data, unsigned threads, unsigned flags)
{
    team t = {.reductions = *(void **)data};
    fork_point before = fork_team(&t, body, data);
    unsigned size = FROM((void *)body, GOMP_parallel_reductions)(take_part, &t, threads, flags);

    join_team(&t, before);
    return size;
}

/* ---- Chunks, tasks and critical sections ----------------------------------------------------- */

static void end_chunk(member *m)
{
    if (!m)
        return;
    timeline_pause(m->time);
    m->longest_chunk = fmax(m->longest_chunk, take_back_chunk(m));
    begin_chunk(m);
    timeline_resume(m->time);
}

#define NEXT_CHUNK(name)                                                                           \
    bool name(void *from, void *to);                                                               \
    bool name(void *from, void *to)                                                                \
    {                                                                                              \
        end_chunk(self);                                                                           \
        return REAL(name)(from, to);                                                               \
    }
#define SCHEDULE(name) NEXT_CHUNK(GOMP_loop_##name##_next) NEXT_CHUNK(GOMP_loop_ull_##name##_next)

SCHEDULE(dynamic)
SCHEDULE(guided)
SCHEDULE(runtime)
SCHEDULE(nonmonotonic_dynamic)
SCHEDULE(nonmonotonic_guided)
SCHEDULE(nonmonotonic_runtime)
SCHEDULE(maybe_nonmonotonic_runtime)

unsigned GOMP_sections_next(void);
unsigned GOMP_sections_next(void)
{
    end_chunk(self);
    return REAL(GOMP_sections_next)();
}

static void make_task(member *m)
{
    if (!m || m->made_tasks)
        return;
    timeline_pause(m->time);
    m->made_tasks = true;
    m->team->has_tasks = true;
    begin_chunk(m);
    timeline_resume(m->time);
}

#define TASKS(name, parameters, ...)                                                               \
    void name(region_body *body, void *data, void *copy, long size, long align,                    \
              UNPARENTHESIZE parameters);                                                          \
    void name(region_body *body, void *data, void *copy, long size, long align,                    \
              UNPARENTHESIZE parameters)                                                           \
    {                                                                                              \
        make_task(self);                                                                           \
        FROM((void *)body, name)(body, data, copy, size, align, __VA_ARGS__);                      \
    }
#define TASK_LOOP(name, index)                                                                     \
    TASKS(name,                                                                                    \
          (unsigned flags, unsigned long tasks, int priority, index from, index to, index stride), \
          flags, tasks, priority, from, to, stride)

TASKS(GOMP_task, (bool deferred, unsigned flags, void **depend, int priority, void *detach),
      deferred, flags, depend, priority, detach)
TASK_LOOP(GOMP_taskloop, long)
TASK_LOOP(GOMP_taskloop_ull, unsigned long long)

void GOMP_critical_start(void);
void GOMP_critical_start(void)
{
    member *m = self;

    if (m)
        timeline_pause(m->time);
    REAL(GOMP_critical_start)();
    if (m) {
        m->entered_critical = m->time->work;
        timeline_resume(m->time);
    }
}

void GOMP_critical_end(void);
void GOMP_critical_end(void)
{
    member *m = self;

    if (m) {
        timeline_pause(m->time);
        m->critical += m->time->work - m->entered_critical;
    }
    REAL(GOMP_critical_end)();
    if (m)
        timeline_resume(m->time);
}
