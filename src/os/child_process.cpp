#include "fsshare/os/child_process.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"

namespace fsshare {

ProcessEnd ProcessEnd::of(int status) {
    return {.exit_status = WEXITSTATUS(status),
            .signal = WIFSIGNALED(status) ? std::optional(WTERMSIG(status)) : std::nullopt};
}

ChildProcess::ChildProcess(Launch launch) {
    static_cast<void>(std::signal(SIGCHLD, SIG_DFL));  // if it were ignored, there would be no status

    std::vector<char*> arguments;
    arguments.reserve(launch.command.size() + 1);
    for (std::string& word : launch.command) arguments.push_back(word.data());
    arguments.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    if (launch.input) ::posix_spawn_file_actions_adddup2(&actions, *launch.input, STDIN_FILENO);
    if (launch.output) ::posix_spawn_file_actions_adddup2(&actions, *launch.output, STDOUT_FILENO);
    if (launch.errors) ::posix_spawn_file_actions_adddup2(&actions, *launch.errors, STDERR_FILENO);

    sigset_t ignored_by_us;
    ::sigemptyset(&ignored_by_us);
    ::sigaddset(&ignored_by_us, SIGXFSZ);
    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    ::posix_spawnattr_setsigdefault(&attributes, &ignored_by_us);
    if (launch.blocked) ::posix_spawnattr_setsigmask(&attributes, &*launch.blocked);
    ::posix_spawnattr_setflags(&attributes,
                               POSIX_SPAWN_SETSIGDEF | (launch.blocked ? POSIX_SPAWN_SETSIGMASK : 0));

    const auto spawn = launch.program ? ::posix_spawn : ::posix_spawnp;
    int error = spawn(&id_, launch.program.value_or(launch.command.front()).c_str(), &actions, &attributes,
                      arguments.data(), environ);
    if (error == ENOEXEC && !launch.program) {
        // A shell takes a file without #! for a script of its own.
        std::array<std::string, 3> shell{"/bin/sh", "-c", R"(exec "$0" "$@")"};
        arguments.insert(arguments.begin(), {shell[0].data(), shell[1].data(), shell[2].data()});
        error = ::posix_spawn(&id_, arguments.front(), &actions, &attributes, arguments.data(), environ);
    }
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw SystemError(error, "cannot run " + in_quotes(launch.command.front()));
}

ChildProcess::~ChildProcess() {
    signal(SIGTERM);
    signal(SIGCONT);
    wait();
}

void ChildProcess::signal(int number) const {
    if (!end_) ::kill(id_, number);
}

std::optional<ProcessEnd> ChildProcess::poll() {
    reap(WNOHANG);
    return end_;
}

ProcessEnd ChildProcess::wait() {
    while (!end_) reap(0);
    return *end_;
}

pid_t ChildProcess::release() {
    end_.emplace();
    return id_;
}

void ChildProcess::reap(int options) {
    if (end_) return;
    int status = 0;
    const pid_t ended = ::waitpid(id_, &status, options);
    if (ended == 0 || (ended < 0 && errno == EINTR)) return;
    end_ = ProcessEnd::of(status);
}

bool is_in_path(const std::string& program) {
    const char* const path = std::getenv("PATH");  // NOLINT(concurrency-mt-unsafe): nothing sets it
    return std::ranges::any_of(
        split(path != nullptr ? path : "/bin:/usr/bin", ':'), [&program](std::string_view folder) {
            return ::access(((folder.empty() ? "." : std::string(folder)) + "/" + program).c_str(), X_OK) ==
                   0;
        });
}

}  // namespace fsshare
