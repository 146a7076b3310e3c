#pragma once

#include "batch.hpp"

namespace fsshare::commands {

/// A server that works for the timed commands. Destroying it stops it, and waits until it has ended.
class Server {
public:
    /// Returns once `ready` has ended with status 0, or without that once the server has come to rest. The
    /// server's `timeout` is for that. Throws if it ends first, or the time is up.
    Server(const Order& server, const std::optional<Order>& ready);

    void start_measuring() { batch_.ask(Question::measure); }
    /// Its I/O and its waits since then.
    [[nodiscard]] Outcome stop_measuring();
    /// Throws if it has ended.
    void check() { batch_.check(); }

private:
    void wait_until_ready(const Order& ready, Seconds patience);

    Batch batch_;
};

}  // namespace fsshare::commands
