#include "server.hpp"

#include <fmt/format.h>

#include "fsshare/base/units.hpp"
#include "fsshare/os/clock.hpp"

namespace fsshare::commands {

Server::Server(const Order& server, const std::optional<Order>& ready) : batch_({server}) {
    batch_.start(Role::server);
    if (ready) {
        wait_until_ready(*ready, server.timeout.value_or(Seconds{}));
    } else {
        batch_.ask(Question::tell_when_idle);
    }
}

void Server::wait_until_ready(const Order& ready, Seconds patience) {
    constexpr int cannot_be_run = 126;
    constexpr int not_found = 127;
    constexpr Seconds between_attempts{0.1};
    const Stopwatch watch;
    std::string last_failure = "the line of --ready has not ended";
    const auto check_all = [&] {
        check();
        if (watch.elapsed() < patience) return;
        throw std::runtime_error(
            fmt::format("the server was not ready after {} (`--set ready_timeout=10min` allows more): {}",
                        format_duration(patience), last_failure));
    };
    for (;; pause_for(between_attempts)) {
        try {
            run_alone(ready, check_all);
            // Another server may have answered, while ours is about to find its port taken.
            pause_for(between_attempts);
            check();
            return;
        } catch (const CommandFailed& failure) {
            if (failure.status == cannot_be_run || failure.status == not_found) throw;
            last_failure = failure.what();
            check_all();
        }
    }
}

Outcome Server::stop_measuring() {
    batch_.ask(Question::report);
    return batch_.outcomes().front();
}

}  // namespace fsshare::commands
