#pragma once

#include <optional>
#include <string>

#include "sandbox.hpp"

namespace fsshare::test {

[[nodiscard]] bool can_mount();
constexpr const char* mount_reason = "mounting needs root, loop devices and FUSE";

/// A mount on a directory of its own, for as long as this object lives.
class Mounted {
public:
    /// `command` gets the mount point as its last argument.
    explicit Mounted(const Words& command);
    Mounted(const Mounted&) = delete;
    Mounted& operator=(const Mounted&) = delete;
    ~Mounted();

    [[nodiscard]] const std::string& path() const { return point_.path(); }

private:
    TempDir point_;
};

struct DiskOptions {
    std::string type = "ext4";
    int mebibytes = 400;
    Words mkfs = {};
    std::string mount = "defaults";
    bool direct_io = true;
    /// On a fast modelled disk instead of an image, so that it can be made to fail.
    bool modelled = false;
    int seek_microseconds = 0;
    int megabytes_per_second = 2000;
    /// As tools/model_disk.cpp lists them.
    Words traits = {};
};

/// A fresh file system in an image file, mounted through a loop device.
class Disk {
public:
    explicit Disk(const DiskOptions& options);
    Disk(const Disk&) = delete;
    Disk& operator=(const Disk&) = delete;
    ~Disk();

    [[nodiscard]] const std::string& path() const { return mounted_->path(); }
    [[nodiscard]] const std::string& device() const { return device_; }
    [[nodiscard]] std::string image() const { return model_ ? model_->path() + "/disk" : home_ / "image"; }
    /// Of a modelled disk: one of the faults that tools/model_disk.cpp lists.
    void fail(const std::string& requests) const { write_file(model_->path() + "/fault", requests); }
    /// Of a modelled disk with traits: what it has charged.
    [[nodiscard]] std::string log() const { return logs_ / "log"; }
    void unmount() { mounted_.reset(); }
    /// Ends any fault, mounts it anew so that its journal is replayed, and has it checked. The path changes.
    [[nodiscard]] bool is_sound_after_a_restart();

private:
    void detach() noexcept;

    DiskOptions options_;
    TempDir home_;
    TempDir logs_{"/tmp"};
    std::optional<Mounted> model_;
    std::string device_;
    std::optional<Mounted> mounted_;
};

}  // namespace fsshare::test
