#include "walk_descriptors.hpp"

#include <sched.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "fsshare/base/error.hpp"
#include "fsshare/os/limits.hpp"

namespace fsshare {
namespace {

/// No other thread can close them, though they may fill its table too: it shares this one, or began with a
/// copy.
int most_files_waiting() {
    constexpr std::uint64_t most = 32;
    constexpr std::uint64_t descriptors_for_each = 64;
    return static_cast<int>(
        std::clamp<std::uint64_t>(raise_open_file_limit(0) / descriptors_for_each, 1, most));
}

bool unshare_descriptors() {
    // ThreadSanitizer takes equal numbers in two threads for one descriptor.
#ifdef FSSHARE_THREAD_SANITIZER
    return false;
#else
    return ::unshare(CLONE_FILES) == 0;
#endif
}

}  // namespace

OwnDescriptors::OwnDescriptors() : has_copies_(unshare_descriptors()) {
    // Every open file counts a reference to its thread's credentials. Setting a flag to the value that it has
    // changes no right, but gives this thread a copy, so that the threads do not contend for one count.
    ::prctl(PR_SET_KEEPCAPS, static_cast<long>(::prctl(PR_GET_KEEPCAPS)));
}

OwnDescriptors::~OwnDescriptors() {
    if (has_copies_) ::close_range(STDERR_FILENO + 1, ~0U, 0);
}

WalkDescriptors::WalkDescriptors(const File& root) : root_(root), most_waiting_(most_files_waiting()) {}

int WalkDescriptors::enter(const std::shared_ptr<const WalkedDirectory>& directory) {
    const std::size_t depth = directory->depth;
    if (depth > 0 && (directories_.size() < depth || directories_[depth - 1].first != directory)) {
        static_cast<void>(enter(directory->parent));
        File opened = open_directory(directory->path.c_str() + directory->path.rfind('/') + 1);
        if (opened.descriptor() < 0) throw SystemError(errno, directory->path);
        if (opened.status().st_ino != directory->inode) throw SystemError(ENOENT, directory->path);
        descend(directory, std::move(opened));
    }
    while (directories_.size() > depth) directories_.pop_back();
    return (depth == 0 ? root_ : directories_.back().second).descriptor();
}

File WalkDescriptors::open_directory(const char* name) {
    return {open_entry(name, O_DIRECTORY), {}};
}

void WalkDescriptors::descend(std::shared_ptr<const WalkedDirectory> directory, File opened) {
    directories_.emplace_back(std::move(directory), std::move(opened));
}

int WalkDescriptors::open_file(const char* name) {
    if (end_of_files_ - first_file_ == most_waiting_) close_files();
    const int descriptor = open_entry(name, 0);
    if (descriptor < 0) return descriptor;
    if (descriptor != end_of_files_) {
        close_files();
        first_file_ = descriptor;
    }
    end_of_files_ = descriptor + 1;
    return descriptor;
}

int WalkDescriptors::open_entry(const char* name, int flags) {
    const int parent = (directories_.empty() ? root_ : directories_.back().second).descriptor();
    flags |= O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
    const int descriptor = ::openat(parent, name, flags);
    if (descriptor >= 0 || !is_out_of_descriptors(errno)) return descriptor;
    close_files();
    return ::openat(parent, name, flags);
}

void WalkDescriptors::close_files() {
    // Linux has close_range from 5.9.
    if (first_file_ < end_of_files_ &&
        ::close_range(static_cast<unsigned>(first_file_), static_cast<unsigned>(end_of_files_ - 1), 0) != 0) {
        for (int descriptor = first_file_; descriptor < end_of_files_; ++descriptor) ::close(descriptor);
    }
    first_file_ = end_of_files_;
}

}  // namespace fsshare
