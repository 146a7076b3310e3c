#include "mounted.hpp"

#include <fmt/format.h>
#include <sys/sysmacros.h>

#include "fsshare/host/device.hpp"
#include "fsshare/os/file.hpp"
#include "fsshare/os/sysfs.hpp"

namespace fsshare::image {
namespace {

/// An offset in the disk or the file that finally holds the bytes.
struct Place {
    std::string holder;
    Bytes offset;

    friend bool operator==(const Place&, const Place&) = default;
};

std::optional<Place> place_of_path(const std::string& path, Bytes offset);

std::optional<Place> place_of_node(const std::string& link, Bytes offset) {
    const auto node = real_path(link);
    if (!node) return std::nullopt;
    const std::string disk = whole_disk(*node);
    offset += sector * read_number(*node + "/start").value_or(0);
    if (const auto backing = read_attribute(disk + "/loop/backing_file")) {
        if (auto place =
                place_of_path(*backing, offset + Bytes{read_number(disk + "/loop/offset").value_or(0)})) {
            return place;
        }
    }
    return Place{.holder = disk, .offset = offset};
}

std::optional<Place> place_of_path(const std::string& path, Bytes offset) {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0) return std::nullopt;
    if (S_ISBLK(status.st_mode)) {
        return place_of_node(
            fmt::format("/sys/dev/block/{}:{}", major(status.st_rdev), minor(status.st_rdev)), offset);
    }
    return Place{.holder = fmt::format("{} {}", status.st_dev, status.st_ino), .offset = offset};
}

}  // namespace

std::optional<std::string> mounted_as(const Location& location) {
    const std::optional<Place> place = place_of_path(location.path, location.offset);
    if (!place) return std::nullopt;
    for (const std::string& entry : linked_entries("/sys/fs/ext4")) {
        const std::string device = entry.substr(entry.rfind('/') + 1);
        if (place_of_node("/sys/class/block/" + device, {}) == place) return "/dev/" + device;
    }
    return std::nullopt;
}

}  // namespace fsshare::image
