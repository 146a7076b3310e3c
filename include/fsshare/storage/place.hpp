#pragma once

#include <string>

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

    /// The root directory, for a place without storage.
    [[nodiscard]] const File& directory() const { return directory_; }
    [[nodiscard]] const Host& host() const { return host_; }

private:
    File directory_;
    Host host_;
};

}  // namespace fsshare
