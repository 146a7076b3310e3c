#include "fsshare/host/rotation.hpp"

#include <fcntl.h>

#include <algorithm>
#include <array>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/host/device.hpp"
#include "fsshare/os/file.hpp"
#include "fsshare/os/sysfs.hpp"

namespace fsshare {
namespace {

/// From the SCSI page "block device characteristics": 0 if it is not told, 1 without platters.
unsigned turns_a_minute(const std::string& disk) {
    try {
        const std::string page = File::open(disk + "/device/vpd_pgb1", O_RDONLY).read_all(4_KiB);
        if (page.size() < 6) return 0;
        return static_cast<unsigned char>(page[4]) * 256U + static_cast<unsigned char>(page[5]);
    } catch (const SystemError&) {
        return 0;
    }
}

bool is_on_platters(const std::string& node) {
    const std::string disk = whole_disk(node);
    if (const std::vector<std::string> below = linked_entries(disk + "/slaves"); !below.empty())
        return std::ranges::all_of(below, is_on_platters);
    if (read_number(disk + "/queue/rotational") != 1U) return false;

    const std::string vendor(trimmed(read_attribute(disk + "/device/vendor").value_or("")));
    const std::string name = lower_case(vendor + read_attribute(disk + "/device/model").value_or(""));
    constexpr std::array emulated{"qemu", "vbox", "vmware", "virtual", "xen", "bhyve", "harddisk"};
    if (std::ranges::any_of(emulated,
                            [&name](const char* word) { return name.find(word) != std::string::npos; }))
        return false;
    const unsigned turns = turns_a_minute(disk);
    return turns > 1 || (turns == 0 && vendor == "ATA");
}

}  // namespace

bool surely_rotates(const Device& device) {
    return !device.nodes.empty() && std::ranges::all_of(device.nodes, is_on_platters);
}

}  // namespace fsshare
