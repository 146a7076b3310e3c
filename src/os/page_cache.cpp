#include "fsshare/os/page_cache.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <vector>

#include "fsshare/base/error.hpp"
#include "fsshare/os/clock.hpp"
#include "fsshare/os/file.hpp"
#include "fsshare/os/mapping.hpp"
#include "fsshare/os/signals.hpp"
#include "fsshare/os/sysfs.hpp"

namespace fsshare {
namespace {

constexpr const char* drop_caches_path = "/proc/sys/vm/drop_caches";
constexpr Bytes residency_window = 64_MiB;
constexpr int max_evict_attempts = 5;
constexpr Seconds readahead_grace{0.01};

}  // namespace

// By mincore, because cachestat says 0 for a cached file on overlayfs.
std::optional<Bytes> resident_bytes(const File& file) {
    const Bytes size{static_cast<std::uint64_t>(file.status().st_size)};
    std::vector<unsigned char> pages;
    std::uint64_t resident = 0;
    try {
        for (Bytes offset; offset < size; offset += residency_window) {
            stop_if_asked();
            const Bytes length = std::min(residency_window, size - offset);
            const Mapping window(file, offset, length);
            pages.resize(units_covering(length, page_size()));
            if (::mincore(window.bytes().data(), length.count, pages.data()) != 0) return std::nullopt;
            for (const unsigned char page : pages) resident += page & 1U;
        }
    } catch (const SystemError&) {
        return std::nullopt;
    }
    return std::min(page_size() * resident, size);
}

std::optional<Bytes> evict(const File& file) {
    for (int attempt = 1;; ++attempt) {
        // The whole file at once: eviction by ranges leaves large folios behind.
        ::posix_fadvise(file.descriptor(), 0, 0, POSIX_FADV_DONTNEED);
        const std::optional<Bytes> stayed = resident_bytes(file);
        if (stayed.value_or(Bytes{0}) == Bytes{0} || attempt == max_evict_attempts) return stayed;
        file.sync();                 // dirty pages cannot be dropped
        pause_for(readahead_grace);  // nor can readahead that is still in flight
    }
}

bool write_passes_through_cache(const File& file, std::span<const std::byte> data) {
    if (::ftruncate(file.descriptor(), static_cast<off_t>(data.size())) != 0) {
        const int number = errno;
        throw SystemError(number, "cannot extend " + file.name());
    }
    const Mapping pages(file, Bytes{0}, Bytes{data.size()});
    [[maybe_unused]] const volatile std::byte touched = pages.bytes().front();
    file.write({reinterpret_cast<const char*>(data.data()), data.size()});
    return resident_bytes(file) > Bytes{0};
}

bool may_drop_caches() {
    return ::faccessat(AT_FDCWD, drop_caches_path, W_OK, AT_EACCESS) == 0;
}

void drop_caches() {
    ::sync();
    stop_if_asked();
    File::open(drop_caches_path, O_WRONLY).write("3");
}

std::optional<Bytes> bytes_from_storage() {
    const auto count = read_named_number("/proc/self/io", "read_bytes");
    return count ? std::optional(Bytes{*count}) : std::nullopt;
}

}  // namespace fsshare
