#pragma once

#include <optional>
#include <string>

#include "fsshare/host/activity.hpp"
#include "fsshare/host/host.hpp"
#include "fsshare/os/file.hpp"

namespace fsshare {

/// Opens a directory that the user named. Throws InputError, with `advice`, for anything else; a device is
/// never opened.
[[nodiscard]] File open_target(
    const std::string& path,
    const std::string& advice = "--dir takes a directory on the file system to measure");

/// Where a run happens: a directory, with the mount, device and machine that it is on.
class Place {
public:
    /// This machine alone, for an experiment that uses no storage.
    Place();
    /// Throws InputError for anything but a directory.
    explicit Place(const std::string& directory);
    /// A file system whose image lies in `below`. That and `root` must outlive it.
    Place(const File& root, Host host, const Place& below);

    /// The root directory, for a place without storage.
    [[nodiscard]] const File& directory() const { return directory_ ? *directory_ : *root_; }
    [[nodiscard]] const Host& host() const { return host_; }
    /// Null unless it lies in an image.
    [[nodiscard]] const Place* below() const { return below_; }

    [[nodiscard]] DeviceMonitor monitor() const;
    /// Writes out all that waits, below an image too.
    void sync() const;

private:
    std::optional<File> directory_;
    Host host_;
    const File* root_ = nullptr;
    const Place* below_ = nullptr;
};

}  // namespace fsshare
