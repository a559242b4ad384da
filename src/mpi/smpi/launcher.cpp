/* collsim-run, which stands in for SimGrid's smpimain:
 *
 *   collsim-run PROGRAM OPTION... PLATFORM -- ARGUMENT...
 *
 * It gives the program the simulator's model of the machine, keeps its arguments from SimGrid,
 * which would take some for its own, and tells which rank has crashed. */
#include "mpi/smpi/on_engine.hpp" /* before the macros of mpi.h */

#include "mpi/pmpi/outcome.h"
#include "mpi/smpi/costs.h"
#include "mpi/smpi/launcher.h"

#include <xbt/config.hpp>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <string>
#include <unistd.h>
#include <vector>

namespace
{

int outcome = STDERR_FILENO;
constexpr const char *link_failure = "a link that was in use failed, as its state profile says";

[[noreturn]] void fail_now(const char *cause)
{
    dprintf(outcome, "failure\t%s\n", cause);
    std::fflush(nullptr);
    _exit(EXIT_FAILURE);
}

void crashed(int signal_number)
{
    const s4u::Actor *actor = s4u::Actor::is_maestro() ? nullptr : s4u::Actor::self();

    if (actor)
        dprintf(outcome, "failure\trank %ld crashed: %s\n", actor->get_pid() - 1,
                strsignal(signal_number));
    else
        dprintf(outcome, "failure\tthe simulation crashed: %s\n", strsignal(signal_number));
    /* The program's last words are worth the risk; a second fault ends the process anyway. */
    std::fflush(stdout);
    _exit(EXIT_FAILURE);
}

void catch_crashes()
{
    struct sigaction action = {};

    action.sa_handler = crashed;
    action.sa_flags = SA_ONSTACK | SA_RESETHAND;
    for (int signal_number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT})
        sigaction(signal_number, &action, nullptr);
}

LinkFactors price_flow(double wire_bytes, const s4u::Host *from, const s4u::Host *to)
{
    if (collsim_run_engine && !network_new_flow())
        fail_now(link_failure);
    if (collsim_run_engine)
        return on_engine_hold_flow(from, to);

    message_cost cost = message_price(
        node_of(from), node_of(to),
        lone_message(static_cast<int64_t>(wire_bytes) - ENVELOPE_BYTES, SEND_STANDARD, true));
    return {cost.latency_factor, cost.bandwidth_factor};
}

/* SimGrid has disposed of cancelled flows before time advances. */
void check_links(double)
{
    if (collsim_run_engine && !network_model()->get_failed_action_set()->empty())
        fail_now(link_failure);
}

void prepare_model()
{
    problem why;

    if (!costs_read_model(0, &why))
        xbt_die("%s", why.text);
    engine_join_actors(price_flow);
    s4u::Engine::on_time_advance_cb(check_links); /* after the engine has started its flows */
}

/* Where no rank is on a detailed node, SMPI's own messages are what the model describes. */
void rank_created(s4u::Actor &actor)
{
    static std::vector<s4u::Actor *> ranks;
    auto is_detailed = [](const s4u::Actor *rank) { return node_of(rank->get_host())->detailed; };

    ranks.push_back(&actor);
    if (ranks.size() == static_cast<size_t>(simgrid::config::get_value<int>("smpi/np")) &&
        std::any_of(ranks.begin(), ranks.end(), is_detailed))
        on_engine_start(ranks, std::getenv(STEADY_VARIABLE));
}

void deadlocked()
{
    if (on_engine_has_messages_in_flight())
        fail_now("a transfer never ends: a profile leaves it no speed");
}

} // namespace

int main(int argc, char **argv)
{
    const char *path = std::getenv(OUTCOME_VARIABLE);
    std::vector<char *> words, masked;
    int next = 1;

    if (argc < 4 || !path || (outcome = open(path, O_WRONLY | O_APPEND | O_CLOEXEC)) < 0) {
        std::fputs("collsim-run is a part of collsim run, and is not meant to be run by hand\n",
                   stderr);
        return 2;
    }
    while (next < argc && std::strcmp(argv[next], "--") != 0)
        words.push_back(argv[next++]);
    for (const std::string &option : smpirun_options())
        words.push_back(strdup(option.c_str()));

    /* Prefix each argument, so that SimGrid does not take it for its own option. */
    while (++next < argc)
        masked.push_back(strdup((std::string("x") + argv[next]).c_str()));
    s4u::Engine::on_platform_created_cb([&masked] {
        for (char *word : masked)
            std::memmove(word, word + 1, std::strlen(word));
        masked.clear();
    });
    s4u::Engine::on_platform_created_cb(prepare_model);
    s4u::Engine::on_platform_created_cb(catch_crashes); /* SimGrid 4 has replaced our handlers */
    s4u::Actor::on_creation_cb(rank_created);
    s4u::Engine::on_deadlock_cb(deadlocked);
    words.insert(words.end(), masked.begin(), masked.end());
    words.push_back(nullptr);
    catch_crashes();
    return smpi_main(argv[1], static_cast<int>(words.size()) - 1, words.data());
}
