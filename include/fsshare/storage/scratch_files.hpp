#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <vector>

#include "fsshare/storage/owned_folder.hpp"

namespace fsshare {

/// What files are given when they are made, before any timing.
struct Creation {
    int open_flags = 0;
    /// 0 for none.
    Bytes extent_hint = {};
    bool directory_each = false;
};

/// Unnamed files are laid out like any other, and the kernel removes them even after SIGKILL.
enum class Naming : std::uint8_t { unnamed, named };

/// Tries both in `directory`. Throws InputError if no file can be made there.
[[nodiscard]] Naming choose_naming(const File& directory);

/// New, empty, private files that vanish with this object.
class ScratchFiles {
public:
    ScratchFiles(const File& directory, Naming naming, std::size_t count, const Creation& creation);

    [[nodiscard]] std::span<const File> files() const { return files_; }

    /// A new descriptor knows nothing of earlier reads, so each trial starts with the same readahead.
    void reopen_for_reading(int flags = 0);

    /// Gives the files lasting names in a new folder, and returns its path.
    std::string keep();

private:
    [[nodiscard]] const File& home_of(std::size_t index) const;
    [[nodiscard]] File open_again(std::size_t index, int flags) const;

    const File& directory_;
    bool named_;
    // No folder, one for all files, or one for each. Declared first, so that the files close before they go.
    std::deque<OwnedFolder> folders_;
    std::vector<File> files_;
};

}  // namespace fsshare
