#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "fsshare/os/file.hpp"

namespace fsshare {

/// A directory that a walk has reached. Any thread can find it again from the root.
struct WalkedDirectory {
    /// Null for the root.
    std::shared_ptr<const WalkedDirectory> parent;
    std::string path;
    std::uint64_t inode = 0;
    std::size_t depth = 0;
    std::optional<Bytes> extent_hint = {};
};

/// Gives this thread a copy of the process's descriptors, if it may have one. Threads that share them wait
/// for each other at every open and close, and their files do not get neighbouring numbers.
/// It gets a copy of the credentials too.
class OwnDescriptors {
public:
    OwnDescriptors();
    OwnDescriptors(const OwnDescriptors&) = delete;
    OwnDescriptors& operator=(const OwnDescriptors&) = delete;
    /// Closes the copies. The kernel would do so only after the thread was joined, with the mount busy until
    /// then.
    ~OwnDescriptors();

private:
    bool has_copies_;
};

/// What one thread of a walk has open: the directories from the root down to where it works, and the files
/// that it is done with, which it closes many at a time.
class WalkDescriptors {
public:
    explicit WalkDescriptors(const File& root);
    WalkDescriptors(const WalkDescriptors&) = delete;
    WalkDescriptors& operator=(const WalkDescriptors&) = delete;
    ~WalkDescriptors() { close_files(); }

    /// Opens each name by itself and follows no link, so neither a long path nor a swapped link can mislead.
    /// Throws SystemError if the directory is no longer there.
    [[nodiscard]] int enter(const std::shared_ptr<const WalkedDirectory>& directory);
    /// Opens a subdirectory of the one that was entered last. Its descriptor is -1, with errno, if that
    /// fails.
    [[nodiscard]] File open_directory(const char* name);
    /// Enters such a subdirectory.
    void descend(std::shared_ptr<const WalkedDirectory> directory, File opened);

    /// In the directory that was entered last. The descriptor lasts until the next call; -1 with errno.
    [[nodiscard]] int open_file(const char* name);

private:
    [[nodiscard]] int open_entry(const char* name, int flags);
    void close_files();

    const File& root_;
    int most_waiting_;
    /// Below the root, by depth.
    std::vector<std::pair<std::shared_ptr<const WalkedDirectory>, File>> directories_;
    /// Every descriptor from the first up to the end is a file that waits to be closed.
    int first_file_ = 0;
    int end_of_files_ = 0;
};

}  // namespace fsshare
