#include "fsshare/storage/owned_folder.hpp"

#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <thread>

#include "fsshare/base/error.hpp"
#include "fsshare/host/host.hpp"
#include "fsshare/os/sysfs.hpp"

namespace fsshare {
namespace {

constexpr std::string_view folder_prefix = ".fsshare-";
constexpr std::string_view file_prefix = "file-";
constexpr const char* marker_name = "owner";
constexpr int max_removal_attempts = 20;
constexpr Seconds removal_grace{0.025};

/// It names the machine, because a network file system may keep locks local to each.
std::string marker_text(const std::string& folder) {
    return fmt::format(
        "Test files of fsshare; safe to delete when no run is going.\nfolder: {}\nuser: {}\nmachine: {} {}\n",
        folder, ::geteuid(), describe_machine().name, read_attribute("/etc/machine-id").value_or(""));
}

bool lock(const File& marker) {
    return ::flock(marker.descriptor(), LOCK_EX | LOCK_NB) == 0;
}

void remove_test_files(const File& folder) {
    for (const std::string& name : folder.entries(file_prefix)) {
        const bool numbered = name.size() > file_prefix.size() &&
                              name.find_first_not_of("0123456789", file_prefix.size()) == std::string::npos;
        struct stat status{};
        if (!numbered || ::fstatat(folder.descriptor(), name.c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0) {
            continue;
        }
        if (S_ISREG(status.st_mode) && ::unlinkat(folder.descriptor(), name.c_str(), 0) != 0) {
            throw SystemError(errno, "cannot remove a test file");
        }
    }
}

/// The marker must be closed: NFS and FUSE keep an open file that is unlinked, under another name.
void remove_marker_and_folder(const File& parent, const File& folder, const std::string& name) {
    ::unlinkat(folder.descriptor(), marker_name, 0);
    // FUSE learns of a close a moment after it has returned.
    for (int attempt = 0; attempt < max_removal_attempts; ++attempt) {
        if (::unlinkat(parent.descriptor(), name.c_str(), AT_REMOVEDIR) == 0 || errno != ENOTEMPTY) return;
        std::this_thread::sleep_for(removal_grace);
    }
}

bool clear_if_abandoned(const File& parent, const std::string& name) {
    const File folder = parent.open_entry(name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
    {
        struct stat status{};
        if (::fstatat(folder.descriptor(), marker_name, &status, AT_SYMLINK_NOFOLLOW) != 0) return false;
        if (!S_ISREG(status.st_mode)) return false;
        const File marker = folder.open_entry(marker_name, O_RDWR | O_NOFOLLOW | O_NONBLOCK);
        if (marker.read_all(4_KiB) != marker_text(name) || !lock(marker)) return false;
        remove_test_files(folder);
    }
    remove_marker_and_folder(parent, folder, name);
    return true;
}

}  // namespace

std::string test_file_name(std::size_t index) {
    return fmt::format("{}{}", file_prefix, index);
}

OwnedFolder::OwnedFolder(const File& parent)
    : parent_(parent), name_(parent.make_unique_directory(folder_prefix, 0700)) {
    try {
        directory_ = parent.open_entry(name_, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
        marker_ = directory_.open_entry(marker_name, O_RDWR | O_CREAT | O_EXCL, 0600);
        // Without the lock a live run would look dead, so the marker then stays empty and proves nothing.
        if (lock(*marker_)) marker_->write(marker_text(name_));
    } catch (...) {
        remove();
        throw;
    }
}

OwnedFolder::~OwnedFolder() {
    remove();
}

void OwnedFolder::remove() noexcept {
    if (directory_.descriptor() < 0) {
        ::unlinkat(parent_.descriptor(), name_.c_str(), AT_REMOVEDIR);
        return;
    }
    try {
        remove_test_files(directory_);
    } catch (const std::exception&) {
        return;  // the marker stays, so the next run tries again
    }
    marker_.reset();
    remove_marker_and_folder(parent_, directory_, name_);
}

std::size_t clear_abandoned_folders(const File& parent) {
    std::size_t cleared = 0;
    for (const std::string& name : parent.entries(folder_prefix)) {
        try {
            if (clear_if_abandoned(parent, name)) ++cleared;
        } catch (const SystemError&) {
            continue;  // not ours to open or to remove
        }
    }
    return cleared;
}

}  // namespace fsshare
