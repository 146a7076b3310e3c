#include "fsshare/experiments/cpu_cache/memory.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <deque>

#include "fsshare/base/error.hpp"
#include "fsshare/base/units.hpp"
#include "fsshare/os/file.hpp"
#include "fsshare/os/mapping.hpp"
#include "fsshare/os/sysfs.hpp"

namespace fsshare::cpu_cache {
namespace {

/// Each picked page is a mapping of its own and splits another, and a process may have about 65,000.
constexpr std::uint64_t most_picked_pages = 16'384;
constexpr int most_pools = 32;

std::uintptr_t address_of(const std::byte* place) {
    return reinterpret_cast<std::uintptr_t>(place);
}

Bytes huge_page_size() {
    return {read_number("/sys/kernel/mm/transparent_hugepage/hpage_pmd_size").value_or((2_MiB).count)};
}

Bytes granule_of(Placement placement) {
    return placement == Placement::huge ? huge_page_size() : page_size();
}

void touch(std::span<std::byte> bytes) {
    const std::size_t page = page_size().count;
    for (std::size_t offset = 0; offset < bytes.size(); offset += page) {
        *static_cast<volatile std::byte*>(&bytes[offset]) = std::byte{0};
    }
}

/// Of the mapping that starts there.
Bytes bytes_in_huge_pages(const std::byte* start) {
    constexpr std::string_view name = "AnonHugePages:";
    try {
        const std::string mappings = "\n" + File::open("/proc/self/smaps", O_RDONLY).read_all(256_MiB);
        const std::size_t line =
            mappings.find(name, mappings.find(fmt::format("\n{:08x}-", address_of(start))));
        return line == std::string::npos
                   ? Bytes{0}
                   : 1_KiB * std::strtoull(mappings.c_str() + line + name.size(), nullptr, 10);
    } catch (const SystemError&) {
        return Bytes{0};
    }
}

}  // namespace

const std::vector<std::string>& placement_names() {
    static const std::vector<std::string> names{"default", "huge", "coloured", "bin_hopping"};
    return names;
}

Placement placement_named(std::string_view name) {
    return static_cast<Placement>(std::ranges::find(placement_names(), name) - placement_names().begin());
}

std::optional<std::string> obstacle_to(Placement placement, Bytes size, std::uint64_t colours) {
    if (placement == Placement::usual) return std::nullopt;
    if (placement == Placement::huge) {
        static const bool given = Memory(Bytes{1}, Placement::huge).is_placed_as_asked();
        if (given) return std::nullopt;
        return "the kernel gives no transparent huge pages; see /sys/kernel/mm/transparent_hugepage/enabled";
    }
    static const bool visible = frames_of(Memory(Bytes{1}).bytes()).has_value();
    if (!visible) return "picking frames needs the privilege to see them in /proc/self/pagemap; run as root";
    if (colours < 2) return "the cache has only one colour, or does not show its ways";
    if (size > page_size() * most_picked_pages) {
        return fmt::format("frames are picked for at most {}", exact_size(page_size() * most_picked_pages));
    }
    return std::nullopt;
}

std::optional<std::vector<std::uint64_t>> frames_of(std::span<const std::byte> pages) {
    constexpr std::uint64_t frame_mask = (std::uint64_t{1} << 55U) - 1;
    constexpr std::uint64_t present = std::uint64_t{1} << 63U;
    const File map(::open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC), "pagemap");
    std::vector<std::uint64_t> frames(pages.size() / page_size().count);
    const std::size_t size = frames.size() * sizeof(std::uint64_t);
    const auto offset =
        static_cast<off_t>(address_of(pages.data()) / page_size().count * sizeof(std::uint64_t));
    if (::pread(map.descriptor(), frames.data(), size, offset) != static_cast<ssize_t>(size)) {
        return std::nullopt;
    }
    for (std::uint64_t& entry : frames) {
        if ((entry & present) == 0 || (entry & frame_mask) == 0) return std::nullopt;
        entry &= frame_mask;
    }
    return frames;
}

