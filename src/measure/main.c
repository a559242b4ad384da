/* collsim-measure, the MPI program that `collsim measure` executes after checking its options:
 *
 *   collsim-measure OUTPUT quick|full probes|no-probes SIZE,SIZE... [COLLECTIVE=ALGORITHM...]
 */
#include "base/files.h"
#include "base/format.h"
#include "base/interrupts.h"
#include "measure/session.h"
#include "measure/workload.h"
#include "schedule/collective.h"

#include <collsim/collsim.h>
#include <string.h>
#include <unistd.h>

enum {
    OUTPUT = 1,
    MODE,
    PROBES,
    SIZES,
    FIRST_ALGORITHM
};

#define BUDGET 0.4 /* seconds for one size of one algorithm */

static double run_once(const void *data)
{
    MPI_Barrier(MPI_COMM_WORLD);

    double start = MPI_Wtime();
    workload_run(data);
    return MPI_Wtime() - start;
}

static bool all_agree(bool own)
{
    int all = own;

    MPI_Allreduce(MPI_IN_PLACE, &all, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    return all;
}

/* Returns why it could not be timed, or NULL. */
static const char *time_size(session *s, collsim_collective collective, row_key what, int64_t size)
{
    const char *refusal = NULL;
    workload w;

    if (workload_bytes(collective, size, s->ranks) * s->ranks_per_node > MAX_NODE_BYTES)
        return "its buffers would take over 4 GB of a node";
    if (!all_agree(workload_open(&w, collective, size, 0)))
        refusal = "the size is not a whole number of ints, or there is not enough memory";
    else if (!all_agree(workload_run(&w) == MPI_SUCCESS))
        refusal = collsim_last_error()->description;
    else
        session_record(s, what, size, session_time(s, MPI_COMM_WORLD, run_once, &w, BUDGET));
    workload_close(&w);
    return refusal;
}

static bool time_algorithm(session *s, const char *use, const char *sizes)
{
    size_t length = strcspn(use, "=");
    collsim_collective collective;

    if (!use[length] || !collective_parse(use, length, &collective, NULL) ||
        collsim_use(MPI_COMM_WORLD, use) != MPI_SUCCESS) {
        session_print(s, "error", "%s cannot be used: %s", use, collsim_last_error()->description);
        return false;
    }

    row_key what = {collective_name(collective), use + length + 1, s->ranks,
                    .ranks_per_node = s->ranks_per_node};
    g_auto(GStrv) list = g_strsplit(collective == COLLSIM_BARRIER ? "0" : sizes, ",", -1);
    for (char **text = list; *text; text++) {
        int64_t size = g_ascii_strtoll(*text, NULL, 10);
        const char *refusal = time_size(s, collective, what, size);

        if (refusal)
            session_print(s, "note", "%s is left out at %s: %s", use, format_bytes(size).text,
                          refusal);
    }
    return true;
}

static int save(const session *s, const char *path)
{
    g_autoptr(GError) error = NULL;

    if (s->rank != 0)
        return 0;
    if (!write_whole(path, s->csv->str, s->csv->len, &error)) {
        session_print(s, "error", "%s", error->message);
        return FAULT_INPUT;
    }
    session_print(s, "note", "wrote %s, for 'collsim calibrate' or 'collsim validate'", path);
    return 0;
}

static int measure(session *s, int argc, char **argv)
{
    g_autoptr(GError) error = NULL;

    if (s->ranks < 2) {
        session_print(
            s, "error",
            "measuring takes two ranks or more; start it as 'mpirun -np 2 --map-by node "
            "collsim measure -o FILE', with the mpirun of the MPI that it was built with");
        return FAULT_INPUT;
    }
    if (!all_agree(s->rank != 0 || check_writable(argv[OUTPUT], &error))) {
        session_print(s, "error", "%s", error ? error->message : "");
        return FAULT_INPUT;
    }
    if (strcmp(argv[PROBES], "probes") == 0)
        measure_probes(s);
    for (int i = FIRST_ALGORITHM; i < argc; i++)
        if (!time_algorithm(s, argv[i], argv[SIZES]))
            return FAULT_INPUT;
    return save(s, argv[OUTPUT]);
}

static void leave_quietly(int signal_number)
{
    (void)signal_number;
    _exit(FAULT_INTERRUPTED);
}

/* Only rank 0 reports an interrupt, and removes its unfinished file. */
static void handle_interrupts(const session *s)
{
    if (s->rank == 0) {
        interrupts_handle();
    } else {
        signal(SIGINT, leave_quietly);
        signal(SIGTERM, leave_quietly);
    }
}

int main(int argc, char **argv)
{
    int status = FAULT_INPUT;
    session s;

    MPI_Init(&argc, &argv);
    session_open(&s, argc > MODE && strcmp(argv[MODE], "quick") == 0);
    handle_interrupts(&s);
    if (argc < FIRST_ALGORITHM)
        session_print(&s, "error", "do not start collsim-measure by hand; run 'collsim measure'");
    else
        status = measure(&s, argc, argv);
    session_close(&s);
    MPI_Finalize();
    return status;
}
