#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "fsshare/base/fields.hpp"

namespace fsshare {

class File;

struct Machine {
    std::string name;
    std::string kernel;
    std::string architecture;
    std::optional<std::string> processor;
    std::uint64_t cpus = 0;
    std::optional<Bytes> memory;
};

struct Mount {
    std::string point;
    std::string source;
    std::string type;
    std::string options;
    /// The files live in memory, as on tmpfs: there is no storage to measure.
    bool in_memory = false;
    /// The share of its space that was taken when the run began.
    std::optional<double> used = {};
};

/// The block device under a file system. Of several, as btrfs may have, the name lists all.
struct Device {
    std::string name;
    std::optional<std::string> model;
    std::optional<Bytes> readahead;
    std::optional<std::string> scheduler;
    std::optional<bool> rotational;
    /// A loop device without direct I/O: its backing file is cached while every counter looks cold.
    bool cached_loop = false;
    /// How often the file system may write each byte of data, as btrfs does for RAID.
    std::uint32_t copies = 1;
    /// Directories in sysfs.
    std::vector<std::string> nodes;
    /// The file in sysfs that sets `readahead`.
    std::string readahead_setting = {};
};

/// Where a run takes place.
struct Host {
    /// Empty for a run that uses no storage, which then has no mount and no device.
    std::string directory;
    Machine machine;
    std::optional<Mount> mount;
    std::optional<Device> device;
    /// With several processes: the machine of each, by rank. All else is about the first.
    std::vector<std::string> clients = {};
};

[[nodiscard]] Machine describe_machine();
[[nodiscard]] Host describe_host(const File& directory);

/// What decides how the storage behaves, by the names that messages and comparisons use.
[[nodiscard]] Fields storage_facts(const Host& host);

/// `sda1-ext4`.
[[nodiscard]] std::string default_label(const Host& host);

/// The directory, or the machine for a run that uses no storage.
[[nodiscard]] std::string place_of(const Host& host);

/// `ext4 · sdb1 · readahead 128 KiB`, in parts.
[[nodiscard]] std::vector<std::string> describe_storage(const Host& host);

}  // namespace fsshare
