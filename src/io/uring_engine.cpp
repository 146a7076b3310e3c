#include <cerrno>
#include <numeric>
#include <utility>

#include "fsshare/base/error.hpp"
#include "fsshare/os/mapping.hpp"
#include "ring.hpp"
#include "stream.hpp"

namespace fsshare {
namespace {

/// Keeps up to `depth` calls in flight. All that have a free buffer go to the kernel in one system call.
class UringEngine final : public Engine {
public:
    explicit UringEngine(Stream& stream)
        : stream_(stream),
          slots_(stream.job().method.depth),
          free_(slots_.size()),
          buffers_(buffer_stride(stream.job().pattern) * slots_.size()),
          ring_(stream.job().method.depth),
          fixed_files_(ring_.register_files(stream.files())),
          fixed_buffers_(ring_.register_buffer(buffers_.bytes())) {
        const std::size_t stride = buffers_.bytes().size() / slots_.size();
        for (std::size_t index = 0; index < slots_.size(); ++index) {
            slots_[index].buffer = &buffers_.bytes()[index * stride];
        }
        std::iota(free_.rbegin(), free_.rend(), 0U);
        batch_.reserve(slots_.size());
    }

    void run() override {
        try {
            while (queue_more()) {
                submit_and_wait();
                reap();
            }
        } catch (...) {
            drain();
            throw;
        }
    }

private:
    struct Slot {
        Call call;
        Bytes done;
        Clock::time_point start;
        std::byte* buffer = nullptr;
    };

    /// False once nothing is left to issue or to wait for.
    bool queue_more() {
        // A flush must cover its block, so it waits for the calls in flight, and later calls wait for it.
        if (to_flush_ && pending_ == 0) {
            flush(*to_flush_);
            to_flush_.reset();
        }
        while (!to_flush_ && !free_.empty()) {
            const std::uint32_t index = free_.back();
            Slot& slot = slots_[index];
            if ((pending_ > 0 && stream_.is_ahead()) || !stream_.next(slot.call)) break;
            stream_.prepare(slot.call, slot.buffer);
            slot.done = {};
            free_.pop_back();
            batch_.push_back(index);
            queue(index);
            if (slot.call.flush) to_flush_ = index;
        }
        return pending_ > 0;
    }

    /// The ring has an entry for every slot, so there is always room.
    void queue(std::uint32_t index) {
        const Slot& slot = slots_[index];
        int operation = stream_.writes() ? IORING_OP_WRITE : IORING_OP_READ;
        if (fixed_buffers_) operation = stream_.writes() ? IORING_OP_WRITE_FIXED : IORING_OP_READ_FIXED;
        const int file = fixed_files_ ? static_cast<int>(stream_.slot_of(slot.call))
                                      : stream_.file_of(slot.call).descriptor();
        io_uring_sqe* entry = ::io_uring_get_sqe(ring_.get());
        *entry = {};
        ::io_uring_prep_rw(operation, entry, file, slot.buffer + slot.done.count,
                           static_cast<unsigned>((slot.call.size - slot.done).count),
                           (stream_.offset_of(slot.call) + slot.done).count);
        entry->flags = fixed_files_ ? IOSQE_FIXED_FILE : 0;
        entry->user_data = index;
        ++pending_;
    }

    void submit_and_wait() {
        const Clock::time_point now = Clock::now();
        if (batch_.size() == pending_) active_since_ = now;
        for (const std::uint32_t index : batch_) slots_[index].start = now;
        batch_.clear();
        const int result = ::io_uring_submit_and_wait(ring_.get(), 1);
        // What the kernel did not take stays queued for the next attempt.
        if (result < 0 && result != -EINTR && result != -EAGAIN && result != -EBUSY) {
            throw SystemError(-result, "cannot submit calls to io_uring");
        }
        stop_if_asked();
    }

    void reap() {
        const unsigned ready = ::io_uring_cq_ready(ring_.get());
        const Clock::time_point now = Clock::now();
        for (unsigned count = 0; count < ready; ++count) {
            io_uring_cqe* completion = nullptr;
            if (::io_uring_peek_cqe(ring_.get(), &completion) != 0) return;
            const auto index = static_cast<std::uint32_t>(completion->user_data);
            const int result = completion->res;
            ::io_uring_cqe_seen(ring_.get(), completion);
            --pending_;
            settle(index, result, now);
        }
        if (pending_ == 0) stream_.note_active(now - std::exchange(active_since_, now));
    }

    void settle(std::uint32_t index, int result, Clock::time_point now) {
        Slot& slot = slots_[index];
        if (result > 0) {
            slot.done += Bytes{static_cast<std::uint64_t>(result)};
        } else if (result != -EINTR && result != -EAGAIN) {
            stream_.fail(slot.call, slot.done, -result);
        }
        if (slot.done < slot.call.size) {
            queue(index);
            return;
        }
        if (!slot.call.flush) finish(index, now);
    }

    void flush(std::uint32_t index) {
        stream_.file_of(slots_[index].call).sync_data();
        const Clock::time_point end = Clock::now();
        stream_.note_active(end - active_since_);
        finish(index, end);
    }

    void finish(std::uint32_t index, Clock::time_point now) {
        const Slot& slot = slots_[index];
        stream_.complete(slot.call, slot.buffer, now - slot.start);
        free_.push_back(index);
    }

    /// The kernel may still be using buffers and files. What it has not yet taken is never submitted.
    void drain() noexcept {
        for (pending_ -= ::io_uring_sq_ready(ring_.get()); pending_ > 0;) {
            io_uring_cqe* completion = nullptr;
            const int result = ::io_uring_wait_cqe(ring_.get(), &completion);
            if (result == -EINTR) continue;
            if (result < 0) return;
            ::io_uring_cqe_seen(ring_.get(), completion);
            --pending_;
        }
    }

    Stream& stream_;
    std::vector<Slot> slots_;
    std::vector<std::uint32_t> free_;
    /// Slots whose calls are queued and not yet submitted for the first time.
    std::vector<std::uint32_t> batch_;
    Mapping buffers_;
    Ring ring_;
    bool fixed_files_;
    bool fixed_buffers_;
    /// Queued or in flight.
    std::uint32_t pending_ = 0;
    Clock::time_point active_since_;
    /// The slot of a call that ends a block.
    std::optional<std::uint32_t> to_flush_;
};

}  // namespace

std::unique_ptr<Engine> make_uring_engine(Stream& stream) {
    return std::make_unique<UringEngine>(stream);
}

}  // namespace fsshare
