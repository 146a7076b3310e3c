#include "fsshare/os/signals.hpp"

#include <csignal>
#include <cstdlib>

namespace fsshare {
namespace {

constexpr int asked_without_a_signal = -1;

std::atomic<int> continued{0};

void on_stop(int number) {
    for (int before = detail::stop_signal;
         before <= 0 && !detail::stop_signal.compare_exchange_weak(before, number);) {
    }
}

void on_continue(int /*number*/) {
    ++continued;
}

void handle(int number, void (*handler)(int), int flags = 0) {
    struct sigaction action{};
    action.sa_handler = handler;
    action.sa_flags = flags;
    ::sigaction(number, &action, nullptr);
}

}  // namespace

void catch_stop_signals() {
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGALRM, SIGXCPU, SIGUSR1, SIGUSR2}) {
        struct sigaction inherited{};
        ::sigaction(number, nullptr, &inherited);
        if (inherited.sa_handler != SIG_IGN) handle(number, on_stop);
    }
    handle(SIGCONT, on_continue, SA_RESTART);
}

void ask_to_stop() {
    int none = 0;
    detail::stop_signal.compare_exchange_strong(none, asked_without_a_signal);
}

void withdraw_request_to_stop() {
    int asked = asked_without_a_signal;
    detail::stop_signal.compare_exchange_strong(asked, 0);
}

bool signal_asked_to_stop() {
    return detail::stop_signal > 0;
}

void die_of(int signal) {
    handle(signal, SIG_DFL);
    static_cast<void>(std::raise(signal));
    std::_Exit(128 + signal);  // a container's first process cannot signal itself
}

void die_if_asked() {
    if (const int number = detail::stop_signal; number > 0) die_of(number);
}

int times_continued() {
    return continued;
}

void ignore_file_size_signal() {
    handle(SIGXFSZ, SIG_IGN);
}

}  // namespace fsshare
