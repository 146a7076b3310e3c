#include "loop_device.hpp"

#include <fmt/format.h>
#include <linux/loop.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "fsshare/base/error.hpp"
#include "fsshare/base/random.hpp"

namespace fsshare {
namespace {

constexpr const char* control_path = "/dev/loop-control";

/// The kernel refuses as long as the device is bound, which lasts until its mount is gone.
int remove_loop_device(unsigned long number) {
    return ::ioctl(File::open(control_path, O_RDWR).descriptor(), LOOP_CTL_REMOVE, number);
}

/// Other programs take the lowest free number, so a high one is left to us.
unsigned long add_loop_device() {
    constexpr unsigned long first = 1000;
    constexpr unsigned long choices = 3000;
    const File control = File::open(control_path, O_RDWR);
    for (unsigned long attempt = 0;; ++attempt) {
        const unsigned long number = first + draw_number() % choices;
        if (::ioctl(control.descriptor(), LOOP_CTL_ADD, number) >= 0) return number;
        if (errno != EEXIST || attempt == choices) throw SystemError(errno, "cannot add a loop device");
    }
}

}  // namespace

std::optional<std::string> obstacle_to_loop_devices() {
    try {
        static_cast<void>(File::open(control_path, O_RDWR));
        return std::nullopt;
    } catch (const SystemError& error) {
        return fmt::format(
            "there are no loop devices here ({}); try `modprobe loop`, or a privileged container",
            error.what());
    }
}

LoopDevice::LoopDevice(const File& image, Bytes block_size) {
    loop_config config{};
    config.fd = static_cast<std::uint32_t>(image.descriptor());
    config.block_size = static_cast<std::uint32_t>(block_size.count);
    config.info.lo_flags = LO_FLAGS_AUTOCLEAR | LO_FLAGS_DIRECT_IO;
    // When all other devices are in use, another program can take ours before we have bound it.
    constexpr int attempts = 5;
    for (int attempt = 1;; ++attempt) {
        add_and_open();
        if (::ioctl(device_.descriptor(), LOOP_CONFIGURE, &config) == 0) break;
        const int number = errno;
        if (number != EBUSY || attempt == attempts)
            throw SystemError(number, "cannot bind " + device_.name());
        device_ = File(-1, {});
    }
    loop_info64 status{};
    if (::ioctl(device_.descriptor(), LOOP_GET_STATUS64, &status) != 0 ||
        (status.lo_flags & LO_FLAGS_DIRECT_IO) == 0) {
        throw SystemError(EOPNOTSUPP,
                          "cannot use O_DIRECT for " + image.name() + ", so its reads would not be cold");
    }
}

void LoopDevice::add_and_open() {
    const unsigned long number = add_loop_device();
    try {
        janitor_.emplace([number] { return remove_loop_device(number); });
    } catch (const SystemError&) {
        remove_loop_device(number);
        throw;
    }
    const std::string path = fmt::format("/dev/loop{}", number);
    if (::access(path.c_str(), F_OK) != 0)
        throw SystemError(ENOENT, "cannot see the new " + path + "; a container needs the host's /dev");
    device_ = File::open(path, O_RDWR);
}

}  // namespace fsshare
