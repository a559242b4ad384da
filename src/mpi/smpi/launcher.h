/* What collsim-run offers to the library and the interposer, which it loads with the program. */
#ifndef MPI_SMPI_LAUNCHER_H
#define MPI_SMPI_LAUNCHER_H

#include "engine/platform.h"

/* What SMPI does not tell its callbacks about a send. */
typedef struct {
    int receiver; /* the id of its actor */
    message_spec message;
} send_notice;

/* All but the last act for the calling rank. */
typedef struct {
    node_model *(*own_node)(void);

    /* Returns when the work is done. */
    void (*work)(core_work work);

    /* Describes the send that the rank makes next, and returns the mode in which SMPI must be asked
     * for it. The notice must last until forget_send, which follows the send. */
    send_mode (*expect_send)(const send_notice *notice);
    void (*forget_send)(void);

    /* Completes any receive that was posted just now, for a message that had arrived. */
    void (*catch_up)(void);

    /* The rail of the GPU of the rank with this actor id. */
    int (*rail_of)(int actor);
} engine_calls;

#ifdef __cplusplus
extern "C" {
#endif

/* NULL unless a rank is on a detailed node. Under plain smpirun the variable does not exist. */
extern const engine_calls *collsim_run_engine __attribute__((weak));

#ifdef __cplusplus
}
#endif

#endif
