#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "fsshare/os/child_process.hpp"
#include "fsshare/os/file.hpp"

namespace fsshare {

/// One end of a connection between two processes, which carries lines.
class Channel {
public:
    explicit Channel(File socket) : socket_(std::move(socket)) {}

    /// `line` ends with its newline. False if the other end is gone.
    [[nodiscard]] bool send(std::string_view line) const;
    /// With its newline; nothing if the other end is gone. A signal ends the wait with Stopped.
    [[nodiscard]] std::optional<std::string> receive();

private:
    File socket_;
    std::string buffer_;
};

/// A fresh process of this very program. If it outlives this object, it is asked to stop and waited for.
class Worker {
public:
    /// `command` is its only argument. Throws SystemError.
    explicit Worker(std::string command);

    [[nodiscard]] Channel& channel() { return channel_; }
    /// Waits, and says how it ended unless that was with status 0.
    [[nodiscard]] std::optional<std::string> wait();

private:
    Worker(std::string command, std::pair<File, File> ends);

    ChildProcess process_;
    /// Declared last, so that it closes before the wait. That ends a worker that has inherited an ignored
    /// SIGTERM.
    Channel channel_;
};

/// In the worker: its end of the channel. From here on, it is asked to stop when its parent dies.
/// Throws InputError in a process that is no worker.
[[nodiscard]] Channel channel_to_parent();

}  // namespace fsshare
