#include "attributes.hpp"

#include <fcntl.h>
#include <linux/fs.h>
#include <linux/limits.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "fsshare/base/error.hpp"
#include "fsshare/base/text.hpp"
#include "fsshare/layout/fiemap.hpp"

namespace fsshare::mend {
namespace {

/// These tell how the file is stored, and nobody sets them.
constexpr unsigned flags_of_the_format = FS_EXTENT_FL | FS_HUGE_FILE_FL | FS_INLINE_DATA_FL;
constexpr std::uint32_t xfs_flags_of_the_format = FS_XFLAG_HASATTR | FS_XFLAG_PREALLOC;

template <typename Result>
Result must(Result result, const File& file) {
    if (result < 0) throw SystemError(errno, "cannot copy the attributes of " + file.name());
    return result;
}

unsigned flags_of(const File& file) {
    unsigned flags = 0;
    must(::ioctl(file.descriptor(), FS_IOC_GETFLAGS, &flags), file);
    return flags;
}

std::map<std::string, std::string> extended_attributes_of(const File& file) {
    std::string names(XATTR_LIST_MAX, '\0');
    const ssize_t length = ::flistxattr(file.descriptor(), names.data(), names.size());
    if (length < 0 && errno == EOPNOTSUPP) return {};
    names.resize(static_cast<std::size_t>(must(length, file)));
    std::map<std::string, std::string> attributes;
    for (const std::string_view name : split(names, '\0')) {
        // XFS shows root its ACLs a second time under such names.
        if (name.empty() || name.starts_with("trusted.SGI_ACL_")) continue;
        std::string value(XATTR_SIZE_MAX, '\0');
        const ssize_t size =
            ::fgetxattr(file.descriptor(), std::string(name).c_str(), value.data(), value.size());
        attributes.emplace(name, value.substr(0, static_cast<std::size_t>(must(size, file))));
    }
    return attributes;
}

std::vector<Extent> shape_of(const File& file) {
    std::vector<Extent> shape;
    for (const Extent& extent : FiemapReader(true).extents_of(file)) {
        append_joined(shape, {.logical = extent.logical,
                              .physical = extent.logical,
                              .length = extent.length,
                              .flags = static_cast<std::uint8_t>(extent.flags & Extent::unwritten)});
    }
    return shape;
}

}  // namespace

Attributes Attributes::of(const File& file) {
    const struct stat status = file.status();
    fsxattr more{};
    must(::ioctl(file.descriptor(), FS_IOC_FSGETXATTR, &more), file);
    return {.mode = status.st_mode,
            .owner = status.st_uid,
            .group = status.st_gid,
            .size = {static_cast<std::uint64_t>(status.st_size)},
            .times = {status.st_atim.tv_sec, status.st_atim.tv_nsec, status.st_mtim.tv_sec,
                      status.st_mtim.tv_nsec},
            .flags = flags_of(file) & ~flags_of_the_format,
            .extended_flags = {more.fsx_xflags & ~xfs_flags_of_the_format, more.fsx_projid, more.fsx_extsize},
            .extended = extended_attributes_of(file),
            .shape = shape_of(file)};
}

void Attributes::prepare(const File& copy) const {
    const Attributes inherited = of(copy);
    if (inherited.flags != flags) {
        unsigned wanted = flags | (flags_of(copy) & flags_of_the_format);
        must(::ioctl(copy.descriptor(), FS_IOC_SETFLAGS, &wanted), copy);
    }
    if (inherited.extended_flags != extended_flags) {
        fsxattr wanted{};
        wanted.fsx_xflags = extended_flags[0];
        wanted.fsx_projid = extended_flags[1];
        wanted.fsx_extsize = extended_flags[2];
        must(::ioctl(copy.descriptor(), FS_IOC_FSSETXATTR, &wanted), copy);
    }
    copy.resize(size);
    if (std::ranges::none_of(shape, [](const Extent& extent) { return extent.has(Extent::unwritten); }))
        return;
    // The data's blocks too, so that all lie in order.
    for (const Extent& extent : shape) {
        must(::fallocate(copy.descriptor(), FALLOC_FL_KEEP_SIZE, static_cast<off_t>(extent.logical.count),
                         static_cast<off_t>(extent.length.count)),
             copy);
    }
}

// A new owner clears capabilities and setuid, and an ACL changes the mode, so the order matters.
void Attributes::finish(const File& copy) const {
    must(::fchown(copy.descriptor(), owner, group), copy);
    for (const auto& [name, value] : extended_attributes_of(copy)) {
        if (!extended.contains(name)) must(::fremovexattr(copy.descriptor(), name.c_str()), copy);
    }
    for (const auto& [name, value] : extended)
        must(::fsetxattr(copy.descriptor(), name.c_str(), value.data(), value.size(), 0), copy);
    must(::fchmod(copy.descriptor(), mode & ALLPERMS), copy);
    const std::array<timespec, 2> both{{{times[0], times[1]}, {times[2], times[3]}}};
    must(::futimens(copy.descriptor(), both.data()), copy);
}

bool sees_all_attributes(const File& own_empty_file) {
    return ::fremovexattr(own_empty_file.descriptor(), "trusted.fsshare") == 0 || errno != EPERM;
}

}  // namespace fsshare::mend
