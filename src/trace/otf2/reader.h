/* OTF2 archives, as Score-P writes them: what the parts of their reader share.
 *
 * OTF2 gives only the bytes that each rank sent and received in a whole collective. So the events
 * go into a draft first, and the sizes are then worked out with all of a call's ranks in view. */
#ifndef TRACE_OTF2_READER_H
#define TRACE_OTF2_READER_H

#include "trace/requests.h"

#include <otf2/otf2.h>

/* An MPI function. */
typedef struct {
    const char *name;
    bool moves_data; /* so a call without a record that we read counts as unmodelled */
} otf2_region;

typedef struct {
    bool self;         /* stands for each rank's own communicator of one */
    bool global_ranks; /* events name ranks of the world */
    GArray *members;
} otf2_group;

typedef struct {
    uint32_t extent;
    bool periodic;
} otf2_dimension;

/* A Cartesian topology. */
typedef struct {
    int dimensions;
    otf2_dimension at[];
} otf2_grid;

enum {
    MAX_GRID_NEIGHBORS = 2 * UINT8_MAX
};

/* A communicator or a window. In the trace, a window is a communicator of its own. */
typedef struct {
    const otf2_group *group;
    int number;            /* in the draft; -1 until it is used */
    int user;              /* the rank for which a `self` has that number */
    const otf2_grid *grid; /* or NULL */
} otf2_communicator;

/* One for each collective that a rank began, in order. */
typedef struct {
    int64_t sent, received;
    bool kept;             /* it is in the draft */
    const otf2_grid *grid; /* of a neighbourhood collective; otherwise NULL */
} otf2_totals;

typedef struct {
    uint64_t ticks_per_second;
    GHashTable *regions, *groups, *communicators, *windows; /* by reference */
    const int *answers;                                     /* [question] */
    trace *draft;
    bool has_block_form;          /* an MPI_Reduce_scatter_block */
    bool accumulates_in_elements; /* as Score-P counts them before 8.2, and not in bytes */
    requests *requests;
    spool *totals;
} otf2_archive;

/* timeline.c. Reads one rank into the draft. A failure of the library's own sets no error. */
bool otf2_read_events(otf2_archive *archive, OTF2_Reader *reader, OTF2_EvtReader *events, int rank,
                      GError **error);

/* neighbors.c. A member's neighbours, without their sizes, in a grid that fits its communicator;
 * and the mean block of one that sends so many bytes in all. */
bool otf2_grid_fits(const otf2_grid *grid, int ranks);
int otf2_grid_neighbors(const otf2_grid *grid, int member, neighbor *list);
int64_t otf2_grid_block(const otf2_grid *grid, int member, int64_t sent);

/* sizes.c. The trace that the draft stands for. */
trace *otf2_resolve(otf2_archive *archive, GError **error);

#endif
