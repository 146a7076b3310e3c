#include "fsshare/host/bandwidth_limit.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <sys/file.h>
#include <algorithm>
#include <csignal>
#include <cstdlib>

#include "fsshare/base/error.hpp"
#include "fsshare/base/random.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/host/device.hpp"
#include "fsshare/host/mount.hpp"
#include "fsshare/os/clock.hpp"
#include "fsshare/os/sysfs.hpp"

namespace fsshare {
namespace {

constexpr std::string_view cgroup_prefix = "fsshare-";

pid_t process_in(std::string_view digits) {
    return static_cast<pid_t>(std::strtol(std::string(digits).c_str(), nullptr, 10));
}

/// The lock tells of an owner in another PID namespace, and the number of one that has not taken it yet.
void clear_cgroup_if_abandoned(const File& root, const std::string& name) {
    constexpr std::size_t random_digits = 8;
    const std::vector<std::string_view> parts = split(name, '-');
    if (parts.size() != 3 || parts[2].size() != random_digits) return;
    const pid_t owner = process_in(parts[1]);
    const std::string state = read_named_text(fmt::format("/proc/{}/status", owner), "State").value_or("Z");
    const File folder = root.open_entry(name, O_RDONLY | O_DIRECTORY);
    if (owner <= 0 || !state.starts_with('Z') || ::flock(folder.descriptor(), LOCK_EX | LOCK_NB) != 0) return;
    for (const Stopwatch watch; ::unlinkat(root.descriptor(), name.c_str(), AT_REMOVEDIR) != 0 &&
                                errno == EBUSY && watch.elapsed() < Seconds(1);
         pause_for(Seconds(0.01))) {
        // Whatever is still in it is company that its run could not end.
        const std::string members = read_attribute(folder.path_of("cgroup.procs")).value_or("");
        for (const std::string_view member : split(members, '\n')) {
            if (process_in(member) > 0) ::kill(process_in(member), SIGKILL);
        }
    }
}

}  // namespace

std::vector<std::pair<std::string, std::string>> IoController::settings(const std::string& disk,
                                                                        Bytes rate) const {
    if (unified) return {{"io.max", fmt::format("{0} rbps={1} wbps={1}", disk, rate.count)}};
    const std::string limit = fmt::format("{} {}", disk, rate.count);
    return {{"blkio.throttle.read_bps_device", limit}, {"blkio.throttle.write_bps_device", limit}};
}

IoController find_io_controller(const std::vector<Mount>& unified, const std::vector<Mount>& legacy) {
    for (const Mount& mount : unified) {
        const auto lists_io = [&mount](const char* file) {
            return std::ranges::count(split(read_attribute(mount.point + file).value_or(""), ' '), "io") > 0;
        };
        if (lists_io("/cgroup.subtree_control")) return {.root = mount.point, .unified = true};
        if (lists_io("/cgroup.controllers")) {
            throw InputError(fmt::format(
                "the cgroup controller io is switched off, and fsshare changes no setting of the machine; "
                "`echo +io > {}/cgroup.subtree_control` switches it on",
                mount.point));
        }
    }
    for (const Mount& mount : legacy) {
        if (std::ranges::count(split(mount.options, ','), "blkio") > 0)
            return {.root = mount.point, .unified = false};
    }
    throw InputError("this machine has neither the cgroup controller io nor blkio");
}

BandwidthLimit::BandwidthLimit(const Device& device, Bytes rate)
    : controller_(find_io_controller(mounts_of_type("cgroup2"), mounts_of_type("cgroup"))),
      folder_(fmt::format("{}/{}{}-{:08x}", controller_.root, cgroup_prefix, ::getpid(), draw_number())),
      janitor_([this] { return ::rmdir(folder_.c_str()); }) {
    if (::mkdir(folder_.c_str(), 0755) != 0) {
        const int number = errno;
        throw SystemError(
            number, (number == EACCES ? "it needs root, to make a cgroup in " : "cannot make a cgroup in ") +
                        controller_.root);
    }
    lock_ = File::open(folder_, O_RDONLY | O_DIRECTORY);
    ::flock(lock_.descriptor(), LOCK_SH);
    // The kernel takes no limit for a partition.
    for (const std::string& node : device.nodes)
        disks_.push_back(read_attribute(whole_disk(node) + "/dev").value_or(""));
    change_to(rate);
}

void BandwidthLimit::change_to(Bytes rate) const {
    for (const std::string& disk : disks_) {
        for (const auto& [file, text] : controller_.settings(disk, rate))
            File::open(folder_ + "/" + file, O_WRONLY).write(text);
    }
}

void clear_abandoned_cgroups() {
    try {
        const File root =
            File::open(find_io_controller(mounts_of_type("cgroup2"), mounts_of_type("cgroup")).root,
                       O_RDONLY | O_DIRECTORY);
        for (const std::string& name : root.entries(cgroup_prefix)) clear_cgroup_if_abandoned(root, name);
    } catch (const std::runtime_error&) {
        return;  // there can be none, or they are not ours to remove
    }
}

void BandwidthLimit::join() const {
    File::open(folder_ + "/cgroup.procs", O_WRONLY).write("0");
}

}  // namespace fsshare
