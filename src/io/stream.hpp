#pragma once

#include <atomic>
#include <chrono>
#include <span>
#include <vector>

#include "fsshare/io/transfer.hpp"
#include "fsshare/os/signals.hpp"
#include "pacer.hpp"

namespace fsshare {

/// One thread's part of a job: all that an engine needs to know, and the tally that it keeps.
class Stream {
public:
    /// `only` picks one file of the job. `abandoned` is set when another stream has failed.
    Stream(const Job& job, std::optional<std::uint32_t> only, const std::atomic<bool>& abandoned,
           Pacer* pacer = nullptr);

    /// For an engine to run it once more. Its tally goes on.
    void rewind() { order_ = CallOrder(job_.pattern, job_.seed, only_); }

    [[nodiscard]] const Job& job() const { return job_; }
    [[nodiscard]] bool writes() const { return job_.direction == Direction::write; }

    /// The files of this stream, and the place of a call's file among them.
    [[nodiscard]] std::span<const File> files() const { return files_; }
    [[nodiscard]] std::uint32_t slot_of(const Call& call) const { return call.file - first_file_; }
    [[nodiscard]] const File& file_of(const Call& call) const { return files_[slot_of(call)]; }

    /// Where the call starts in its file.
    [[nodiscard]] Bytes offset_of(const Call& call) const { return job_.slice.of(call.offset); }

    /// False after the last call, or once there is no point in going on.
    bool next(Call& call) {
        stop_if_asked();
        if (pacer_ != nullptr) pacer_->settle(moved_);
        if (abandoned_.load(std::memory_order_relaxed) || !order_.next(call) ||
            (pacer_ != nullptr && !pacer_->admit(call)))
            return false;
        submitted_.note(call.file);
        return true;
    }

    /// `next` might wait, which must not hold up calls that are queued.
    [[nodiscard]] bool is_ahead() const { return pacer_ != nullptr && pacer_->is_ahead(); }

    /// Whether `next`, `prepare` or `check` has anything to do, which then must not count as a call's
    /// latency.
    [[nodiscard]] bool works_between_calls() const {
        return pacer_ != nullptr || job_.data != nullptr || !reached_.empty() || !allocated_.empty();
    }

    /// Before a call is issued: preallocates or prefetches for it, and fills the buffer of a write.
    void prepare(const Call& call, std::byte* buffer) {
        if (!reached_.empty() && call.offset + call.size > reached_[slot_of(call)]) reach_past(call);
        if (!allocated_.empty()) allocate_steps_of(call);
        if (writes())
            job_.data->fill({buffer, call.size.count}, job_.slice.first_file + call.file, offset_of(call));
    }

    /// After all of a call's bytes have moved, and have been flushed if it asks for that.
    void complete(const Call& call, const std::byte* buffer, Clock::duration latency) {
        latencies_.add(latency);
        busy_ += latency;
        moved_ += call.size;
        completed_.note(call.file);
        if (job_.data != nullptr && !writes()) check(call, buffer);
    }

    /// For an engine whose calls overlap: a stretch of time in which any was in flight.
    void note_active(Clock::duration time) { active_ += time; }

    /// `error` is 0 for a call that moved nothing.
    [[noreturn]] void fail(const Call& call, Bytes done, int error) const;

    /// Adds this stream's tally to an outcome and a histogram.
    void report(TransferOutcome& outcome, LatencyHistogram& latencies) const;

private:
    struct SwitchCounter {
        std::uint32_t last = 0;
        std::uint64_t runs = 0;

        void note(std::uint32_t file) {
            runs += runs == 0 || file != last ? 1 : 0;
            last = file;
        }
    };

    void allocate(const Call& call, Bytes from, Bytes to) const;
    void reach_past(const Call& call);
    void allocate_steps_of(const Call& call);
    void check(const Call& call, const std::byte* buffer) const;

    const Job& job_;
    std::optional<std::uint32_t> only_;
    std::uint32_t first_file_;
    std::span<const File> files_;
    CallOrder order_;
    const std::atomic<bool>& abandoned_;
    Pacer* pacer_;
    /// What is preallocated or prefetched, if either is asked for: how far, for each file; or, where calls
    /// jump about, which steps.
    std::vector<Bytes> reached_;
    std::vector<bool> allocated_;
    Bytes moved_;
    Clock::duration busy_{};
    Clock::duration active_{};
    SwitchCounter submitted_;
    SwitchCounter completed_;
    LatencyHistogram latencies_;
};

/// Issues a stream's calls. It is made, run and destroyed in one thread.
class Engine {
public:
    Engine() = default;
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    virtual ~Engine() = default;

    /// Allocates nothing, unless it fails.
    virtual void run() = 0;
};

/// The one that the job asks for.
[[nodiscard]] std::unique_ptr<Engine> make_engine(Stream& stream);
[[nodiscard]] std::unique_ptr<Engine> make_sync_engine(Stream& stream);
[[nodiscard]] std::unique_ptr<Engine> make_uring_engine(Stream& stream);

/// From one buffer to the next: whole pages, as O_DIRECT may need.
[[nodiscard]] Bytes buffer_stride(const Pattern& pattern);

}  // namespace fsshare
