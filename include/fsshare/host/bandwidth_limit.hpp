#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "fsshare/host/host.hpp"
#include "fsshare/os/janitor.hpp"

namespace fsshare {

/// Where a cgroup can be given a limit on its I/O.
struct IoController {
    std::string root;
    /// Version 2; else version 1, which cannot limit buffered writes.
    bool unified = false;

    /// What to write into which of a cgroup's files, to hold its reads and its writes on a disk such as `8:0`
    /// to that rate.
    [[nodiscard]] std::vector<std::pair<std::string, std::string>> settings(const std::string& disk,
                                                                            Bytes rate) const;
};

/// Of the given mounts of cgroup versions 2 and 1. Throws InputError, with the reason, if none will do.
[[nodiscard]] IoController find_io_controller(const std::vector<Mount>& unified,
                                              const std::vector<Mount>& legacy);

/// A new cgroup whose reads and writes on a device are each held to a rate. It goes with this object, or with
/// this process.
class BandwidthLimit {
public:
    /// Throws InputError or SystemError.
    BandwidthLimit(const Device& device, Bytes rate);

    /// Moves the calling process into it.
    void join() const;
    void change_to(Bytes rate) const;

    [[nodiscard]] int version() const { return controller_.unified ? 2 : 1; }

private:
    IoController controller_;
    std::string folder_;
    Janitor janitor_;
    File lock_{-1, {}};
    std::vector<std::string> disks_;
};

/// Removes those of runs that were killed along with their janitors.
void clear_abandoned_cgroups();

}  // namespace fsshare
