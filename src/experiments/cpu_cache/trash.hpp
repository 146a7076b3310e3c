#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <string>
#include <vector>

#include "fsshare/base/cpu_list.hpp"
#include "fsshare/base/quantity.hpp"

namespace fsshare::cpu_cache {

/// Touches its memory once, to push other things out of the caches.
using Trash = std::function<void()>;

/// `kind` is `data`, `code` or `file`. Throws SystemError.
[[nodiscard]] Trash make_trash(const std::string& kind, Bytes size);

/// Threads that trash without a pause, each on its CPU and in its own memory, for as long as this lives.
class Neighbours {
public:
    /// Returns once each has been through its memory. Throws if one cannot start.
    Neighbours(const CpuList& cpus, std::vector<Trash> trashes);
    Neighbours(const Neighbours&) = delete;
    Neighbours& operator=(const Neighbours&) = delete;
    ~Neighbours() { dismiss(); }

private:
    void dismiss();

    std::atomic<bool> dismissed_{false};
    std::vector<std::future<void>> threads_;
};

}  // namespace fsshare::cpu_cache
