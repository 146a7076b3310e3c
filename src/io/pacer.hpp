#pragma once

#include <atomic>
#include <cmath>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <optional>

#include "fsshare/io/call_order.hpp"

namespace fsshare {

using Clock = std::chrono::steady_clock;

/// What the paced streams of one group share.
class Conductor {
public:
    void start() {
        change([this] { start_ = Clock::now(); });
    }
    void stop() {
        change([this] { stopped_ = true; });
    }
    void fail(const std::exception_ptr& failure) {
        change([&] {
            failure_ = failure_ ? failure_ : failure;
            stopped_ = true;
        });
    }

    /// Returns at that time after the start; false if they were stopped first.
    bool wait_until(Seconds time) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] { return start_ || stopped_; });
        if (start_) {
            changed_.wait_until(lock, *start_ + std::chrono::ceil<Clock::duration>(time),
                                [this] { return stopped_.load(); });
        }
        return !stopped_;
    }

    [[nodiscard]] bool is_stopped() const { return stopped_; }
    // For the thread that starts and stops them, and for those that it has started.
    [[nodiscard]] Seconds elapsed() const { return start_ ? Clock::now() - *start_ : Seconds{}; }
    void rethrow_failure() const {
        if (failure_) std::rethrow_exception(failure_);
    }

private:
    template <typename Change>
    void change(const Change& apply) {
        const std::scoped_lock lock(mutex_);
        apply();
        changed_.notify_all();
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    std::optional<Clock::time_point> start_;
    std::atomic<bool> stopped_{false};
    std::exception_ptr failure_;
};

/// Holds one stream to a rate, block by block, and lets other threads see how far it has come.
class Pacer {
public:
    /// `rate` is in bytes a second, and infinite for no limit. The first block is due after the share `phase`
    /// of a block's time.
    Pacer(Conductor& conductor, const Pattern& pattern, double rate, double phase)
        : conductor_(conductor),
          block_(std::min(pattern.block, pattern.file_size)),
          rate_(rate),
          head_start_(block_.real() * phase) {}

    /// Waits until the call is due. False if the group was stopped first.
    [[nodiscard]] bool admit(const Call& call) {
        if (call.offset % block_ == Bytes{0} ? !conductor_.wait_until(next_due()) : conductor_.is_stopped())
            return false;
        issued += call.size.count;
        ++calls;
        if (call.flush) ++flushes;
        is_inside_a_block_ = (call.offset + call.size) % block_ != Bytes{0};
        return true;
    }

    /// Whether `admit` might have to wait. It must have been called once.
    [[nodiscard]] bool is_ahead() const { return !is_inside_a_block_ && conductor_.elapsed() < next_due(); }

    /// What the rate had asked for one block earlier, so that a block in flight is not held against it.
    [[nodiscard]] Bytes due_by(Seconds elapsed) const {
        if (!std::isfinite(rate_)) return {};
        return block_ * static_cast<std::uint64_t>(
                            std::max(0.0, (elapsed.count() * rate_ - head_start_) / block_.real()));
    }

    /// So much has returned by now, and has been flushed as asked.
    void settle(Bytes moved) {
        if (moved.count == settled) return;
        if (std::isfinite(rate_)) longest_wait_ = wait_at(conductor_.elapsed()).count();
        settled = moved.count;
    }

    /// The longest from the time at which a block was due until it was settled, or until now.
    [[nodiscard]] Seconds wait_at(Seconds elapsed) const {
        if (!std::isfinite(rate_)) return {};
        const std::uint64_t done = settled;
        const Seconds due((static_cast<double>(done - done % block_.count) + head_start_) / rate_);
        return std::max(Seconds(longest_wait_.load()), elapsed - due);
    }

    /// From one block to the next.
    [[nodiscard]] Seconds period() const { return Seconds(block_.real() / rate_); }

    /// The bytes of the calls that were admitted, and of those that have returned and been flushed as asked.
    std::atomic<std::uint64_t> issued{0};
    std::atomic<std::uint64_t> settled{0};
    std::atomic<std::uint64_t> calls{0};
    std::atomic<std::uint64_t> flushes{0};

private:
    [[nodiscard]] Seconds next_due() const {
        return Seconds((static_cast<double>(issued) + head_start_) / rate_);
    }

    Conductor& conductor_;
    Bytes block_;
    double rate_;
    /// In bytes.
    double head_start_;
    bool is_inside_a_block_ = false;
    std::atomic<double> longest_wait_{0};
};

}  // namespace fsshare
