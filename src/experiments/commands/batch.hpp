#pragma once

#include <deque>
#include <vector>

#include "fsshare/os/forked_process.hpp"
#include "supervisor.hpp"

namespace fsshare::commands {

/// Commands that start together, each under a supervisor of its own. Destroying it stops them.
class Batch {
public:
    /// Returns when all are ready to start.
    explicit Batch(std::vector<Order> orders);
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;
    ~Batch();

    /// Starts the company and then the others, and stops the company when those have ended. The outcomes are
    /// in the order of the orders. Throws, naming the command, as soon as one fails.
    [[nodiscard]] std::vector<Outcome> run();

private:
    /// Waits until each of them has sent a message. Any other may only fail meanwhile.
    void hear_from(const std::vector<std::size_t>& awaited);
    void receive(std::size_t index);
    void start(const std::vector<std::size_t>& indices, Moment moment) const;

    std::vector<Order> orders_;
    std::deque<ForkedProcess> supervisors_;
    std::vector<Outcome> outcomes_;
    std::vector<bool> has_ended_;
};

}  // namespace fsshare::commands
