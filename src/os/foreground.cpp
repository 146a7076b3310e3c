#include "fsshare/os/foreground.hpp"

#include <unistd.h>

#include <csignal>

#include "fsshare/base/error.hpp"
#include "fsshare/os/child_process.hpp"

namespace fsshare {
namespace {

/// Holds back the signals that end a wait, so that none can slip in between a check and the sleep.
class HeldSignals {
public:
    HeldSignals() {
        ::sigemptyset(&held_);
        ::sigaddset(&held_, SIGCHLD);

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

}  // namespace

ForegroundEnd run_in_foreground(std::vector<std::string> command) {
    const HeldSignals signals;
    ChildProcess child = blaming_input([&] {
        return ChildProcess(
            {.command = std::move(command), .output = STDERR_FILENO, .blocked = signals.before()});
    });
    ForegroundEnd end;
    while (!child.poll()) {
        const siginfo_t signal = signals.next();
        if (signal.si_signo == SIGCHLD) continue;
        end.our_signal = signal.si_signo;
        // A key at the terminal has reached the child already, and many programs take a second as "abort".
        if (signal.si_code != SI_KERNEL || signal.si_signo == SIGHUP) child.signal(signal.si_signo);
    }
    end.status = child.wait().shell_status();
    return end;
}

}  // namespace fsshare
