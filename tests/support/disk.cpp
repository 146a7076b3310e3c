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

Disk::Disk(const DiskOptions& options) {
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
