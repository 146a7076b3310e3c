#include "fsshare/os/process_tree.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <set>
#include <thread>
#include <utility>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/os/clock.hpp"
#include "fsshare/os/sysfs.hpp"
#include "fsshare/os/usage.hpp"

namespace fsshare {
namespace {

void look_at_threads(pid_t process, bool count_them, TreeState& state) {
    std::error_code gone;
    for (std::filesystem::directory_iterator thread(fmt::format("/proc/{}/task", process), gone), end;
         !gone && thread != end; thread.increment(gone)) {
        for (const std::uint64_t child : read_numbers(thread->path() / "children"))
            state.processes.push_back(static_cast<pid_t>(child));
        if (!count_them) continue;
        // The state follows the name, which may hold anything.
        const std::string status = read_attribute(thread->path() / "stat").value_or("");
        const std::string_view rest = std::string_view(status).substr(status.rfind(')') + 1);
        if (rest.starts_with(" R")) ++state.runnable;
        if (rest.starts_with(" D")) ++state.blocked;
    }
}

std::string name_of_process(std::uint64_t process) {
    return read_attribute(fmt::format("/proc/{}/comm", process)).value_or("");
}

/// Adds the counts in a process's or a thread's file `io`.
void add_io(TreeProgress& progress, const std::string& path) {
    const std::string text = read_attribute(path).value_or("");
    for (const std::string_view line : split(text, '\n')) {
        const std::string_view name = line.substr(0, line.find(':'));
        const std::uint64_t count =
            std::strtoull(std::string(line.substr(line.rfind(' ') + 1)).c_str(), nullptr, 10);
        if (name == "rchar" || name == "wchar") progress.moved += Bytes{count};
        if (name == "syscr" || name == "syscw") progress.calls += count;
        if (name == "syscw") progress.write_calls += count;
        if (name == "read_bytes") progress.read += Bytes{count};
        if (name == "write_bytes") progress.written += Bytes{count};
    }
}

}  // namespace

void adopt_orphans() {
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
}

TreeState look_at_descendants() {
    TreeState state;
    look_at_threads(::getpid(), false, state);
    for (std::size_t next = 0; next < state.processes.size(); ++next)
        look_at_threads(state.processes[next], true, state);
    return state;
}

bool reap_children(const std::function<void(pid_t, int)>& on_end) {
    while (true) {
        int status = 0;
        const pid_t ended = ::waitpid(-1, &status, WNOHANG);
        if (ended <= 0) return ended == 0;
        if (on_end) on_end(ended, status);
    }
}

void end_descendants(Seconds grace, const std::function<void()>& meanwhile) {
    // A process of another user, as under sudo, may be beyond our reach.
    constexpr Seconds patience{10};
    constexpr std::size_t most_passes = 20;
    if (!reap_children()) return;
    // They stand still first, so that none is missed. What they start from then on is their cleaning up, and
    // is left alone.
    std::set<pid_t> asked;
    for (std::size_t before = SIZE_MAX, pass = 0;
         std::exchange(before, asked.size()) != asked.size() && pass < most_passes; ++pass) {
        for (const pid_t process : look_at_descendants().processes) {
            if (asked.insert(process).second) ::kill(process, SIGSTOP);
        }
    }
    for (const int signal : {SIGTERM, SIGCONT}) {
        for (const pid_t process : asked) ::kill(process, signal);
    }
    for (const Stopwatch watch; reap_children() && watch.elapsed() < grace + patience;) {
        if (watch.elapsed() > grace) {
            for (const pid_t process : look_at_descendants().processes) ::kill(process, SIGKILL);
        }
        meanwhile();
        std::this_thread::sleep_for(Seconds(0.001));
    }
}

void ask_programs_to_end() {
    for (const pid_t process : look_at_descendants().processes) {
        const std::string name = name_of_process(static_cast<std::uint64_t>(process));
        const std::uint64_t parent =
            read_named_number(fmt::format("/proc/{}/status", process), "PPid").value_or(0);
        // These two would kill their child two seconds later.
        if (name != name_of_process(parent) && name != "su" && name != "runuser") ::kill(process, SIGTERM);
    }
}

std::vector<std::string> programs_of(const std::vector<pid_t>& processes) {
    std::set<std::string> names;
    for (const pid_t process : processes) names.insert(name_of_process(static_cast<std::uint64_t>(process)));
    names.erase("");
    return {names.begin(), names.end()};
}

Lifeline::Lifeline() {
    // Above those that a script takes for itself.
    constexpr int lowest_descriptor = 19;
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw SystemError(errno, "cannot make a pipe");
    const File reading(ends[0], {});
    held_ = File(ends[1], {});
    inherited_ = File(::fcntl(reading.descriptor(), F_DUPFD, lowest_descriptor), {});
    ::fcntl(inherited_.descriptor(), F_SETOWN, -::getpgrp());
    ::fcntl(inherited_.descriptor(), F_SETSIG, SIGTERM);
    ::fcntl(inherited_.descriptor(), F_SETFL, O_ASYNC);
}

Lifeline::~Lifeline() {
    ::fcntl(inherited_.descriptor(), F_SETFL, 0);
}

TreeProgress TreeProgress::since(const TreeProgress& earlier) const {
    const auto more = [](auto now, auto before) { return now - std::min(now, before); };
    return {.cpu_time = more(cpu_time, earlier.cpu_time),
            .moved = more(moved, earlier.moved),
            .calls = more(calls, earlier.calls),
            .write_calls = more(write_calls, earlier.write_calls),
            .read = more(read, earlier.read),
            .written = more(written, earlier.written)};
}

TreeProgress progress_of_descendants() {
    // This process's counts are its one thread's and those of the children that it has waited for.
    TreeProgress progress;
    TreeProgress thread;
    add_io(progress, "/proc/self/io");
    add_io(thread, "/proc/thread-self/io");
    progress = progress.since(thread);
    const Usage ended = usage_of_children();
    progress.cpu_time = ended.user_time + ended.system_time;
    for (const pid_t process : look_at_descendants().processes) {
        const std::string folder = fmt::format("/proc/{}/", process);
        add_io(progress, folder + "io");
        clockid_t clock{};
        if (timespec own{}; ::clock_getcpuclockid(process, &clock) == 0 && ::clock_gettime(clock, &own) == 0)
            progress.cpu_time += std::chrono::seconds(own.tv_sec) + std::chrono::nanoseconds(own.tv_nsec);
        // The ticks of the children that it has waited for are the 14th and 15th words after its name.
        const std::string status = read_attribute(folder + "stat").value_or("");
        const std::vector<std::string_view> words =
            split(std::string_view(status).substr(status.rfind(')') + 1), ' ');
        for (std::size_t index = 14; index <= 15 && index < words.size(); ++index) {
            progress.cpu_time += Seconds(std::strtod(std::string(words[index]).c_str(), nullptr) /
                                         static_cast<double>(::sysconf(_SC_CLK_TCK)));
        }
    }
    return progress;
}

}  // namespace fsshare
