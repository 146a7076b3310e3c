#include "work_folder.hpp"

#include <unistd.h>

#include <filesystem>

#include "fsshare/base/error.hpp"

namespace fsshare::commands {
namespace {

constexpr std::string_view work_prefix = "fsshare-work-";

/// It follows no link and enters no mount, as a command may have made either to the user's own files.
void remove_contents(const File& folder) {
    for (const std::string& name : folder.entries("")) {
        if (name == "." || name == ".." || ::unlinkat(folder.descriptor(), name.c_str(), 0) == 0 ||
            ::unlinkat(folder.descriptor(), name.c_str(), AT_REMOVEDIR) == 0 || errno != ENOTEMPTY)
            continue;
        const File inner(
            ::openat(folder.descriptor(), name.c_str(), O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC), name);
        struct statx status{};
        if (::statx(inner.descriptor(), "", AT_EMPTY_PATH, 0, &status) != 0 ||
            (status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0)
            continue;
        ::chmod(inner.descriptor_path().c_str(), 0700);
        remove_contents(inner.open_entry(".", O_RDONLY | O_DIRECTORY));
        ::unlinkat(folder.descriptor(), name.c_str(), AT_REMOVEDIR);
    }
}

/// For a janitor. After SIGKILL, the commands may go on for a few seconds.
int remove_work_folder(const std::string& path, int& attempts) {
    constexpr int most_attempts = 1000;
    // That fails with another error for a folder that has become a mount point.
    if (::rmdir(path.c_str()) == 0 || errno != ENOTEMPTY) return 0;
    remove_contents(File::open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW));
    errno = EBUSY;
    return ++attempts < most_attempts ? -1 : 0;
}

}  // namespace

WorkFolder::WorkFolder(const Place& place, const ImageVolume* volume)
    : place_(place),
      volume_(volume),
      name_(place.directory().make_unique_directory(work_prefix, 0755)),
      path_(place.directory().path_of(name_)) {
    if (volume == nullptr) {
        janitor_.emplace(
            [path = path_, attempts = 0]() mutable { return remove_work_folder(path, attempts); });
        return;
    }
    // Only the commands see it, and they may run as another user.
    ::fchmodat(place.directory().descriptor(), name_.c_str(), 01777, 0);
    const File temporary =
        File::open(std::filesystem::absolute(std::filesystem::temp_directory_path()), O_RDONLY | O_DIRECTORY);
    path_ = temporary.path_of(temporary.make_unique_directory(work_prefix, 0));
    janitor_.emplace([path = path_] { return ::rmdir(path.c_str()); });
}

void WorkFolder::enter() const {
    if (volume_ != nullptr) volume_->appear_at(path_, name_);
    if (::chdir(path_.c_str()) != 0) throw SystemError(errno, "cannot enter " + path_);
}

std::string WorkFolder::find(const std::string& path) const {
    const std::string own = place_.directory().descriptor_path() + "/" + name_;
    for (const std::string_view variable : {"$DIR", "${DIR}"}) {
        if (path.starts_with(variable)) return own + path.substr(variable.size());
    }
    return path.starts_with('/') ? path : own + "/" + path;
}

void WorkFolder::empty() const {
    remove_contents(place_.directory().open_entry(name_, O_RDONLY | O_DIRECTORY | O_NOFOLLOW));
}

std::string WorkFolder::keep() {
    const std::string kept = "fsshare-kept-" + name_.substr(work_prefix.size());
    const int directory = place_.directory().descriptor();
    if (::renameat(directory, name_.c_str(), directory, kept.c_str()) != 0)
        throw SystemError(errno, "cannot keep " + path_);
    return "the commands' folder, as " + (volume_ != nullptr ? kept : place_.directory().path_of(kept));
}

}  // namespace fsshare::commands
