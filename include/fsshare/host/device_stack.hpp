#pragma once

#include <string>
#include <vector>

namespace fsshare {

/// Whose counters to read for a file system that may lie on LVM, LUKS or md. All are directories in sysfs.
struct DeviceStack {
    /// The file system's own devices.
    std::vector<std::string> own;
    /// Their sum has the file system's traffic once, and that of all who share a disk with it.
    std::vector<std::string> with_neighbours;
    /// They are all idle only when the disks at the bottom are.
    std::vector<std::string> down_to_disks;
    /// False if a volume says that it keeps no statistics, which before Linux 6.5 is not true.
    bool surely_counts = true;
};

/// Empty if one of `nodes` is on a plain disk whose statistics are switched off.
[[nodiscard]] DeviceStack stack_under(const std::vector<std::string>& nodes);

}  // namespace fsshare
