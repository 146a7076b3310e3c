#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "fsshare/os/file.hpp"

namespace fsshare {

/// Where fsshare-mpi keeps the test files of a run.
constexpr const char* folder_of_clients = ".fsshare-clients";

/// `file-0`, `file-1`, …
[[nodiscard]] std::string test_file_name(std::size_t index);

/// A private folder for test files that need names. It holds a marker that says who made it, locked for as
/// long as that process lives, so that a later run can tell for certain what a killed one left.
class OwnedFolder {
public:
    explicit OwnedFolder(const File& parent);
    OwnedFolder(const OwnedFolder&) = delete;
    OwnedFolder& operator=(const OwnedFolder&) = delete;
    ~OwnedFolder();

    [[nodiscard]] const File& directory() const { return directory_; }

private:
    void remove() noexcept;

    const File& parent_;
    std::string name_;
    File directory_{-1, {}};
    std::optional<File> marker_;
};

/// Removes the folders of this user's dead runs on this machine, and returns how many. Anything whose
/// origin is not proven stays, and so does whatever else somebody put into such a folder.
std::size_t clear_abandoned_folders(const File& parent);

}  // namespace fsshare
