#include "fsshare/volume/volume_plan.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "fsshare/base/error.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/host/file_system_type.hpp"
#include "fsshare/os/child_process.hpp"
#include "fsshare/os/mapping.hpp"
#include "loop_device.hpp"
#include "options.hpp"
#include "private_mount.hpp"

namespace fsshare {

std::optional<std::string> obstacle_to(const VolumePlan& plan) {
    std::string mkfs;
    try {
        mkfs = mkfs_command(plan).front();
        static_cast<void>(mount_options(plan));
    } catch (const InputError& error) {
        return error.what();
    }
    if (plan.readahead.value_or(Bytes{0}) % page_size() != Bytes{0})
        return fmt::format("readahead must be a multiple of {}", exact_size(page_size()));
    if (::geteuid() != 0)
        return "making a file system needs root; run it with sudo, or leave file_system out";
    if (!is_in_path(mkfs))
        return fmt::format("{} is not in PATH; install {}", mkfs, type_named(plan.type).package);
    if (auto reason = obstacle_to_mounting(plan.type)) return reason;
    return obstacle_to_loop_devices();
}

}  // namespace fsshare
