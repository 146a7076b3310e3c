#include <fmt/format.h>
#include <sys/statvfs.h>

#include <array>

#include "fsshare/base/units.hpp"
#include "fsshare/doctor/doctor.hpp"
#include "fsshare/host/activity.hpp"
#include "fsshare/host/device.hpp"
#include "fsshare/os/clock.hpp"
#include "fsshare/os/file.hpp"
#include "fsshare/os/mapping.hpp"
#include "fsshare/os/sysfs.hpp"
#include "outcomes.hpp"

namespace fsshare {
namespace {

using namespace doctor;

constexpr const char* no_device = "the kernel names no device for this file system";

std::string option_of(const Host& host, std::string_view name) {
    return host.mount ? item_named(name, host.mount->options, ',') : "";
}

std::string remount(const Host& host, std::string_view option) {
    return fmt::format("`mount -o remount,{} {}`", option, shell_word(host.mount.value_or(Mount{}).point));
}

/// Its directory in sysfs.
std::string disk_of(const Device& device) {
    return device.nodes.empty() ? "" : whole_disk(device.nodes.front());
}

std::string disk_name(const Device& device) {
    const std::string disk = disk_of(device);
    return disk.substr(disk.rfind('/') + 1);
}

Check file_system(const Mount& mount) {
    if (mount.type == "zfs") {
        return warn(mount.type,
                    fmt::format("ZFS has a cache that cannot be evicted: `zfs set primarycache=metadata {}`",
                                shell_word(mount.source)));
    }
    constexpr std::array<std::string_view, 7> served{"nfs", "cifs", "smb", "9p", "ceph", "virtiofs", "fuse"};
    if (std::ranges::any_of(served,
                            [&mount](std::string_view type) { return mount.type.starts_with(type); })) {
        return warn(mount.type,
                    "Whatever serves these files has a cache of its own. Run on the file system behind it, "
                    "with `--dir`.");
    }
    return ok(mount.type);
}

Check mount_options(const Host& host, const Mount& mount) {
    struct Option {
        const char* name;
        const char* effect;
        const char* opposite;
    };
    constexpr std::array disturbing{
        Option{"ro", "No test file can be written", "rw"},
        Option{"sync", "Every write is synchronous, whatever the scenario says", "async"},
        Option{"autodefrag", "Files are rewritten in the background", "noautodefrag"},
        Option{"compress", "Writes include an attempt to compress", "compress=no"},
        Option{"compress-force", "Writes include an attempt to compress", "compress=no"},
    };
    for (const auto& [name, effect, opposite] : disturbing) {
        if (!option_of(host, name).empty()) {
            return warn(mount.options, fmt::format("{}. Unless you mean to measure that: {}", effect,
                                                   remount(host, opposite)));
        }
    }
    if (!option_of(host, "data=journal").empty()) {
        return warn(
            mount.options,
            "Data is written twice. Unless you mean to measure that, unmount and `mount -o data=ordered`.");
    }
    return ok(mount.options);
}

Check free_space(const File& directory) {
    constexpr double least_share = 0.1;
    struct statvfs status{};
    if (::fstatvfs(directory.descriptor(), &status) != 0 || status.f_blocks == 0) return unknown();
    const double share = static_cast<double>(status.f_bavail) / static_cast<double>(status.f_blocks);
    const std::string found =
        fmt::format("{}, {:.0f}% of the file system", rounded_size(Bytes{status.f_frsize} * status.f_bavail),
                    share * 100);
    if (share >= least_share) return ok(found);
    return warn(found, fmt::format("A nearly full file system scatters even a lone file. Free some space; "
                                   "`du -xh -d1 {}` shows what takes it.",
                                   shell_word(directory.name())));
}

Check backing(const Host& host, const Mount& mount) {
    if (mount.in_memory) {
        return warn("memory",
                    "There is no disk to measure. `df -x tmpfs -x devtmpfs` lists places for `--dir`.");
    }
    if (mount.type == "overlay") {
        return warn("an overlay",
                    "Files pass through a container's overlay. Give it a directory of the disk, as with "
                    "`docker run -v DIR:/bench`, and use `--dir /bench`.");
    }
    return host.device ? ok(host.device->name) : unknown(no_device);
}

Check loop_device(const Device& device) {
    const bool is_loop = disk_name(device).starts_with("loop");
    if (!device.cached_loop) return ok(is_loop ? "with direct I/O" : "none that caches");
    return warn(
        "without direct I/O",
        fmt::format(
            "Reads that look cold come from the cache of the backing file: `losetup --direct-io=on /dev/{}`",
            is_loop ? disk_name(device) : "loopN"));
}

Check scheduler(const Device& device) {
    if (!device.scheduler) return unknown();
    const auto choose = [&device](const char* better) {
        return fmt::format("`echo {} > /sys/block/{}/queue/scheduler`", better, disk_name(device));
    };
    if (device.scheduler == "bfq" && device.rotational == false) {
        return warn("bfq", "It leaves a fast device idle to be fair: " + choose("none"));
    }
    // Virtual disks claim to rotate, but have no model.
    if (device.scheduler == "none" && device.rotational == true && device.model) {
        return warn("none", "Nothing sorts the requests to a disk that seeks: " + choose("mq-deadline"));
    }
    return ok(*device.scheduler);
}

Check readahead(const Device& device, const Host& host) {
    if (!device.readahead) return unknown();
    if (*device.readahead >= 64_KiB) return ok(exact_size(*device.readahead));
    const bool btrfs = host.mount && host.mount->type == "btrfs";
    return warn(exact_size(*device.readahead),
                "So little makes even separate reading slow, and hides the cost of sharing: " +
                    (btrfs ? "`echo 4096 > /sys/fs/btrfs/UUID/bdi/read_ahead_kb`"
                           : fmt::format("`blockdev --setra 256 /dev/{}`", disk_name(device))));
}

Check write_cache(const Device& device, const Host& host) {
    const auto mode = read_attribute(disk_of(device) + "/queue/write_cache");
    if (!mode) return unknown();
    if (*mode != "write back") return ok(*mode);
    if (option_of(host, "nobarrier").empty() && option_of(host, "barrier=0").empty()) {
        return ok("write back, and flushed");
    }
    return warn("write back, and never flushed",
                "Write times end in the drive's cache, not on stable storage: " + remount(host, "barrier"));
}

Check discard(const Host& host) {
    if (!host.mount) return unknown();
    const std::string option = option_of(host, "discard");
    if (option.empty()) return ok("off");
    return warn(option == "discard" ? "on" : option,
                "Removing one set of test files keeps the device busy during the next: " +
                    remount(host, "nodiscard"));
}

Check current_io(const Host& host, Seconds watch) {
    // A journal commit is a few requests.
    constexpr std::uint64_t idle_requests = 8;
    const DeviceMonitor monitor(host.device);
    const auto before = monitor.disk_activity();
    if (!before) return unknown(host.device ? "the device keeps no statistics" : no_device);
    const Stopwatch clock;
    pause_for(watch);
    const DeviceActivity after = monitor.disk_activity().value_or(*before);
    const std::uint64_t requests = after.reads - before->reads + after.writes - before->writes;
    const std::string found =
        fmt::format("{} in {}", counted(requests, "request"), format_duration(clock.elapsed()));
    return requests <= idle_requests ? ok(found)
                                     : warn(found, "Somebody else uses the disk. `pidstat -d 1` shows who.");
}

Check dirty_limits() {
    constexpr std::string_view name = "nr_dirty_threshold ";
    const std::string counters = read_attribute("/proc/vmstat").value_or("");
    const std::size_t place = counters.find(name);
    const auto waiting = read_named_number("/proc/meminfo", "Dirty");
    if (place == std::string::npos || !waiting) return unknown();
    const Bytes limit = page_size() * std::strtoull(counters.c_str() + place + name.size(), nullptr, 10);
    const std::string found = fmt::format("{} may wait to be written, and {} does", rounded_size(limit),
                                          rounded_size(1_KiB * *waiting));
    if (limit < 256_MiB) {
        return warn(found,
                    "Buffered writers are held back early, which `write_calls` then measures: `sysctl "
                    "vm.dirty_bytes=1073741824`");
    }
    return 1_KiB * *waiting > 64_MiB ? warn(found, "It may be written during a trial: `sync`") : ok(found);
}

}  // namespace

std::vector<Check> check_storage(const File& directory, const Host& host, Seconds watch) {
    const auto& mount = host.mount;
    const auto& device = host.device;
    return {named("file_system", mount ? file_system(*mount) : unknown()),
            named("mount_options", mount ? mount_options(host, *mount) : unknown()),
            named("free_space", free_space(directory)),
            named("backing", mount ? backing(host, *mount) : unknown()),
            named("loop_device", device ? loop_device(*device) : unknown(no_device)),
            named("scheduler", device ? scheduler(*device) : unknown(no_device)),
            named("readahead", device ? readahead(*device, host) : unknown(no_device)),
            named("write_cache", device ? write_cache(*device, host) : unknown(no_device)),
            named("discard", discard(host)),
            named("current_io", current_io(host, watch)),
            named("dirty_limits", dirty_limits())};
}

}  // namespace fsshare
