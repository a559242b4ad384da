#include "algorithms/common/fold.h"

#include "base/arith.h"

fold fold_to(const collsim_call *call, int places)
{
    int pairs = call->size - places;
    bool paired = call->rank < 2 * pairs;

    return (fold){
        .places = places,
        .pairs = pairs,
        .place = paired ? call->rank / 2 : call->rank - pairs,
        .partner = paired ? call->rank ^ 1 : -1,
        .idle = paired && call->rank % 2 == 0,
    };
}

fold fold_of(const collsim_call *call)
{
    return fold_to(call, floor_power_of_two(call->size));
}

fold fold_onto_evens(const collsim_call *call)
{
    fold f = fold_of(call);

    f.evens_act = true;
    f.idle = f.partner >= 0 && !f.idle;
    return f;
}

int fold_first(const fold *f, int place)
{
    return place + min_int(place, f->pairs);
}

int fold_rank(const fold *f, int place)
{
    return f->evens_act ? fold_first(f, place) : fold_first(f, place + 1) - 1;
}

int fold_ranks(const fold *f, int place, int n)
{
    return fold_first(f, place + n) - fold_first(f, place);
}

void unfold(collsim_schedule *s, const fold *f, collsim_range data)
{
    if (f->idle)
        collsim_recv(s, f->partner, data);
    else if (f->partner >= 0)
        collsim_send(s, f->partner, data);
}
