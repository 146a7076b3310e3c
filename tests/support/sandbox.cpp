#include "sandbox.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/os/clock.hpp"

namespace fsshare::test {

Words operator+(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

std::string read_file(const std::string& path) {
    std::ostringstream content;
    content << std::ifstream(path, std::ios::binary).rdbuf();
    return content.str();
}

void write_file(const std::string& path, const std::string& content) {
    if (!(std::ofstream(path, std::ios::binary) << content << std::flush)) throw SystemError(errno, path);
}

Words names_in(const std::string& directory) {
    Words names;
    for (const auto& entry : std::filesystem::directory_iterator(directory)) {
        names.push_back(entry.path().filename());
    }
    std::erase(names, "lost+found");
    std::ranges::sort(names);
    return names;
}

void wait_for(const std::function<bool()>& condition) {
    for (const Stopwatch waiting; !condition(); pause_for(Seconds(0.01))) {
        if (waiting.elapsed() > Seconds(120)) throw std::runtime_error("the condition never came true");
    }
}

std::string test_disk() {
    const char* given = std::getenv("FSSHARE_TEST_DISK");
    return given != nullptr ? given : "/var/tmp";
}

TempDir::TempDir(const std::string& parent) : path_(parent + "/fsshare-test-XXXXXX") {
    if (::mkdtemp(path_.data()) == nullptr) throw SystemError(errno, path_);
    path_ = std::filesystem::canonical(path_);
    std::filesystem::permissions(path_, std::filesystem::perms::all);
}

TempDir::~TempDir() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::string TempDir::make_directory(const std::string& name) const {
    std::filesystem::create_directories(*this / name);
    std::filesystem::permissions(*this / name, std::filesystem::perms::all);
    return *this / name;
}

Process::Process(const Words& command, const std::string& working_directory) {
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    ::posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, (output_ / "out").c_str(), O_WRONLY | O_CREAT,
                                       0600);
    ::posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (output_ / "err").c_str(), O_WRONLY | O_CREAT,
                                       0600);
    ::posix_spawn_file_actions_addchdir_np(&actions, working_directory.c_str());

    // A shell ignores some signals for a background job, and children inherit that.
    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    sigset_t all;
    ::sigfillset(&all);
    ::posix_spawnattr_setsigdefault(&attributes, &all);
    ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

    Words words = command;
    std::vector<char*> arguments;
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    const int error =
        ::posix_spawnp(&id_, arguments.front(), &actions, &attributes, arguments.data(), environ);
    ::posix_spawn_file_actions_destroy(&actions);
    ::posix_spawnattr_destroy(&attributes);
    if (error != 0) throw SystemError(error, "cannot start " + command.front());
}

Process::~Process() {
    if (id_ == 0) return;
    signal(SIGKILL);
    ::waitpid(id_, nullptr, 0);
}

void Process::signal(int number) const {
    if (id_ != 0) ::kill(id_, number);
}

Outcome Process::wait() {
    int status = 0;
    ::waitpid(id_, &status, 0);
    id_ = 0;
    return {.status = WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status),
            .out = read_file(output_ / "out"),
            .err = read_file(output_ / "err")};
}

std::string must_run(const Words& command) {
    const Outcome outcome = Process(command).wait();
    if (outcome.status != 0) throw std::runtime_error(join(command, " ") + " failed: " + outcome.err);
    return outcome.out;
}

}  // namespace fsshare::test
