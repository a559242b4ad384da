/* What a stretch of time is spent on. */
#ifndef SIM_WHY_ACTIVITY_H
#define SIM_WHY_ACTIVITY_H

typedef enum {
    ACTIVITY_COMPUTE,  /* the program's own work */
    ACTIVITY_TRANSFER, /* blocked with a message under way, or paying for a send or a receive */
    ACTIVITY_LOCAL,    /* reducing, copying, and the rest of model/local_cost.h */
    ACTIVITY_WAITING,  /* blocked by ranks that are in the call too, or polling */
    ACTIVITY_LATE,     /* blocked because another rank reached its call later */
    ACTIVITIES
} activity;

static inline const char *activity_name(activity a)
{
    static const char *const names[] = {"compute", "transfer", "local", "waiting", "late"};
    return names[a];
}

typedef struct {
    int part; /* as part_of() in sim/time_profile.h */
    activity activity;
} charge;

#endif
