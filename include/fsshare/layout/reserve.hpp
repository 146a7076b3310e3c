#pragma once

#include <cstddef>
#include <vector>

namespace fsshare {

/// Asks the kernel for the pages of a large buffer in one go, which costs far less than a fault for each.
void prefault(void* start, std::size_t size);

/// Has the allocator keep and reuse freed memory from now on, instead of faulting in new pages for each of a
/// scan's large buffers.
void keep_freed_memory();

/// For a vector that is about to be filled up to `count`.
template <typename Item>
void reserve_to_fill(std::vector<Item>& items, std::size_t count) {
    items.reserve(count);
    prefault(items.data(), count * sizeof(Item));
}

}  // namespace fsshare
