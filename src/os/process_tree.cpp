#include "fsshare/os/process_tree.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <set>
#include <thread>

#include "fsshare/os/clock.hpp"
#include "fsshare/os/sysfs.hpp"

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
    std::set<pid_t> asked;
    for (const Stopwatch watch; reap_children() && watch.elapsed() < grace + patience;) {
        for (const pid_t process : look_at_descendants().processes) {
            if (watch.elapsed() > grace) ::kill(process, SIGKILL);
            if (!asked.insert(process).second) continue;
            ::kill(process, SIGTERM);
            ::kill(process, SIGCONT);
        }
        meanwhile();
        std::this_thread::sleep_for(Seconds(0.001));
    }
}

std::uint64_t io_of_descendants(const char* name) {
    const std::uint64_t all = read_named_number("/proc/self/io", name).value_or(0);
    return all - std::min(all, read_named_number("/proc/thread-self/io", name).value_or(0));
}

}  // namespace fsshare
