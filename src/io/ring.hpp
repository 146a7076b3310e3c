#pragma once

#include <liburing.h>

#include <cstddef>
#include <cstdint>
#include <span>

#include "fsshare/os/file.hpp"

namespace fsshare {

/// Owns an io_uring, with the best flags that the kernel takes. Only the thread that made it may use it.
class Ring {
public:
    /// Throws SystemError.
    explicit Ring(std::uint32_t entries);
    Ring(const Ring&) = delete;
    Ring& operator=(const Ring&) = delete;
    ~Ring();

    [[nodiscard]] io_uring* get() { return &ring_; }

    /// Both are optional gains, and false where they are not allowed: buffers count against `ulimit -l`.
    [[nodiscard]] bool register_files(std::span<const File> files);
    [[nodiscard]] bool register_buffer(std::span<std::byte> buffer);

private:
    io_uring ring_{};
    bool has_files_ = false;
    bool has_buffer_ = false;
};

}  // namespace fsshare