// The margins allow for alignment, and keep the kernel from merging it with a neighbour.
Memory::Memory(Bytes size, Placement placement, std::uint64_t colours)
    : placement_(placement),
      colours_(colours),
      region_(round_up(size, granule_of(placement)) + granule_of(placement) * 2, Mapping::Pages::untouched) {
    const Bytes granule = granule_of(placement);
    const std::uintptr_t start = address_of(region_.bytes().data());
    bytes_ =
        region_.bytes().subspan(round_up({start + 1}, granule).count - start, round_up(size, granule).count);
    if (placement == Placement::huge) ::madvise(bytes_.data(), bytes_.size(), MADV_HUGEPAGE);
    if (placement == Placement::coloured || placement == Placement::bin_hopping) pick_frames();
    touch(bytes_);
}

void Memory::pick_frames() {
    static std::uint64_t pages_hopped = 0;
    const std::size_t page = page_size().count;
    const std::size_t pages = bytes_.size() / page;
    first_colour_ = placement_ == Placement::coloured ? address_of(bytes_.data()) / page : pages_hopped;
    if (placement_ == Placement::bin_hopping) pages_hopped += pages;

    // Frames that are not taken stay held, so that the kernel must offer others.
    std::deque<Mapping> pools;
    std::vector<std::vector<std::byte*>> by_colour(colours_);
    const auto add_pool = [&] {
        if (pools.size() == most_pools) throw SystemError(ENOMEM, "cannot find enough frames of each colour");
        const std::size_t first_pool = std::max({pages / 2, colours_ * 4, std::size_t{256}});
        const Bytes size = page_size() * first_pool * (1 + pools.size() / 4);
        const std::span<std::byte> pool = pools.emplace_back(size, Mapping::Pages::untouched).bytes();
        ::madvise(pool.data(), pool.size(), MADV_NOHUGEPAGE);
        touch(pool);
        const auto frames = frames_of(pool);
        if (!frames) throw SystemError(EPERM, "cannot see the frames of pages");
        for (std::size_t index = 0; index < frames->size(); ++index) {
            by_colour[(*frames)[index] % colours_].push_back(&pool[index * page]);
        }
    };

    const auto lacks = [&](const std::vector<std::byte*>& offered) {
        return offered.size() < units_covering({pages}, {colours_});
    };
    while (std::ranges::any_of(by_colour, lacks)) add_pool();
    for (std::size_t index = 0; index < pages; ++index) {
        std::vector<std::byte*>& offered = by_colour[(first_colour_ + index) % colours_];
        if (::mremap(offered.back(), page, page, MREMAP_MAYMOVE | MREMAP_FIXED, &bytes_[index * page]) ==
            MAP_FAILED) {
            throw SystemError(errno, "cannot move a page");
        }
        // The hole is plugged, as whatever came to lie in it would be unmapped with the pool.
        if (::mmap(offered.back(), page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) ==
            MAP_FAILED) {
            throw SystemError(errno, "cannot move a page");
        }
        offered.pop_back();
    }
}

bool Memory::is_placed_as_asked() const {
    if (placement_ == Placement::usual) return true;
    if (placement_ == Placement::huge) return bytes_in_huge_pages(bytes_.data()).count >= bytes_.size();
    const auto frames = frames_of(bytes_);
    std::uint64_t colour = first_colour_;
    return frames && std::ranges::all_of(*frames, [&](std::uint64_t frame) {
               return frame % colours_ == colour++ % colours_;
           });
}

void Memory::make_executable() const {
    char* const start = reinterpret_cast<char*>(bytes_.data());
    __builtin___clear_cache(start, start + bytes_.size());
    if (::mprotect(start, bytes_.size(), PROT_READ | PROT_EXEC) != 0) {
        throw SystemError(errno, "cannot make generated code executable");
    }
}

}  // namespace fsshare::cpu_cache
