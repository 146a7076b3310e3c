#include "fsshare/os/process_tree.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <set>
#include <thread>
#include <utility>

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

std::uint64_t io_of_descendants(const char* name) {
    const std::uint64_t all = read_named_number("/proc/self/io", name).value_or(0);
    return all - std::min(all, read_named_number("/proc/thread-self/io", name).value_or(0));
}

TreeProgress progress_of_descendants() {
    const Usage ended = usage_of_children();
    TreeProgress progress{.cpu_time = ended.user_time + ended.system_time,
                          .moved = {io_of_descendants("rchar") + io_of_descendants("wchar")}};
    for (const pid_t process : look_at_descendants().processes) {
        const std::string folder = fmt::format("/proc/{}/", process);
        for (const char* name : {"rchar", "wchar"})
            progress.moved += Bytes{read_named_number(folder + "io", name).value_or(0)};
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
