#pragma once

#include <deque>
#include <vector>

#include "fsshare/os/forked_process.hpp"
#include "supervisor.hpp"

namespace fsshare::commands {

/// A command has ended with a status other than 0.
class CommandFailed : public std::runtime_error {
public:
    CommandFailed(const std::string& message, int shell_status)
        : std::runtime_error(message), status(shell_status) {}

    int status;
};

/// Commands that start together, each under a supervisor of its own. Destroying it stops them. Every wait
/// throws, naming the command, as soon as one fails.
class Batch {
public:
    /// Returns when all are ready to start.
    explicit Batch(std::vector<Order> orders);
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;
    ~Batch();

    /// Starts those of that role at one moment.
    void start(Role role) const;
    /// Until company is at work, or jobs have ended. `meanwhile` is called a few times a second.
    void wait_for(Role role, const std::function<void()>& meanwhile = {});
    void wait_for_first() { hear_from({0}); }
    void stop_company();
    /// For a batch of one server. All but `measure` wait for the answer.
    void ask(Question question);
    /// Throws if any has failed by now.
    void check();

    /// In the order of the orders.
    [[nodiscard]] const std::vector<Outcome>& outcomes() const { return outcomes_; }

private:
    [[nodiscard]] std::vector<std::size_t> those_of(Role role) const;
    /// Waits until each of them has sent a message. Any other may only end meanwhile.
    void hear_from(const std::vector<std::size_t>& awaited, const std::function<void()>& meanwhile = {});
    /// Returns those that have sent one.
    std::vector<std::size_t> listen(int milliseconds);
    void receive(std::size_t index);

    std::vector<Order> orders_;
    std::deque<ForkedProcess> supervisors_;
    std::vector<Outcome> outcomes_;
    std::vector<bool> has_ended_;
};

/// Runs one job to its end.
Outcome run_alone(Order order, const std::function<void()>& meanwhile = {});

}  // namespace fsshare::commands
