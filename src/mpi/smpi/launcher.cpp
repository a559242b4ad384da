/* collsim-run, which stands in for SimGrid's smpimain:
 *
 *   collsim-run PROGRAM OPTION... PLATFORM -- ARGUMENT...
 *
 * It keeps the program's arguments from SimGrid, which would take some for its own, and tells which
 * rank has crashed. */
#include "engine/network_model.h"
#include "mpi/pmpi/outcome.h"

#include <simgrid/s4u/Actor.hpp>
#include <simgrid/s4u/Engine.hpp>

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
    const simgrid::s4u::Actor *actor =
        simgrid::s4u::Actor::is_maestro() ? nullptr : simgrid::s4u::Actor::self();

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

/* SimGrid would read them at the first message, by when the program may have chosen a locale with
 * decimal commas, and then abort. */
void read_factors()
{
#if SIMGRID_VERSION == 33200
    network_model()->get_latency_factor(0);
    network_model()->get_bandwidth_factor(0);
#endif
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

    /* Each argument wears one more character until SimGrid has read its options. */
    while (++next < argc)
        masked.push_back(strdup((std::string("x") + argv[next]).c_str()));
    simgrid::s4u::Engine::on_platform_created_cb([&masked] {
        for (char *word : masked)
            std::memmove(word, word + 1, std::strlen(word));
        masked.clear();
    });
    simgrid::s4u::Engine::on_platform_created_cb(read_factors);
    words.insert(words.end(), masked.begin(), masked.end());
    words.push_back(nullptr);
    catch_crashes();
    return smpi_main(argv[1], static_cast<int>(words.size()) - 1, words.data());
}
