/* SimGrid's settings, under the names of 3.32, which 4.0 takes too. */
#ifndef PLATFORM_KEYS_H
#define PLATFORM_KEYS_H

typedef enum {
    KEY_FLAG,
    KEY_WHOLE,
    KEY_SIGNED,
    KEY_NUMBER, /* 0 or more */
    KEY_POSITIVE,
    KEY_SPEED,
    KEY_CHOICE,
    KEY_CURVE,
    KEY_HOST_SIDE, /* it concerns the host of the simulation, not the simulated machine */
    KEY_OVERRULED, /* SMPI works with one value only */
    KEY_RETIRED
} key_kind;

typedef struct {
    const char *name;
    key_kind kind;
    const char *standard; /* the value under smpirun if the platform sets none */
    const char *meaning;  /* for those that shape a collective's time; otherwise NULL */
    const char *aliases;  /* besides other letter case and _ for - */
    const char *choices;
} setting_key;

/* Every key but the retired ones, up to one with a NULL name. */
const setting_key *all_keys(void);

/* Finds a key by any of its names; a retired one has only its `kind`. NULL for an unknown name. */
const setting_key *key_find(const char *name);

/* The keys that describe the simulated machine but are not among the model's parameters, up to one
 * with a NULL name. */
extern const setting_key machine_keys[];

#endif
