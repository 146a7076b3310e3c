#pragma once

#include <atomic>
#include <future>
#include <vector>

#include "file_system.hpp"

namespace fsshare::image {

/// Reads one file system on several threads, each with a handle and an arena of its own.
class Readers {
public:
    Readers(const Location& location, std::vector<Arena>& arenas);

    /// For the calling thread, while no work is being shared.
    [[nodiscard]] const FileSystem& file_system() const { return handles_.front(); }

    /// Each thread makes a `Reader` from its handle and its arena, and calls `work` with that and with the
    /// numbers that it takes of those below `count`.
    template <typename Reader, typename Work>
    void share(std::size_t count, const Work& work) {
        std::atomic<std::size_t> next{0};
        const auto run = [&](std::size_t thread) {
            Reader reader(handles_[thread], arenas_[thread]);
            for (std::size_t index = next++; index < count; index = next++) work(reader, index);
        };
        std::vector<std::future<void>> helpers;
        for (std::size_t thread = 1; thread < handles_.size(); ++thread)
            helpers.push_back(std::async(std::launch::async | std::launch::deferred, run, thread));
        run(0);
        for (std::future<void>& helper : helpers) helper.get();
    }

private:
    std::vector<FileSystem> handles_;
    std::vector<Arena>& arenas_;
};

}  // namespace fsshare::image
