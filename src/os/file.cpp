#include "fsshare/os/file.hpp"

#include <dirent.h>
#include <fmt/format.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdlib>
#include <memory>
#include <utility>

#include "fsshare/base/error.hpp"
#include "fsshare/base/random.hpp"
#include "fsshare/os/signals.hpp"

namespace fsshare {
namespace {

/// Repeats a call that a signal interrupted, unless that signal asked us to stop.
template <typename Call>
auto retrying(const Call& call) {
    while (true) {
        const auto result = call();
        if (result >= 0 || errno != EINTR) return result;
        stop_if_asked();
    }
}

File open_from(int directory, const std::string& path, std::string name, int flags, mode_t mode) {
    const int descriptor =
        retrying([&] { return ::openat(directory, path.c_str(), flags | O_CLOEXEC, mode); });
    if (descriptor < 0) {
        const int number = errno;
        throw SystemError(number, ((flags & O_CREAT) != 0 ? "cannot create " : "cannot open ") + name);
    }
    return {descriptor, std::move(name)};
}

}  // namespace

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), name_(std::move(other.name_)) {}

File& File::operator=(File&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    std::swap(name_, other.name_);
    return *this;
}

File::~File() {
    if (descriptor_ >= 0) ::close(descriptor_);
}

File File::open(const std::string& path, int flags, mode_t mode) {
    return open_from(AT_FDCWD, path, path, flags, mode);
}

void File::fail(std::string_view action) const {
    const int number = errno;
    throw SystemError(number, fmt::format("cannot {} {}", action, name_));
}

struct stat File::status() const {
    struct stat status{};
    if (::fstat(descriptor_, &status) != 0) fail("inspect");
    return status;
}

std::size_t File::read(std::span<char> buffer) const {
    const ssize_t count = retrying([&] { return ::read(descriptor_, buffer.data(), buffer.size()); });
    if (count < 0) fail("read");
    return static_cast<std::size_t>(count);
}

std::size_t File::read_at(Bytes offset, std::span<std::byte> buffer) const {
    stop_if_asked();
    const ssize_t count = retrying(
        [&] { return ::pread(descriptor_, buffer.data(), buffer.size(), static_cast<off_t>(offset.count)); });
    if (count < 0) fail("read");
    return static_cast<std::size_t>(count);
}

std::string File::read_all(Bytes limit) const {
    std::string content;
    std::array<char, 4096> buffer{};
    while (content.size() <= limit.count) {
        const std::size_t count = read(buffer);
        if (count == 0) break;
        content.append(buffer.data(), count);
    }
    return content;
}

void File::write(std::string_view bytes) const {
    write_all(descriptor_, bytes, name_);
}

// After a failed flush the data may be gone although a second flush succeeds, so only EINTR is retried.
void File::sync() const {
    if (retrying([&] { return ::fsync(descriptor_); }) != 0) fail("flush");
}

void File::sync_data() const {
    if (retrying([&] { return ::fdatasync(descriptor_); }) != 0) fail("flush");
}

void File::sync_file_system() const {
    if (retrying([&] { return ::syncfs(descriptor_); }) != 0) fail("flush the file system of");
}

void File::resize(Bytes size) const {
    if (::ftruncate(descriptor_, static_cast<off_t>(size.count)) != 0) fail("set the length of");
}

void File::allocate(Bytes offset, Bytes size) const {
    const auto call = [&] {
        return ::fallocate(descriptor_, 0, static_cast<off_t>(offset.count), static_cast<off_t>(size.count));
    };
    if (retrying(call) != 0) fail("preallocate");
}

void File::advise(int advice, Bytes offset, Bytes size) const {
    errno = ::posix_fadvise(descriptor_, static_cast<off_t>(offset.count), static_cast<off_t>(size.count),
                            advice);
    if (errno != 0) fail("give advice on");
}

void File::set_extent_hint(Bytes size) const {
    constexpr std::string_view action = "set the extent size hint of";
    fsxattr attributes{};
    if (::ioctl(descriptor_, FS_IOC_FSGETXATTR, &attributes) != 0) fail(action);
    attributes.fsx_xflags |= FS_XFLAG_EXTSIZE;
    attributes.fsx_extsize = static_cast<std::uint32_t>(size.count);
    if (::ioctl(descriptor_, FS_IOC_FSSETXATTR, &attributes) != 0 ||
        ::ioctl(descriptor_, FS_IOC_FSGETXATTR, &attributes) != 0) {
        fail(action);
    }
    errno = EOPNOTSUPP;
    if (attributes.fsx_extsize != size.count) fail(action);
}

std::optional<Bytes> File::extent_hint() const {
    fsxattr attributes{};
    if (::ioctl(descriptor_, FS_IOC_FSGETXATTR, &attributes) != 0 || attributes.fsx_extsize == 0)
        return std::nullopt;
    return Bytes{attributes.fsx_extsize};
}

std::string File::descriptor_path() const {
    return fmt::format("/proc/self/fd/{}", descriptor_);
}

void File::check_writable() const {
    if (::faccessat(descriptor_, ".", W_OK, AT_EACCESS) != 0) fail("create files in");
}

File File::open_entry(const std::string& entry, int flags, mode_t mode) const {
    return open_from(descriptor_, entry, path_of(entry), flags, mode);
}

std::vector<std::string> File::entries(std::string_view prefix) const {
    File own = open_entry(".", O_RDONLY | O_DIRECTORY);
    const std::unique_ptr<DIR, int (*)(DIR*)> listing(::fdopendir(own.descriptor_), ::closedir);
    if (!listing) fail("list");
    own.descriptor_ = -1;

    std::vector<std::string> names;
    while (true) {
        errno = 0;
        const dirent* entry = ::readdir(listing.get());
        if (entry == nullptr && errno != 0) fail("list");
        if (entry == nullptr) return names;
        const std::string_view name = entry->d_name;
        if (name.starts_with(prefix) && name != "." && name != "..") names.emplace_back(name);
    }
}

std::string File::make_unique_directory(std::string_view prefix, mode_t mode) const {
    while (true) {
        std::string entry = fmt::format("{}{:08x}", prefix, draw_number());
        if (::mkdirat(descriptor_, entry.c_str(), mode) == 0) return entry;
        if (errno != EEXIST) fail("create a directory in");
    }
}

std::string File::path_of(std::string_view entry) const {
    if (entry == ".") return name_;
    return fmt::format("{}{}{}", name_, name_.ends_with('/') ? "" : "/", entry);
}

void write_all(int descriptor, std::string_view bytes, std::string_view name) {
    while (!bytes.empty()) {
        const ssize_t count = retrying([&] { return ::write(descriptor, bytes.data(), bytes.size()); });
        if (count < 0) {
            const int number = errno;
            throw SystemError(number, fmt::format("cannot write to {}", name));
        }
        bytes.remove_prefix(static_cast<std::size_t>(count));
    }
}

std::optional<std::string> real_path(const std::string& path) {
    std::array<char, PATH_MAX> resolved{};
    if (::realpath(path.c_str(), resolved.data()) == nullptr) return std::nullopt;
    return resolved.data();
}

}  // namespace fsshare
