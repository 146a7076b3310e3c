#pragma once

#include <cstddef>
#include <span>

#include "fsshare/io/call_order.hpp"
#include "fsshare/io/test_data.hpp"
#include "fsshare/os/file.hpp"

// The timed loops. Each issues one pread or pwrite at a time, and returns the bytes that it moved.
// `buffer` holds the largest call.

namespace fsshare {

Bytes write_calls(std::span<const File> files, CallOrder order, const TestData& data,
                  std::span<std::byte> buffer);
Bytes read_calls(std::span<const File> files, CallOrder order, std::span<std::byte> buffer);

}  // namespace fsshare
