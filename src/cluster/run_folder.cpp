#include "run_folder.hpp"

#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <condition_variable>
#include <mutex>

#include "fsshare/base/error.hpp"
#include "fsshare/base/random.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/host/host.hpp"
#include "fsshare/os/clock.hpp"
#include "fsshare/os/sysfs.hpp"

namespace fsshare::cluster {
namespace {

constexpr const char* marker_name = "owner";
constexpr std::string_view marker_title = "Test files of fsshare-mpi; safe to delete when no run is going.";
constexpr std::string_view knock_prefix = "knock-";
constexpr Seconds between_answers{1};
constexpr Seconds patience_for_an_answer{30};

/// Processes with the same text can see each other.
std::string own_process_space() {
    struct stat processes{};
    ::stat("/proc/self/ns/pid", &processes);
    return fmt::format("{} {} {}", describe_machine().name,
                       read_attribute("/proc/sys/kernel/random/boot_id").value_or(""), processes.st_ino);
}

bool has_our_name(std::string_view name) {
    return name == marker_name ||
           std::ranges::any_of(std::array<std::string_view, 4>{"file-", "set-", ".fsshare-", knock_prefix},
                               [name](std::string_view prefix) {
                                   return name.starts_with(prefix) &&
                                          name.find_first_not_of("0123456789abcdef", prefix.size()) ==
                                              std::string_view::npos;
                               });
}

/// NFS and FUSE keep a removed file for a moment under another name, or until its last client has closed it.
bool remove_directory(const File& parent, const std::string& name) {
    for (const Stopwatch watch; ::unlinkat(parent.descriptor(), name.c_str(), AT_REMOVEDIR) != 0;) {
        if (errno != ENOTEMPTY || watch.elapsed() > Seconds(0.25)) return errno == ENOENT;
        std::this_thread::sleep_for(Seconds(0.02));
    }
    return true;
}

/// False if something is left beside the marker, which this leaves alone if `spare_marker`.
bool empty_out(const File& folder, bool spare_marker) {
    bool is_empty = true;
    for (const std::string& name : folder.entries("")) {
        if (spare_marker && name == marker_name) continue;
        struct stat status{};
        if (::fstatat(folder.descriptor(), name.c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0) continue;
        if (has_our_name(name) && S_ISDIR(status.st_mode)) remove_test_folder(folder, name);
        if (has_our_name(name) && S_ISREG(status.st_mode)) ::unlinkat(folder.descriptor(), name.c_str(), 0);
        is_empty = is_empty && ::faccessat(folder.descriptor(), name.c_str(), F_OK, AT_SYMLINK_NOFOLLOW) != 0;
    }
    return is_empty;
}

/// A live run removes such a file. That needs neither a lock nor a clock that two hosts agree on.
bool answers_a_knock(const File& folder) {
    const std::string knock = fmt::format("{}{:08x}", knock_prefix, draw_number());
    static_cast<void>(folder.open_entry(knock, O_WRONLY | O_CREAT | O_EXCL, 0600));
    for (const Stopwatch watch; watch.elapsed() < patience_for_an_answer;) {
        pause_for(Seconds(0.2));
        if (folder.entries(knock).empty()) return true;
    }
    // It may be gone, and only this host's cache may still list it.
    return ::unlinkat(folder.descriptor(), knock.c_str(), 0) != 0;
}

void answer_knocks(const File& folder, const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    for (std::condition_variable_any never;
         !never.wait_for(lock, stop, between_answers, [&stop] { return stop.stop_requested(); });) {
        try {
            for (const std::string& knock : folder.entries(knock_prefix))
                ::unlinkat(folder.descriptor(), knock.c_str(), 0);
        } catch (const std::exception&) {
            continue;  // a trial reports a failing file system
        }
    }
}

/// Throws InputError unless the run that made the folder is dead.
void require_dead(const File& folder) {
    const auto refuse = [&folder](const std::string& where) {
        throw InputError(
            fmt::format("another run of fsshare-mpi{} is using {}, and each would spoil the other's figures; "
                        "wait for it to end",
                        where, folder.name()));
    };
    if (folder.entries(marker_name).empty()) {
        // Its owner has only just begun, or was killed just then.
        if (answers_a_knock(folder)) refuse("");
        if (!folder.entries("").empty())
            throw InputError(folder.name() + " is in the way, and was not made by fsshare-mpi; move it");
        return;
    }
    const File marker = folder.open_entry(marker_name, O_RDWR | O_NOFOLLOW | O_NONBLOCK);
    const std::string text = marker.read_all(4_KiB);
    if (!text.empty() && !text.starts_with(marker_title))
        throw InputError(folder.name() + " is in the way, and was not made by fsshare-mpi; move it");
    const std::vector<std::string_view> lines = split(text, '\n');
    const std::string where = lines.size() > 2 ? " on " + std::string(split(lines[1], ' ').front()) : "";
    const bool is_on_this_host = lines.size() > 2 && lines[1] == own_process_space();
    const bool has_our_number = is_on_this_host && lines[2] == std::to_string(::getpid());
    const auto refuse_owner = [&] {
        if (has_our_number) throw InputError("two --dir name the same directory; give each only once");
        refuse(where);
    };
    if (::flock(marker.descriptor(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) refuse_owner();
    if (is_on_this_host && !has_our_number) {
        const std::string process = "/proc/" + std::string(lines[2]);
        // A process that has ended has no command line, even before it is reaped.
        if (read_attribute(process + "/cmdline").value_or("").empty()) return;
        if (read_attribute(process + "/comm") == read_attribute("/proc/self/comm")) refuse(where);
    }
    if (answers_a_knock(folder)) refuse_owner();
}

}  // namespace

void remove_test_folder(const File& parent, const std::string& name) {
    try {
        empty_out(parent.open_entry(name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW), false);
        remove_directory(parent, name);
    } catch (const std::exception&) {
        return;  // the run's marker then stays, so the next run tries again
    }
}

RunFolder::RunFolder(const File& parent) : parent_(parent) {
    const auto make = [&parent] { return ::mkdirat(parent.descriptor(), name, 0700) == 0; };
    if (!make()) {
        if (errno != EEXIST)
            throw InputError(fmt::format("cannot create {}: {}", parent.path_of(name), error_text(errno)));
        blaming_input(
            [&] {
                const File old = parent.open_entry(name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
                require_dead(old);
                if (empty_out(old, true)) ::unlinkat(old.descriptor(), marker_name, 0);
            },
            "another user's run may be using it");
        if (!remove_directory(parent, name) || !make()) {
            throw InputError(parent.path_of(name) +
                             " could not be cleared: another run has just taken it, or it holds files that "
                             "are not fsshare's");
        }
        cleared_ = true;
    }
    try {
        directory_ = parent.open_entry(name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
        marker_ = directory_.open_entry(marker_name, O_RDWR | O_CREAT | O_EXCL, 0600);
        ::flock(marker_.descriptor(), LOCK_EX | LOCK_NB);
        marker_.write(fmt::format("{}\n{}\n{}\n", marker_title, own_process_space(), ::getpid()));
        marker_.sync();
        doorman_ = std::jthread([this](const std::stop_token& stop) { answer_knocks(directory_, stop); });
    } catch (...) {
        remove();
        throw;
    }
}

RunFolder::~RunFolder() {
    remove();
}

void RunFolder::remove() noexcept {
    try {
        const bool is_empty = directory_.descriptor() < 0 || empty_out(directory_, true);
        doorman_ = {};
        marker_ = File(-1, {});
        if (!is_empty) return;
        ::unlinkat(directory_.descriptor(), marker_name, 0);
        remove_directory(parent_, name);
    } catch (const std::exception&) {
        return;  // the marker stays, so the next run tries again
    }
}

}  // namespace fsshare::cluster
