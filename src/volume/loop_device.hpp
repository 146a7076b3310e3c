#pragma once

#include <optional>
#include <string>

#include "fsshare/os/file.hpp"
#include "fsshare/os/janitor.hpp"

namespace fsshare {

[[nodiscard]] std::optional<std::string> obstacle_to_loop_devices();

/// A loop device with direct I/O. It is added to the kernel for this one use and removed after it, as a
/// device that is reused would bring along its last user's readahead and scheduler, and pass on ours.
class LoopDevice {
public:
    /// Throws SystemError.
    LoopDevice(const File& image, Bytes block_size);

    /// A kernel may refuse to mount a device that is open for writing.
    void give_up_writing() { device_ = File::open(device_.name(), O_RDONLY); }

    /// Named by its path. While any copy of this descriptor is open, the device stays bound to the image.
    [[nodiscard]] const File& file() const { return device_; }

private:
    void add_and_open();

    /// Declared first, so that the device closes before it is removed.
    std::optional<Janitor> janitor_;
    File device_{-1, {}};
};

}  // namespace fsshare
