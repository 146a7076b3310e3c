#include "private_mount.hpp"

#include <fmt/format.h>
#include <sys/mount.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"

namespace fsshare {
namespace {

/// The options that belong to the mount, not to the file system.
constexpr std::array<std::pair<std::string_view, unsigned>, 9> mount_attributes{
    {{"defaults", 0},
     {"atime", 0},
     {"relatime", MOUNT_ATTR_RELATIME},
     {"noatime", MOUNT_ATTR_NOATIME},
     {"strictatime", MOUNT_ATTR_STRICTATIME},
     {"nodiratime", MOUNT_ATTR_NODIRATIME},
     {"nodev", MOUNT_ATTR_NODEV},
     {"noexec", MOUNT_ATTR_NOEXEC},
     {"nosuid", MOUNT_ATTR_NOSUID}}};

File open_file_system(const std::string& type) {
    return {::fsopen(type.c_str(), FSOPEN_CLOEXEC), {}};
}

/// The kernel may have left a better reason than errno.
[[noreturn]] void fail_to_mount(const File& context, const std::string& what) {
    const int number = errno;
    std::array<char, 512> message{};
    const ssize_t size = ::read(context.descriptor(), message.data(), message.size());
    constexpr ssize_t prefix = 2;
    if (size <= prefix) throw SystemError(number, what);
    throw SystemError(
        number, fmt::format("{} ({})", what, trimmed({message.begin() + prefix, message.begin() + size})));
}

bool configure(const File& context, const std::string& option) {
    const std::size_t equals = option.find('=');
    const bool is_flag = equals == std::string::npos;
    return ::fsconfig(context.descriptor(), is_flag ? FSCONFIG_SET_FLAG : FSCONFIG_SET_STRING,
                      option.substr(0, equals).c_str(), is_flag ? nullptr : &option[equals + 1], 0) == 0;
}

}  // namespace

std::optional<std::string> obstacle_to_mounting(const std::string& type) {
    if (open_file_system(type).descriptor() >= 0) return std::nullopt;
    if (errno == ENODEV) return fmt::format("this kernel has no {0}; try `modprobe {0}`", type);
    if (errno == ENOSYS) return "making a file system needs Linux 5.8 or later";
    return fmt::format("mounting is not allowed here ({}); it needs root with CAP_SYS_ADMIN",
                       error_text(errno));
}

File mount_privately(const std::string& type, const std::string& device,
                     const std::vector<std::string>& options) {
    const File context = open_file_system(type);
    if (context.descriptor() < 0 || !configure(context, "source=" + device))
        fail_to_mount(context, "cannot mount " + type);
    unsigned attributes = 0;
    for (const std::string& option : options) {
        const auto* const own =
            std::ranges::find(mount_attributes, option, [](const auto& entry) { return entry.first; });
        if (own == mount_attributes.end()) {
            if (!configure(context, option))
                fail_to_mount(context, fmt::format("mount_options: {} refuses {}", type, option));
            continue;
        }
        // Of the rules for access times, the last one holds.
        if (option.ends_with("atime") && option != "nodiratime") attributes &= ~unsigned{MOUNT_ATTR__ATIME};
        attributes |= own->second;
    }
    const std::string failure =
        "cannot mount " + type +
        (options.empty() ? "" : " with the mount_options " + join(options, ",") + "; `dmesg` may say why");
    if (::fsconfig(context.descriptor(), FSCONFIG_CMD_CREATE, nullptr, nullptr, 0) != 0)
        fail_to_mount(context, failure);
    File mount(::fsmount(context.descriptor(), FSMOUNT_CLOEXEC, attributes), {});
    if (mount.descriptor() < 0) fail_to_mount(context, failure);
    return mount;
}

}  // namespace fsshare
