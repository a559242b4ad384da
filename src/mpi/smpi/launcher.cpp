/* collsim-run, which stands in for SimGrid's smpimain:
 *
 *   collsim-run PROGRAM OPTION... PLATFORM -- ARGUMENT...
 *
 * It sets up the network model as the simulator does, keeps the program's arguments from SimGrid,
 * which would take some for its own, and tells which rank has crashed. */
#include "engine/simgrid.hpp"
#include "mpi/pmpi/outcome.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <string>
#include <unistd.h>
#include <vector>

extern "C" int smpi_main(const char *program, int argc, char *argv[]);

namespace
{

int outcome = STDERR_FILENO;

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

/* The factors of each message come from the machine model. */
void prepare_network()
{
    problem why;

    if (!engine_read_model(PARAMETER_LOCAL_COST | PARAMETER_NODE, &why))
        xbt_die("%s", why.text);
    network_prepare([](double wire_bytes, const s4u::Host *from, const s4u::Host *to) {
        message_cost cost =
            message_price(node_of(from), node_of(to),
                          static_cast<int64_t>(wire_bytes) - ENVELOPE_BYTES, SEND_STANDARD, true);
        return LinkFactors{cost.latency_factor, cost.bandwidth_factor};
    });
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
    s4u::Engine::on_platform_created_cb(prepare_network);
    s4u::Engine::on_platform_created_cb(catch_crashes); /* SimGrid 4 has replaced our handlers */
    words.insert(words.end(), masked.begin(), masked.end());
    words.push_back(nullptr);
    catch_crashes();
    return smpi_main(argv[1], static_cast<int>(words.size()) - 1, words.data());
}
