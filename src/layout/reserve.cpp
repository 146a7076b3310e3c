#include "fsshare/layout/reserve.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <memory>

namespace fsshare {

// Both are only hints, and a kernel that lacks them faults the pages in as usual.
void prefault(void* start, std::size_t size) {
    constexpr std::size_t fewest_pages = 16;
    const auto page = static_cast<std::size_t>(::getpagesize());
    if (std::align(page, fewest_pages * page, start, size) == nullptr) return;
    size -= size % page;
    // Each such range becomes a mapping of its own, and a process may have only so many.
    constexpr std::size_t huge_page = 2U << 20U;
    if (size >= huge_page) ::madvise(start, size, MADV_HUGEPAGE);
#ifdef MADV_POPULATE_WRITE
    ::madvise(start, size, MADV_POPULATE_WRITE);
#endif
}

}  // namespace fsshare
