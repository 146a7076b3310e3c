#include "disk.hpp"

#include <sys/mount.h>
#include <unistd.h>

#include "fsshare/base/text.hpp"

namespace fsshare::test {

bool can_mount() {
    return ::geteuid() == 0 && ::access("/dev/loop-control", W_OK) == 0 && ::access("/dev/fuse", W_OK) == 0;
}

Mounted::Mounted(const Words& command) {
    must_run(command + Words{path()});
}

Mounted::~Mounted() {
    if (::umount(path().c_str()) != 0) ::umount2(path().c_str(), MNT_DETACH);
}

Disk::Disk(const DiskOptions& options) : options_(options) {
    if (options.modelled) {
        model_.emplace(Words{model_disk_program(), std::to_string(options.mebibytes),
                             std::to_string(options.seek_microseconds),
                             std::to_string(options.megabytes_per_second) + "e6",
                             options.traits.empty() ? "/dev/null" : log()} +
                       options.traits);
    } else {
        must_run({"truncate", "-s", std::to_string(options.mebibytes) + "M", image()});
    }
    // Left to itself, ext4 writes its inode tables while the test runs.
    const Words quiet =
        options.type.starts_with("ext")
            ? Words{"-q", "-b", "4096", "-E", "nodiscard,lazy_itable_init=0,lazy_journal_init=0"}
            : Words{"-q", options.type == "ntfs" ? "-Q" : "-K"};
    device_ = trimmed(must_run(
        {"losetup", "--find", "--show", options.direct_io ? "--direct-io=on" : "--direct-io=off", image()}));
    try {
        must_run(Words{"mkfs." + options.type} + quiet + options.mkfs + Words{device_});
        mounted_.emplace(Words{"mount", "-o", options.mount, device_});
    } catch (...) {
        detach();
        throw;
    }
}

bool Disk::is_sound_after_a_restart() {
    const Words mount{"mount", "-o", options_.mount, device_};
    unmount();
    // What the kernel still holds must not reach the disk after a power cut.
    Process({"blockdev", "--flushbufs", device_}).wait();
    if (model_) fail("none");
    static_cast<void>(Mounted(mount));
    Words checker{"e2fsck", "-fn"};
    if (options_.type == "xfs") checker = {"xfs_repair", "-n"};
    if (options_.type == "btrfs") checker = {"btrfs", "check", "--check-data-csum"};
    const bool is_sound = Process(checker + Words{device_}).wait().status == 0;
    mounted_.emplace(mount);
    return is_sound;
}

Disk::~Disk() {
    unmount();
    detach();
}

void Disk::detach() noexcept {
    try {
        must_run({"losetup", "--detach", device_});
    } catch (const std::exception&) {
        return;
    }
}

}  // namespace fsshare::test
