#include "fsshare/os/worker.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <utility>

#include "fsshare/base/error.hpp"
#include "fsshare/os/signals.hpp"

namespace fsshare {
namespace {

constexpr const char* program_name = "fsshare";

/// The link still works after the program's file was replaced, but it needs /proc.
const char* own_program() {
    constexpr const char* link = "/proc/self/exe";
    // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how the kernel hands the path over.
    return ::access(link, X_OK) == 0 ? link : reinterpret_cast<const char*>(::getauxval(AT_EXECFN));
}

std::pair<File, File> connected_ends() {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw SystemError(errno, "cannot connect to a new process");
    }
    return {File(ends[0], "the channel"), File(ends[1], "the channel")};
}

}  // namespace

bool Channel::send(std::string_view line) const {
    while (!line.empty()) {
        const ssize_t count = ::send(socket_.descriptor(), line.data(), line.size(), MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) line.remove_prefix(static_cast<std::size_t>(count));
    }
    return true;
}

std::optional<std::string> Channel::receive() {
    // A signal just before the wait would not interrupt it.
    constexpr int longest_wait_ms = 1000;
    std::size_t end = buffer_.find('\n');
    while (end == std::string::npos) {
        stop_if_asked();
        pollfd wanted{.fd = socket_.descriptor(), .events = POLLIN, .revents = 0};
        if (::poll(&wanted, 1, longest_wait_ms) <= 0) continue;
        std::array<char, 16384> chunk{};
        const ssize_t count = ::recv(socket_.descriptor(), chunk.data(), chunk.size(), 0);
        if (count <= 0) return std::nullopt;
        const std::size_t searched = buffer_.size();
        buffer_.append(chunk.data(), static_cast<std::size_t>(count));
        end = buffer_.find('\n', searched);
    }
    std::string line = buffer_.substr(0, end + 1);
    buffer_.erase(0, end + 1);
    return line;
}

Worker::Worker(std::string command) : Worker(std::move(command), connected_ends()) {}

Worker::Worker(std::string command, std::pair<File, File> ends)
    : process_({.command = {program_name, std::move(command)},
                .program = own_program(),
                .input = ends.second.descriptor()}),
      channel_(std::move(ends.first)) {}

std::optional<std::string> Worker::wait() {
    const auto [status, signal] = process_.wait();
    if (signal) return fmt::format("was ended by signal {} ({})", *signal, ::strsignal(*signal));
    if (status != 0) return fmt::format("ended with status {}", status);
    return std::nullopt;
}

Channel channel_to_parent() {
    File socket(STDIN_FILENO, "the channel");
    if (!S_ISSOCK(socket.status().st_mode)) {
        throw InputError("this command is for fsshare's own use; see `fsshare --help`");
    }
    ::prctl(PR_SET_NAME, program_name);
    ::prctl(PR_SET_PDEATHSIG, SIGTERM);
    return Channel(std::move(socket));
}

}  // namespace fsshare
