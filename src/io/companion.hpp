#pragma once

#include <fmt/format.h>
#include <unistd.h>

#include <cmath>
#include <condition_variable>
#include <latch>
#include <mutex>

#include "fsshare/base/error.hpp"
#include "fsshare/io/company.hpp"
#include "fsshare/os/mapping.hpp"
#include "fsshare/os/sysfs.hpp"
#include "stream.hpp"

namespace fsshare {

/// What the threads of a company share.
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

    /// Returns at that time after the start; false if the company was stopped first.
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
    // For the thread that starts and stops the company.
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

/// One thread of a company.
class Companion {
public:
    /// `data` is null for a reader. `rate` is in bytes a second, and infinite for no limit. Its first block
    /// is due after the share `phase` of a block's time.
    Companion(const File& file, const Pattern& pattern, const TestData* data, double rate, double phase)
        : file_(file),
          pattern_(pattern),
          data_(data),
          rate_(rate),
          head_start_(std::min(pattern.block, pattern.file_size).real() * phase),
          buffer_(buffer_stride(pattern)) {}

    void work(Conductor& conductor, std::uint32_t number, std::latch& ready) {
        accounts_ = fmt::format("/proc/self/task/{}/io", ::gettid());
        ready.count_down();
        try {
            for (std::uint32_t pass = 0; stream_once(conductor, number + (pass << 12U)); ++pass)
                begin_again();
        } catch (...) {
            conductor.fail(std::current_exception());
        }
    }

    void add_to(CompanyTally& tally, Seconds elapsed) const {
        tally.moved += Bytes{moved_};
        if (std::isfinite(rate_)) {
            const double block = std::min(pattern_.block, pattern_.file_size).real();
            tally.due += Bytes{static_cast<std::uint64_t>(
                std::max(0.0, std::floor((elapsed.count() * rate_ - head_start_) / block) * block))};
        }
        tally.written += Bytes{written_};
        tally.flushes += flushes_;
    }

    [[nodiscard]] Bytes from_storage() const {
        return {read_named_number(accounts_, "read_bytes").value_or(0)};
    }

private:
    bool stream_once(Conductor& conductor, std::uint32_t contents) {
        CallOrder order(pattern_, Seed(0));
        for (Call call; order.next(call);) {
            const bool starts_a_block = call.offset % pattern_.block == Bytes{0};
            if (starts_a_block
                    ? !conductor.wait_until(Seconds((static_cast<double>(moved_) + head_start_) / rate_))
                    : conductor.is_stopped())
                return false;
            if (data_ != nullptr) {
                data_->fill(buffer_.bytes().first(call.size.count), contents, call.offset);
                written_ += call.size.count;
                if (flushes_each_write_) ++flushes_;
            }
            transfer(call);
            if (call.flush) flush();
            moved_ += call.size.count;
        }
        return !conductor.is_stopped();
    }

    void transfer(const Call& call) const {
        for (std::uint64_t done = 0; done < call.size.count; stop_if_asked()) {
            std::byte* const rest = buffer_.bytes().data() + done;
            const auto offset = static_cast<off_t>(call.offset.count + done);
            const ssize_t moved = data_ != nullptr
                                      ? ::pwrite(file_.descriptor(), rest, call.size.count - done, offset)
                                      : ::pread(file_.descriptor(), rest, call.size.count - done, offset);
            if (moved < 0 && errno == EINTR) continue;
            if (moved <= 0) {
                throw SystemError(moved < 0 ? errno : EIO, data_ != nullptr ? "a background writer failed"
                                                                            : "a background reader failed");
            }
            done += static_cast<std::uint64_t>(moved);
        }
    }

    void flush() {
        ++flushes_;
        file_.sync_data();
    }

    void begin_again() {
        if (data_ == nullptr) {
            file_.advise(POSIX_FADV_DONTNEED);
            return;
        }
        // Emptied at once, buffered data would never reach the disk.
        flush();
        if (::ftruncate(file_.descriptor(), 0) != 0)
            throw SystemError(errno, "a background writer cannot empty its file");
    }

    const File& file_;
    Pattern pattern_;
    const TestData* data_;
    double rate_;
    /// In bytes.
    double head_start_;
    Mapping buffer_;
    bool flushes_each_write_ = (::fcntl(file_.descriptor(), F_GETFL) & O_DSYNC) != 0;
    std::string accounts_;
    std::atomic<std::uint64_t> moved_{0};
    std::atomic<std::uint64_t> written_{0};
    std::atomic<std::uint64_t> flushes_{0};
};

}  // namespace fsshare
