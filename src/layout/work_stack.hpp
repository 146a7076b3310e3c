#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>
#include <optional>
#include <vector>

namespace fsshare {

/// Tasks that threads take, and add to while they work. The newest goes first, which walks a tree in depth.
template <typename Task>
class WorkStack {
public:
    void push(Task task) {
        const std::scoped_lock lock(mutex_);
        tasks_.push_back(std::move(task));
        changed_.notify_one();
    }

    /// Returns when all tasks are done, or when one has thrown in any thread.
    template <typename Handler>
    void work(const Handler& handle) {
        while (const std::optional<Task> task = take()) {
            try {
                handle(*task);
                finish(nullptr);
            } catch (...) {
                finish(std::current_exception());
            }
        }
    }

    /// For after the threads have ended.
    void rethrow_failure() const {
        if (failure_) std::rethrow_exception(failure_);
    }

private:
    std::optional<Task> take() {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] { return !tasks_.empty() || busy_ == 0 || failure_; });
        if (tasks_.empty() || failure_) return std::nullopt;
        ++busy_;
        Task task = std::move(tasks_.back());
        tasks_.pop_back();
        return task;
    }

    void finish(const std::exception_ptr& failure) {
        const std::scoped_lock lock(mutex_);
        if (failure) failure_ = failure;
        if (--busy_ == 0 || failure) changed_.notify_all();
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<Task> tasks_;
    int busy_ = 0;
    std::exception_ptr failure_;
};

}  // namespace fsshare
