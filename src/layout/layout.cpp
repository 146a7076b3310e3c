#include "fsshare/layout/layout.hpp"

#include <algorithm>
#include <memory_resource>

namespace fsshare {

// Aligned so that two threads never write to one pair of cache lines.
struct alignas(128) Arena::Memory {
    std::pmr::monotonic_buffer_resource resource{(64_KiB).count};

    template <typename Item>
    std::span<const Item> copy(std::span<const Item> items) {
        if (items.empty()) return {};
        auto* kept = static_cast<Item*>(resource.allocate(items.size_bytes(), alignof(Item)));
        std::uninitialized_copy(items.begin(), items.end(), kept);
        return {kept, items.size()};
    }
};

Arena::Arena() : memory_(std::make_unique<Memory>()) {}
Arena::Arena(Arena&& other) noexcept = default;
Arena& Arena::operator=(Arena&& other) noexcept = default;
Arena::~Arena() = default;

std::string_view Arena::keep(std::string_view text) {
    const std::span<const char> kept = memory_->copy(std::span(text));
    return {kept.data(), kept.size()};
}

std::span<const Extent> Arena::keep(std::span<const Extent> extents) {
    return memory_->copy(extents);
}

void FreeSpace::add_run(Bytes length) {
    if (length == Bytes{0}) return;
    bytes += length;
    ++runs;
    largest = std::max(largest, length);
    histogram.add(length);
}

bool Volume::has_room_for(Bytes size) const {
    return size <= available.value_or(free_space ? free_space->bytes : Bytes::max());
}

const FileLayout* Layout::find_file(std::string_view path) const {
    const auto found = std::ranges::lower_bound(files, path, {}, &FileLayout::path);
    return found != files.end() && found->path == path ? &*found : nullptr;
}

void sort_by_path(std::vector<FileLayout>& files) {
    std::ranges::sort(files, {}, &FileLayout::path);
}

std::string_view without_last_slash(std::string_view path) {
    const std::size_t last = path.find_last_not_of('/');
    return path.substr(0, last == std::string_view::npos ? 1 : last + 1);
}

std::string_view directory_of(std::string_view path) {
    const std::size_t slash = path.rfind('/');
    return slash == std::string_view::npos ? "." : without_last_slash(path.substr(0, slash + 1));
}

std::string too_deep_reason() {
    return "It lies deeper than the limit of " + std::to_string(deepest_directory) +
           " directories; name it to scan it";
}

}  // namespace fsshare
