#include "fsshare/io/sync_engine.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "fsshare/base/error.hpp"
#include "fsshare/os/signals.hpp"

namespace fsshare {
namespace {

[[noreturn]] void fail(const char* verb, const File& file, Bytes offset, ssize_t result) {
    const int number = result < 0 ? errno : ENODATA;
    throw SystemError(number, fmt::format("cannot {} {} at offset {}", verb, file.name(), offset.count));
}

/// Goes on after a short transfer: ENOSPC, for one, only comes with the next call.
template <typename Transfer>
void transfer_all(const Transfer& transfer, const char* verb, const File& file, Bytes offset,
                  std::span<std::byte> rest) {
    while (!rest.empty()) {
        stop_if_asked();
        const ssize_t moved =
            transfer(file.descriptor(), rest.data(), rest.size(), static_cast<off_t>(offset.count));
        if (moved < 0 && errno == EINTR) continue;
        if (moved <= 0) fail(verb, file, offset, moved);
        rest = rest.subspan(static_cast<std::size_t>(moved));
        offset += Bytes{static_cast<std::uint64_t>(moved)};
    }
}

}  // namespace

Bytes write_calls(std::span<const File> files, CallOrder order, const TestData& data,
                  std::span<std::byte> buffer) {
    Bytes moved;
    for (Call call; order.next(call); moved += call.size) {
        const std::span<std::byte> part = buffer.first(call.size.count);
        data.fill(part, call.file, call.offset);
        transfer_all(::pwrite, "write", files[call.file], call.offset, part);
        if (call.flush) files[call.file].sync_data();
    }
    return moved;
}

Bytes read_calls(std::span<const File> files, CallOrder order, std::span<std::byte> buffer) {
    Bytes moved;
    for (Call call; order.next(call); moved += call.size) {
        transfer_all(::pread, "read", files[call.file], call.offset, buffer.first(call.size.count));
    }
    return moved;
}

}  // namespace fsshare
