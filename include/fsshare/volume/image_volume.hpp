#pragma once

#include <memory>
#include <optional>
#include <string>

#include "fsshare/host/host.hpp"
#include "fsshare/os/file.hpp"
#include "fsshare/volume/volume_plan.hpp"

namespace fsshare {

/// What the file system below makes of an image. Each of these adds costs of its own.
struct ImageState {
    std::optional<std::uint64_t> fragments;
    bool compressed = false;
    bool copy_on_write = false;
};

/// A new, empty file system in an image. It leaves no file, device, mount or setting, however this process
/// ends.
class ImageVolume {
public:
    /// The image goes into `directory`. Throws SystemError, or InputError if mkfs refuses.
    ImageVolume(const File& directory, const VolumePlan& plan);
    ImageVolume(const ImageVolume&) = delete;
    ImageVolume& operator=(const ImageVolume&) = delete;
    ~ImageVolume();

    [[nodiscard]] const File& root() const;
    [[nodiscard]] const Device& device() const;
    [[nodiscard]] ImageState image_state() const;

    /// If not, each of its flushes also makes the file system below commit.
    [[nodiscard]] bool flushes_like_the_disk() const;

    /// Mounts one of its folders on `point`, for this process and its children alone. The process must have
    /// one thread, and may have closed all descriptors.
    void appear_at(const std::string& point, const std::string& folder) const;

    /// Writes out what the file system still holds back, and makes it forget where it allocated last.
    /// No file in it may be open.
    void remount();

    /// Gives the image a lasting name, and returns its path.
    std::string keep_image();

private:
    void mount();

    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace fsshare
