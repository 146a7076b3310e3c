#include <unistd.h>

#include <cerrno>

#include "fsshare/os/mapping.hpp"
#include "stream.hpp"

namespace fsshare {
namespace {

/// One pread or pwrite at a time.
class SyncEngine final : public Engine {
public:
    explicit SyncEngine(Stream& stream) : stream_(stream), buffer_(buffer_stride(stream.job().pattern)) {}

    void run() override {
        std::byte* const buffer = buffer_.bytes().data();
        const bool works_between_calls = stream_.works_between_calls();
        // Where nothing happens in between, one reading of the clock ends a call and starts the next.
        Clock::time_point start = Clock::now();
        for (Call call; stream_.next(call);) {
            if (works_between_calls) {
                stream_.prepare(call, buffer);
                start = Clock::now();
            }
            transfer(call, buffer);
            if (call.flush) stream_.file_of(call).sync_data();
            const Clock::time_point end = Clock::now();
            stream_.complete(call, buffer, end - start);
            start = end;
        }
    }

private:
    /// Goes on after a short transfer: ENOSPC, for one, only comes with the next call.
    void transfer(const Call& call, std::byte* buffer) const {
        const int descriptor = stream_.file_of(call).descriptor();
        for (std::uint64_t done = 0;; stop_if_asked()) {
            const auto offset = static_cast<off_t>(stream_.offset_of(call).count + done);
            const std::size_t rest = call.size.count - done;
            const ssize_t moved = stream_.writes() ? ::pwrite(descriptor, buffer + done, rest, offset)
                                                   : ::pread(descriptor, buffer + done, rest, offset);
            if (moved < 0 && errno == EINTR) continue;
            if (moved <= 0) stream_.fail(call, {done}, moved < 0 ? errno : 0);
            done += static_cast<std::uint64_t>(moved);
            if (done == call.size.count) return;
        }
    }

    Stream& stream_;
    Mapping buffer_;
};

}  // namespace

std::unique_ptr<Engine> make_sync_engine(Stream& stream) {
    return std::make_unique<SyncEngine>(stream);
}

}  // namespace fsshare
