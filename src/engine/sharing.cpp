#include "engine/sharing.hpp"

#include <algorithm>

/* Dates that differ by no more are equal, but for rounding. */
static double rounding(double date)
{
    return 1e-13 + 1e-15 * date;
}

void SharedResource::catch_up()
{
    double now = engine_now();

    served = jobs.empty() ? 0 : served + (now - updated) / static_cast<double>(jobs.size());
    updated = now;
}

double SharedResource::next_end() const
{
    return updated + (std::get<0>(jobs.top()) - served) * static_cast<double>(jobs.size());
}

/* A further job mostly puts the next end off. The alarm then stays, and is set anew as it rings. */
void SharedResource::set_alarm()
{
    if (jobs.empty() || next_end() >= alarm)
        return;
    alarm = std::max(next_end(), updated);
    engine_delay(alarm - updated, this);
}

void SharedResource::add(double seconds, sim_event *done)
{
    catch_up();
    jobs.emplace(served + seconds, added++, done);
    set_alarm();
}

void SharedResource::alarm_rang(sim_event *event)
{
    auto &r = *static_cast<SharedResource *>(event);

    r.catch_up();
    if (r.alarm - r.updated < ENGINE_TICK)
        r.alarm = INFINITY;
    while (!r.jobs.empty() && r.next_end() - r.updated <= rounding(r.updated)) {
        engine_fire_soon(std::get<2>(r.jobs.top()));
        r.jobs.pop();
    }
    r.set_alarm();
}
