#pragma once

#include <string>
#include <thread>

#include "fsshare/os/file.hpp"
#include "fsshare/storage/owned_folder.hpp"

namespace fsshare::cluster {

/// The one folder that a run with clients has in a directory. It keeps out other such runs, also on other
/// hosts, and also where the file system's locks are local to each. Rank 0 owns it.
class RunFolder {
public:
    static constexpr const char* name = folder_of_clients;

    /// Clears the folder of a dead run first. Throws InputError if a live one has it.
    explicit RunFolder(const File& parent);
    RunFolder(const RunFolder&) = delete;
    RunFolder& operator=(const RunFolder&) = delete;
    ~RunFolder();

    [[nodiscard]] const File& directory() const { return directory_; }
    [[nodiscard]] bool cleared_a_dead_run() const { return cleared_; }

private:
    void remove() noexcept;

    const File& parent_;
    bool cleared_ = false;
    File directory_{-1, {}};
    File marker_{-1, {}};
    std::jthread doorman_;
};

/// Removes a folder inside a `RunFolder`. Whatever has a name that fsshare does not give stays.
void remove_test_folder(const File& parent, const std::string& name);

}  // namespace fsshare::cluster
