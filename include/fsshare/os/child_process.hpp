#pragma once

#include <sys/types.h>

#include <csignal>
#include <optional>
#include <string>
#include <vector>

namespace fsshare {

struct ProcessEnd {
    int exit_status = 0;
    /// The signal that ended it, if one did.
    std::optional<int> signal;

    /// From the status that `waitpid` gives.
    [[nodiscard]] static ProcessEnd of(int status);

    /// As a shell gives it: 128 plus the number for a signal.
    [[nodiscard]] int shell_status() const { return signal ? 128 + *signal : exit_status; }
};

struct Launch {
    /// The first word is looked for in PATH, unless `program` is given.
    std::vector<std::string> command;
    std::optional<std::string> program = {};
    /// Descriptors that become its standard input, output and error. Without them it shares ours.
    std::optional<int> input = {};
    std::optional<int> output = {};
    std::optional<int> errors = {};
    /// The signals that it starts with blocked, if not those that this thread blocks.
    std::optional<sigset_t> blocked = {};
};

/// Owns a child process. One that outlives this object is asked to stop, and waited for.
class ChildProcess {
public:
    /// Throws SystemError if it cannot be started.
    explicit ChildProcess(Launch launch);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess();

    /// Does nothing once the child has been waited for.
    void signal(int number) const;
    /// Nothing while it runs.
    [[nodiscard]] std::optional<ProcessEnd> poll();
    ProcessEnd wait();
    /// Leaves it to the caller to end it and wait for it.
    [[nodiscard]] pid_t release();

private:
    void reap(int options);

    pid_t id_ = 0;
    std::optional<ProcessEnd> end_;
};

/// Whether a `Launch` would find that program.
[[nodiscard]] bool is_in_path(const std::string& program);

}  // namespace fsshare
