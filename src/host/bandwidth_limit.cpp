#include "fsshare/host/bandwidth_limit.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "fsshare/base/error.hpp"
#include "fsshare/base/random.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/host/device.hpp"
#include "fsshare/host/mount.hpp"
#include "fsshare/os/sysfs.hpp"

namespace fsshare {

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

BandwidthLimit::BandwidthLimit(const Device& device, Bytes rate) {
    const IoController controller = find_io_controller(mounts_of_type("cgroup2"), mounts_of_type("cgroup"));
    if (controller.unified) version_ = 2;
    folder_ = fmt::format("{}/fsshare-{}-{:08x}", controller.root, ::getpid(), draw_number());
    janitor_.emplace([this] { return ::rmdir(folder_.c_str()); });
    if (::mkdir(folder_.c_str(), 0755) != 0) {
        const int number = errno;
        throw SystemError(
            number, (number == EACCES ? "it needs root, to make a cgroup in " : "cannot make a cgroup in ") +
                        controller.root);
    }
    for (const std::string& node : device.nodes) {
        // The kernel takes no limit for a partition.
        for (const auto& [file, text] :
             controller.settings(read_attribute(whole_disk(node) + "/dev").value_or(""), rate))
            File::open(folder_ + "/" + file, O_WRONLY).write(text);
    }
}

void BandwidthLimit::join() const {
    File::open(folder_ + "/cgroup.procs", O_WRONLY).write("0");
}

}  // namespace fsshare
