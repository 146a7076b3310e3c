#include "readers.hpp"

#include <algorithm>
#include <thread>

namespace fsshare::image {

Readers::Readers(const Location& location, std::vector<Arena>& arenas) : arenas_(arenas) {
    // Each handle holds all group descriptors, and a disk gains nothing from many readers.
    constexpr unsigned max_threads = 4;
    arenas.resize(std::clamp(std::thread::hardware_concurrency(), 2U, max_threads));
    // Opening is not thread-safe either, so it is done here.
    while (handles_.size() < arenas.size()) handles_.emplace_back(location);
}

std::vector<std::future<void>> Readers::start_helpers(
    const std::function<void(const FileSystem&, Arena&)>& work) {
    std::vector<std::future<void>> helpers;
    for (std::size_t thread = 1; thread < handles_.size(); ++thread) {
        helpers.push_back(std::async(std::launch::async | std::launch::deferred, work,
                                     std::cref(handles_[thread]), std::ref(arenas_[thread])));
    }
    return helpers;
}

}  // namespace fsshare::image
