#include "engine_threads.hpp"

#include <fmt/format.h>

#include <system_error>

#include "fsshare/base/error.hpp"

namespace fsshare {

EngineThreads::EngineThreads(std::size_t size, std::function<std::unique_ptr<Engine>(std::size_t)> make,
                             std::atomic<bool>& abandoned)
    : make_(std::move(make)),
      abandoned_(abandoned),
      ready_(static_cast<std::ptrdiff_t>(size)),
      finished_(static_cast<std::ptrdiff_t>(size)),
      times_(size) {
    threads_.reserve(size);
    attempt([&] {
        try {
            while (threads_.size() < size) threads_.emplace_back(&EngineThreads::work, this, threads_.size());
        } catch (const std::system_error& error) {
            throw SystemError(error.code().value(),
                              fmt::format("cannot start thread {} of {} (see ulimit -u and ulimit -v)",
                                          threads_.size() + 1, size));
        }
    });
    ready_.arrive_and_wait(static_cast<std::ptrdiff_t>(size - threads_.size()));
    if (failure_) {
        dismiss();
        std::rethrow_exception(failure_);
    }
}

void EngineThreads::attempt(const std::function<void()>& step) {
    try {
        step();
    } catch (...) {
        const std::scoped_lock lock(failure_mutex_);
        if (!failure_) failure_ = std::current_exception();
        abandoned_ = true;
    }
}

void EngineThreads::work(std::size_t index) {
    std::unique_ptr<Engine> engine;
    attempt([&] { engine = make_(index); });
    ready_.count_down();
    released_.wait();
    if (!abandoned_) attempt([&] { engine->run(); });
    times_[index] = Clock::now() - start_;
    finished_.count_down();
    dismissed_.wait();
}

void EngineThreads::run() {
    start_ = Clock::now();
    released_.count_down();
    finished_.wait();
    if (failure_) std::rethrow_exception(failure_);
}

void EngineThreads::dismiss() {
    if (!released_.try_wait()) {
        abandoned_ = true;
        released_.count_down();
    }
    dismissed_.count_down();
    for (std::thread& thread : threads_) thread.join();
}

}  // namespace fsshare
