#include <fmt/format.h>
#include <sys/statvfs.h>

#include <array>
#include <set>

#include "commands.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/doctor/doctor.hpp"
#include "fsshare/host/activity.hpp"
#include "fsshare/host/device.hpp"
#include "fsshare/host/file_system_type.hpp"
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

/// Its directory in sysfs.
std::string disk_of(const Device& device) {
    return device.nodes.empty() ? "" : whole_disk(device.nodes.front());
}

std::string name_in_sysfs(const std::string& node) {
    return node.substr(node.rfind('/') + 1);
}

std::string disk_name(const Device& device) {
    return name_in_sysfs(disk_of(device));
}

Check file_system(const Mount& mount) {
    const Fetcher fetcher = type_named(mount.type).fetcher;
    if (fetcher == Fetcher::zfs) {
        return warn(mount.type,
                    fmt::format("ZFS has a cache that cannot be evicted: `zfs set primarycache=metadata {}`",
                                typed(mount.source)));
    }
    if (mount.type == "fuseblk") {
        return warn(mount.type,
                    "Its driver is a program that keeps a second copy of the data in the device's cache, "
                    "which only dropping all caches empties. Run as root, with `--set cache=drop`.");
    }
    if (fetcher == Fetcher::server || fetcher == Fetcher::daemon) {
        return warn(mount.type,
                    "Whatever serves these files has a cache of its own. Run on the file system behind it, "
                    "with `--dir`.");
    }
    return ok(mount.type);
}

Check mount_options(const File& directory, const Host& host, const Mount& mount) {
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
        Option{"data=journal", "Data is written twice", "data=ordered"},
    };
    std::vector<std::string> effects;
    std::vector<OptionChange> changes;
    for (const auto& [name, effect, opposite] : disturbing) {
        if (std::string present = option_of(host, name); !present.empty()) {
            effects.emplace_back(effect);
            changes.push_back({.present = std::move(present), .opposite = opposite});
        }
    }
    if (changes.empty()) return ok(mount.options);
    return warn(mount.options, fmt::format("{}. Unless you mean to measure that: {}", join(effects, ". "),
                                           how_to_change(directory, mount, changes)));
}

Check free_space(const File& directory, const Host& host) {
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
                                   typed(host.mount ? host.mount->point : host.directory)));
}

Check backing(const Host& host, const Mount& mount) {
    if (mount.in_memory) {
        return warn("memory",
                    "There is no disk to measure. `df -x tmpfs -x devtmpfs` lists places for `--dir`.");
    }
    if (type_named(mount.type).is(FileSystemType::has_layers)) {
        return warn("an overlay",
                    "Files pass through a container's overlay. Give it a directory of the disk, as with "
                    "`docker run -v DIR:/bench`, and use `--dir /bench`.");
    }
    return host.device ? ok(host.device->name) : unknown(no_device);
}

/// Also for those under device mapper and RAID.
void add_loop_commands(const std::string& node, std::set<std::string>& commands) {
    const std::string disk = whole_disk(node);
    if (read_number(disk + "/loop/dio") == 0U)
        commands.insert("losetup --direct-io=on /dev/" + name_in_sysfs(disk));
    for (const std::string& below : linked_entries(disk + "/slaves")) add_loop_commands(below, commands);
}

Check loop_device(const Device& device) {
    if (!device.cached_loop) {
        return ok(disk_name(device).starts_with("loop") ? "with direct I/O" : "none that caches");
    }
    std::set<std::string> commands;
    for (const std::string& node : device.nodes) add_loop_commands(node, commands);
    return warn("without direct I/O",
                fmt::format("Reads that look cold come from the cache of the backing file: `{}`",
                            join({commands.begin(), commands.end()}, " && ")));
}

