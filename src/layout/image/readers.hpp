#pragma once

#include <functional>
#include <future>
#include <vector>

#include "file_system.hpp"

namespace fsshare::image {

/// Reads one file system on several threads, each with a handle and an arena of its own.
class Readers {
public:
    Readers(const Location& location, std::vector<Arena>& arenas);

    /// The calling thread's.
    [[nodiscard]] const FileSystem& file_system() const { return handles_.front(); }
    [[nodiscard]] Arena& arena() { return arenas_.front(); }

    /// Starts `work` on each of the other threads. Where none can be started, it runs when its result is
    /// asked for.
    [[nodiscard]] std::vector<std::future<void>> start_helpers(
        const std::function<void(const FileSystem&, Arena&)>& work);

private:
    std::vector<FileSystem> handles_;
    std::vector<Arena>& arenas_;
};

}  // namespace fsshare::image
