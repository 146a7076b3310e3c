#include "fsshare/os/child.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"

namespace fsshare {
namespace {

/// Holds back the signals that end a wait, so that none can slip in between a check and the sleep.
class HeldSignals {
public:
    HeldSignals() {
        ::sigemptyset(&held_);
        ::sigaddset(&held_, SIGCHLD);
        static_cast<void>(std::signal(SIGCHLD, SIG_DFL));  // if it were ignored, there would be no status
        for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
            struct sigaction inherited{};
            ::sigaction(number, nullptr, &inherited);
            if (inherited.sa_handler != SIG_IGN) ::sigaddset(&held_, number);
        }
        ::pthread_sigmask(SIG_BLOCK, &held_, &before_);
    }
    HeldSignals(const HeldSignals&) = delete;
    HeldSignals& operator=(const HeldSignals&) = delete;
    ~HeldSignals() { ::pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

    [[nodiscard]] const sigset_t& before() const { return before_; }

    [[nodiscard]] siginfo_t next() const {
        siginfo_t signal{};
        while (::sigwaitinfo(&held_, &signal) < 0) {
        }
        return signal;
    }

private:
    sigset_t held_{};
    sigset_t before_{};
};

pid_t spawn(std::vector<std::string>& command, const sigset_t& mask) {
    std::vector<char*> arguments;
    arguments.reserve(command.size() + 1);
    for (std::string& word : command) arguments.push_back(word.data());
    arguments.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    sigset_t ignored_by_us;
    ::sigemptyset(&ignored_by_us);
    ::sigaddset(&ignored_by_us, SIGXFSZ);
    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    ::posix_spawnattr_setsigmask(&attributes, &mask);
    ::posix_spawnattr_setsigdefault(&attributes, &ignored_by_us);
    ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    pid_t child = 0;
    const int error =
        ::posix_spawnp(&child, arguments.front(), &actions, &attributes, arguments.data(), environ);
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw InputError("cannot run " + in_quotes(command.front()) + ": " + error_text(error));
    return child;
}

}  // namespace

ChildEnd run_child(std::vector<std::string> command) {
    const HeldSignals signals;
    const pid_t child = spawn(command, signals.before());
    ChildEnd end;
    int status = 0;
    while (::waitpid(child, &status, WNOHANG) == 0) {
        const siginfo_t signal = signals.next();
        if (signal.si_signo == SIGCHLD) continue;
        end.our_signal = signal.si_signo;
        // A key at the terminal has reached the child already, and many programs take a second as "abort".
        if (signal.si_code != SI_KERNEL || signal.si_signo == SIGHUP) ::kill(child, signal.si_signo);
    }
    end.status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    return end;
}

}  // namespace fsshare
