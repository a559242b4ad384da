/* A rank's partial result, into which it reduces what its peers send. It keeps the operands in
 * rank order where that matters, and copies the input only when it must. */
#ifndef ALGORITHMS_COMMON_PARTIAL_H
#define ALGORITHMS_COMMON_PARTIAL_H

#include "algorithms/common/fold.h"

/* Pieces of the vector are always named as parts of `work`. After a reduction only the reduced
 * piece is valid. The rest stays valid only after partial_begin_copy, without partial_alternate. */
typedef struct partial {
    collsim_schedule *s;
    const collsim_call *call;
    collsim_range work;  /* as long as the input */
    collsim_range held;  /* where the vector is now: the input, then `work` */
    collsim_range spare; /* for arrivals; it grows on demand */
    bool alternates;     /* `held` and `spare` change roles instead of being copied */
    bool skips_empty;    /* an exchange leaves out empty messages */
} partial;

/* Starts from the call's input. `work` either is the input or lies apart from it. */
partial partial_begin(collsim_schedule *s, const collsim_call *call, collsim_range work);

/* The same, but copies the input to `work` at once, as the MPI libraries do. */
partial partial_begin_copy(collsim_schedule *s, const collsim_call *call, collsim_range work);

/* Adds a second buffer, as long as the copied vector. The operands then always stay in rank order
 * without further copies, and the result may end in either buffer. */
partial partial_alternate(partial copied, collsim_range second);

/* Where a piece is now. */
collsim_range partial_piece(const partial *p, collsim_range piece);

/* Sends the piece `given` to a peer, receives the peer's share of `kept`, and reduces it in. */
void partial_exchange(partial *p, int peer, collsim_range given, collsim_range kept);

/* Hands the whole vector from the idle rank of each pair to the acting one, which reduces it. */
void partial_fold(partial *p, const fold *f);

#endif