Check scheduler(const Device& device) {
    if (!device.scheduler) return unknown();
    const auto choose = [&device](const char* better) {
        return fmt::format("`echo {} > {}`", better,
                           typed("/sys/block/" + disk_name(device) + "/queue/scheduler"));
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

Check readahead(const Device& device) {
    if (!device.readahead) return unknown();
    if (*device.readahead >= 64_KiB) return ok(exact_size(*device.readahead));
    return warn(exact_size(*device.readahead),
                fmt::format("So little makes even separate reading slow, and hides the cost of sharing: "
                            "`echo 128 > {}`",
                            typed(device.readahead_setting)));
}

Check write_cache(const File& directory, const Device& device, const Host& host) {
    const auto mode = read_attribute(disk_of(device) + "/queue/write_cache");
    if (!mode) return unknown();
    if (*mode != "write back") return ok(*mode);
    std::string option = option_of(host, "nobarrier");
    if (option.empty()) option = option_of(host, "barrier=0");
    if (!host.mount || option.empty()) return ok("write back, and flushed");
    return warn("write back, and never flushed",
                "Write times end in the drive's cache, not on stable storage: " +
                    how_to_change(directory, *host.mount, {{.present = option, .opposite = "barrier"}}));
}

Check discard(const File& directory, const Host& host) {
    if (!host.mount) return unknown();
    const std::string option = option_of(host, "discard");
    if (option.empty()) return ok("off");
    // FAT and NTFS know no word for the opposite.
    const bool has_opposite =
        host.mount->type != "vfat" && host.mount->type != "exfat" && !host.mount->type.starts_with("ntfs");
    return warn(
        option == "discard" ? "on" : option,
        "Removing one set of test files keeps the device busy during the next: " +
            how_to_change(directory, *host.mount,
                          {{.present = option, .opposite = has_opposite ? "nodiscard" : "defaults"}}));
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
    return requests <= idle_requests
               ? ok(found)
               : warn(found,
                      "Somebody else uses the disk. `pidstat -d 1`, of the package sysstat, shows who.");
}

constexpr Bytes least_dirty_limit = 256_MiB;

std::string how_to_raise_dirty_limit(const std::string& root) {
    // The kernel's own default is a fifth of the memory that is free.
    const Bytes memory = 1_KiB * read_named_number(root + "/proc/meminfo", "MemTotal").value_or(0);
    const Bytes limit = std::min(1_GiB, 1_MiB * (memory.count / 5 / (1_MiB).count));
    if (limit < least_dirty_limit) {
        return ". There is too little memory for a higher limit, so judge by the measure `write`.";
    }
    return fmt::format(": `sysctl vm.dirty_bytes={}`", limit.count);
}

Check dirty_limits(const std::string& root) {
    constexpr std::string_view name = "nr_dirty_threshold ";
    const std::string counters = read_attribute(root + "/proc/vmstat").value_or("");
    const std::size_t place = counters.find(name);
    const auto waiting = read_named_number(root + "/proc/meminfo", "Dirty");
    if (place == std::string::npos || !waiting) return unknown();
    const Bytes limit = page_size() * std::strtoull(counters.c_str() + place + name.size(), nullptr, 10);
    const std::string found = fmt::format("{} may wait to be written, and {} does", rounded_size(limit),
                                          rounded_size(1_KiB * *waiting));
    if (limit < least_dirty_limit) {
        return warn(found, "Buffered writers are held back early, which `write_calls` then measures" +
                               how_to_raise_dirty_limit(root));
    }
    return 1_KiB * *waiting > 64_MiB ? warn(found, "It may be written during a trial: `sync`") : ok(found);
}

}  // namespace

std::vector<Check> check_storage(const File& directory, const Host& host, Seconds watch,
                                 const std::string& root) {
    const auto& mount = host.mount;
    const auto& device = host.device;
    return {named("file_system", mount ? file_system(*mount) : unknown()),
            named("mount_options", mount ? mount_options(directory, host, *mount) : unknown()),
            named("free_space", free_space(directory, host)),
            named("backing", mount ? backing(host, *mount) : unknown()),
            named("loop_device", device ? loop_device(*device) : unknown(no_device)),
            named("scheduler", device ? scheduler(*device) : unknown(no_device)),
            named("readahead", device ? readahead(*device) : unknown(no_device)),
            named("write_cache", device ? write_cache(directory, *device, host) : unknown(no_device)),
            named("discard", discard(directory, host)),
            named("current_io", current_io(host, watch)),
            named("dirty_limits", dirty_limits(root))};
}

}  // namespace fsshare
