#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <latch>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "stream.hpp"

namespace fsshare {

/// A thread for each of several engines. They get ready, are released together, and then idle until this
/// object is destroyed, so that neither their start nor their end falls into a timing.
class EngineThreads {
public:
    /// `make` is called in each thread. Returns when all are ready. `abandoned` is set on the first failure.
    EngineThreads(std::size_t size, std::function<std::unique_ptr<Engine>(std::size_t)> make,
                  std::atomic<bool>& abandoned);
    EngineThreads(const EngineThreads&) = delete;
    EngineThreads& operator=(const EngineThreads&) = delete;
    ~EngineThreads() { dismiss(); }

    /// Returns when every engine has ended, and throws the first failure.
    void run();

    /// From the release to the end of each.
    [[nodiscard]] const std::vector<Seconds>& times() const { return times_; }

private:
    void work(std::size_t index);
    void attempt(const std::function<void()>& step);
    void dismiss();

    std::function<std::unique_ptr<Engine>(std::size_t)> make_;
    std::atomic<bool>& abandoned_;
    std::latch ready_;
    std::latch released_{1};
    std::latch finished_;
    std::latch dismissed_{1};
    Clock::time_point start_;
    std::vector<Seconds> times_;
    std::mutex failure_mutex_;
    std::exception_ptr failure_;
    std::vector<std::thread> threads_;
};

}  // namespace fsshare
