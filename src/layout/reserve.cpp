#include "fsshare/layout/reserve.hpp"

#include <malloc.h>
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

// NOLINTBEGIN(concurrency-mt-unsafe): it is called before any thread starts
void keep_freed_memory() {
#ifdef __GLIBC__
    // Larger buffers still go back at once, so that the peak stays low.
    constexpr int largest_kept = 8 << 20;
    ::mallopt(M_MMAP_THRESHOLD, largest_kept);
    ::mallopt(M_TRIM_THRESHOLD, 2 * largest_kept);
    ::mallopt(M_TOP_PAD, largest_kept / 2);
#endif
}
// NOLINTEND(concurrency-mt-unsafe)

}  // namespace fsshare
